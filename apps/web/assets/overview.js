// What a command has to say about all its runs: several inputs, or a sweep.

/** The inputs' titles, without the folders that they all begin with. */
function inputNames(runs) {
  const titles = runs.map(({ title }) => title);
  let folder = titles[0];
  do folder = folder.replace(/[^/]*\/?$/, "");
  while (!titles.every((title) => title.startsWith(folder)));
  return titles.map((title) => title.slice(folder.length));
}

function inputsSection(runs, means, shown, show) {
  // Absolute errors of different series have no common scale.
  const isBacktest = runs[0].scores[0].figure === "mae";
  const figure = isBacktest ? "mase" : runs[0].scores[0].figure;
  const { title, text } = figureOf(figure);
  const names = inputNames(runs);
  const labels = ranked(means ?? runs[0].scores).map(({ label }) => label);
  const valueOf = (run, label) => {
    const score = run.scores.find((one) => one.label === label);
    return score?.error ? undefined : (score?.figures[figure] ?? NaN);
  };
  const series = labels.map((label) => ({
    name: label,
    ...penOf(label),
    style: "dots",
    text,
    points: runs.map((run, x) => ({ x, y: valueOf(run, label) ?? NaN })),
  }));
  const columns = [
    { title: "Input", words: true },
    ...labels.map((label, i) => ({ title: label, minor: i > 1 })),
    { title: "Warnings", minor: true },
  ];
  const row = (run, i) => ({
    props: { class: classesOf({ choice: true, chosen: run === shown }), onclick: () => show(i) },
    cells: [
      button(names[i]),
      ...labels.map((label) => (valueOf(run, label) === undefined ? "failed" : text(valueOf(run, label)))),
      run.warnings.length || "",
    ],
  });
  const axis = namedAxis("inputs", "input", names);
  return section(
    "inputs",
    plural(runs.length, "input"),
    means && card("means", "Mean over the inputs", scoreTable("means", means)),
    plot({ id: "inputs", title: "Each input", axis, unit: title, content: () => ({ series }) }),
    means && (isBacktest ? horizonPlot("mean-horizons", means, "mase") : costPlot("mean-cost", means)),
    card("inputs", `${title}, for each input`, table("inputs", columns, runs, row)),
  );
}

function settingPlot({ name, values, chosen, best, worst }, isAlone) {
  const look = { colour: INK.signal, text: FIGURES.gain_db.text };
  const [highs, lows] = [best, worst].map((gains) => pointsFrom(0, unpack(gains)));
  const series = [
    { ...look, name: "with the worst other settings", dashed: true, points: isAlone ? [] : lows },
    { ...look, name: isAlone ? "mean gain" : "with the best other settings", bold: true, points: highs },
    { ...look, name: `best, at ${values[chosen]}`, colour: PALETTE[0], style: "ring", points: [highs[chosen]] },
  ];
  return plot({
    id: `setting ${name}`,
    title: `Gain against ${name}`,
    axis: namedAxis(`setting ${name}`, name, values),
    unit: "Gain, dB",
    content: () => ({ series }),
  });
}

function sweepSection({ points, scores, axes }) {
  const listed =
    scores.length < points ? `The best ${count(scores.length)} of ${count(points)} points` : plural(points, "point");
  return section(
    "sweep",
    scores[0].error ? "No point ran on every file" : `Best: ${scores[0].label}`,
    axes.map((axis) => settingPlot(axis, axes.length === 1)),
    costPlot("sweep-cost", scores),
    card("sweep", `${listed}, by their means over the files`, scoreTable("sweep", scores, { heading: "Settings" })),
  );
}
