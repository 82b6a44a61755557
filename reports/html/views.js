// One function for each section of the report.

function overviewView() {
  const all = total(classes);
  const verdicts = tally(VERDICTS, data.tests.slice(0, data.reviewed), (test) => test.verdict);
  const decided = verdicts.adequate + verdicts.inadequate;
  const worst = classRows(classes);
  const seeAll = (section, size) => size > 0 && h("a.more", { href: route(section), style: "text-align: center" }, `See all ${section}`);
  return [
    heading(data.name, data.lead),
    data.notes.length > 0 && h("div.card.notice", {}, data.notes.map((note) => h("p", {}, prose(note)))),
    h(
      "div.tiles",
      {},
      tile(route("findings"), "Findings", number(data.findings.length), findingsCaption()),
      tile(route("tests"), "Tests that leave state unchecked", percent(verdicts.inadequate, decided), `${number(verdicts.inadequate)} of ${count(decided, "decided test")} (the IA rate)`),
      hasLines && tile(route("classes"), "Checked coverage", percent(all.checked, all.executable), `line coverage is ${percent(all.executable - all.states.unrun, all.executable)}`),
      hasLines && tile(route("classes"), "Blind lines", number(all.states.blind), "run, yet a fault would go unnoticed"),
      !hasLines && tile(null, "Checked coverage", "–", ["run ", h("code", {}, "assertgap trace"), " to measure it"]),
    ),
    h("div.pair", {}, hasLines && lineBreakdown("Production lines", all), breakdown("Tests", verdicts)),
    worst.length > 0 && [h("h2", {}, "Start here"), table(codeColumns("Class"), worst.slice(0, 6)), seeAll("classes", worst.length - 6)],
    data.findings.length > 0 && [h("h2", {}, "Findings"), data.findings.slice(0, 2).map(findingCard), seeAll("findings", data.findings.length - 2)],
    data.withheld.length > 0 && withheldList(),
  ];
}

function findingsCaption() {
  const warnings = data.findings.filter((finding) => finding.level === "warning").length;
  if (warnings) return `${number(data.findings.length - warnings)} to fix, ${number(warnings)} to consider`;
  return data.strict ? "in every test (--strict)" : "that no test would catch";
}

function withheldList() {
  const place = ({ path, line }) => {
    const file = fileByPath.get(path);
    return h(file ? "a" : "span", { href: file && sourceRoute(file, line), "data-step": "" }, `${path.split("/").pop()}:${line}`);
  };
  const lead = `No decided test checks these statements, but an unknown one may. Run \`${data.command}\` to tell.`;
  const columns = [{ title: "Place", cell: place }, { title: "Statement", cell: ({ code }) => h("code", {}, code) }];
  return [h("h2", {}, "Withheld"), h("p.muted", {}, prose(lead)), table(columns, data.withheld)];
}

/** Splits places into runs that one excerpt can show. */
function nearbyGroups(places) {
  const groups = [];
  for (const place of places) {
    const last = groups.at(-1)?.at(-1);
    if (last?.file === place.file && place.line - last.line <= 5) groups.at(-1).push(place);
    else groups.push([place]);
  }
  return groups;
}

function findingCard(finding) {
  const [test, ...others] = finding.tests.map((index) => data.tests[index]);
  const title = h(
    "h3",
    {},
    h(`a.tag.${finding.level}`, { href: route("findings", finding.index), title: data.rules[finding.rule] }, finding.rule),
    test && testLink(test),
    others.length > 0 && h("span", { title: others.map(({ id }) => id).join("\n") }, `and ${count(others.length, "other test")}`),
    h("span.muted", {}, `${finding.level} · from ${finding.evidence}`),
  );
  const sites = nearbyGroups(finding.sites).map((places) => excerpt(finding, places, "Production code"));
  return h(
    "article.card.finding",
    {},
    title,
    finding.messages.map((message) => h("p", {}, prose(message))),
    finding.place.file !== null && h("div.pair", {}, h("div", {}, excerpt(finding, [finding.place], test ? "Test" : "Source")), sites.length > 0 && h("div", {}, sites)),
    drawGraph(finding.graph),
    finding.helps.map((help) => h("p.help", {}, h("b", {}, "Help"), prose(help))),
    finding.fixes.map(provedFix),
  );
}

function provedFix({ path, line, code }) {
  const file = fileByPath.get(path);
  const place = h("a", { href: file && sourceRoute(file, line) }, `${path.split("/").pop()}:${line}`);
  return h("div.help", {}, h("b", {}, "Proved fix"), "at ", place, h("pre.mono", {}, code.join("\n")), h("small.muted", {}, data.caveat));
}

function findingsView(index) {
  const one = data.findings[index];
  if (one) return [heading(one.rule, prose(data.rules[one.rule])), findingCard(one)];
  if (!data.findings.length) return heading("Nothing found", data.lead);
  function draw(findings) {
    const list = h("div");
    return h("div", {}, list, paged(list, findings, 20, findingCard));
  }
  const lead = "Each graph runs from the test's call to the assertion. The dashed part is what the test lacks.";
  return [heading("Findings", lead), filtered(data.findings, { kindOf: (finding) => finding.rule, text: textOf, draw })];
}

function classRows(files) {
  return files.map((file) => ({ ...total([file]), name: file.name, note: file.package, href: sourceRoute(file) })).sort(worstFirst);
}

function codeColumns(title) {
  const name = (row) => [h("a", { href: row.href, "data-step": "" }, row.name), h("small.muted", {}, row.note)];
  const numbers = (label, key) => ({ title: label, key, cell: (row) => orDash(key(row)) });
  const ofLines = [
    numbers("Blind", (row) => row.states.blind),
    numbers("Not run", (row) => row.states.unrun),
    numbers("Lines", (row) => row.executable),
    { title: "Checked", key: (row) => row.checked / row.executable || 0, cell: (row) => percent(row.checked, row.executable) },
    { title: "", cell: (row) => bar(row.states) },
  ];
  return [{ title, cell: name }, numbers("Findings", (row) => row.findings), ...(hasLines ? ofLines : [])];
}

function classesView(chosen) {
  const packages = Map.groupBy(classes, (file) => file.package);
  const title = (name) => name || "(default package)";
  const packageRow = ([name, files]) => ({ ...total(files), name: title(name), note: number(files.length), href: route("classes", name) });
  const draw = (rows) => table(codeColumns("Class"), rows);
  const list = (files) => filtered(classRows(files), { kindOf: () => "", text: (row) => `${row.note}.${row.name}`, draw });
  const lead = hasLines ? "Worst first, by findings and blind lines." : "The classes that have findings, worst first.";
  if (packages.has(chosen)) return [heading(title(chosen), lead), list(packages.get(chosen))];
  const packageTable = table(codeColumns("Package"), [...packages].map(packageRow).sort(worstFirst));
  return [heading("Packages and classes", lead), packageTable, h("h2", {}, "All classes"), list(classes)];
}

function testsView() {
  const rank = (test) => (test.findings.length ? 0 : 1 + ["inadequate", "unknown", "adequate"].indexOf(test.verdict));
  const tests = data.tests.slice(0, data.reviewed).sort((a, b) => rank(a) - rank(b));
  const tags = (test) => test.findings.map((each) => [h(`a.tag.${each.level}`, { href: route("findings", each.index) }, each.rule), " "]);
  const columns = [
    { title: "Test", cell: testLink },
    { title: "Findings", cell: tags },
    { title: "Verdict on state", cell: (test) => [state(test.verdict), h("small.muted", {}, test.reason)] },
    { title: "Assertions", key: (test) => test.assertions, cell: (test) => number(test.assertions) },
  ];
  const options = { kindOf: (test) => STATES[test.verdict][1], text: (test) => `${test.id} ${test.reason ?? ""}`, draw: (rows) => table(columns, rows) };
  return [heading("Tests", "A test is inadequate when one of its calls changes state that none of its assertions reads. The other rules give findings, and leave that verdict alone."), filtered(tests, options)];
}

function reductionView() {
  const { headline, proof, criteria, tests } = data.reduction;
  const byId = new Map(data.tests.map((test) => [test.id, test]));
  const link = (id) => testLink(byId.get(id));
  const standIns = (test) => test.stand_ins.map((id, index) => [index ? ", " : "", link(id)]);
  const columns = [
    { title: "Test", cell: (test) => link(test.id) },
    { title: "Outcome", cell: (test) => state(test.outcome) },
    { title: "Why", cell: (test) => (test.stand_ins.length ? ["its work is done by ", standIns(test)] : prose(test.reason ?? "")) },
  ];
  const figures = ["before", "after"].map((when) => ({ title: when[0].toUpperCase() + when.slice(1), key: (row) => row[when], cell: (row) => number(row[when]) }));
  const criterion = { title: "Criterion", cell: (row) => [row.name, h("small.muted", {}, row.required && "kept whole")] };
  const options = { kindOf: (test) => STATES[test.outcome][1], text: (test) => test.id, draw: (rows) => table(columns, rows) };
  return [
    heading("Reduction", [prose(headline), " ", prose(proof)]),
    h("div.pair", {}, breakdown("Tests", tally(["kept", "removed"], tests, (test) => test.outcome)), table([criterion, ...figures], criteria)),
    filtered(tests, options),
  ];
}

function studyView() {
  const picture = (plot) => document.importNode(new DOMParser().parseFromString(plot, "image/svg+xml").documentElement, true);
  const lead = "Each point is a test class: the share of its tests with inadequate assertions, against the fields and the complexity (WMPC) of the code.";
  return [heading("Study", lead), h("div.pair", {}, data.plots.map((plot) => h("div.card.plot", {}, picture(plot))))];
}
