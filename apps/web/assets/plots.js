"use strict";
// Shared by the dashboard and the reports. Names from a graph reach the page as text nodes only.

const COLOURS = ["#4cc2ff", "#ffb454", "#7ee787", "#d2a8ff", "#ff7b9c", "#56d4c4", "#e3e36a", "#9aa7ba"];
const SIGNAL = "#9aa7ba";
const ERROR = "#ff7b72";
const colourOf = (index) => COLOURS[index % COLOURS.length];
const fixed = (number, decimals) => (Number.isFinite(number) ? number.toFixed(decimals) : "–");
const brief = (number) => String(Number(number.toPrecision(4)));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Lines over one x axis, in a card whose heading is the legend. */
class Plot {
  constructor(card, title, unit = "") {
    this.title = title;
    this.heading = card.querySelector("h3") ?? card.appendChild(html("h3"));
    this.area = html("div", { class: "plot" });
    this.heading.after(this.area);
    this.unit = unit;
  }

  /** Each series is {name, colour, values}. */
  draw(xs, series, options = {}) {
    if (xs.length === 0 || series.length === 0) return;
    if (this.title) {
      const keys = series.filter((one) => one.name).map((one) => html("span", { class: "key", style: `--colour: ${one.colour}` }, one.name));
      this.heading.replaceChildren(this.title, ...keys);
    }
    const rows = xs.map((x, i) => [x, ...series.map((one) => one.values[i] ?? null)]);
    const settings = { labels: ["x", ...series.map((_, i) => `${i}`)], colors: series.map((one) => one.colour), ...options };
    if (this.chart) {
      this.chart.updateOptions({ file: rows, ...settings });
      return;
    }
    this.chart = new Dygraph(this.area, rows, {
      strokeWidth: 1.4,
      gridLineColor: "#2a3340",
      axisLineColor: "#2a3340",
      legend: "never",
      highlightCircleSize: 0,
      axes: {
        x: { axisLabelFormatter: (x) => brief(x) + this.unit, pixelsPerLabel: 80 },
        y: { axisLabelFormatter: brief, axisLabelWidth: 46 },
      },
      ...settings,
    });
  }
}

/** The frequency of each bin: in kHz, or in cycles per frame when there is no rate. */
const frequencies = (bins, rate) => bins.map((_, k) => (k / (2 * (bins.length - 1))) * (rate ? rate / 1000 : 1));

/** The main figure of a score, in dB. */
const decibelsOf = (figures) => figures.gain_db ?? figures.snr_db ?? figures.echo_reduction_db ?? NaN;

/** The target, the prediction and the error of the last moments. */
function waveformSeries(traces, colour) {
  const prediction = traces.target.map((x, i) => (x === null || traces.error[i] === null ? null : x - traces.error[i]));
  return [
    { name: "signal", colour: SIGNAL, values: traces.target },
    { name: "prediction", colour, values: prediction },
    { name: "error", colour: ERROR, values: traces.error },
  ];
}
