// What a command has to say about all its runs: several inputs, or a sweep.

function inputsSection(runs, means, shown, show) {
  const { figure } = runs[0].scores[0];
  const { title, text } = figureOf(figure);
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
      button(run.title),
      ...labels.map((label) => (valueOf(run, label) === undefined ? "failed" : text(valueOf(run, label)))),
      run.warnings.length || "",
    ],
  });
  const axis = namedAxis(
    "inputs",
    "input",
    runs.map((run) => run.title),
  );
  return section(
    "inputs",
    plural(runs.length, "input"),
    means && card("means", "Mean over the inputs", scoreTable("means", means)),
    plot({ id: "inputs", title: "Each input", axis, unit: title, content: () => ({ series }) }),
    means && (figure === "mae" ? horizonPlot("mean-horizons", means, "mase") : costPlot("mean-cost", means)),
    card("inputs", `${title}, for each input`, table("inputs", columns, runs, row)),
  );
}

function settingPlot({ name, values, chosen, best, worst }, isAlone) {
  const gains = unpack(best);
  const text = FIGURES.gain_db.text;
  const series = [
    ...(isAlone
      ? []
      : [
          {
            name: "with the worst other settings",
            colour: INK.signal,
            dashed: true,
            points: pointsFrom(0, unpack(worst)),
            text,
          },
        ]),
    {
      name: isAlone ? "mean gain" : "with the best other settings",
      colour: INK.signal,
      bold: true,
      points: pointsFrom(0, gains),
      text,
    },
    {
      name: `best, at ${values[chosen]}`,
      colour: PALETTE[0],
      style: "ring",
      bold: true,
      points: [{ x: chosen, y: gains[chosen] }],
      text,
    },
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
