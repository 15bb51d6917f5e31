// Chooses a run's sections by the views that its nodes declare.

function streamSection(run, exhibit) {
  const signal = run.track(channelOf(exhibit), "signal");
  const axis = run.timeAxis();
  const content = (view) => trackContent(run, axis, signal, view, { look: { colour: PALETTE[0] } });
  return section(
    `stream ${exhibit.name}`,
    `What ${exhibit.name} takes`,
    plot({
      id: "stream",
      title: "Signal",
      controls: channelChooser(run, exhibit),
      axis,
      unit: run.unitOf(signal),
      wide: true,
      content,
    }),
  );
}

/** All that a run has to show, its job's own result first. */
function resultSections(run, resetScores) {
  const each = (kind, show) => run.exhibitsOf(kind).map((exhibit) => show(run, exhibit));
  const cancellers = run.scores.filter(({ node }) =>
    run.exhibits.some((one) => one.node === node && one.kind === "cancelling"),
  );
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
