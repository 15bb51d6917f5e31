// The sections for forecasts, backtests, events, cancelling and plain streams.

const pointsFrom = (first, values) => Array.from(values, (y, i) => ({ x: first + i, y }));

function forecastSection(run, exhibit) {
  const channel = channelOf(exhibit);
  const signal = run.track(channel, "signal");
  const [centre, lower, upper] = [channel.centre, channel.lower, channel.upper].map(unpack);
  const first = channel.origin + 1;
  const axis = run.timeAxis(`forecast of ${exhibit.name}`, centre.length + 0.5);
  axis.home = [Math.max(axis.domain[0], first - Math.max(4 * centre.length, 60)), axis.domain[1]];
  const { colour } = penOf(run.scores[0]?.label ?? exhibit.name);
  const level = `${brief(100 * channel.level)}%`;
  const over = [
    { name: `${level} interval`, colour, style: "interval", points: Array.from(lower, (low, i) => ({ x: first + i, low, high: upper[i] })) },
    { name: "forecast", colour, bold: true, points: pointsFrom(first, centre) },
  ];
  const columns = [{ title: "Ahead" }, { title: axis.title(0, Infinity), words: true }, { title: "Forecast" }, { title: `Lower ${level}` }, { title: `Upper ${level}` }];
  const decimals = Math.ceil(-Math.log10((upper[0] - lower[0]) / 1000));
  const spell = (x) => (decimals > -4 && decimals < 9 ? fixed(x, Math.max(decimals, 0)) : brief(x, 7));
  const row = (i) => ({ cells: [i + 1, axis.label(first + i), ...[centre, lower, upper].map((part) => spell(part[i]))] });
  return section(
    `forecast ${exhibit.name}`,
    `Forecast of ${signal.name}`,
    plot({
      id: "forecast",
      title: `${plural(channel.ahead, run.isSound ? "frame" : "row")} ahead${centre.length < channel.ahead ? `, of which ${count(centre.length)} are shown` : ""}`,
      controls: channelChooser(run, exhibit),
      axis,
      unit: run.unitOf(signal),
      wide: true,
      content: (view) => trackContent(run, axis, signal, view, { over }),
    }),
    card("forecast", null, table("forecast", columns, [...centre.keys()].slice(0, 1000), row)),
  );
}

/** A plot of a figure against the horizon, for each score that has it. */
function horizonPlot(id, scores, key, rule) {
  const traced = scores.filter(({ traces, error }) => traces?.ahead && !error);
  const { title, text } = figureOf(key);
  const scale = key === "coverage" ? 100 : 1;
  const series = traced.map(({ label, traces }) => {
    const values = unpack(traces[key]);
    return { name: label, ...penOf(label), points: Array.from(unpack(traces.ahead), (x, i) => ({ x, y: scale * values[i] })), text: (y) => text(y / scale) };
  });
  if (!series.some(({ points }) => points.some(hasValue))) return null;
  const axis = linearAxis("horizon", "frames ahead", [0.5, series[0].points.at(-1).x + 0.5], { whole: true, leastSpan: 2, suffix: " ahead" });
  const content = () => ({ series, note: "The table has the mean over all horizons." });
  return plot({ id, title: `${title} by horizon`, axis, unit: scale === 1 ? title : "within the interval, %", rule, content });
}

/** From the lower ends of one track's points to the upper ends of another's. */
function intervalPoints(lower, upper, view) {
  const highs = new Map(upper.points(view).map((point) => [point.x, point.high ?? point.y]));
  return lower.points(view).map(({ x, y, low, from, to }) => ({ x, from, to, low: low ?? y, high: highs.get(x) ?? NaN }));
}

function backtestPlot(run, exhibit) {
  const [signal, centre, lower, upper] = ["signal", "centre", "lower", "upper"].map((part) => run.track(channelOf(exhibit), part));
  const { label } = exhibit.score;
  const axis = run.timeAxis();
  const content = (view) =>
    trackContent(run, axis, signal, view, {
      under: lower ? [{ name: run.level ? `${brief(100 * run.level)}% interval` : "interval", ...penOf(label), style: "interval", points: intervalPoints(lower, upper, view) }] : [],
      over: [seriesOf(centre, view, { name: label, ...penOf(label) })],
    });
  const title = `What was forecast ${plural(exhibit.ahead, "frame")} earlier`;
  return plot({ id: "backtest", title, controls: channelChooser(run, exhibit), axis, unit: run.unitOf(signal), wide: true, content });
}

function backtestSection(run) {
  const scores = run.scores.filter(({ figure }) => figure === "mae");
  if (scores.length === 0) return null;
  const exhibits = run.exhibitsOf("backtest");
  const chosen = exhibits.length > 0 ? chosenAmong(run, exhibits) : null;
  return section(
    "backtest",
    "Backtest",
    card("backtest", null, scoreTable("mae", scores, { chosen: chosen?.score.label, live: run.live }), run.remark && h("p", { class: "note" }, run.remark)),
    chosen && backtestPlot(run, chosen),
    horizonPlot("horizons", scores, "mae"),
    horizonPlot("coverage", scores, "coverage", run.level && 100 * run.level),
  );
}

function eventsOf(exhibit) {
  const channel = channelOf(exhibit);
  const [frames, lengths, causes, values, expected] = ["frames", "lengths", "causes", "values", "expected"].map((part) => unpack(channel[part]));
  return Array.from(frames, (frame, i) => ({ frame, length: lengths[i], why: exhibit.causes[causes[i] - 1], value: values[i], expected: expected[i] }));
}

function eventTable(run, axis, events) {
  const columns = [{ title: "When", words: true }, { title: "Rows" }, { title: "Value" }, { title: "Expected", minor: true }, { title: "Why", words: true }];
  const show = ({ frame, length }) => {
    setWindow(axis, [frame - 2 * length - 60, frame + 3 * length + 60]);
    document.querySelector("[data-plot=events]").scrollIntoView({ block: "nearest" });
  };
  const row = (event) => ({
    props: { key: event.frame, class: "choice", onclick: () => show(event) },
    cells: [button(axis.label(event.frame)), count(event.length), brief(event.value, 10), brief(event.expected, 7), event.why ?? "a high score"],
  });
  return table("events", columns, run.live ? [...events].reverse() : events, row);
}

function eventsSection(run, exhibit) {
  const channel = channelOf(exhibit);
  const [signal, expected, score] = ["signal", "expected", "score"].map((part) => run.track(channel, part));
  const events = eventsOf(exhibit);
  const axis = run.timeAxis();
  const shades = [{ name: "event", spans: events.map(({ frame, length }) => [frame, frame + length]), colour: INK.alarm, opacity: 0.35 }];
  const content = (view) => {
    const samples = expected?.points(view).filter((point) => !isStretch(point)) ?? [];
    const flagged = events.filter(({ frame }) => frame >= view.from && frame <= view.to).map(({ frame, value }) => ({ x: frame, y: value }));
    const over = [
      { name: "expected", colour: PALETTE[0], points: isClose(view) ? samples : [], settlesFrom: expected?.first + 10 },
      { name: "flagged", colour: INK.alarm, style: "dots", points: flagged, exact: true },
    ];
    return trackContent(run, axis, signal, view, { over, shades });
  };
  const controls = channelChooser(run, exhibit);
  const total = exhibit.channels.reduce((sum, one) => sum + one.count, 0);
  const others = exhibit.channels.length > 1 ? ` (${count(total)} in ${exhibit.channels.length} channels)` : "";
  const listed = events.length < channel.count ? `, of which the last ${count(events.length)} are shown` : "";
  return section(
    `events ${exhibit.name}`,
    `${plural(channel.count, "event")} in ${signal?.name ?? exhibit.name}${listed}${others}`,
    signal && plot({ id: "events", title: "Series", controls, axis, unit: run.unitOf(signal), wide: true, content }),
    plot({
      id: signal ? "event-score" : "events",
      title: `Score, which may raise an event above ${brief(exhibit.threshold)}`,
      controls: !signal && controls,
      axis,
      unit: "score",
      rule: exhibit.threshold,
      wide: true,
      content: (view) => ({ series: [seriesOf(score, view, { colour: PALETTE[3] })], shades }),
    }),
    events.length > 0 && card("events", null, eventTable(run, axis, events)),
  );
}

function cancellingSection(run, score) {
  const exhibit = run.exhibitsOf("cancelling").find((one) => one.score === score);
  const figures = card("cancelling", null, scoreTable("cancelling", [score], { heading: "Canceller", rate: run.rate }));
  return section(`cancelling ${score.node}`, "Cancelling", figures, exhibit && cancellingPlots(run, exhibit));
}

function cancellingPlots(run, exhibit) {
  const [before, after, reference] = ["before", "after", "reference"].map((part) => run.track(channelOf(exhibit), part));
  const axis = run.timeAxis();
  const beforeLook = { name: "microphone", colour: INK.signal };
  const afterLook = { name: "cleaned", ...penOf(exhibit.score.label) };
  const waveforms = (view) => trackContent(run, axis, before, view, { look: beforeLook, over: [seriesOf(after, view, afterLook)] });
  const levels = (view) => [
    ...(reference ? [levelSeries(run, reference, view, true, { name: "reference", colour: PALETTE[6], dashed: true })] : []),
    levelSeries(run, before, view, true, { ...beforeLook, bold: true }),
    levelSeries(run, after, view, true, { ...afterLook, bold: true }),
  ];
  const removed = (view) => ({
    ...afterLook,
    name: "microphone over cleaned",
    points: measured([before, after], view, run.levelFrames, (a, b) => decibels(a.power(true) / b.power(true))),
    text: (y) => fixed(y, 1),
  });
  const soFar = (view) => ({ ...curveOf(exhibit, view), name: "so far, where the far end is alone", colour: PALETTE[2], bold: true });
  return [
    plot({ id: "cancelled", title: "Before and after", controls: channelChooser(run, exhibit, "before"), axis, unit: run.unitOf(before), wide: true, content: waveforms }),
    plot({ id: "echo-levels", title: "Power over time", axis, unit: "power, dB", wide: true, content: (view) => ({ series: levels(view) }) }),
    plot({
      id: "reduction",
      title: "Reduction",
      axis,
      unit: "reduction, dB",
      rule: 0,
      wide: true,
      content: (view) => ({ series: [removed(view), soFar(view)], shades: [unscored(exhibit, view)], note: "While the near end speaks, there is rightly little to take away." }),
    }),
    spectraPlot(run, "echo-spectra", [spectrumOf(before, beforeLook), spectrumOf(after, afterLook)]),
    learnedPlot(run, "echo-path", exhibit.score),
  ];
}

function streamSection(run, exhibit) {
  const signal = run.track(channelOf(exhibit), "signal");
  const axis = run.timeAxis();
  const content = (view) => trackContent(run, axis, signal, view, { look: { colour: PALETTE[0] } });
  return section(
    `stream ${exhibit.name}`,
    `What ${exhibit.name} takes`,
    plot({ id: "stream", title: "Signal", controls: channelChooser(run, exhibit), axis, unit: run.unitOf(signal), wide: true, content }),
  );
}

/** All that a run has to show, its job's own result first. */
function resultSections(run, resetScores) {
  const each = (kind, show) => run.exhibitsOf(kind).map((exhibit) => show(run, exhibit));
  const cancellers = run.scores.filter(({ node }) => run.exhibits.some((one) => one.node === node && one.kind === "cancelling"));
  const backtest = backtestSection(run);
  const jobs = [
    backtest,
    ...each("forecast", forecastSection),
    ...each("events", eventsSection),
    ...cancellers.map((score) => cancellingSection(run, score)),
    ...each("stream", streamSection),
  ].filter(Boolean);
  const title = run.exhibitsOf("forecast").length > 0 ? "One step ahead" : jobs.length > 0 && "Scores";
  return [jobs, estimateSection(run, title, resetScores)];
}
