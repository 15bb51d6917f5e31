// The page that a report and the dashboard both are.

const HINT = "Drag across a plot to zoom, or pinch it. Shift and drag moves along, and a double click goes back. ";

/** How a command ended, as a status for `showPage`. */
function endingStatus({ signal, error, reason, is_done: isDone }) {
  const by = signal === "SIGINT" ? "Ctrl-C (SIGINT)" : signal;
  if (!isDone) return { mood: "bad", text: `Interrupted by ${by}; ${reason}.` };
  if (error) return { mood: "bad", text: `${signal ? `Stopped by ${by}, after` : "Ended with"} a failure: ${error}` };
  return {
    mood: "good",
    text: signal ? `Stopped by ${by}. The results are of all that came before.` : `Finished: ${reason}.`,
  };
}

/** Of many, only the first few are shown at first, so that they do not bury the results. */
function messages(id, errors = [], warnings = []) {
  const all = [
    ...errors.map((text) => h("p", { class: "message bad", role: "alert" }, text)),
    ...warnings.map((text) => h("p", { class: "message warning" }, h("b", {}, "Warning: "), text)),
  ];
  const [shown, unfold] = fold(id, all, 2, "message");
  return h("div", { class: "messages" }, shown, unfold);
}

function runFacts(run) {
  const { clock, frames, rate } = run;
  const pairs = [["Frames", count(frames)]];
  if (rate) pairs.push(["Rate", `${brief(rate, 6)} Hz`], ["Length", `${brief(frames / rate, 4)} s`]);
  if (clock && !run.live && frames > 0) pairs.push(["From", clock.label(0)], ["To", clock.label(frames - 1)]);
  if (run.live) pairs.push(["Load", percent(run.load)]);
  if (run.live || run.dropped_frames > 0)
    pairs.push(["Dropped", h("span", { class: run.dropped_frames > 0 && "alarm" }, count(run.dropped_frames))]);
  for (const { node, figures } of run.readings) {
    if (pathOf(node).length === 1)
      pairs.push(...figureFacts(figures).map(([title, text]) => [`${title} (${node})`, text]));
  }
  return [
    facts(pairs),
    run.sources.map((line) => note(line)),
    run.changes.map((line) => note(`Set on the dashboard: ${line}`)),
  ];
}

function runDetails(run, { held, send }) {
  const shown = held ?? run;
  const resetScores =
    send &&
    button("Reset the scores", () => send({ node: "", reset: "scores" }), { name: "reset-scores", class: "more" });
  const lacksPlots = shown.exhibits.some(({ channels }) => channels.length === 0);
  return [
    h(
      "div",
      {},
      h("div", { class: "facts" }, runFacts(shown)),
      messages("run messages", run.errors, run.warnings),
      lacksPlots && note("To stay within its size, the page leaves out some or all of this input's plots."),
      h("div", {}, resultSections(shown, resetScores)),
      graphSection(run),
    ),
    run.live && run.graph && h("aside", {}, inspectorCard(run, send)),
  ];
}

function showInput(input) {
  ui.windows.clear();
  choose({ input });
}

/**
 * `head` and `runs` are a document's, and the last of the runs may be live. `live` has what only the
 * dashboard has: `send`, a `notice`, a run that is `held` for a closer look, and `tools`.
 */
function showPage({ head, runs, status, live = {} }) {
  const place = Math.min(ui.input ?? (runs.at(-1)?.live ? Infinity : 0), runs.length - 1);
  const run = runs[place];
  const finished = runs.filter((one) => !one.live);
  const goTo = (i) => {
    showInput(i);
    document.querySelector("[data-section=run]").scrollIntoView();
  };
  const title = `${head.sweep ? "The best points on " : ""}${run?.title}`;
  const heading = runs.length > 1 ? chooser("Input", inputNames(runs), place, showInput) : title;
  document.title = `foreflow ${head.title}${run && head.inputs === 1 && !head.sweep ? `: ${run.title}` : ""}`;
  patch(
    document.getElementById("page"),
    h(
      "header",
      {},
      h("h1", {}, "foreflow ", h("span", {}, head.title)),
      h("p", { id: "status", role: "status", class: `status ${status.mood}` }, status.text),
      h("code", { id: "command", tabindex: head.command.length > 200 && 0 }, head.command),
    ),
    h(
      "main",
      {},
      messages("messages", [live.notice, ...(head.errors ?? [])].filter(Boolean), head.warnings),
      head.sweep && sweepSection(head.sweep),
      finished.length > 1 && inputsSection(finished, head.means, run, goTo),
      run && h("div", { "data-section": "run", class: "run" }, h("h2", {}, heading), run.live && live.tools),
      run && h("div", { class: classesOf({ steered: run.live && run.graph }) }, runDetails(run, run.live ? live : {})),
    ),
    h("footer", {}, h("span", { class: "hint" }, HINT), `foreflow ${head.version}`),
  );
}

/** Canvases do not follow a change of layout, so the page takes the width of paper before it is printed. */
function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  choose({ printing });
}
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));

// It is as wide as the page and has no height, so drawing the page does not resize it again.
const ruler = document.body.appendChild(document.createElement("div"));
new ResizeObserver(() => requestAnimationFrame(() => refresh())).observe(ruler);
