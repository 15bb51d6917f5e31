// Predictions and reconstructions of a signal, as `metrics` and `snr` score them.

/** The signal less the error, wherever both have their samples. */
function estimateSeries(run, exhibit, view) {
  const [signal, error] = ["signal", "error"].map((part) => run.track(channelOf(exhibit), part));
  const points = (isClose(view) ? signal.points(view) : []).map((point) => ({
    x: point.x,
    y: isStretch(point) ? NaN : point.y - error.sample(point.x),
  }));
  return {
    name: exhibit.score.label,
    ...penOf(exhibit.score.label),
    points: points.some(hasValue) ? points : [],
    settlesFrom: error.first + 10,
  };
}

/** The score of the last moments, on the chosen channel. */
function recentColumn(run, exhibits) {
  const frames = run.rate >= 10 ? 2 * run.rate : 100;
  const text = (score) => {
    const exhibit = exhibits.find((one) => one.score === score);
    if (!exhibit) return NO_VALUE;
    const [signal, error] = ["signal", "error"].map((part) => run.track(channelOf(exhibit), part));
    const from = Math.max(error.first, Math.round(error.end - frames));
    const [power, noise] = [signal, error].map((track) => track.stretch(from, error.end));
    return fixed(decibels(power.power(exhibit.centres_signal) / noise.power(exhibit.centres_error)), 2);
  };
  const channel = exhibits.some(({ width }) => width > 1) ? ` of channel ${ui.channel + 1}` : "";
  return { title: `Last ${run.rate >= 10 ? "2 s" : "100 rows"}${channel}, dB`, text };
}

/** Where each predictor's error is smaller than a rival's. */
function leadPlot(run, axis, field, chosen) {
  const worst = ranked(field.map(({ score }) => score)).at(-1);
  const rival =
    field.find(({ score }) => score.label === ui.rival) ??
    field.find(({ score }) => score.label === "previous") ??
    (run.live ? field.at(-1) : field.find(({ score }) => score === worst));
  const errorOf = (exhibit) => run.track(channelOf(exhibit), "error");
  const lead = (own, other) => decibels(other.power(rival.centres_error) / own.power(rival.centres_error));
  const seriesFor = (exhibit, view) => ({
    name: exhibit.score.label,
    ...penOf(exhibit.score.label),
    bold: exhibit === chosen,
    points: measured([errorOf(exhibit), errorOf(rival)], view, run.levelFrames, lead),
    text: (y) => fixed(y, 1),
  });
  const labels = field.map(({ score }) => score.label);
  return plot({
    id: "lead",
    title: "Where each is better",
    controls: chooser("than", labels, field.indexOf(rival), (i) => choose({ rival: labels[i] })),
    axis,
    unit: "error below it, dB",
    rule: 0,
    wide: true,
    content: (view) => ({
      series: field.filter((exhibit) => exhibit !== rival).map((exhibit) => seriesFor(exhibit, view)),
    }),
  });
}

function levelSeries(run, track, view, centred, look) {
  const points = measured([track], view, run.levelFrames, (stretch) => decibels(stretch.power(centred)));
  return { points, text: (y) => fixed(y, 1), ...look };
}

/** `levels(view)` gives some of those series. */
function levelsPlot(id, axis, levels) {
  const content = (view) => ({ series: levels(view) });
  return plot({ id, title: "Power over time", axis, unit: "power, dB", wide: true, content });
}

/** The best few of the exhibits that share the chosen one's signal, in the order of the graph. */
function fieldOf(exhibits, chosen) {
  const alike = exhibits.filter(
    (one) =>
      channelOf(one).tracks.signal === channelOf(chosen).tracks.signal && one.score.figure === chosen.score.figure,
  );
  const best = ranked(alike.map(({ score }) => score)).slice(0, PALETTE.length);
  return alike.filter((one) => one === chosen || (best.includes(one.score) && !one.score.error));
}

function estimatePlots(run, exhibits, chosen) {
  const { label, figure } = chosen.score;
  const [signal, error] = ["signal", "error"].map((part) => run.track(channelOf(chosen), part));
  const field = fieldOf(exhibits, chosen);
  const axis = run.timeAxis();
  const shadesIn = (view) => [unscored(chosen, view)];
  const errorLook = { name: `error of ${label}`, ...penOf(label) };
  const spectra = spectraPlot(run, "spectra", [
    spectrumOf(signal, { name: signal.name, colour: INK.signal, bold: true }),
    ...field.map((one) =>
      spectrumOf(run.track(channelOf(one), "error"), {
        name: `error of ${one.score.label}`,
        ...penOf(one.score.label),
      }),
    ),
  ]);
  const levels = (view) => [
    ...(run.isSound
      ? [levelSeries(run, signal, view, chosen.centres_signal, { name: signal.name, colour: INK.signal })]
      : []),
    levelSeries(run, error, view, chosen.centres_error, errorLook),
  ];
  // A held run keeps the layout, or else a plot would move away while it is being zoomed.
  const scope = (run.live || run.isHeld) && run.rate >= 10;
  return [
    scope &&
      scopePlot(run, "scope", "The latest samples", signal, (view) => [
        seriesOf(signal, view),
        estimateSeries(run, chosen, view),
      ]),
    scope && spectra,
    plot({
      id: "signal",
      title: "Signal",
      controls: channelChooser(run, chosen),
      axis,
      unit: run.unitOf(signal),
      wide: !scope,
      content: (view) =>
        trackContent(run, axis, signal, view, { over: [estimateSeries(run, chosen, view)], shades: shadesIn(view) }),
    }),
    plot({
      id: "error",
      title: "Error",
      axis,
      unit: run.unitOf(signal),
      wide: !scope,
      content: (view) => trackContent(run, axis, error, view, { look: errorLook, shades: shadesIn(view) }),
    }),
    field.length > 1 ? leadPlot(run, axis, field, chosen) : levelsPlot("levels", axis, levels),
    plot({
      id: "curves",
      title: `${figureOf(figure).name} so far${chosen.width > 1 ? ", of all channels" : ""}`,
      axis,
      unit: figureOf(figure).title,
      content: (view) => ({
        series: field.map((one) => ({ ...curveOf(one, view), bold: one === chosen })),
        shades: shadesIn(view),
      }),
    }),
    !scope && spectra,
    costPlot(
      "cost",
      field.map(({ score }) => score),
    ),
    learnedPlot(run, "weights", chosen.score),
  ];
}

function estimateSection(run, title, resetScores) {
  const scores = run.scores.filter(({ node }) =>
    run.exhibits.some((one) => one.node === node && one.kind === "estimate"),
  );
  if (scores.length === 0) return null;
  const exhibits = run.exhibitsOf("estimate");
  const chosen = exhibits.length > 0 ? chosenAmong(run, exhibits) : null;
  const options = {
    chosen: chosen?.score.label,
    extra: run.live && recentColumn(run, exhibits),
    live: run.live,
    rate: run.rate,
  };
  const tables = [...new Set(scores.map(({ figure }) => figure))].map((figure) =>
    scoreTable(
      figure,
      scores.filter((score) => score.figure === figure),
      { ...options, heading: figure === "gain_db" ? "Predictor" : "Score" },
    ),
  );
  return section(
    "estimates",
    title,
    card("scores", null, tables, resetScores),
    chosen && estimatePlots(run, exhibits, chosen),
  );
}
