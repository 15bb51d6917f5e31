/** The top-level node that a node belongs to. */
const outermost = (name) => name.split(/[/[]/)[0];

/** Draws the top-level nodes in columns, each to the right of what feeds it. */
function drawDiagram(canvas, { nodes, edges }, chosen, choose) {
  const [width, height, gapX, gapY] = [116, 34, 46, 10];
  const boxes = new Map();
  for (const node of nodes) {
    const name = outermost(node.name);
    if (!boxes.has(name)) boxes.set(name, { name, members: [], feeds: new Map() });
    boxes.get(name).members.push(node);
  }
  for (const [from, to, port] of edges) {
    const [source, sink] = [boxes.get(outermost(from)), boxes.get(outermost(to))];
    if (source !== sink) sink.feeds.set(source, sink.feeds.get(source) || port !== "target");
  }

  const columns = [];
  const place = (box) => {
    if (box.column !== undefined) return box.column;
    box.column = -1; // what a loop sees of a box that is still being placed
    box.column = 1 + Math.max(-1, ...[...box.feeds.keys()].map(place));
    (columns[box.column] ??= []).push(box);
    return box.column;
  };
  boxes.forEach(place);
  const rows = Math.max(...columns.map((column) => column.length));
  columns.forEach((column, c) =>
    column.forEach((box, r) => {
      box.x = c * (width + gapX);
      box.y = (r + (rows - column.length) / 2) * (height + gapY);
    }),
  );

  const cut = (text) => (text.length > 17 ? `${text.slice(0, 16)}…` : text);
  const wires = [];
  const shapes = [];
  for (const box of boxes.values()) {
    for (const [source, main] of box.feeds) {
      const [x1, y1, x2, y2] = [source.x + width, source.y + height / 2, box.x, box.y + height / 2];
      wires.push(svg("path", { class: main ? "" : "truth", d: `M${x1} ${y1}C${x1 + 30} ${y1} ${x2 - 30} ${y2} ${x2} ${y2}` }));
    }
    const kind = box.members[0].name === box.name ? box.members[0].type : `${box.members.length} nodes`;
    const shape = svg(
      "g",
      { class: box.name === outermost(chosen) ? "chosen" : "", transform: `translate(${box.x} ${box.y})` },
      svg("rect", { width, height, rx: 7 }),
      svg("text", { class: "name", x: 9, y: 15 }, cut(box.name)),
      svg("text", { x: 9, y: 28 }, cut(kind)),
    );
    shape.onclick = () => choose(box.members);
    shapes.push(shape);
  }
  const [across, down] = [columns.length * (width + gapX) - gapX + 4, rows * (height + gapY) - gapY + 4];
  const least = 200; // so that a small graph is not blown up
  canvas.setAttribute("viewBox", `-2 ${Math.min(0, (down - least) / 2) - 2} ${across} ${Math.max(down, least)}`);
  canvas.replaceChildren(...wires, ...shapes);
}
