// A page is described afresh after each change, and its elements are then patched to match. They
// keep their focus, their scroll position and any click that has begun. Strings only ever become
// text nodes and attributes.

const SVG_TAGS = new Set(["svg", "g", "rect", "path", "text", "title", "marker"]);
const LIVE_PROPERTIES = new Set(["value", "checked", "indeterminate"]);

/** Describes an element. Children that are false, null or undefined leave their place empty. */
function h(tag, props = {}, ...children) {
  const described = children.flat(Infinity).map((child) => {
    if (child === false || child === null || child === undefined) return null;
    return typeof child === "object" ? child : { tag: "#text", props: {}, text: String(child) };
  });
  return { tag, props, children: described };
}

/** An element that a `Widget` fills. That has `update(settings)`, and may have `destroy()`. */
const widget = (Widget, props, settings) => ({ tag: "div", props, Widget, settings });

/** The names of those that are true. */
const classesOf = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

function create({ tag }) {
  if (tag === "#text") return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function setProps(element, props) {
  const earlier = element.props ?? {};
  for (const name of Object.keys({ ...earlier, ...props })) {
    const value = props[name];
    if (name.startsWith("on") || LIVE_PROPERTIES.has(name)) {
      const isBeingBrowsed = element.localName === "select" && value === earlier[name];
      if (element[name] !== value && !isBeingBrowsed) element[name] = value ?? null;
    } else if (value !== earlier[name] && name !== "key") {
      if (value === undefined || value === false) element.removeAttribute(name);
      else element.setAttribute(name, value);
    }
  }
  element.props = props;
}

function discard(node) {
  for (const inner of [node, ...(node.querySelectorAll?.("div") ?? [])]) inner.widget?.destroy?.();
  node.remove();
}

function patchChildren(parent, children, widgets) {
  const places = children.map((child, i) => child && `${child.tag} ${child.props.key ?? `#${i}`}`);
  const wanted = new Set(places);
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    if (wanted.has(node.place) && !kept.has(node.place)) kept.set(node.place, node);
    else discard(node);
  }
  let next = parent.firstChild;
  children.forEach((child, i) => {
    if (!child) return;
    const node = kept.get(places[i]) ?? Object.assign(create(child), { place: places[i] });
    kept.delete(places[i]);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (child.tag === "#text") {
      if (node.data !== child.text) node.data = child.text;
      return;
    }
    if (child.Widget) widgets.push([node, child]);
    else patchChildren(node, child.children, widgets);
    setProps(node, child.props);
  });
}

/** Makes `parent` hold the described children. Widgets come last, when they have their sizes. */
function patch(parent, ...children) {
  const focused = document.activeElement;
  const widgets = [];
  patchChildren(parent, h("", {}, children).children, widgets);
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
  for (const [element, { Widget, settings }] of widgets) (element.widget ??= new Widget(element)).update(settings);
}

/** What the reader has chosen. Change it with `choose`. */
const ui = {
  input: null, // the place of a run; null follows the command
  predictor: null,
  rival: null,
  channel: 0,
  node: null,
  subgraph: "", // that the diagram shows
  scale: null, // of the diagram; null fits it in
  windows: new Map(), // the stretch that is shown of each axis, by its key
  unfolded: new Set(), // the long lists that are shown whole
  fields: new Map(), // what has been typed or refused, by node and setting
  printing: false,
};

/** Draws the page. Each kind of page sets it. */
let refresh = () => {};

function choose(choices) {
  Object.assign(ui, choices);
  refresh();
}
