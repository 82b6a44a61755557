// The pieces that several views share. Text enters the page only as text nodes, never as markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

/** Makes an element from `tag.class.class`. A function among the attributes listens for that event. */
function h(selector, attributes = {}, ...children) {
  const [tag, ...names] = selector.split(".").filter(Boolean);
  return build(document.createElement(tag), { class: names.join(" ") || null, ...attributes }, children);
}

const number = (value) => value.toLocaleString("en-US");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");
const orDash = (value) => (value ? number(value) : h("span.muted", {}, "–"));

/** One of the tool's sentences, which quotes code in backticks. */
function prose(text) {
  const parts = text.split("`");
  return parts.length % 2 ? parts.map((part, index) => (index % 2 ? h("code", {}, part) : part)) : text;
}

const state = (name) => h(`span.state.${name}`, {}, h("i", { "aria-hidden": true }, STATES[name][0]), STATES[name][1]);

function bar(counts) {
  const parts = Object.entries(counts).filter(([, value]) => value);
  const label = parts.map(([name, value]) => `${STATES[name][1]}: ${number(value)}`).join(", ");
  const segments = parts.map(([name, value]) => h(`i.${name}`, { style: `flex: ${value}` }));
  return parts.length > 0 && h("div.bar", { role: "img", "aria-label": label, title: label }, segments);
}

function breakdown(title, counts, footnote) {
  const row = ([name, value]) => [state(name), h("b", {}, number(value)), h("span.muted", {}, STATES[name][2])];
  return h("section.card", {}, h("h2", {}, title), bar(counts), h("div.legend", {}, Object.entries(counts).map(row)), footnote);
}

/** A line can steer an assertion and still be blind. It is drawn as blind, and counts as checked. */
function lineBreakdown(title, { states, checked }) {
  const both = checked - states.checked;
  return breakdown(title, states, both > 0 && h("p.muted", {}, `Checked coverage includes ${count(both, "blind line")} on which an assertion depends.`));
}

const tile = (href, title, value, detail) =>
  h(`${href ? "a" : "div"}.card.tile`, { href }, title, h("b", {}, value), h("small", {}, detail));

const heading = (title, lead) => [h("h1", {}, title), h("p.lead", {}, lead)];

function testLink(test) {
  const href = test.file !== null && sourceRoute(data.files[test.file], test.line);
  const [owner, method] = shortName(test.id).split("#");
  return h(href ? "a.mono" : "span.mono", { href, title: test.id, "data-step": "" }, owner, h("wbr"), `#${method}`);
}

/** Fills `container` a page at a time, and returns the button that adds the next page. */
function paged(container, items, pageSize, draw) {
  const button = h("button.more", { click: addPage });
  function addPage() {
    const shown = container.childElementCount;
    container.append(...items.slice(shown, shown + pageSize).map(draw));
    button.textContent = `Show more (${number(items.length - container.childElementCount)} left)`;
    button.hidden = container.childElementCount === items.length;
  }
  addPage();
  return button;
}

/** A column has a `title`, a `cell`, and, if it is a number that sorts, a `key`. */
function table(columns, rows) {
  const holder = h("div");
  function draw(sorter, sign) {
    const sorted = sorter ? rows.toSorted((a, b) => sign * (sorter.key(a) - sorter.key(b))) : rows;
    function title(column, index) {
      if (!column.key) return h("th", { scope: "col" }, column.title);
      const order = column === sorter && (sign < 0 ? "descending" : "ascending");
      const click = () => draw(column, order === "descending" ? 1 : -1).querySelectorAll("th")[index].firstChild.focus();
      const button = h("button", { click }, column.title, order && (sign < 0 ? " ↓" : " ↑"));
      return h("th.number", { scope: "col", "aria-sort": order }, button);
    }
    const body = h("tbody");
    const cells = (row) => columns.map((column) => h(column.key ? "td.number" : "td", {}, column.cell(row)));
    const more = paged(body, sorted, 100, (row) => h("tr", {}, cells(row)));
    holder.replaceChildren(h("div.card.sheet", {}, h("table", {}, h("thead", {}, h("tr", {}, columns.map(title))), body)), more);
    return holder;
  }
  return draw();
}

/** Buttons that pick one kind of item, and a box that narrows them by text, above what `draw` makes of them. */
function filtered(items, { kindOf, text, draw }) {
  const results = h("div");
  const input = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter", input: () => update(chosen) });
  const kinds = [null, ...new Set(items.map(kindOf).sort())];
  const ofKind = (kind) => items.filter((item) => kind === null || kindOf(item) === kind);
  const buttons = kinds.map((kind) => h("button", { click: () => update(kind) }, `${kind ?? "All"} ${number(ofKind(kind).length)}`));
  let chosen;
  function update(kind) {
    chosen = kind;
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", kinds[index] === kind));
    const matches = matcher(input.value);
    const shown = ofKind(kind).filter((item) => matches(text(item)));
    results.replaceChildren(shown.length ? draw(shown) : h("p.card.muted", {}, "Nothing matches."));
  }
  update(null);
  return [h("div.filters", {}, kinds.length > 2 && buttons, input), results];
}
