// A signal before and after its echo or noise was taken out.

function cancellingSection(run, score) {
  const exhibit = run.exhibitsOf("cancelling").find((one) => one.score === score);
  const figures = card("cancelling", null, scoreTable("cancelling", [score], { heading: "Canceller", rate: run.rate }));
  return section(`cancelling ${score.node}`, "Cancelling", figures, exhibit && cancellingPlots(run, exhibit));
}

function cancellingPlots(run, exhibit) {
  const [before, after, reference] = ["before", "after", "reference"].map((part) =>
    run.track(channelOf(exhibit), part),
  );
  const axis = run.timeAxis();
  const beforeLook = { name: "microphone", colour: INK.signal };
  const afterLook = { name: "cleaned", ...penOf(exhibit.score.label) };
  const waveforms = (view) =>
    trackContent(run, axis, before, view, { look: beforeLook, over: [seriesOf(after, view, afterLook)] });
  const levels = (view) => [
    ...(reference
      ? [levelSeries(run, reference, view, true, { name: "reference", colour: PALETTE[6], dashed: true })]
      : []),
    levelSeries(run, before, view, true, { ...beforeLook, bold: true }),
    levelSeries(run, after, view, true, { ...afterLook, bold: true }),
  ];
  const removed = (view) => ({
    ...afterLook,
    name: "microphone over cleaned",
    points: measured([before, after], view, run.levelFrames, (a, b) => decibels(a.power(true) / b.power(true))),
    text: (y) => fixed(y, 1),
  });
  const soFar = (view) => ({
    ...curveOf(exhibit, view),
    name: "so far, where the far end is alone",
    colour: PALETTE[2],
    bold: true,
  });
  return [
    plot({
      id: "cancelled",
      title: "Before and after",
      controls: channelChooser(run, exhibit, "before"),
      axis,
      unit: run.unitOf(before),
      wide: true,
      content: waveforms,
    }),
    levelsPlot("echo-levels", axis, levels),
    plot({
      id: "reduction",
      title: "Reduction",
      axis,
      unit: "reduction, dB",
      rule: 0,
      wide: true,
      content: (view) => ({
        series: [removed(view), soFar(view)],
        shades: [unscored(exhibit, view)],
        note: "While the near end speaks, there is rightly little to take away.",
      }),
    }),
    spectraPlot(run, "echo-spectra", [spectrumOf(before, beforeLook), spectrumOf(after, afterLook)]),
    learnedPlot(run, "echo-path", exhibit.score),
  ];
}
