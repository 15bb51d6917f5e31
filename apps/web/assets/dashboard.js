const UPDATE_MS = 100;
const HISTORY_POINTS = 600;
const RECENT_SECONDS = 2;

const byId = (id) => document.getElementById(id);
const waveform = new Plot(byId("waveform"), "Waveform");
const spectrum = new Plot(byId("spectrum"), "Spectrum, dB");
const gains = new Plot(byId("history"), `Gain over the last ${RECENT_SECONDS} s, dB`, " s");
const weights = new Plot(byId("weights"));

let chosenScore = "";
let chosenNode = "";
let refusal = "";
const past = []; // {seconds, energies, gains} for each update
const drawn = new Map();

/** Redraws a part that people click or type in only when what it shows has changed. */
function whenChanged(part, content, redraw) {
  const key = JSON.stringify(content);
  if (drawn.get(part) !== key) redraw();
  drawn.set(part, key);
}

async function send(message) {
  const response = await fetch(`/control${location.search}`, { method: "POST", body: JSON.stringify(message) });
  refusal = (await response.json()).error ?? "";
}

function showStatus(state) {
  const level = state.nodes.map((node) => node.gauges.level_db).find((value) => value !== undefined);
  byId("title").textContent = state.title.split("/").pop() + (state.rate ? `  ${state.rate / 1000} kHz` : "");
  byId("time").textContent = `${fixed(state.seconds, 1)} s`;
  byId("level").parentNode.hidden = level === undefined;
  byId("level").textContent = `${fixed(level, 0)} dB`;
  byId("load").textContent = `${fixed(100 * state.load, 1)}%`;
  byId("dropped").textContent = state.dropped_frames;
  byId("dropped").className = state.dropped_frames ? "alarm" : "";
  showNotice(refusal || state.notice);
}

function showNotice(text) {
  byId("notice").hidden = !text;
  byId("notice").textContent = text;
}

const labelOf = (node) => node.name.replace(/ score$/, "");

function showScores(scores) {
  whenChanged("scores", [scores.map((node) => node.name), chosenScore], () => {
    const tiles = scores.map((node, i) => {
      const attributes = { class: "card score", style: `--colour: ${colourOf(i)}`, "aria-pressed": node.name === chosenScore };
      const tile = html("button", attributes, html("span", {}, labelOf(node)), html("b"), html("span"));
      tile.onclick = () => (chosenScore = node.name);
      return tile;
    });
    byId("scores").replaceChildren(...tiles);
  });
  scores.forEach(({ figures }, i) => {
    const [, main, detail] = byId("scores").children[i].children;
    main.textContent = `${fixed(decibelsOf(figures), 1)} dB`;
    detail.textContent = `segmental ${fixed(figures.segmental_gain_db ?? figures.segmental_snr_db, 1)} dB`;
  });
}

function showSignal({ traces }, colour, rate) {
  waveform.unit = rate ? " ms" : "";
  const ages = traces.target.map((_, i) => (i + 1 - traces.target.length) * (rate ? 1000 / rate : 1));
  waveform.draw(ages, waveformSeries(traces, colour));
  spectrum.unit = rate ? " kHz" : "";
  spectrum.draw(frequencies(traces.target_spectrum, rate), [
    { name: "signal", colour: SIGNAL, values: traces.target_spectrum },
    { name: "error", colour: ERROR, values: traces.error_spectrum },
  ]);
}

/** The scores are totals, so a recent gain comes from how their energies have grown. */
function showHistory(scores, seconds) {
  const earlier = past.findLast((point) => point.seconds <= seconds - RECENT_SECONDS);
  const now = { seconds, energies: new Map(), gains: new Map() };
  for (const { name, figures } of scores) {
    const error = figures.mse * figures.scored;
    const signal = error * 10 ** (decibelsOf(figures) / 10);
    const [signalThen, errorThen] = earlier?.energies.get(name) ?? [0, 0];
    const gain = 10 * Math.log10((signal - (signalThen || 0)) / (error - errorThen));
    now.energies.set(name, [signal, error]);
    now.gains.set(name, Number.isFinite(gain) ? gain : null);
  }
  if (past.push(now) > HISTORY_POINTS) past.shift();
  gains.draw(
    past.map((point) => point.seconds),
    scores.map((node, i) => ({ name: labelOf(node), colour: colourOf(i), values: past.map((point) => point.gains.get(node.name)) })),
  );
}

function control(node, [parameter, value, help]) {
  const isSwitch = value === "true" || value === "false";
  const input = html("input", { type: isSwitch ? "checkbox" : "text", name: parameter, value });
  input.checked = value === "true";
  input.onchange = () => send({ node, parameter, value: isSwitch ? input.checked : input.value });
  return html("label", { title: help }, parameter, input);
}

function showNode(nodes) {
  const adjustable = nodes.filter((node) => node.controls.length > 0);
  const node = adjustable.find((one) => one.name === chosenNode) ?? adjustable.find((one) => one.traces.weights) ?? adjustable[0];
  byId("weights").hidden = !node;
  if (!node) return;
  chosenNode = node.name;
  whenChanged("nodes", [adjustable.map((one) => one.name), chosenNode], () => {
    byId("node").replaceChildren(...adjustable.map((one) => new Option(one.name, one.name, false, one === node)));
  });
  whenChanged("controls", [node.name, node.controls], () => {
    const reset = html("button", { id: "reset" }, "Reset");
    reset.onclick = () => send({ node: node.name, reset: true });
    byId("controls").replaceChildren(...node.controls.map((one) => control(node.name, one)), reset);
  });
  const values = node.traces.weights ?? [null];
  const options = { drawPoints: values.length <= 64, pointSize: 3, includeZero: true, xRangePad: 8 };
  weights.draw(values.map((_, i) => i + 1), [{ colour: colourOf(0), values }], options);
}

function showCosts({ nodes, timed_frames: frames }) {
  const dearest = [...nodes].sort((a, b) => b.seconds - a.seconds).slice(0, 40);
  const cells = dearest.flatMap((node) => [
    html("span", {}, node.name),
    html("i", { style: `width: ${(100 * node.seconds) / dearest[0].seconds}%` }),
    html("span", { style: "text-align: right" }, `${fixed((1e9 * node.seconds) / frames, 0)} ns`),
    html("span", {}, node.placement),
  ]);
  byId("costs").replaceChildren(...cells);
}

function show(state) {
  const scores = state.nodes.filter((node) => node.traces.target);
  const chosen = Math.max(0, scores.findIndex((node) => node.name === chosenScore));
  chosenScore = scores[chosen]?.name;
  showStatus(state);
  showScores(scores);
  for (const id of ["waveform", "spectrum", "history"]) byId(id).hidden = scores.length === 0;
  if (scores.length > 0) showSignal(scores[chosen], colourOf(chosen), state.rate);
  showHistory(scores, state.seconds);
  showNode(state.nodes);
  showCosts(state);
  whenChanged("diagram", [state.nodes.map((node) => [node.name, node.type]), state.edges, chosenNode], () =>
    drawDiagram(byId("diagram"), state, chosenNode, (members) => {
      chosenNode = members.findLast((node) => node.controls.length > 0)?.name ?? chosenNode;
    }),
  );
}

async function update() {
  const state = await fetch(`/state${location.search}`)
    .then((response) => response.json())
    .catch(() => null);
  setTimeout(update, state ? UPDATE_MS : 10 * UPDATE_MS);
  if (state) show(state);
  else showNotice("The run has ended, or cannot be reached.");
}

byId("node").onchange = (event) => (chosenNode = event.target.value);
update();
