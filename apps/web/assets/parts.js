// Buttons, cards, lists and tables.

const button = (text, onclick, props = {}) => h("button", { onclick, ...props }, text);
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

/**
 * `columns` have a title and may be `minor` or `words`; `row(item)` gives a row's `cells` and `props`.
 * A long table shows only its beginning, until it is unfolded or printed.
 */
function table(id, columns, items, row, foldedRows = 12) {
  const folded = items.length > foldedRows + 3 && !ui.printing && !ui.unfolded.has(id);
  const classes = columns.map(({ minor, words }) => classesOf({ minor, words }));
  const rows = (folded ? items.slice(0, foldedRows) : items).map(row).map(({ cells, props }) =>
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
    folded &&
      button(`Show all ${count(items.length)} rows`, () => choose({ unfolded: ui.unfolded.add(id) }), {
        class: "more",
      }),
  ];
}
