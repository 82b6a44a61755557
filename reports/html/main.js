// Routing, search, keys and the theme.

const SECTIONS = [
  { name: "", title: "Overview", view: overviewView },
  { name: "findings", title: "Findings", view: findingsView, size: data.findings.length },
  classes.length > 0 && { name: "classes", title: "Classes", view: classesView, size: classes.length },
  { name: "tests", title: "Tests", view: testsView, size: data.reviewed },
  data.reduction && { name: "reduction", title: "Reduction", view: reductionView },
  data.plots.length > 0 && { name: "study", title: "Study", view: studyView },
].filter(Boolean);

const [view, tabs, search, matches, keys] = ["view", "tabs", "search", "matches", "keys"].map((id) => document.getElementById(id));

/** What the present view adds: its own `keys`, and what to do once it is `shown`. */
let page = {};

function show() {
  const [name = "", ...parts] = location.hash.split("/").slice(1).map(decodeURIComponent);
  const section = SECTIONS.find((each) => each.name === (name === "source" ? "classes" : name)) ?? SECTIONS[0];
  const tab = (each) => h("a", { href: route(each.name), "aria-current": each === section && "page" }, each.title, each.size > 0 && h("small", {}, number(each.size)));
  page = {};
  tabs.replaceChildren(...SECTIONS.map(tab));
  view.replaceChildren();
  build(view, {}, (name === "source" ? sourceView : section.view)(...parts));
  document.title = `${view.querySelector("h1").textContent} · assertgap`;
  view.focus({ preventScroll: true });
  scrollTo(0, 0);
  page.shown?.();
}

function find(query) {
  const isMatch = matcher(query);
  const some = (kind, items, text, href) => items.filter((item) => isMatch(text(item))).slice(0, 8).map((item) => [kind, text(item), href(item)]);
  const files = data.files.filter((file) => file.text != null).sort((a, b) => a.name.length - b.name.length);
  const findings = data.findings.filter((finding) => isMatch(textOf(finding))).slice(0, 8);
  return [
    ...some("class", files, (file) => [file.package, file.name].filter(Boolean).join("."), (file) => sourceRoute(file)),
    ...findings.map((finding) => ["finding", finding.messages[0].replaceAll("`", ""), route("findings", finding.index)]),
    ...some("test", data.tests.slice(0, data.reviewed), (test) => test.id, (test) => sourceRoute(data.files[test.file], test.line)),
  ];
}

function listMatches() {
  const query = search.value.trim();
  const option = ([kind, text, href], index) =>
    h("a", { href, id: `match-${index}`, role: "option", tabindex: -1, click: closeSearch }, h("span.muted", {}, kind), h("span.mono", {}, text));
  const options = query ? find(query).map(option) : [];
  matches.replaceChildren(...(options.length ? options : [h("p.muted", { style: "display: block" }, "Nothing matches.")]));
  matches.hidden = !query;
  search.setAttribute("aria-expanded", Boolean(query));
  moveInMatches(1);
}

function moveInMatches(step) {
  const options = [...matches.querySelectorAll("a")];
  const current = options.findIndex((option) => option.ariaSelected === "true");
  const next = options.at((current + step) % options.length);
  options.forEach((option) => option.setAttribute("aria-selected", option === next));
  search.setAttribute("aria-activedescendant", next?.id ?? "");
  next?.scrollIntoView({ block: "nearest" });
}

function closeSearch() {
  search.value = "";
  matches.hidden = true;
  search.setAttribute("aria-expanded", false);
  search.blur();
}

function moveFocus(step) {
  const stops = [...view.querySelectorAll("tr > td:first-child [data-step], h3 [data-step]")];
  const next = stops[stops.indexOf(document.activeElement) + step];
  next?.focus({ preventScroll: true });
  next?.closest("tr, article").scrollIntoView({ block: "nearest" });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

const SEARCH_KEYS = {
  ArrowDown: () => moveInMatches(1),
  ArrowUp: () => moveInMatches(-1),
  Enter: () => search.value && matches.querySelector('[aria-selected="true"]')?.click(),
  Escape: closeSearch,
};
const PAGE_KEYS = {
  "/": () => search.focus(),
  "?": () => keys.showModal(),
  t: switchTheme,
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  ...Object.fromEntries(SECTIONS.map((section, index) => [index + 1, () => (location.hash = route(section.name))])),
};

addEventListener("keydown", (event) => {
  const available = event.target === search ? SEARCH_KEYS : event.target.matches("input") ? {} : { ...PAGE_KEYS, ...page.keys };
  if (available[event.key] && !keys.open && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    available[event.key]();
  }
});
addEventListener("hashchange", show);
search.addEventListener("input", listMatches);
search.addEventListener("blur", closeSearch);
// The box keeps the focus through a click on a match, or the list would close under the pointer.
matches.addEventListener("mousedown", (event) => event.preventDefault());
document.getElementById("theme").addEventListener("click", switchTheme);
document.getElementById("help").addEventListener("click", () => keys.showModal());
show();
