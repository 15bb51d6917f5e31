/** dygraphs takes the labels of ticks as HTML. */
const asTicks = (ticks) => ticks.map(({ at, text }) => ({ v: at, label: new Option(text).innerHTML }));

const fitsIn =
  (from, to, pixels) =>
  ({ at, text }) =>
    ((to - at) * pixels) / (to - from) > 3.5 * text.length - 22;

/** Where a line crosses a position that lies between two of its points. */
function crossing(points, x) {
  const i = points.findIndex((point) => point.x > x);
  if (i < 1) return [];
  const [a, b] = points.slice(i - 1, i + 1);
  return [{ x, y: a.y + ((b.y - a.y) * (x - a.x)) / (b.x - a.x) }];
}

/** The values that a plot has room for: those in view, and some margin. */
function rangeOf(series, { from, to }, rule) {
  let [low, high] = [rule ?? Infinity, rule ?? -Infinity];
  const isInView = (point) => hasValue(point) && (point.to ?? point.x) >= from && (point.from ?? point.x) <= to;
  for (const { points, style, settlesFrom = -Infinity } of series) {
    const ends = style ? [] : [...crossing(points, from), ...crossing(points, to)];
    const inView = [...points, ...ends].filter(isInView);
    const settled = inView.filter(({ x }) => x >= settlesFrom);
    for (const point of settled.length > 0 ? settled : inView) {
      low = Math.min(low, point.low ?? point.y);
      high = Math.max(high, point.high ?? point.y);
    }
  }
  if (low > high) return [0, 1];
  const margin = high - low > 1e-13 * Math.abs(high) ? 0.08 * (high - low) : Math.abs(high) / 100 || 1;
  return [low - margin, high + margin];
}

function nearest(points, x) {
  const distance = (point) =>
    isStretch(point) && x >= point.from - 0.5 && x < point.to - 0.5 ? 0 : Math.abs(point.x - x);
  return points.reduce((best, point) => (!best || distance(point) < distance(best) ? point : best), undefined);
}

/** The area of a plot. dygraphs lays out its axes. */
class Plot {
  static all = new Set();

  constructor(element) {
    this.element = element;
    const part = (name) => element.appendChild(Object.assign(document.createElement("div"), { className: name }));
    [this.canvas, this.cursor, this.selection, this.readout] = ["canvas", "cursor", "selection", "readout"].map(part);
    this.readout.setAttribute("aria-live", "off");
    this.selection.hidden = true;
    this.position = null;
    Plot.all.add(this);
    watchGestures(element, {
      zoom: (factor, clientX) => zoom(this.axis, factor, this.positionAt(clientX)),
      drag: (event, start, previous) => this.drag(event, start, previous),
      drop: (event, start) => this.drop(event, start),
      cancel: () => this.point(null),
    });
    for (const type of ["pointerdown", "pointermove"])
      element.addEventListener(type, (event) => this.point(this.positionAt(event.clientX)));
    element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.point(null));
    element.addEventListener("blur", () => this.point(null));
    element.addEventListener("dblclick", () => setWindow(this.axis));
    const zoomBy = (factor) => () => zoom(this.axis, factor, this.position ?? undefined);
    const keys = {
      "+": zoomBy(2),
      "=": zoomBy(2),
      "-": zoomBy(1 / 2),
      0: () => setWindow(this.axis),
      ArrowLeft: () => this.stepCursor(-1),
      ArrowRight: () => this.stepCursor(1),
      "Shift ArrowLeft": () => pan(this.axis, -0.5),
      "Shift ArrowRight": () => pan(this.axis, 0.5),
      Escape: () => this.point(null),
    };
    element.addEventListener("keydown", onKeys(keys));
  }

  destroy() {
    Plot.all.delete(this);
    this.chart?.destroy();
  }

  update({ axis, view, series, shades, rule }) {
    Object.assign(this, { axis, view, series, shades, rule, range: rangeOf(series, view, rule) });
    const yTicks = roundTicks(...this.range, this.element.clientHeight / 28);
    const options = {
      file: [
        [view.from, this.range[0]],
        [view.to, this.range[1]],
      ],
      dateWindow: [view.from, view.to],
      valueRange: this.range,
      axes: {
        // A wider label would be pushed off its tick near the ends.
        x: {
          ticker: (from, to, pixels) => asTicks(axis.ticks(from, to, pixels).filter(fitsIn(from, to, pixels))),
          axisLabelWidth: 2,
        },
        y: {
          ticker: () => asTicks(yTicks),
          axisLabelWidth: Math.max(42, ...yTicks.map(({ text }) => 6.5 * text.length)),
        },
      },
    };
    if (this.chart) {
      this.chart.updateOptions(options);
      this.chart.resize(this.element.clientWidth, this.element.clientHeight);
    } else {
      this.chart = new Dygraph(this.canvas, options.file, {
        ...options,
        width: this.element.clientWidth,
        height: this.element.clientHeight,
        labels: ["x", "y"],
        legend: "never",
        interactionModel: {},
        highlightCircleSize: 0,
        rightGap: 14,
        gridLineColor: INK.grid,
        gridLineWidth: 1,
        axisLineColor: INK.signal,
        plotter: ({ drawingContext, dygraph }) => this.paint(drawingContext, dygraph),
      });
    }
    this.showCursor();
  }

  paint(context, chart) {
    // A canvas fails on coordinates far outside it.
    const near = (pixel) => clamp(pixel, -1e6, 1e6);
    const to = {
      ...this.view,
      area: chart.getArea(),
      x: (x) => near(chart.toDomXCoord(x)),
      y: (y) => near(chart.toDomYCoord(y)),
    };
    for (const shade of this.shades) paintSpans(context, to, shade);
    if (this.rule !== undefined) paintRule(context, to, this.rule);
    for (const one of this.series) paintSeries(context, to, one);
    context.setLineDash([]);
  }

  positionAt(clientX) {
    return clamp(
      this.chart.toDataXCoord(clientX - this.element.getBoundingClientRect().left),
      this.view.from,
      this.view.to,
    );
  }

  /** A mouse selects a stretch. A finger, or a mouse with Shift, moves along. */
  drag(event, start, previous) {
    if (event.pointerType === "touch" || event.shiftKey) {
      if (isZoomed(this.axis)) pan(this.axis, (previous.clientX - event.clientX) / this.chart.getArea().w);
      return;
    }
    const [left, right] = [start, event]
      .map(({ clientX }) => this.chart.toDomXCoord(this.positionAt(clientX)))
      .sort((a, b) => a - b);
    Object.assign(this.selection.style, { left: `${left}px`, width: `${right - left}px` });
    this.selection.hidden = false;
  }

  drop(event, start) {
    if (this.selection.hidden) return;
    this.selection.hidden = true;
    const window = [start, event].map(({ clientX }) => this.positionAt(clientX)).sort((a, b) => a - b);
    if (window[0] < window[1]) setWindow(this.axis, window);
  }

  /** To the next point, or a hundredth of the view further if points are closer than that. */
  stepCursor(way) {
    const { from, to } = this.view;
    const xs = this.series.flatMap(({ points }) => points.map(({ x }) => x)).filter((x) => x >= from && x <= to);
    const least = (this.position ?? (from + to) / 2) + (way * (to - from)) / 100;
    const [next] = xs.filter((x) => way * (x - least) >= 0).sort((a, b) => way * (a - b));
    if (next === undefined && isZoomed(this.axis)) pan(this.axis, way / 2);
    this.readout.setAttribute("aria-live", "polite");
    this.point(next ?? this.position);
  }

  /** Shows the values at a position, on each plot that has this axis. Null shows none. */
  point(position) {
    for (const plot of Plot.all) {
      const shares = plot.axis.key === this.axis.key;
      if (!shares && plot.position === null) continue;
      plot.position = shares ? position : null;
      plot.showCursor();
    }
  }

  showCursor() {
    const { position, view, chart } = this;
    const found = position === null ? [] : this.series.map((one) => ({ one, point: nearest(one.points, position) }));
    const closest = nearest(found.map(({ point }) => point).filter(Boolean), position);
    this.cursor.hidden = this.readout.hidden = !closest || position < view.from || position > view.to;
    if (this.cursor.hidden) return;
    const reach = (view.to - view.from) / 50;
    const rows = found.filter(
      ({ point }) =>
        point &&
        (isStretch(point)
          ? Math.abs(point.x - position) <= point.to - point.from
          : Math.abs(point.x - closest.x) <= reach),
    );
    const when = isStretch(closest)
      ? `${this.axis.label(closest.from)} to ${this.axis.label(closest.to - 1)}`
      : this.axis.label(closest.x);
    const left = chart.toDomXCoord(isStretch(closest) ? position : clamp(closest.x, view.from, view.to));
    const onRight = left < this.element.clientWidth / 2;
    this.cursor.style.left = `${left}px`;
    this.readout.style.cssText = onRight ? `left: ${left + 10}px` : `right: ${this.element.clientWidth - left + 10}px`;
    patch(
      this.readout,
      h("b", {}, when),
      rows.map(({ one, point }) => h("div", {}, legendKey(one), " ", h("b", {}, this.textOf(one, point)))),
    );
  }

  textOf({ text, exact }, point) {
    if (!hasValue(point)) return point.gaps > 0 ? "missing" : NO_VALUE;
    const spell = text ?? ((y) => within(y, (this.range[1] - this.range[0]) / 1000));
    if (point.y !== undefined) return exact ? brief(point.y, 15) : spell(point.y);
    return `${spell(point.low)} to ${spell(point.high)}` + (point.gaps > 0 ? `, ${count(point.gaps)} missing` : "");
  }
}

function isZoomed(axis) {
  const [from, to] = windowOf(axis);
  return to - from < 0.9999 * (axis.domain[1] - axis.domain[0]);
}

function legendKey({ name, colour, dashed, style, spans, strip }) {
  const shape = spans ? (strip ? "strip" : "interval") : (style ?? (dashed ? "dashed" : "line"));
  return h("span", { class: `key ${shape}`, style: `--colour: ${colour}` }, name);
}

/** The keyboard reaches these through the plot or diagram itself. */
const tool = (sign, label, onclick) =>
  h("button", { key: label, tabindex: -1, title: label, "aria-label": label, onclick }, sign);

function zoomTools(axis) {
  return h(
    "div",
    { class: "tools" },
    isZoomed(axis) && [
      tool("‹", "Earlier", () => pan(axis, -0.5)),
      tool("›", "Later", () => pan(axis, 0.5)),
      tool("all", "Show all", () => setWindow(axis, axis.home && axis.domain)),
    ],
    tool("−", "Zoom out", () => zoom(axis, 1 / 3)),
    tool("+", "Zoom in", () => zoom(axis, 3)),
  );
}

/**
 * A card with a plot. `content(view)` gives what is to be seen from `view.from` to `view.to`: `series`,
 * each with a name, a colour and points, and perhaps `shades`, which are spans of frames, and a `note`.
 */
function plot({ id, title, axis, unit, content, rule, wide = false, controls }) {
  const [from, to] = windowOf(axis);
  const view = {
    from,
    to,
    pixels: ui.printing ? 700 : clamp(innerWidth, 300, 1400) / (wide || innerWidth < 900 ? 1 : 2),
  };
  const { series, shades = [], note: remark } = content(view);
  const shown = shades.filter(({ spans }) => spans.some(([a, b]) => b - 0.5 >= from && a - 0.5 <= to));
  const keys = [...series.filter(({ points }) => points.length > 0), ...shown];
  const props = {
    class: "plot",
    tabindex: 0,
    role: "group",
    "aria-label": `${title}. Arrows read values; plus and minus zoom.`,
  };
  const hasValues = series.some(({ points }) => points.some(hasValue));
  // Axes with nothing on them stay only where values may yet come into view.
  const hasAxes = hasValues || axis.moves || isZoomed(axis);
  const area = widget(Plot, props, { axis, view, series, shades: shown, rule });
  return h(
    "figure",
    { key: id, "data-plot": id, class: wide ? "card wide" : "card" },
    h("figcaption", {}, h("h3", {}, title, controls), hasAxes && zoomTools(axis)),
    hasAxes && h("div", { class: "legend" }, keys.map(legendKey)),
    hasAxes && h("div", { class: "frame" }, h("div", { class: "y-title" }, unit), area),
    hasAxes && h("div", { class: "x-title" }, axis.title(from, to)),
    note(hasValues ? remark : "There is no value to plot here."),
  );
}
