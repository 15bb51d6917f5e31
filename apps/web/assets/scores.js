const orders = new Map(); // of the rows of each table, as it was last drawn

/** Rows stay in their places while the pointer is over them, so that a click hits what it aimed at. */
function inSteadyOrder(id, scores) {
  const earlier = orders.get(id);
  const isAimedAt = document.querySelector(`[data-table="${id}"]:hover`) && matchMedia("(hover: hover)").matches;
  const keeps = isAimedAt && earlier?.length === scores.length && scores.every(({ label }) => earlier.includes(label));
  const order = keeps ? [...scores].sort((a, b) => earlier.indexOf(a.label) - earlier.indexOf(b.label)) : scores;
  orders.set(
    id,
    order.map(({ label }) => label),
  );
  return order;
}

/**
 * A table of scores of one kind, the best first. With a `chosen` label, rows can be chosen. `extra` is
 * a further column, with a `title` and `text(score)`.
 */
function scoreTable(id, scores, { heading = "Predictor", chosen, extra, live = false, rate = 0 } = {}) {
  const best = ranked(scores);
  const known = Object.keys(FIGURES);
  const isTelling = (key) =>
    scores.some(
      ({ figure, figures, error }) =>
        key === figure || (!error && Number.isFinite(figures[key]) && (key !== "missing" || figures[key] > 0)),
    );
  const keys = [...new Set([...known, ...scores.flatMap(({ figures }) => Object.keys(figures))])].filter(isTelling);
  const columns = keys.map((key) => ({ ...figureOf(key), text: ({ figures }) => figureOf(key).text(figures[key]) }));
  if (extra) columns.splice(1, 0, extra);
  if (scores.some(({ nanoseconds }) => nanoseconds)) {
    columns.push({ title: "Cost, ns per frame", text: ({ nanoseconds }) => brief(nanoseconds, 3) });
    if (rate >= 10)
      columns.push({
        title: "Times real time",
        text: ({ nanoseconds }) => count(Number((1e9 / (nanoseconds * rate)).toPrecision(3))),
        minor: true,
      });
  }
  const row = (score) => {
    const { label, error } = score;
    const name = pens.has(label) ? legendKey({ name: label, ...penOf(label) }) : label;
    const pick = chosen !== undefined && scores.length > 1 ? () => choose({ predictor: label, node: null }) : undefined;
    const figures = error
      ? [h("span", { class: "alarm", "data-span": columns.length }, error)]
      : columns.map(({ text }) => text(score));
    return {
      props: { key: label, class: classesOf({ choice: pick, chosen: pick && label === chosen }), onclick: pick },
      cells: [
        error ? NO_VALUE : best.indexOf(score) + 1,
        pick ? button(name, undefined, { "aria-pressed": String(label === chosen) }) : name,
        ...figures,
      ],
    };
  };
  return table(
    id,
    [{ title: "#" }, { title: heading, words: true }, ...columns],
    live ? inSteadyOrder(id, best) : best,
    row,
  );
}

/** The exhibit that the reader has chosen. By default it is the best or, as ranks change, a live run's first. */
function chosenAmong(run, exhibits) {
  const usual = run.live ? exhibits[0].score : ranked(exhibits.map(({ score }) => score))[0];
  return exhibits.find(({ score }) => score.label === ui.predictor) ?? exhibits.find(({ score }) => score === usual);
}

function costPlot(id, scores) {
  const timed = ranked(scores).filter(
    ({ error, nanoseconds, figure, figures }) => !error && nanoseconds && Number.isFinite(figures[figure]),
  );
  if (timed.length < 2) return null;
  const figure = figureOf(timed[0].figure);
  const pointOf = (score) => ({ x: Math.log10(score.nanoseconds), y: score.figures[score.figure] });
  const named = timed.filter(({ label }) => pens.has(label)).slice(0, 2 * PALETTE.length);
  const others = {
    name: "others",
    colour: INK.signal,
    points: timed.filter((score) => !named.includes(score)).map(pointOf),
  };
  const series = [
    others,
    ...named.map((score) => ({ name: score.label, ...penOf(score.label), points: [pointOf(score)] })),
  ];
  const costs = timed.map((score) => pointOf(score).x);
  const axis = decadeAxis(id, "cost, ns per frame", [Math.min(...costs) - 0.35, Math.max(...costs) + 0.35], " ns");
  const content = () => ({ series: series.map((one) => ({ ...one, style: "dots", text: figure.text })) });
  return plot({ id, title: `${figure.name ?? figure.title} against cost`, axis, unit: figure.title, content });
}
