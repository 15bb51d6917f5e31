// The graph's section: its diagram, its costs, and one node or subgraph with its controls. `send` is
// the dashboard's way to change the run, and is absent where nothing can be changed.

/** Sends a change, and keeps what was asked for in its field until the run has answered. */
async function submit(send, key, draft, message) {
  const field = { draft };
  ui.fields.set(key, field);
  refresh();
  const refusal = await send(message);
  if (ui.fields.get(key) === field) ui.fields.set(key, { refusal });
  refresh();
}

function labelled(name, control, remark, isAlarm) {
  return h(
    "div",
    { key: name, class: "field" },
    h("label", {}, h("span", {}, name), control),
    h("small", { class: isAlarm && "alarm", "aria-live": "polite" }, remark),
  );
}

function settingField(send, node, { name, value, live, original, remark }, help) {
  const key = JSON.stringify([node, name]);
  const { draft, refusal } = ui.fields.get(key) ?? {};
  const set = (wanted) => submit(send, key, wanted, { node, parameter: name, value: wanted });
  const props = { name, title: help, "aria-invalid": refusal && "true" };
  const input =
    live === "freeze" || live === "boolean"
      ? h("input", {
          ...props,
          type: "checkbox",
          checked: draft ?? value === "true",
          onchange: (event) => set(event.target.checked),
        })
      : h("input", {
          ...props,
          type: "text",
          autocomplete: "off",
          value: draft ?? value,
          oninput: (event) => ui.fields.set(key, { draft: event.target.value, refusal, typed: true }),
          onblur: (event) => ui.fields.get(key)?.typed && set(event.target.value),
          onkeydown: (event) =>
            onKeys({ Enter: () => set(event.target.value), Escape: () => ui.fields.delete(key) && refresh() })(event),
        });
  const changed = original !== undefined && original !== value && `The graph says ${original}.`;
  return labelled(name, input, refusal || remark || changed, Boolean(refusal || remark));
}

function freezeField(send, name, members) {
  const flags = members.flatMap(({ settings }) => settings.filter(({ live }) => live === "freeze"));
  if (flags.length === 0) return null;
  const key = JSON.stringify([name]);
  const { draft, refusal } = ui.fields.get(key) ?? {};
  const frozen = flags.filter(({ value }) => value === "true").length;
  const input = h("input", {
    type: "checkbox",
    name: "freeze",
    checked: draft ?? frozen === flags.length,
    indeterminate: draft === undefined && frozen > 0 && frozen < flags.length,
    onchange: ({ target }) => submit(send, key, target.checked, { node: name, freeze: target.checked }),
  });
  return labelled("freeze", input, refusal || `Frozen: ${frozen} of the ${flags.length} that learn.`, Boolean(refusal));
}

const facts = (pairs) =>
  h(
    "dl",
    {},
    pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
const figureFacts = (figures) =>
  Object.entries(figures).map(([key, value]) => [figureOf(key).title, figureOf(key).text(value)]);

/** A setting that was worked out from others may have all the digits of a double. */
const rounded = (value) => (/^-?\d+\.[\de-]{11,}$/.test(value) ? brief(Number(value), 6) : value);

function nodeDetails(run, node, send) {
  const { help, settings } = run.graph.types[node.type];
  const isOpen = ({ live }) => send && live;
  const { figures = {} } = [...run.scores, ...run.readings].find((one) => one.node === node.name) ?? {};
  const fixedSettings = node.settings
    .filter((setting) => !isOpen(setting))
    .map(({ name, value }) => [name, rounded(value)]);
  return [
    note(h("b", {}, node.type), `: ${help.replaceAll("`", "")}`),
    h(
      "div",
      {},
      node.settings.filter(isOpen).map((setting) => settingField(send, node.name, setting, settings[setting.name])),
    ),
    node.error && h("p", { class: "alarm" }, node.error),
    facts([...figureFacts(figures), ...fixedSettings]),
  ];
}

function subgraphDetails(members) {
  const types = [...new Set(members.map(({ type }) => type))];
  const tally = types.map((type) => `${members.filter((node) => node.type === type).length} ${type}`);
  return note(h("b", {}, plural(members.length, "node")), `: ${tally.join(", ")}.`);
}

function inspectorCard(run, send) {
  const name = inspectedIn(run);
  const members = membersOf(run.graph, name);
  const node = members.find((one) => one.name === name);
  const names = [...new Set(run.graph.nodes.flatMap((one) => pathOf(one.name)))];
  const show = (i) => choose({ node: names[i], subgraph: pathOf(names[i]).at(-2) ?? "" });
  const resets = send && members.some(({ outward }) => !outward);
  return h(
    "div",
    { key: "inspector", "data-card": "inspector", class: "card" },
    h("h3", {}, chooser(node ? "Node" : "Subgraph", names, names.indexOf(name), show)),
    h(
      "div",
      { class: "actions" },
      resets &&
        button(node ? "Reset" : "Reset all its nodes", () => send({ node: name, reset: true }), { name: "reset" }),
      !node && name !== ui.subgraph && button("Open", () => openSubgraph(name), { name: "open" }),
    ),
    h(
      "div",
      { key: name },
      node ? nodeDetails(run, node, send) : [subgraphDetails(members), send && freezeField(send, name, members)],
    ),
  );
}

function costCard(boxes, live) {
  const costs = boxes
    .filter(({ inside }) => inside)
    .map(({ name, members }) => ({
      label: name,
      cost: costOf(members),
      threads: [...new Set(members.map(({ placement }) => placement))],
    }));
  const dearest = costs.sort((a, b) => b.cost - a.cost);
  const row = ({ label, cost, threads }) => ({
    props: { key: label, class: "choice", onclick: () => inspect(label) },
    cells: [
      shortName(label),
      h("i", { class: "bar", style: `width: ${(100 * cost) / dearest[0].cost || 0}%` }),
      brief(cost, 3),
      threads.join("; "),
    ],
  });
  const columns = [
    { title: "Node", words: true },
    { title: "" },
    { title: "ns per frame" },
    { title: "Runs on", minor: true },
  ];
  return h(
    "div",
    { key: "costs", "data-card": "costs", class: "card" },
    h("h3", {}, "Cost"),
    table("costs", columns, live ? inSteadyOrder("costs", dearest) : dearest, row, 8),
  );
}

function probePlot(run, name) {
  const probe = run.exhibitsOf("probe").find(({ node }) => node === name);
  const tracks = probe?.channels.map((channel) => run.track(channel, "signal")) ?? [];
  if (!(tracks[0]?.samples.length > 0)) return null;
  const some = probe.width > tracks.length ? `, in ${tracks.length} of its ${probe.width} channels` : "";
  const title = `The latest samples of ${name}${some}`;
  const series = (view) =>
    tracks.map((track, c) =>
      seriesOf(track, view, { colour: INK.signal, dashed: c > 0, bold: c % 2 === 0 && tracks.length > 1 }),
    );
  return scopePlot(run, "probe", title, Object.create(tracks[0], { name: { value: "value" } }), series);
}

/** The node or subgraph to inspect: the reader's choice, or else what the chosen score is of. */
function inspectedIn({ graph, scores }) {
  const scored = (scores.find(({ label }) => label === ui.predictor) ?? scores[0])?.scores;
  const adjustable = graph.nodes.find(({ settings }) => settings.some(({ live }) => live)) ?? graph.nodes[0];
  return [ui.node, scored].find((name) => name && membersOf(graph, name).length > 0) ?? pathOf(adjustable.name)[0];
}

/** A live run has its inspector apart, where that stays in view. */
function graphSection(run) {
  if (!run.graph) return null;
  if (membersOf(run.graph, ui.subgraph).every(({ name }) => name === ui.subgraph)) ui.subgraph = "";
  const level = levelOf(run.graph, ui.subgraph);
  const name = inspectedIn(run);
  const node = run.graph.nodes.find((one) => one.name === name);
  const estimates = run.exhibitsOf("estimate");
  const plotted = [...run.exhibitsOf("cancelling"), ...(estimates.length > 0 ? [chosenAmong(run, estimates)] : [])];
  const isPlotted = plotted.some(({ score }) => score.learner === name);
  const colour = pens.get(run.scores.find(({ scores }) => scores === pathOf(name)[0])?.label)?.colour ?? INK.signal;
  return section(
    "graph",
    "Graph",
    diagramCard(level, name),
    !run.live && inspectorCard(run),
    costCard(level.boxes, run.live),
    node?.weights && !node.error && !isPlotted && weightsPlot("node-weights", node, colour),
    probePlot(run, name),
  );
}
