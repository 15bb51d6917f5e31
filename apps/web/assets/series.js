// The series and the plots that several sections have.

const pointsFrom = (first, values) => Array.from(values, (y, i) => ({ x: first + i, y }));

/** The channel of an exhibit that is shown. */
const channelOf = ({ channels }) => channels[Math.min(ui.channel, channels.length - 1)];

/** Says which channel is plotted, and lets another be chosen. */
function channelChooser(run, exhibit, part = "signal") {
  const { channels, width } = exhibit;
  if (width === 1) return null;
  const names = channels.map((channel, c) => `${c + 1} of ${width}: ${run.tracks[channel.tracks[part]]?.name ?? ""}`);
  return [
    chooser("Channel", names, channels.indexOf(channelOf(exhibit)), (channel) => choose({ channel })),
    channels.length < width && h("small", {}, `The page has room for the first ${channels.length}.`),
  ];
}

const seriesOf = (track, view, look) => ({
  name: track.name,
  colour: INK.signal,
  exact: track.exact,
  points: track.points(view),
  ...look,
});

/** `content` for a plot of a track, with its gaps. It says where the track has no samples to show. */
function trackContent(run, axis, track, view, { look, under = [], over = [], shades = [] } = {}) {
  const series = seriesOf(track, view, look);
  const spanOf = (point) => [point.from ?? point.x, point.to ?? point.x + 1];
  const gaps = series.points.filter((point) => point.gaps > 0);
  const [missing, patchy] = [gaps.filter((point) => !hasValue(point)), gaps.filter(hasValue)];
  const kept = run.live || track.isComplete ? [] : Array.from(track.firsts, (first, i) => [first, track.ends[i]]);
  const coarse = series.points.some((point) => point.coarse && point.to > view.from + 1 && point.from < view.to);
  const goToSamples = () =>
    setWindow(axis, track.samplesNear((view.from + view.to) / 2, Math.min(view.to - view.from, 512)));
  return {
    series: [...under, series, ...over],
    shades: [
      ...shades,
      { name: "missing", spans: missing.map(spanOf), colour: INK.gap, opacity: 0.35 },
      { name: "partly missing", spans: patchy.map(spanOf), colour: INK.gap, opacity: 1, strip: "top" },
      { name: "time leaps or goes back", spans: run.clock?.leaps ?? [], colour: PALETTE[3], opacity: 0.6 },
      { name: "samples kept", spans: kept, colour: PALETTE[0], opacity: 1, strip: "foot" },
    ],
    note: coarse &&
      !run.live && [
        `The page has no room for all samples. A pale block is the range of ${count(track.step)} frames. `,
        kept.length > 0 && button("Go to the nearest samples", goToSamples),
      ],
  };
}

/** The frames that a score leaves out. */
function unscored({ first_scored: first }, { from, to, pixels }) {
  const shows = first > (to - from) / pixels;
  return { name: "not scored", spans: shows ? [[0, first]] : [], colour: INK.signal, opacity: 0.18 };
}

/** Whether a view is close enough for a second line beside a signal's. */
const isClose = ({ from, to, pixels }) => to - from <= pixels;

/** The course of an exhibit's main figure. Its last point is the figure in the table. */
function curveOf(exhibit, view) {
  const { label, figure, figures, error } = exhibit.score;
  const values = unpack(exhibit.values);
  const points = Array.from(unpack(exhibit.frames), (x, i) => ({ x, y: values[i] }));
  if (!error) points.push({ x: exhibit.end - 1, y: figures[figure] ?? NaN });
  // The first few frames can score anything, and would flatten the rest.
  const settlesFrom = exhibit.first_scored + (view.to - view.from) / 25;
  return { name: label, ...penOf(label), points, settlesFrom, text: figureOf(figure).text };
}

function spectrumOf({ spectrum }, look) {
  const frequency = (i) => (i * spectrum.bins + (spectrum.bins + 1) / 2) / spectrum.window;
  return {
    points: Array.from(spectrum?.decibels ?? [], (y, i) => ({ x: frequency(i), y })),
    text: (y) => fixed(y, 1),
    ...look,
  };
}

function spectraPlot(run, id, series) {
  if (series.every(({ points }) => !points.some(hasValue))) return null;
  const title = run.live ? "Spectra of the latest samples" : "Spectra";
  return plot({ id, title, axis: frequencyAxis(run), unit: "power, dB", content: () => ({ series }) });
}

/** A live run's last samples. `series(view)` gives them. */
function scopePlot(run, id, title, track, series) {
  const first = Math.max(track.firsts.at(-1) ?? 0, track.end - 512);
  const span = Math.max(track.end - 1 - first, 1);
  const [name, unit] = run.isSound ? ["ms", 1000 / run.rate] : ["frames", 1];
  const axis = linearAxis("scope", `${name} before now`, [-span, 0], { unit, suffix: ` ${name}`, whole: !run.isSound });
  const recent = (one) => ({
    ...one,
    points: one.points.filter((point) => !isStretch(point)).map((point) => ({ ...point, x: point.x - first - span })),
  });
  return plot({
    id,
    title,
    axis,
    unit: run.unitOf(track),
    content: () => ({ series: series({ from: first, to: first + span, pixels: span }).map(recent) }),
  });
}

function weightsPlot(id, node, colour, label = node.name) {
  const points = Array.from(unpack(node.weights), (y, x) => ({ x, y }));
  const axis = linearAxis(`weights of ${node.name}`, "weight's place", [-0.5, points.length - 0.5], {
    origin: 1,
    whole: true,
  });
  const name = node.channels > 1 ? `${label}, channel 1 of ${node.channels}` : label;
  return plot({
    id,
    title: "Weights",
    axis,
    unit: "value",
    rule: 0,
    content: () => ({ series: [{ name, colour, points, text: brief }] }),
  });
}

/** The weights of the one node that learns, among those that a score is of. */
function learnedPlot(run, id, { learner, label }) {
  const node = run.graph?.nodes.find(({ name }) => name === learner);
  return node?.weights ? weightsPlot(id, node, penOf(label).colour, label) : null;
}
