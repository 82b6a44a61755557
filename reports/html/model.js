// The report's data, indexed for the views.

const data = JSON.parse(document.getElementById("data").textContent);

/** Each state's glyph, name and meaning. */
const STATES = {
  checked: ["✓", "Checked", "an assertion depends on it"],
  covered: ["○", "Covered only", "it ran, and no assertion depends on it"],
  blind: ["▲", "Blind", "it ran, and a fault in it would probably fail no test"],
  unrun: ["–", "Not run", "no test ran it"],
  adequate: ["✓", "Adequate", "leaves no change of state unchecked"],
  inadequate: ["✕", "Inadequate", "leaves a change unchecked; another test may check it"],
  unknown: ["?", "Unknown", "the analysis could not decide"],
  kept: ["✓", "Kept", "needed to meet every criterion"],
  removed: ["–", "Removable", "the kept tests cover and check all that it does"],
};
const LINE_STATES = ["checked", "covered", "blind", "unrun"];
const VERDICTS = ["adequate", "inadequate", "unknown"];

const sum = (items, number) => items.reduce((total, item) => total + number(item), 0);
const tally = (keys, items, key) => Object.fromEntries(keys.map((each) => [each, sum(items, (item) => key(item) === each)]));

for (const file of data.files) {
  file.name = file.path.split("/").pop().replace(/\.java$/, "");
  file.states = tally(LINE_STATES, file.lines, (line) => line.state);
  file.findings = new Set();
  file.marks = new Map();
}
for (const test of data.tests) {
  test.findings = [];
}
for (const [index, finding] of data.findings.entries()) {
  finding.index = index;
  finding.tests.forEach((test) => data.tests[test].findings.push(finding));
  // A file that the change deletes is not in the report.
  if (finding.place.file === null) continue;
  for (const place of [finding.place, ...finding.sites]) {
    const { marks } = data.files[place.file];
    marks.set(place.line, [...(marks.get(place.line) ?? []), { finding, label: place.label }]);
  }
  // A finding counts against the class whose statement goes unchecked, or else against the test's.
  (finding.sites.length ? finding.sites : [finding.place]).forEach(({ file }) => data.files[file].findings.add(finding));
}

const fileByPath = new Map(data.files.map((file) => [file.path, file]));
const hasLines = data.files.some((file) => file.lines.length);
const classes = data.files.filter((file) => file.lines.length || file.findings.size);

/** Adds up files into one row of a table. */
function total(files) {
  return {
    findings: new Set(files.flatMap((file) => [...file.findings])).size,
    executable: sum(files, (file) => file.lines.length),
    checked: sum(files, (file) => file.checked),
    states: Object.fromEntries(LINE_STATES.map((state) => [state, sum(files, (file) => file.states[state])])),
  };
}

/** Most findings and blind lines first, and then most unchecked lines. */
function worstFirst(a, b) {
  const trouble = (row) => row.findings + row.states.blind;
  return trouble(b) - trouble(a) || b.executable - b.checked - (a.executable - a.checked);
}

const shortName = (id) => id.replace(/^[^#]*\./, "");
const textOf = (finding) => [finding.rule, ...finding.messages, ...finding.tests.map((test) => data.tests[test].id)].join(" ");
const route = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
const sourceRoute = (file, line) => route("source", file.path, ...(line ? [line] : []));

/** Whether a text holds every word of a query. */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
