const MOST_PLOTTED = 8;

function costChart(results) {
  const points = results.filter((one) => one.nanoseconds > 0 && Number.isFinite(decibelsOf(one.figures)));
  if (points.length === 0) return html("p", {}, "No gain is defined.");
  const costs = points.map((one) => Math.log10(one.nanoseconds));
  const gains = points.map((one) => decibelsOf(one.figures));
  const [left, right] = [Math.floor(Math.min(...costs)), Math.ceil(Math.max(...costs) + 0.25)];
  const [low, high] = [Math.floor(Math.min(...gains) - 0.3), Math.ceil(Math.max(...gains) + 0.3)];
  const x = (cost) => 44 + (570 * (cost - left)) / (right - left);
  const y = (gain) => 210 - (200 * (gain - low)) / (high - low);
  const chart = svg("svg", { viewBox: "0 0 640 235" });
  for (let decade = left; decade <= right; ++decade) {
    chart.append(
      svg("line", { class: "rule", x1: x(decade), x2: x(decade), y1: y(low), y2: y(high) }),
      svg("text", { x: x(decade), y: 228, "text-anchor": "middle" }, `${brief(10 ** decade)} ns`),
    );
  }
  for (let gain = low; gain <= high; gain += Math.ceil((high - low) / 6)) {
    chart.append(
      svg("line", { class: "rule", x1: x(left), x2: x(right), y1: y(gain), y2: y(gain) }),
      svg("text", { x: 36, y: y(gain) + 4, "text-anchor": "end" }, `${gain}`),
    );
  }
  points.forEach((one, i) => {
    const named = i < MOST_PLOTTED;
    chart.append(svg("circle", { cx: x(costs[i]), cy: y(gains[i]), r: named ? 5 : 3, fill: named ? colourOf(i) : SIGNAL }, svg("title", {}, one.label)));
    if (!named || one.label.length > 15) return;
    const crowded = costs.slice(0, i).some((cost, j) => Math.abs(x(cost) - x(costs[i])) < 60 && y(gains[i]) - y(gains[j]) < 12);
    chart.append(svg("text", { class: "name", x: x(costs[i]) + 9, y: y(gains[i]) + (crowded ? 16 : 4) }, one.label));
  });
  return chart;
}

function addPlots(grid, { rate, results }) {
  const card = (...children) => grid.appendChild(html("section", { class: "card" }, ...children));
  card(html("h3", {}, "Gain in dB against cost per frame"), costChart(results));
  const traced = results.filter((one) => one.traces.frame).slice(0, MOST_PLOTTED);
  if (traced.length === 0) return;
  const best = traced[0].traces;
  const times = best.frame.map((frame) => frame / (rate || 1));
  const unit = rate ? " s" : "";
  const each = (trace) => traced.map((one, i) => ({ name: one.label, colour: colourOf(i), values: one.traces[trace] }));
  const band = (name, trace, colour) => ({
    name,
    colour,
    values: times.flatMap((_, i) => [best[`${trace}_low`][i], best[`${trace}_high`][i]]),
  });

  new Plot(card(), "The whole run", unit).draw(times.flatMap((time) => [time, time]), [
    band("signal", "target", SIGNAL),
    band(`error of ${traced[0].label}`, "error", ERROR),
  ]);
  new Plot(card(), `The last frames, by ${traced[0].label}`).draw(best.target.map((_, i) => i + 1 - best.target.length), waveformSeries(best, colourOf(0)));
  new Plot(card(), "Learning: gain so far, in dB", unit).draw(times, each("gain"));
  new Plot(card(), "Spectra of the signal and the errors, in dB", rate ? " kHz" : "").draw(frequencies(best.target_spectrum, rate), [
    { name: "signal", colour: "#e4e9f0", values: best.target_spectrum },
    ...each("error_spectrum"),
  ]);
}

const grids = document.querySelectorAll(".grid");
JSON.parse(document.getElementById("data").textContent).forEach((section, i) => addPlots(grids[i], section));
