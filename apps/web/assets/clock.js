const [DAY, MONTH, YEAR] = [1, 28, 365].map((days) => days * 86400); // in seconds, at least
const MICROSECOND = 1e-6;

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
    const goesOn = (time, i) => i === 0 || time >= this.times[i - 1] - slack;
    this.isOrdered = this.times.at(-1) > this.times[0] && this.times.every(goesOn);
    this.step = (this.times.at(-1) - this.times[0]) / (this.frames.at(-1) - this.frames[0]);
    // Between two knots the frames are evenly spaced, so the one after each knot stands for them all.
    const next = exact ? this.frames.slice(0, -1).map((frame) => this.at(frame + 1)) : [];
    const isWhole = (unit) => (time) => Math.abs(time - unit * Math.round(time / unit)) < MICROSECOND / 2;
    const fits = (unit) => this.times.every(isWhole(unit)) && next.every(isWhole(unit));
    this.resolution = [DAY, 60, 1, 1e-3].find(fits) ?? MICROSECOND;
    const allOn = (day) =>
      this.resolution >= DAY && this.step > 27 * DAY && this.times.every((time) => this.spell(time, DAY).endsWith(day));
    if (allOn("-01")) this.resolution = allOn("-01-01") ? YEAR : MONTH;
  }

  /** The time that a frame takes between each knot and the next. */
  get paces() {
    return (this.#paces ??= this.frames
      .slice(1)
      .map((frame, i) => (this.times[i + 1] - this.times[i]) / (frame - this.frames[i])));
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
    const whole = Math.floor(time + MICROSECOND / 2);
    const [date, clock] = new Date(clamp(1000 * whole, -6e13, 2e14)).toISOString().split("T");
    const fraction = Math.abs(time - whole)
      .toFixed(6)
      .slice(1, resolution > 9e-4 ? 5 : 8);
    const hours = resolution >= 60 ? clock.slice(0, 5) : clock.slice(0, 8) + (resolution >= 1 ? "" : fraction);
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
    const timesIn = (room) =>
      Dygraph.dateTicker(1000 * from, 1000 * to, room, (name) => options[name], null).map(({ v }) => v / 1000);
    const times = [1, 2, 4, 8].map((more) => timesIn(more * pixels)).find(({ length }) => length >= 3) ?? [];
    const spacing = times.length > 1 ? times[1] - times[0] : this.resolution;
    return times.map((at) => ({ at, text: this.spell(at, spacing, times.length > 1) }));
  }
}
