// What drip_state remembers of an incremental model: its runs, and its comparisons with a full refresh.

const ROW_CHANGES = [["inserted", "incremental"], ["updated", "table"], ["deleted", "other"]];
const FAULTS = ["missing", "changed", "duplicated", "extra"];
const VERDICTS = {
  equal: ["Equal", "good"],
  repaired: ["Repaired", "good"],
  drifted: ["Drifted", "bad"],
  skipped: ["Skipped", "faint"],
  error: ["Check failed", "warn"],
};
const MOST_RUNS_CHARTED = 60;
const MOST_DAYS_FILLED = 120;
const MS_PER_DAY = 86400000;

const runsOf = (node) => node.history.filter(({ kind }) => kind !== "check");
const rowsOf = (run, change) => run[`rows_${change}`] ?? 0;
const rowsWritten = (run) => ROW_CHANGES.reduce((sum, [change]) => sum + rowsOf(run, change), 0);
const runTitle = (run) => `${formatTime(run.at)}, ${run.kind === "full" ? "full build" : "incremental run"}`;

// A full build makes the checks before it moot.
function verdictOf(node) {
  const latest = node.history.findLast(({ kind }) => kind !== "run");
  if (latest?.kind !== "check")
    return { text: latest ? "Built in full" : "Not checked", tint: "faint", at: latest?.at };
  const [text, tint] = VERDICTS[latest.verdict] ?? VERDICTS.skipped;
  return { text, tint, at: latest.at, check: latest, hasDrifted: latest.verdict === "drifted" };
}

// Each bar is a title and a stack of [amount, tint].
function bars(stacks) {
  const most = stacks.reduce((top, { parts }) => Math.max(top, parts.reduce((sum, [amount]) => sum + amount, 0)), 0);
  const piece = ([amount, tint]) => amount > 0 && element("i", { style: `height: ${(100 * amount) / most}%`, tint });
  const bar = ({ title, parts }) => element("div", { class: "bar", title }, parts.map(piece));
  return { most, drawn: element("div", { class: "bars" }, stacks.map(bar)) };
}

function chart(title, stacks, format, below) {
  const { most, drawn } = bars(stacks);
  const caption = element("figcaption", {}, element("b", {}, title), `up to ${format(most)}`);
  return element("figure", { "aria-label": title }, caption, drawn, below);
}

const axis = (...ends) => element("div", { class: "axis" }, [...new Set(ends)].map((end) => element("span", {}, end)));

function rowStacks(runs) {
  return runs.map((run) => ({
    title: [runTitle(run), ...ROW_CHANGES.map(([name]) => `${formatCount(rowsOf(run, name))} ${name}`)].join("\n"),
    parts: ROW_CHANGES.map(([change, tint]) => [rowsOf(run, change), tint]),
  }));
}

function runChart(title, runs, key, format) {
  const stacks = runs.map((run) => ({
    title: `${runTitle(run)}\n${format(run[key] ?? 0)}`,
    parts: [[run[key] ?? 0, run.kind === "full" ? "view" : "incremental"]],
  }));
  return chart(title, stacks, format, legend([["incremental run", "incremental"], ["full build", "view"]]));
}

// Days without drift are put in between, unless that would make too many bars.
function daysToChart(days) {
  const dates = Object.keys(days).sort();
  const span = (Date.parse(dates.at(-1)) - Date.parse(dates[0])) / MS_PER_DAY;
  if (!(span <= MOST_DAYS_FILLED)) return dates;
  const day = (_, index) => new Date(Date.parse(dates[0]) + index * MS_PER_DAY).toISOString().slice(0, 10);
  const filled = Array.from({ length: span + 1 }, day);
  return dates.every((date) => filled.includes(date)) ? filled : dates;
}

function driftChart({ check, hasDrifted }) {
  const title = "Drift by day";
  if (!check?.days) {
    const reason = hasDrifted ? "No date column to group by" : check?.verdict === "equal" ? "None" : "Nothing recorded";
    const caption = element("figcaption", {}, element("b", {}, title));
    return element("figure", { "aria-label": title }, caption, element("div", { class: "bars empty" }, reason));
  }
  const dates = daysToChart(check.days);
  const stacks = dates.map((date) => ({
    title: `${date}\n${counted(check.days[date] ?? 0, "row")}${hasDrifted ? "" : ", since repaired"}`,
    parts: [[check.days[date] ?? 0, hasDrifted ? "bad" : "view"]],
  }));
  return chart(title, stacks, (most) => counted(most, "row"), axis(dates[0], dates.at(-1)));
}

// Rows that the source has lost may be history worth keeping, so deleting them is offered only when they are all.
function driftNotice(project, node, { check, hasDrifted }) {
  if (!hasDrifted) return null;
  const counts = FAULTS.filter((fault) => check[fault]).map((fault) => `${formatCount(check[fault])} ${fault}`);
  const finding = `It differs from a full refresh: ${counts.join(", ") || "columns are missing"}.`;
  const [purpose, flags] =
    check.extra && counts.length === 1 ? ["delete those rows", "--repair"] : ["repair it", "--repair --keep-extra"];
  const command = code(`drip reconcile --select ${node.name} ${flags} --target ${project.target}`);
  return element("p", { class: "notice" }, `${finding} To ${purpose}: `, command);
}

function historySection(project, node) {
  const runs = runsOf(node).slice(-MOST_RUNS_CHARTED);
  const verdict = verdictOf(node);
  const last = runs.at(-1);
  const billed = runs.reduce((sum, run) => sum + (run.bytes_billed ?? 0), 0);
  const tiles = [
    tile("Against a full refresh", verdict.text, verdict.at && formatTime(verdict.at), verdict.tint),
    last && tile("Last run", formatSeconds(last.seconds ?? 0), formatTime(last.at)),
    last && tile("Rows written", formatCount(rowsWritten(last)), `${formatCount(last.rows_unchanged ?? 0)} unchanged`),
    billed &&
      tile("Billed", formatBytes(last.bytes_billed ?? 0), `${formatBytes(billed)} in ${counted(runs.length, "run")}`),
  ];
  const charts = [
    last && chart("Rows written per run", rowStacks(runs), formatCount, legend(ROW_CHANGES)),
    last && runChart("Time per run", runs, "seconds", formatSeconds),
    billed && runChart("Bytes billed per run", runs, "bytes_billed", formatBytes),
    driftChart(verdict),
  ];
  const note = faint(last ? `Last ${counted(runs.length, "run")}` : "No run is recorded in this target");
  const body = [element("div", { class: "tiles" }, tiles), driftNotice(project, node, verdict)];
  return section("Runs and drift", note, body, node.history.length && element("div", { class: "charts" }, charts));
}

// One row for each incremental model, those that have drifted first.
function incrementalsSection(nodes) {
  const rank = (node) => Number(!verdictOf(node).hasDrifted);
  const rows = [...nodes].sort((a, b) => rank(a) - rank(b)).map((node) => {
    const { text, tint } = verdictOf(node);
    const runs = runsOf(node).slice(-20);
    const last = runs.at(-1);
    const [when, seconds] = last ? [formatTime(last.at), formatSeconds(last.seconds ?? 0)] : [];
    return [link(node), badge(text, tint), when, seconds, last && bars(rowStacks(runs)).drawn];
  });
  const headings = ["Model", "Against a full refresh", "Last run", "Time", "Rows written per run"];
  return section("Incremental models", null, table(headings, rows));
}
