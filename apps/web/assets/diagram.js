// A graph, one level of subgraphs at a time. dagre lays it out.

const MOST_BOXES = 300;

/** The subgraphs that a node is in, outermost first, and then the node: "a", "a[2]", "a[2]/b". */
function pathOf(name) {
  return [...Array.from(name.matchAll(/[/[]/g), ({ index }) => name.slice(0, index)), name];
}

const membersOf = (graph, name) => graph.nodes.filter((node) => name === "" || pathOf(node.name).includes(name));
const shortName = (name) => (name.endsWith("]") && !name.includes("/") ? name : name.slice(name.lastIndexOf("/") + 1));
const costOf = (nodes) => nodes.reduce((sum, { nanoseconds }) => sum + (nanoseconds ?? 0), 0);

/** The boxes in a subgraph, those outside that they are wired to, and the wires. */
function levelOf(graph, subgraph) {
  const around = subgraph === "" ? [] : pathOf(subgraph);
  const boxOf = graph.nodes.map(({ name }) => {
    const path = pathOf(name);
    return {
      name: path.find((part) => !around.includes(part)) ?? name,
      inside: subgraph === "" || path.includes(subgraph),
    };
  });
  const boxes = new Map();
  const add = (place) => {
    const { name, inside } = boxOf[place];
    if (!boxes.has(name)) boxes.set(name, { name, inside, members: new Set() });
    boxes.get(name).members.add(graph.nodes[place]);
  };
  boxOf.forEach(({ inside }, place) => inside && add(place));
  const wires = new Map();
  for (const [source, output, sink, input, isTruth] of graph.edges) {
    const [from, to] = [boxOf[source], boxOf[sink]];
    const isWithinBox = from.name === to.name && from.name !== graph.nodes[source].name;
    if (isWithinBox || !(from.inside || to.inside)) continue;
    add(source);
    add(sink);
    const key = JSON.stringify([from.name, to.name]);
    const wire = wires.get(key) ?? {
      from: from.name,
      to: to.name,
      isTruth,
      ports: `${graph.nodes[source].name}.${output} to ${graph.nodes[sink].name}.${input}`,
    };
    wires.set(key, { ...wire, isTruth: wire.isTruth && isTruth });
  }
  return {
    boxes: [...boxes.values()].map((box) => ({ ...box, members: [...box.members] })),
    wires: [...wires.values()],
  };
}

const isSubgraph = ({ name, members }) => members[0].name !== name;
const captionOf = (box) =>
  isSubgraph(box) ? (box.inside ? plural(box.members.length, "node") : "subgraph") : box.members[0].type;

/** The start and the length of what holds some coordinates, with a margin. */
function extentOf(coordinates) {
  const margin = 8;
  const [low, high] = [Math.min, Math.max].map((pick) => coordinates.reduce((a, b) => pick(a, b)));
  return [low - margin, high - low + 2 * margin];
}

let lastLayout = { key: "" };

function layOut({ boxes, wires }) {
  const sizes = boxes.map((box) => [box.name, 22 + 8 * Math.max(shortName(box.name).length, captionOf(box).length)]);
  const rankdir = innerWidth < 600 || ui.printing ? "TB" : "LR";
  const key = JSON.stringify([rankdir, sizes, wires]);
  if (key === lastLayout.key) return lastLayout;
  const ids = new Map(boxes.map(({ name }, i) => [name, `n${i}`]));
  const layout = new dagre.graphlib.Graph().setGraph({ rankdir, nodesep: 14, ranksep: 46, edgesep: 8 });
  for (const [name, width] of sizes) layout.setNode(ids.get(name), { width, height: 40 });
  for (const { from, to } of wires) layout.setEdge(ids.get(from), ids.get(to), {});
  dagre.layout(layout);
  const placeOf = (name) => layout.node(ids.get(name));
  const places = boxes.map(({ name }) => placeOf(name));
  const routes = wires.map(({ from, to }) =>
    route(placeOf(from), layout.edge(ids.get(from), ids.get(to)).points, placeOf(to), places, rankdir === "LR"),
  );
  // dagre's own size leaves out the lanes of wires.
  const corners = [
    ...places.flatMap(({ x, y, width, height }) =>
      [-0.5, 0.5].map((way) => ({ x: x + way * width, y: y + way * height })),
    ),
    ...layout.edges().flatMap((edge) => layout.edge(edge).points),
  ];
  const [[left, width], [top, height]] = ["x", "y"].map((axis) => extentOf(corners.map((corner) => corner[axis])));
  return (lastLayout = { key, frame: { left, top, width, height }, places, routes });
}

/**
 * A wire's path. It goes straight through each rank of boxes, in the lane that dagre has kept for it,
 * and bends only between ranks, so that it passes behind no box.
 */
function route(from, points, to, places, isAcross) {
  if (from === to) return `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  const [along, aside, depth] = isAcross ? ["x", "y", "width"] : ["y", "x", "height"];
  const way = Math.sign(to[along] - from[along]);
  const halfRank = (point) =>
    Math.max(
      0,
      ...places.filter((place) => Math.abs(place[along] - point[along]) < 1).map((place) => place[depth] / 2),
    );
  const at = (point, offset) =>
    isAcross ? `${point.x + way * offset} ${point.y}` : `${point.x} ${point.y + way * offset}`;
  // A wire that leads back keeps clear of those that lead on.
  const [start, end] = [from, to].map((box) => ({ ...box, [aside]: box[aside] + (way < 0 ? 10 : 0) }));
  const stops = [start, ...points.slice(1, -1).filter(halfRank), end];
  const legs = stops.slice(1).map((stop, i) => {
    const [leaves, enters] = [halfRank(stops[i]), -halfRank(stop)];
    return `L${at(stops[i], leaves)}C${at(stops[i], leaves + 22)} ${at(stop, enters - 28)} ${at(stop, enters - 6)}`;
  });
  return `M${at(start, from[depth] / 2)}${legs.join("")}L${at(end, -to[depth] / 2)}`;
}

function inspect(name) {
  choose({ node: name });
}

function openSubgraph(name) {
  const hadFocus = document.querySelector(".diagram").contains(document.activeElement);
  choose({ subgraph: name, scale: null, node: name || null });
  if (hadFocus) document.querySelector(".diagram").focus();
}

function boxShape(box, { x, y, width, height }, chosen) {
  const open = () => isSubgraph(box) && openSubgraph(box.name);
  const props = {
    key: box.name,
    "data-node": box.name,
    class: classesOf({ outside: !box.inside, chosen, failed: box.members.some(({ error }) => error) }),
    transform: `translate(${x - width / 2} ${y - height / 2})`,
    tabindex: 0,
    role: "button",
    onclick: () => inspect(box.name),
    ondblclick: open,
    onkeydown: onKeys({ Enter: () => (chosen ? open() : inspect(box.name)), " ": () => inspect(box.name) }),
  };
  return h(
    "g",
    props,
    isSubgraph(box) && h("rect", { x: 4, y: -4, width, height, rx: 7 }),
    h("rect", { width, height, rx: 7 }),
    h("text", { class: "name", x: 11, y: 17 }, shortName(box.name)),
    h("text", { x: 11, y: 32 }, captionOf(box)),
  );
}

/** A picture in a pane that scrolls. At first it is fitted in, but never so small that it cannot be read. */
class Diagram {
  constructor(element) {
    this.element = element;
    watchGestures(element, {
      zoom: (factor, x, y) => this.zoom(factor, x, y),
      drag: (event, start, previous) =>
        event.pointerType === "touch" ||
        element.scrollBy(previous.clientX - event.clientX, previous.clientY - event.clientY),
    });
    const keys = {
      "+": () => this.zoom(1.4),
      "=": () => this.zoom(1.4),
      "-": () => this.zoom(1 / 1.4),
      0: () => this.fit(),
    };
    element.addEventListener(
      "keydown",
      onKeys({ ...keys, Escape: () => openSubgraph(pathOf(ui.subgraph).at(-2) ?? "") }),
    );
  }

  update({ left, top, width, height, shapes }) {
    this.fitted = Math.min(1.15, (this.element.clientWidth - 2) / width, (ui.printing ? 820 : 600) / height);
    this.scale = ui.printing ? this.fitted : (ui.scale ?? Math.max(this.fitted, 0.8));
    patch(
      this.element,
      h(
        "svg",
        { viewBox: `${left} ${top} ${width} ${height}`, width: width * this.scale, height: height * this.scale },
        shapes,
      ),
    );
  }

  fit() {
    choose({ scale: this.fitted });
  }

  /** What is at a place on the screen, by default the middle, stays there. */
  zoom(factor, clientX, clientY) {
    const pane = this.element.getBoundingClientRect();
    const [x, y] = [clientX ?? pane.left + pane.width / 2, clientY ?? pane.top + pane.height / 2];
    const before = this.element.firstChild.getBoundingClientRect();
    choose({ scale: clamp(this.scale * factor, Math.min(this.fitted, 0.5), 3) });
    const after = this.element.firstChild.getBoundingClientRect();
    const grown = after.width / before.width;
    this.element.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
  }
}

function diagramCard(level, inspected) {
  const trail = ["", ...(ui.subgraph === "" ? [] : pathOf(ui.subgraph))];
  const crumbs = trail.map((name, i) => [
    i > 0 && " › ",
    button(shortName(name) || "Whole graph", () => openSubgraph(name), { class: "crumb" }),
  ]);
  if (level.boxes.length > MOST_BOXES)
    return card(
      "diagram",
      crumbs,
      `${plural(level.boxes.length, "node")} are too many to draw. Choose one from the list.`,
    );
  const { frame, places, routes } = layOut(level);
  const arrow = h(
    "marker",
    { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
    h("path", { d: "M0 0L8 4L0 8z" }),
  );
  const wires = level.wires.map(({ from, to, isTruth, ports }, i) =>
    h(
      "path",
      { class: classesOf({ wire: true, truth: isTruth, chosen: [from, to].includes(inspected) }), d: routes[i] },
      h("title", {}, ports),
    ),
  );
  const shapes = [
    arrow,
    h("g", {}, wires),
    h(
      "g",
      {},
      level.boxes.map((box, i) => boxShape(box, places[i], box.name === inspected)),
    ),
  ];
  const pane = () => document.querySelector(".diagram").widget;
  const tools = [
    tool("fit", "Fit", () => pane().fit()),
    tool("−", "Zoom out", () => pane().zoom(1 / 1.4)),
    tool("+", "Zoom in", () => pane().zoom(1.4)),
  ];
  return h(
    "figure",
    { key: "diagram", "data-card": "diagram", class: "card wide" },
    h("figcaption", {}, h("h3", {}, crumbs), h("div", { class: "tools" }, tools)),
    widget(
      Diagram,
      { class: "diagram", tabindex: 0, role: "group", "aria-label": "The graph. Plus and minus zoom; Escape goes up." },
      { ...frame, shapes },
    ),
    level.wires.some(({ isTruth }) => isTruth) &&
      note("A dashed wire carries what a node learns from, after it has predicted."),
  );
}
