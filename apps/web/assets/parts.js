// Buttons, cards, lists and tables.

const button = (text, onclick, props = {}) => h("button", { onclick, ...props }, text);
const note = (...words) => h("p", { class: "note" }, words);
const section = (id, title, ...cards) =>
  h("section", { key: id, "data-section": id }, title && h("h2", {}, title), h("div", { class: "grid" }, cards));
const card = (id, title, ...children) =>
  h("div", { key: id, "data-card": id, class: "card wide" }, title && h("h3", {}, title), children);

/** A list to choose one of `names` from. */
function chooser(label, names, chosen, onChoice) {
  const options = names.map((name, i) => h("option", { value: String(i) }, name));
  const props = { name: label, value: String(chosen), onchange: (event) => onChoice(Number(event.target.value)) };
  return h("label", { class: "chooser" }, label, h("select", props, options));
}

/** The beginning of a long list and a button for the rest, until the list is unfolded or printed. */
function fold(id, items, most, noun) {
  if (items.length <= most + 3 || ui.printing || ui.unfolded.has(id)) return [items, null];
  const unfold = () => choose({ unfolded: ui.unfolded.add(id) });
  return [items.slice(0, most), button(`Show all ${plural(items.length, noun)}`, unfold, { class: "more" })];
}

/** `columns` have a title and may be `minor` or `words`; `row(item)` gives a row's `cells` and `props`. */
function table(id, columns, items, row, foldedRows = 12) {
  const [shown, unfold] = fold(id, items, foldedRows, "row");
  const classes = columns.map(({ minor, words }) => classesOf({ minor, words }));
  const rows = shown.map(row).map(({ cells, props }) =>
    h(
      "tr",
      props,
      cells.map((cell, c) => h("td", { class: classes[c], colspan: cell?.props?.["data-span"] }, cell)),
    ),
  );
  const head = h(
    "tr",
    {},
    columns.map(({ title }, c) => h("th", { class: classes[c], scope: "col" }, title)),
  );
  return [
    h("div", { class: "table" }, h("table", { "data-table": id }, h("thead", {}, head), h("tbody", {}, rows))),
    unfold,
  ];
}
