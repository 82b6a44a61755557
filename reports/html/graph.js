// Draws a finding's def-use graph, left to right: call, write, observer, assertion.

const COLUMNS = ["call", "write", "observer", "assertion"];
const BOX = { width: 236, height: 44, across: 292, down: 54, letters: 29 };

const svg = (tag, attributes, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function drawStep(step, { x, y }) {
  const isMissing = step.kind === "assertion" && !step.path;
  const file = fileByPath.get(step.path);
  const where = step.path ? ` · ${step.path.split("/").pop()}:${step.line}` : "";
  const clip = (text, letters) => (text.length > letters ? `${text.slice(0, letters - 1)}…` : text);
  return svg(
    file?.text ? "a" : "g",
    { href: file?.text && sourceRoute(file, step.line), class: isMissing && "missing", transform: `translate(${x} ${y})` },
    svg("title", {}, step.label + where),
    svg("rect", { width: BOX.width, height: BOX.height, rx: 8 }),
    svg("text", { x: 11, y: 17, class: "caption" }, clip(isMissing ? "missing" : step.kind + where, 37)),
    svg("text", { x: 11, y: 34 }, clip(step.label, BOX.letters)),
  );
}

function drawLink(link, from, to) {
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x - 7, to.y + BOX.height / 2];
  return svg(
    "g",
    { class: link.missing && "missing" },
    svg("path", { class: "link", d: `M${x1} ${y1}C${x1 + 26} ${y1} ${x2 - 26} ${y2} ${x2} ${y2}` }),
    svg("path", { class: "arrow", d: `M${x2} ${y2 - 4}l7 4l-7 4z` }),
  );
}

function drawGraph({ steps, links }) {
  if (!links.length) return null;
  const columns = COLUMNS.map((kind) => steps.filter((step) => step.kind === kind)).filter((column) => column.length);
  const rows = Math.max(...columns.map((column) => column.length));
  const corners = steps.map((step) => {
    const column = columns.find((each) => each.includes(step));
    return { x: 1 + columns.indexOf(column) * BOX.across, y: 1 + (column.indexOf(step) + (rows - column.length) / 2) * BOX.down };
  });
  const viewBox = `0 0 ${(COLUMNS.length - 1) * BOX.across + BOX.width + 2} ${(rows - 1) * BOX.down + BOX.height + 2}`;
  const picture = svg(
    "svg",
    { viewBox, role: "group", "aria-label": "Def-use graph. Dashed parts are missing from the test." },
    links.map((link) => drawLink(link, corners[link.from], corners[link.to])),
    steps.map((step, index) => drawStep(step, corners[index])),
  );
  return h("div.graph", {}, picture);
}
