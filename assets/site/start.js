// The index at the side, search, and the address that says which page is open.

const INDEX_ENTRIES_AT_FIRST = 200;

function indexEntry({ node, hint }) {
  const alarm = verdictOf(node).hasDrifted && element("span", { class: "alarm" }, "drifted");
  const attributes = { href: addressOf(node), title: node.name };
  return element("a", attributes, alarm, dot(node.tint), node.name, hint && element("small", {}, hint));
}

function indexGroup(heading, entries) {
  const group = element("div", {});
  function show(count) {
    const more = entries.length > count && element("button", { onclick: () => show(Infinity) }, "Show all");
    const title = element("h2", {}, heading, element("span", {}, formatCount(entries.length)));
    fill(group, title, entries.slice(0, count).map(indexEntry), more);
  }
  show(INDEX_ENTRIES_AT_FIRST);
  return group;
}

function start() {
  const project = loadProject();
  const [index, page, box] = ["index", "page", "search"].map((id) => document.getElementById(id));

  function markOpenEntry() {
    for (const entry of index.querySelectorAll("a")) entry.ariaCurrent = entry.hash === location.hash ? "page" : null;
  }

  function showIndex() {
    const groups = box.value.trim()
      ? [["Matches", search(project.listed, box.value)]]
      : byKind(project.listed).map(([heading, nodes]) => [heading, nodes.map((node) => ({ node }))]);
    fill(index, groups.map(([heading, entries]) => indexGroup(heading, entries)));
    markOpenEntry();
  }

  function showPage() {
    const node = project.nodes.find((candidate) => addressOf(candidate) === location.hash);
    document.title = node ? `${node.name} · ${project.name}` : project.name;
    fill(page, node ? nodePage(project, node) : overviewPage(project));
    for (const scrolled of [page, document.documentElement]) scrolled.scrollTop = 0;
    markOpenEntry();
  }

  box.addEventListener("input", showIndex);
  box.addEventListener("keydown", ({ key }) => key === "Enter" && index.querySelector("a")?.click());
  addEventListener("hashchange", showPage);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showPage);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
  fill(document.getElementById("project-name"), project.name);
  showIndex();
  showPage();
}

addEventListener("DOMContentLoaded", start);
