// The overview and each node's page.

const KIND_HEADINGS = {
  model: "Models",
  source: "Sources",
  seed: "Seeds",
  snapshot: "Snapshots",
  exposure: "Exposures",
  analysis: "Analyses",
  function: "Functions",
  metric: "Metrics",
  semantic_model: "Semantic models",
  saved_query: "Saved queries",
};

function byKind(nodes) {
  return Object.entries(KIND_HEADINGS)
    .map(([kind, heading]) => [heading, nodes.filter((node) => node.kind === kind)])
    .filter(([, members]) => members.length);
}

const isIncremental = (node) => node.label === "incremental" || node.history.length > 0;

function facts(pairs) {
  const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const fact = ([name, value]) => value && element("span", {}, `${name} `, code(text(value)));
  return element("p", { class: "facts" }, pairs.map(fact));
}

function overviewPage(project) {
  const { listed } = project;
  const incrementals = listed.filter(isIncremental);
  const tests = new Set(listed.flatMap((node) => node.tests.map(({ name }) => name)));
  const tiles = [...byKind(listed), ["Tests", [...tests]]].map(([name, all]) => tile(name, formatCount(all.length)));
  return [
    element("h1", {}, project.name),
    facts([["engine", project.engine], ["target", project.target], ["generated", formatTime(project.generated_at)]]),
    prose(project.overview ?? ""),
    element("section", {}, element("div", { class: "tiles" }, tiles)),
    incrementals.length && incrementalsSection(incrementals),
    listed.length && lineageSection(listed),
  ];
}

function columnsSection({ columns, tests }) {
  const testsOf = ({ name }) => tests.filter(({ column }) => column?.toLowerCase() === name.toLowerCase());
  const rows = columns.map((column) => [
    code(column.name),
    faint(code(column.type ?? "")),
    prose(column.description ?? ""),
    testsOf(column).map(({ kind }) => badge(kind, "good")),
  ]);
  return section("Columns", faint(formatCount(rows.length)), table(["Name", "Type", "Description", "Tests"], rows));
}

function testsSection({ tests }) {
  const rows = tests.map((test) => [test.name, test.kind, code(test.column ?? ""), test.severity?.toLowerCase()]);
  return section("Tests", faint(formatCount(rows.length)), table(["Name", "Kind", "Column", "Severity"], rows));
}

function codeSection(node) {
  const listing = element("pre", { class: "scrolls", tabindex: 0 });
  const isPython = node.path.endsWith(".py");
  const showing = (text) => () => fill(listing, isPython ? text : highlighted(text));
  const versions = { Source: showing(node.code), ...(node.compiled && { Compiled: showing(node.compiled) }) };
  return section(isPython ? "Python" : "SQL", choices(versions), listing);
}

function nodePage(project, node) {
  const place = { relation: node.relation, file: node.path, package: node.package !== project.name && node.package };
  return [
    element("h1", {}, node.name, badge(node.label, node.tint), node.tags.map((tag) => badge(`#${tag}`))),
    facts(Object.entries({ ...place, ...node.settings })),
    prose(node.description),
    isIncremental(node) && historySection(project, node),
    lineageSection(project.nodes, node),
    node.columns.length && columnsSection(node),
    node.tests.length && testsSection(node),
    node.code && codeSection(node),
  ];
}
