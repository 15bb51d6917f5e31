// An axis has a `domain`, the `leastSpan` that can be shown, `ticks(from, to, pixels)`, a `label(x)`
// for a position and a `title(from, to)`. Plots whose axes have the same `key` zoom together.

const [DAY, MONTH, YEAR] = [1, 28, 365].map((days) => days * 86400); // in seconds, at least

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
function linearAxis(key, title, domain, { unit = 1, origin = 0, leastSpan = 4, whole = false, suffix = "", digits = 6 } = {}) {
  return {
    key,
    domain,
    leastSpan,
    title: () => title,
    label: (x) => brief(origin + x * unit, digits) + suffix,
    ticks: (from, to, pixels) =>
      roundTicks(origin + from * unit, origin + to * unit, pixels / 80, whole ? 1 : 0).map(({ at, text }) => ({ at: (at - origin) / unit, text })),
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
    const decades = Array.from({ length: Math.ceil(to) - Math.floor(from) + 1 }, (_, i) => 10 ** (Math.floor(from) + i));
    return decades.flatMap((decade) => factors.map((factor) => ({ at: Math.log10(factor * decade), text: brief(factor * decade) })));
  };
  return { key, domain, leastSpan: 0.7, title: () => title, label: (x) => brief(10 ** x, 3) + suffix, ticks };
}

function interpolate(xs, ys, x) {
  if (xs.length === 1) return ys[0];
  const i = clamp(rank(xs, x), 1, xs.length - 1);
  return x === xs[i] ? ys[i] : ys[i - 1] + ((ys[i] - ys[i - 1]) * (x - xs[i - 1])) / (xs[i] - xs[i - 1]);
}

/** The times of a table's frames, by its own clock. */
class TableClock {
  #paces;

  constructor({ title, kind, exact, frames, times }) {
    Object.assign(this, { name: title, kind, exact, frames: unpack(frames), times: unpack(times) });
    // The hour that summer time repeats is too short to matter.
    const slack = kind === "date" && this.times.at(-1) - this.times[0] > 30 * DAY ? 3600 : 0;
    this.isOrdered = this.times.length > 1 && this.times.every((time, i) => i === 0 || time > this.times[i - 1] - slack);
    this.step = (this.times.at(-1) - this.times[0]) / (this.frames.at(-1) - this.frames[0]);
    const isWhole = (unit) =>
      this.frames.every((frame, i) => this.times[i] % unit === 0 && (frame === this.frames.at(-1) || this.at(frame + 1) % unit === 0));
    this.resolution = [DAY, 60, 1].find(isWhole) ?? 1e-3;
    const allOn = (day) => this.resolution >= DAY && this.step > 27 * DAY && this.times.every((time) => this.spell(time, DAY).endsWith(day));
    if (allOn("-01")) this.resolution = allOn("-01-01") ? YEAR : MONTH;
  }

  /** The time that a frame takes between each knot and the next. */
  get paces() {
    return (this.#paces ??= this.frames.slice(1).map((frame, i) => (this.times[i + 1] - this.times[i]) / (frame - this.frames[i])));
  }

  /** The pace of most frames. */
  get usualPace() {
    const stepAt = (i) => this.at(Math.floor(i) + 1) - this.at(Math.floor(i));
    const span = this.frames.at(-1) - 1 - this.frames[0];
    return Float64Array.from({ length: 51 }, (_, i) => stepAt(this.frames[0] + (i * span) / 50)).sort()[25];
  }

  /** Where the table's time goes back, or leaps, with no frames for what is left out. */
  get leaps() {
    const usual = this.usualPace;
    const leaps = [...this.paces.keys()].filter((i) => usual > 0 && (this.paces[i] < 0 || this.paces[i] > 20 * usual));
    return leaps.map((i) => [this.frames[i] + 0.9, this.frames[i + 1] + 0.1]);
  }

  at(frame) {
    return interpolate(this.frames, this.times, frame);
  }

  /** A time in seconds, down to `resolution`. A `part` leaves out the date, unless it is midnight. */
  spell(time, resolution, part = false) {
    const [date, clock] = new Date(clamp(Math.round(1000 * time), -6e13, 2e14)).toISOString().split("T");
    const hours = clock.slice(0, resolution >= 60 ? 5 : resolution >= 1 ? 8 : 12);
    const day = this.kind === "date" ? date : date.slice(5);
    if (this.kind === "time of day") return hours;
    if (resolution >= YEAR && this.kind === "date") return date.slice(0, 4);
    if (resolution >= MONTH && this.kind === "date") return date.slice(0, 7);
    if (resolution >= DAY || (part && time % DAY === 0)) return day;
    return part ? hours : `${day} ${hours}`;
  }

  label(x) {
    const frame = Math.round(x);
    if (frame > this.frames.at(-1)) return `+${count(frame - this.frames.at(-1))}`;
    if (frame < this.frames[0]) return `row ${count(frame + 1)}`;
    const time = this.at(frame);
    return (this.exact ? "" : "≈ ") + (this.kind === "number" ? brief(time, 13) : this.spell(time, this.resolution));
  }

  title(from, to) {
    const hidesDate = this.kind !== "number" && this.kind !== "time of day" && this.at(to) - this.at(from) < 3 * DAY;
    return hidesDate ? `${this.name}, from ${this.label(Math.ceil(from))}` : this.name;
  }

  ticks(from, to, pixels) {
    const [first, last] = [Math.max(from, this.frames[0]), Math.min(to, this.frames.at(-1))];
    if (!this.isOrdered || to - from < pixels / 60 || last - first < (to - from) / 2) {
      const room = 20 + 7 * this.label(first).length;
      return roundTicks(from, to, pixels / room, 1).map(({ at }) => ({ at, text: this.label(at) }));
    }
    const ticks = this.roundTimes(this.at(first), this.at(last), (pixels * (last - first)) / (to - from));
    const placed = ticks.map(({ at, text }) => ({ at: interpolate(this.times, this.frames, at), text }));
    // Rows take equal room whatever their times, so ticks crowd where the table skips ahead.
    let taken = -Infinity;
    return placed.filter(({ at, text }) => {
      const fits = ((at - taken) * pixels) / (to - from) > 12 + 7 * text.length;
      if (fits) taken = at;
      return fits;
    });
  }

  roundTimes(from, to, pixels) {
    if (this.kind === "number") return roundTicks(from, to, pixels / 90);
    const options = { pixelsPerLabel: 75, labelsUTC: true, axisLabelFormatter: () => "" };
    const timesIn = (room) => Dygraph.dateTicker(1000 * from, 1000 * to, room, (name) => options[name], null).map(({ v }) => v / 1000);
    const times = [1, 2, 4, 8].map((more) => timesIn(more * pixels)).find(({ length }) => length >= 3) ?? [];
    const spacing = times.length > 1 ? times[1] - times[0] : this.resolution;
    return times.map((at) => ({ at, text: this.spell(at, spacing, times.length > 1) }));
  }
}

/** Positions are frames. They are shown as a table's times, as seconds, or else as rows. */
function timeAxis(key, { clock, rate }, domain) {
  if (clock) {
    const bound = (name) => clock[name].bind(clock);
    return { key, domain, leastSpan: 4, title: bound("title"), label: bound("label"), ticks: bound("ticks") };
  }
  if (!rate) return linearAxis(key, "row", domain, { origin: 1, whole: true, digits: 12 });
  const units = [["days", DAY], ["h", 3600], ["s", 1]];
  const [name, seconds] = units.find(([, size]) => domain[1] / rate > 10 * size && rate < 10) ?? units.at(-1);
  const axis = linearAxis(key, `time, ${name}`, domain, { unit: 1 / (rate * seconds) });
  return { ...axis, label: (x) => `${within(x / (rate * seconds), 1 / (rate * seconds))} ${name}` };
}

/** Positions are cycles per frame. */
function frequencyAxis({ clock, rate }) {
  const isEven = clock && clock.kind !== "number" && Math.abs(clock.usualPace / clock.step - 1) < 0.05;
  const perSecond = rate || (isEven ? 1 / clock.step : 0);
  const units = [["kHz", 1e-3], ["Hz", 1], ["cycles per hour", 3600], ["cycles per day", DAY], ["cycles per year", 365.25 * DAY]];
  const [name, seconds] = units.find(([, size]) => perSecond * size >= 4) ?? units.at(-1);
  const [unit, words] = perSecond > 0 ? [perSecond * seconds, name] : [1, "cycles per row"];
  return linearAxis("frequency", `frequency, ${words}`, [0, 0.5], { unit, leastSpan: 0.01, suffix: ` ${words}`, digits: 4 });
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
