// Forecasts beside what came of them, and their errors by horizon.

/** A plot of a figure against the horizon, for each score that has it. */
function horizonPlot(id, scores, key, rule) {
  const traced = scores.filter(({ traces, error }) => traces?.ahead && !error);
  const { title, text } = figureOf(key);
  const scale = key === "coverage" ? 100 : 1;
  const series = traced.map(({ label, traces }) => {
    const values = unpack(traces[key]);
    return {
      name: label,
      ...penOf(label),
      points: Array.from(unpack(traces.ahead), (x, i) => ({ x, y: scale * values[i] })),
      text: (y) => text(y / scale),
    };
  });
  if (!series.some(({ points }) => points.some(hasValue))) return null;
  const axis = linearAxis("horizon", "frames ahead", [0.5, series[0].points.at(-1).x + 0.5], {
    whole: true,
    leastSpan: 2,
    suffix: " ahead",
  });
  const content = () => ({ series, note: "The table has the mean over all horizons." });
  return plot({
    id,
    title: `${title} by horizon`,
    axis,
    unit: scale === 1 ? title : "within the interval, %",
    rule,
    content,
  });
}

/** From the lower ends of one track's points to the upper ends of another's. */
function intervalPoints(lower, upper, view) {
  const highs = new Map(upper.points(view).map((point) => [point.x, point.high ?? point.y]));
  return lower
    .points(view)
    .map(({ x, y, low, from, to }) => ({ x, from, to, low: low ?? y, high: highs.get(x) ?? NaN }));
}

function backtestPlot(run, exhibit) {
  const [signal, centre, lower, upper] = ["signal", "centre", "lower", "upper"].map((part) =>
    run.track(channelOf(exhibit), part),
  );
  const { label } = exhibit.score;
  const axis = run.timeAxis();
  const content = (view) =>
    trackContent(run, axis, signal, view, {
      under: lower
        ? [
            {
              name: run.level ? `${brief(100 * run.level)}% interval` : "interval",
              ...penOf(label),
              style: "interval",
              points: intervalPoints(lower, upper, view),
            },
          ]
        : [],
      over: [seriesOf(centre, view, { name: label, ...penOf(label) })],
    });
  const title = `What was forecast ${plural(exhibit.ahead, "frame")} earlier`;
  return plot({
    id: "backtest",
    title,
    controls: channelChooser(run, exhibit),
    axis,
    unit: run.unitOf(signal),
    wide: true,
    content,
  });
}

function backtestSection(run) {
  const scores = run.scores.filter(({ figure }) => figure === "mae");
  if (scores.length === 0) return null;
  const exhibits = run.exhibitsOf("backtest");
  const chosen = exhibits.length > 0 ? chosenAmong(run, exhibits) : null;
  return section(
    "backtest",
    "Backtest",
    card(
      "backtest",
      null,
      scoreTable("mae", scores, { chosen: chosen?.score.label, live: run.live }),
      run.remark && note(run.remark),
    ),
    chosen && backtestPlot(run, chosen),
    horizonPlot("horizons", scores, "mae"),
    horizonPlot("coverage", scores, "coverage", run.level && 100 * run.level),
  );
}
