const NO_VALUE = "–";
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const decibels = (ratio) => 10 * Math.log10(ratio);
const fixed = (x, decimals) => (Number.isFinite(x) ? x.toFixed(decimals) : NO_VALUE);
const count = (x) => (Number.isFinite(x) ? x.toLocaleString("en-US") : NO_VALUE);
const percent = (x) => (Number.isFinite(x) ? `${(100 * x).toFixed(1)}%` : NO_VALUE);
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** With at most so many significant digits. */
function brief(x, digits = 4) {
  if (!Number.isFinite(x)) return NO_VALUE;
  const rounded = Number(x.toPrecision(clamp(digits, 1, 17)));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 10 ** Math.max(7, digits));
  return plain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

/** With the digits that tell it from a number `step` away. */
const within = (x, step) => (Math.abs(x) < step / 1e6 ? "0" : brief(x, Math.floor(Math.log10(Math.abs(x) / step)) + 2));

const inDecibels = (title, minor) => ({ title: `${title}, dB`, name: title, text: (x) => fixed(x, 2), minor });

/** How figures are headed and written, in the order of a table's columns. A phone leaves out minor ones. */
const FIGURES = {
  gain_db: inDecibels("Gain"),
  snr_db: inDecibels("SNR"),
  echo_reduction_db: inDecibels("Echo reduction"),
  mae: { title: "Mean absolute error", text: brief, lowerIsBetter: true },
  segmental_gain_db: inDecibels("Segmental gain", true),
  segmental_snr_db: inDecibels("Segmental SNR", true),
  mase: { title: "MASE", text: (x) => fixed(x, 3) },
  coverage: { title: "Coverage", text: percent },
  mse: { title: "Mean squared error", text: brief, minor: true },
  bits_per_sample: { title: "Bits per sample", text: (x) => fixed(x, 2), minor: true },
  echo_delay: { title: "Echo delay, frames", text: count },
  scored: { title: "Scored", text: count, minor: true },
  missing: { title: "Missing", text: count, minor: true },
  flagged: { title: "Events", text: count },
  level_db: inDecibels("Peak level"),
  drift_ppm: { title: "Clock drift, ppm", text: (x) => fixed(x, 1) },
  lag: { title: "Lag, frames", text: count },
  delay_ms: { title: "Delay, ms", text: (x) => fixed(x, 1) },
};

function figureOf(key) {
  if (Object.hasOwn(FIGURES, key)) return FIGURES[key];
  return { title: key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " "), text: (x) => brief(x, 6) };
}

// These can be told apart on white and on black.
const PALETTE = [
  "#1f83d6",
  "#e07b00",
  "#1f9e5a",
  "#a35fd9",
  "#e0457b",
  "#0fa3ad",
  "#a68f00",
  "#a8653f",
  "#6672f0",
  "#7a9a1f",
];
const INK = { signal: "#7d8899", alarm: "#e5484d", gap: "#d9a400", grid: "rgba(125, 136, 153, 0.25)" };
const pens = new Map();

/** A predictor has one colour on the whole page. Once the colours are used up, lines are dashed. */
function penOf(label) {
  if (!pens.has(label))
    pens.set(label, { colour: PALETTE[pens.size % PALETTE.length], dashed: pens.size >= PALETTE.length });
  return pens.get(label);
}
