// Draws on a plot's canvas. `to` has the functions `x` and `y`, from positions and values to pixels,
// and the `area` within the axes.

const isStretch = (point) => point.from !== undefined;
const hasValue = (point) => !Number.isNaN(point.y ?? point.low + point.high);

/** The runs of points that are drawn alike, and with no gap. */
function* runsOf(points) {
  let run = [];
  for (const point of points) {
    const joins = run.length > 0 && isStretch(run[0]) === isStretch(point) && run[0].coarse === point.coarse;
    if (run.length > 0 && !(joins && hasValue(point))) yield run.splice(0);
    if (hasValue(point)) run.push(point);
  }
  if (run.length > 0) yield run;
}

function paintDots(context, to, points, radius) {
  context.beginPath();
  for (const { x, y } of points) {
    context.moveTo(to.x(x) + radius, to.y(y));
    context.arc(to.x(x), to.y(y), radius, 0, 2 * Math.PI);
  }
  context.fill();
}

function paintLine(context, to, run) {
  context.beginPath();
  for (const { x, y } of run) context.lineTo(to.x(x), to.y(y));
  context.stroke();
  const spacing = (to.x(run.at(-1).x) - to.x(run[0].x)) / (run.length - 1);
  if (run.length === 1 || spacing > 9) paintDots(context, to, run, 2.2);
}

/** Between each point's `low` and `high`: in steps for stretches, so that nothing looks like a waveform. */
function paintBand(context, to, run, opacity) {
  const lone = run.length === 1 ? (to.x(1) - to.x(0) < 2 ? 1 / (to.x(1) - to.x(0)) : 0.25) : 0;
  const sides = (point) => (isStretch(point) ? [point.from - 0.5, point.to - 0.5] : [point.x - lone, point.x + lone]);
  context.beginPath();
  for (const point of run) for (const x of sides(point)) context.lineTo(to.x(x), to.y(point.high));
  for (const point of [...run].reverse())
    for (const x of sides(point).reverse()) context.lineTo(to.x(x), to.y(point.low));
  context.closePath();
  context.save();
  context.globalAlpha = opacity;
  context.lineWidth = 1;
  context.fill();
  if (opacity > 0.25) context.stroke();
  context.restore();
}

/** A series is drawn as a line or a band, or as its `style` says: "interval", "dots" or "ring". */
function paintSeries(context, to, { points, colour, dashed, style, bold }) {
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = bold ? 2.2 : 1.3;
  context.lineJoin = "round";
  context.setLineDash(dashed ? [6, 3] : []);
  for (const run of runsOf(points)) {
    if (style === "interval") paintBand(context, to, run, 0.22);
    else if (style === "dots") paintDots(context, to, run, points.length > 40 ? 2.5 : 4.5);
    else if (style === "ring")
      context.stroke(new Path2D(`M${to.x(run[0].x) - 8} ${to.y(run[0].y)}a8 8 0 1 0 16 0a8 8 0 1 0 -16 0`));
    else if (isStretch(run[0])) paintBand(context, to, run, run[0].coarse ? 0.3 : 0.8);
    else paintLine(context, to, run);
  }
}

/** Stretches of frames, each at least a pixel or two wide, from top to bottom or as a `strip` at "top" or "foot". */
function paintSpans(context, to, { spans, colour, opacity, strip }) {
  const { y, h: height } = to.area;
  const [top, depth] = { top: [y, 6], foot: [y + height - 3, 3] }[strip] ?? [y, height];
  context.beginPath();
  for (const [from, end] of spans) {
    const [left, right] = [to.x(from - 0.5), to.x(end - 0.5)];
    const width = Math.max(right - left, strip === "foot" ? 0.5 : 2);
    context.rect((left + right - width) / 2, top, width, depth);
  }
  context.fillStyle = colour;
  context.globalAlpha = opacity;
  context.fill();
  context.globalAlpha = 1;
}

function paintRule(context, to, value) {
  const points = [to.from, to.to].map((x) => ({ x, y: value }));
  context.strokeStyle = INK.signal;
  context.lineWidth = 1;
  context.setLineDash([4, 4]);
  context.stroke(new Path2D(`M${points.map(({ x, y }) => `${to.x(x)} ${to.y(y)}`).join("L")}`));
}
