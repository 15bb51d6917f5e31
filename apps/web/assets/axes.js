// An axis has a `domain`, the `leastSpan` that can be shown, `ticks(from, to, pixels)`, a `label(x)`
// for a position and a `title(from, to)`. Plots whose axes have the same `key` zoom together.

/** About `most` round numbers, as ticks. */
function roundTicks(from, to, most, leastStep = 0) {
  const rough = Math.max((to - from) / Math.max(most, 1.5), leastStep);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough * 0.999);
  const first = Math.ceil(from / step);
  const length = clamp(Math.floor(to / step) - first + 1, 0, 50) || 0;
  return Array.from({ length }, (_, i) => ({ at: (first + i) * step, text: within((first + i) * step, step) }));
}

/** Position x stands for `origin + x * unit`. */
function linearAxis(
  key,
  title,
  domain,
  { unit = 1, origin = 0, leastSpan = 4, whole = false, suffix = "", digits = 6 } = {},
) {
  return {
    key,
    domain,
    leastSpan,
    title: () => title,
    label: (x) => brief(origin + x * unit, digits) + suffix,
    ticks: (from, to, pixels) =>
      roundTicks(origin + from * unit, origin + to * unit, pixels / 80, whole ? 1 : 0).map(({ at, text }) => ({
        at: (at - origin) / unit,
        text,
      })),
  };
}

/** Position i stands for the i-th name. */
function namedAxis(key, title, names) {
  const longest = Math.min(16, Math.max(...names.slice(0, 1000).map((name) => name.length)));
  const shortened = (name) => (name.length > longest ? `…${name.slice(1 - longest)}` : name);
  return {
    key,
    domain: [-0.5, names.length - 0.5],
    leastSpan: 2,
    title: () => title,
    label: (x) => names[Math.round(x)] ?? "",
    ticks: (from, to, pixels) =>
      roundTicks(from, to, pixels / (16 + 7 * longest), 1).map(({ at }) => ({ at, text: shortened(names[at] ?? "") })),
  };
}

/** Position x stands for ten to the x. */
function decadeAxis(key, title, domain, suffix) {
  const ticks = (from, to, pixels) => {
    const factors = pixels / (to - from) > 170 ? [1, 2, 5] : [1];
    const decades = Array.from(
      { length: Math.ceil(to) - Math.floor(from) + 1 },
      (_, i) => 10 ** (Math.floor(from) + i),
    );
    return decades.flatMap((decade) =>
      factors.map((factor) => ({ at: Math.log10(factor * decade), text: brief(factor * decade) })),
    );
  };
  return { key, domain, leastSpan: 0.7, title: () => title, label: (x) => brief(10 ** x, 3) + suffix, ticks };
}

/** Positions are frames. They are shown as a table's times, as seconds, or else as rows. */
function timeAxis(key, { clock, rate }, domain) {
  if (clock) {
    const bound = (name) => clock[name].bind(clock);
    return { key, domain, leastSpan: 4, title: bound("title"), label: bound("label"), ticks: bound("ticks") };
  }
  if (!rate) return linearAxis(key, "row", domain, { origin: 1, whole: true, digits: 12 });
  const units = [
    ["days", DAY],
    ["h", 3600],
    ["s", 1],
  ];
  const [name, seconds] = units.find(([, size]) => domain[1] / rate > 10 * size && rate < 10) ?? units.at(-1);
  const axis = linearAxis(key, `time, ${name}`, domain, { unit: 1 / (rate * seconds) });
  return { ...axis, label: (x) => `${within(x / (rate * seconds), 1 / (rate * seconds))} ${name}` };
}

/** Positions are cycles per frame. */
function frequencyAxis({ clock, rate }) {
  const isEven = clock && clock.kind !== "number" && Math.abs(clock.usualPace / clock.step - 1) < 0.05;
  const perSecond = rate || (isEven ? 1 / clock.step : 0);
  const units = [
    ["kHz", 1e-3],
    ["Hz", 1],
    ["cycles per hour", 3600],
    ["cycles per day", DAY],
    ["cycles per year", 365.25 * DAY],
  ];
  const [name, seconds] = units.find(([, size]) => perSecond * size >= 4) ?? units.at(-1);
  const [unit, words] = perSecond > 0 ? [perSecond * seconds, name] : [1, "cycles per row"];
  return linearAxis("frequency", `frequency, ${words}`, [0, 0.5], {
    unit,
    leastSpan: 0.01,
    suffix: ` ${words}`,
    digits: 4,
  });
}

/** The stretch of an axis that is shown. An axis may have a `home`, which is shown at first. */
function windowOf(axis) {
  const [from, to] = ui.windows.get(axis.key) ?? axis.home ?? axis.domain;
  const whole = axis.domain[1] - axis.domain[0];
  const span = clamp(to - from, Math.min(axis.leastSpan, whole), whole);
  const start = clamp((from + to - span) / 2, axis.domain[0], axis.domain[1] - span);
  return [start, start + span];
}

/** Without a `window`, the axis goes back to what it showed at first. */
function setWindow(axis, window) {
  if (window) ui.windows.set(axis.key, window);
  else ui.windows.delete(axis.key);
  if (window) axis.onZoom?.();
  refresh();
}

/** Zooms in by `factor`, about a position or else the middle. */
function zoom(axis, factor, about) {
  const [from, to] = windowOf(axis);
  const centre = about ?? (from + to) / 2;
  const by = Math.min(factor, Math.max(1, (to - from) / axis.leastSpan));
  setWindow(axis, [centre - (centre - from) / by, centre + (to - centre) / by]);
}

/** Moves on by a share of what is shown. */
function pan(axis, share) {
  const [from, to] = windowOf(axis);
  setWindow(axis, [from + share * (to - from), to + share * (to - from)]);
}
