// Java source, coloured by what the tests do with each line.

const KEYWORDS =
  "abstract assert boolean break byte case catch char class continue default do double else enum extends final " +
  "finally float for if implements import instanceof int interface long native new package private protected public " +
  "record return sealed short static super switch synchronized this throw throws transient try var void volatile while";
const SYNTAX = {
  comment: /\/\/.*|\/\*[^]*?\*\//,
  literal: /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b(?:\d[\w.]*|true|false|null)\b/,
  annotation: /@\w+/,
  keyword: new RegExp(`\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b`),
};
const TOKEN = new RegExp(Object.values(SYNTAX).map(({ source }) => `(${source})`).join("|"), "g");

/** For each line of a file, its pieces as `[kind, text]`. */
function piecesOf(file) {
  if (file.pieces) return file.pieces;
  const [lines, kinds] = [[[]], [null, ...Object.keys(SYNTAX)]];
  // Splitting at a pattern with groups yields the plain text, and then one slot for each group.
  file.text.split(TOKEN).forEach((text, slot) => {
    text?.split(/\r?\n/).forEach((part, index) => {
      if (index) lines.push([]);
      if (part) lines.at(-1).push([kinds[slot % kinds.length], part]);
    });
  });
  if (lines.length > 1 && !lines.at(-1).length) lines.pop();
  return (file.pieces = lines);
}

function lineOf(file, lineNumber) {
  file.byNumber ??= new Map(file.lines.map((line) => [line.number, line]));
  return file.byNumber.get(lineNumber);
}

/** One line, without its first `indent` characters, and with a tag for each mark. */
function sourceLine(file, lineNumber, marks, indent = 0) {
  const name = lineOf(file, lineNumber)?.state;
  const pieces = piecesOf(file)[lineNumber - 1].map(([kind, text], index) => {
    const shown = index ? text : text.slice(indent);
    return kind ? h(`span.${kind}`, {}, shown) : shown;
  });
  const tags = new Map(marks.map(({ finding, label }) => [label.replaceAll("`", ""), finding.level]));
  return h(
    `div.line.${name ?? ""}.${marks.length ? "marked" : ""}`,
    { "data-line": lineNumber },
    h("span", {}, lineNumber),
    h("span", name ? { role: "img", "aria-label": STATES[name][1], title: STATES[name][1] } : {}, STATES[name]?.[0]),
    h("span", {}, pieces),
    [...tags].map(([label, level]) => h(`span.tag.${level}`, {}, `◂ ${label}`)),
  );
}

/** The lines around some places that are near one another in one file. */
function excerpt(finding, places, caption) {
  const file = data.files[places[0].file];
  const [first, last] = [Math.max(1, places[0].line - 2), Math.min(piecesOf(file).length, places.at(-1).line + 2)];
  const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const openings = numbers.flatMap((each) => piecesOf(file)[each - 1].slice(0, 1));
  const indent = Math.min(...openings.map(([, text]) => text.length - text.trimStart().length));
  const marksAt = (each) => places.filter(({ line }) => line === each).map(({ label }) => ({ finding, label }));
  const link = h("a", { href: sourceRoute(file, places[0].line), title: file.path }, `${file.name}.java:${places[0].line}`);
  const lines = numbers.map((each) => sourceLine(file, each, marksAt(each), indent));
  return h("div.excerpt", {}, h("div", {}, h("span.muted", {}, caption), link), h("div.code", {}, h("div", {}, lines)));
}

function testList(title, { total: all, first }) {
  const items = first.map((test) => h("li", {}, testLink(data.tests[test])));
  const rest = all > first.length && h("li.muted", {}, `and ${number(all - first.length)} more`);
  return all > 0 && [h("h2", {}, `${title} ${count(all, "test")}`), h("ul", {}, items, rest)];
}

function lineDetails(file, lineNumber) {
  const line = lineOf(file, lineNumber);
  const findings = new Set(file.marks.get(lineNumber)?.map(({ finding }) => finding));
  const tests = data.tests.filter((test) => data.files[test.file] === file && test.line === lineNumber);
  return [
    h("h2", {}, `Line ${lineNumber}`),
    line && h("p", {}, state(line.state), `: ${STATES[line.state][2]}.`),
    tests.map((test) => h("p", {}, state(test.verdict), " ", h("span.mono", {}, shortName(test.id)), test.reason && `: ${test.reason}`)),
    [...findings].map((finding) =>
      h("p", {}, h(`a.tag.${finding.level}`, { href: route("findings", finding.index) }, finding.rule), " ", prose(finding.messages[0])),
    ),
    line && testList(line.state === "checked" ? "Checked by" : "Run by", line.tests),
    !line && !findings.size && !tests.length && h("p.muted", {}, "Nothing is recorded for this line."),
  ];
}

function sourceView(path, wanted) {
  const file = fileByPath.get(path);
  if (file?.text == null) return heading(path, "This file's source is not in the report.");
  const rows = piecesOf(file).map((_, index) => sourceLine(file, index + 1, file.marks.get(index + 1) ?? []));
  const details = h("section.card", { "aria-live": "polite" }, h("p.muted", {}, "Pick a line to see its tests."));
  let current = 0;
  function select(lineNumber, block) {
    if (!rows[lineNumber - 1]) return;
    rows[current - 1]?.removeAttribute("aria-current");
    current = lineNumber;
    rows[current - 1].setAttribute("aria-current", true);
    rows[current - 1].firstChild.scrollIntoView({ block });
    details.replaceChildren();
    build(details, {}, lineDetails(file, current));
    history.replaceState(null, "", sourceRoute(file, current));
  }
  const stopsOf = (lines) => [...lines.map((line) => line.number), ...file.marks.keys()].sort((a, b) => a - b);
  const [stops, troubles] = [stopsOf(file.lines), stopsOf(file.lines.filter((line) => line.state === "blind"))];
  const next = (lines) => lines.find((line) => line > current);
  const previous = (lines) => lines.findLast((line) => line < current);
  page.keys = {
    j: () => select(next(stops), "nearest"),
    k: () => select(previous(stops), "nearest"),
    n: () => select(next(troubles) ?? troubles[0], "center"),
    p: () => select(previous(troubles) ?? troubles.at(-1), "center"),
  };
  page.shown = () => select(Number(wanted) || troubles[0], wanted ? "center" : "nearest");
  const click = (event) => select(Number(event.target.closest(".line")?.dataset.line), "nearest");
  const jump = troubles.length > 0 && h("button", { click: page.keys.n }, "Next blind line or finding ", h("kbd", {}, "n"));
  const stale = file.stale && h("p.card.notice", {}, "This file has changed since the trace, so its lines are not coloured.");
  const summary = file.lines.length > 0 && lineBreakdown(`${percent(file.checked, file.lines.length)} checked`, file);
  return [
    heading(file.name, [h("a", { href: route("classes", file.package) }, file.package || "(default package)"), ` · ${file.path}`]),
    stale,
    h("div.source", {}, h("div.card.code", { click }, h("div", {}, rows)), h("aside", {}, details, jump, summary)),
  ];
}
