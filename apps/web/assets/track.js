/** The numbers that apps/web/packed.hpp wrote. Those that are not finite are missing. */
function unpack({ bytes, origin, scale, data }) {
  const text = atob(data);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < raw.length; ++i) raw[i] = text.charCodeAt(i);
  const numbers = new Float64Array(new { 2: Int16Array, 4: Float32Array, 8: Float64Array }[bytes](raw.buffer));
  return numbers.map((x) => (Number.isFinite(x) ? origin + scale * x : NaN));
}

/** How many of the sorted numbers are at most `x`. */
function rank(sorted, x) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= x) low = middle + 1;
    else high = middle;
  }
  return low;
}

const SILENCE = 1e-60; // as in the engine
const powerOfTwoAbove = (x) => 2 ** Math.max(0, Math.ceil(Math.log2(x)));

/** The extremes, the moments and the gaps of some frames. */
class Stretch {
  count = 0;
  gaps = 0;
  low = Infinity;
  high = -Infinity;
  mean = 0;
  deviations = 0; // their sum of squares

  add(count, low, high, mean, variance) {
    if (count === 0 || Number.isNaN(mean)) return;
    const distance = mean - this.mean;
    const share = count / (this.count + count);
    this.deviations += count * variance + distance * distance * this.count * share;
    this.mean += distance * share;
    this.count += count;
    this.low = Math.min(this.low, low);
    this.high = Math.max(this.high, high);
  }

  power(centred) {
    const power = this.deviations / this.count + (centred ? 0 : this.mean ** 2);
    return power < SILENCE ** 2 ? 0 : power;
  }
}

/** A recorded signal: a band for all of it, and excerpts of its own samples. Positions are frames. */
class Track {
  constructor({ name, exact, first, end, band, excerpts, spectrum }) {
    Object.assign(this, {
      name,
      exact,
      end,
      step: band.step,
      bandStart: band.first,
      first: Math.max(first, band.first),
    });
    for (const part of ["low", "high", "mean", "spread", "gaps"]) this[part] = band[part] && unpack(band[part]);
    for (const part of ["firsts", "ends", "samples"]) this[part] = unpack(excerpts[part]);
    let held = 0;
    this.offsets = this.firsts.map((start, i) => (held += this.ends[i] - start) - this.ends[i]);
    this.isComplete = this.end === this.first || this.excerptAround(this.first, this.end) >= 0;
    this.spectrum = spectrum && { ...spectrum, decibels: unpack(spectrum.decibels) };
  }

  /** The place of the excerpt that has all these frames, or -1. */
  excerptAround(from, to) {
    const i = rank(this.firsts, from) - 1;
    return i >= 0 && to <= this.ends[i] ? i : -1;
  }

  /** Undefined where it was not kept, and NaN where it is missing. */
  sample(frame) {
    const i = this.excerptAround(frame, frame + 1);
    return i < 0 ? undefined : this.samples[this.offsets[i] + frame];
  }

  /** Of the frames from `from` up to `to`. Without their samples, it is of the band's stretches there. */
  stretch(from, to) {
    [from, to] = [Math.max(from, this.first), Math.min(to, this.end)];
    const stretch = new Stretch();
    const excerpt = to - from < this.step ? this.excerptAround(from, to) : -1;
    for (let frame = from; excerpt >= 0 && frame < to; ++frame) {
      const x = this.samples[this.offsets[excerpt] + frame];
      if (Number.isNaN(x)) ++stretch.gaps;
      else stretch.add(1, x, x, x, 0);
    }
    for (let start = from - (from % this.step); excerpt < 0 && from < to && start < to; start += this.step) {
      const i = (start - this.bandStart) / this.step;
      const gaps = this.gaps?.[i] ?? 0;
      const frames = Math.min(start + this.step, this.end) - Math.max(start, this.first);
      stretch.gaps += gaps;
      stretch.add(frames - gaps, this.low[i], this.high[i], this.mean[i], this.spread[i] ** 2);
    }
    return stretch;
  }

  /**
   * What there is to draw in a view. A point is a sample, {x, y}, or the extremes of the frames
   * `from` up to `to`, which is `coarse` if the view could show more than was kept.
   */
  points({ from, to, pixels }) {
    const step = to - from <= 3 * pixels ? 1 : powerOfTwoAbove((to - from) / pixels);
    const coarse = step === 1 || 4 * step < this.step;
    const fine = coarse || (step < this.step && this.isComplete);
    const points = [];
    const last = Math.min(this.end, to + 2 * step);
    for (let frame = Math.max(this.first, (Math.floor(from / step) - 1) * step); frame < last;) {
      const endOf = (size) => Math.min(frame - (frame % size) + size, this.end);
      const kept = fine && this.excerptAround(frame, endOf(step)) >= 0;
      if (kept && step === 1) {
        const y = this.sample(frame);
        points.push({ x: frame++, y, gaps: Number.isNaN(y) ? 1 : 0 });
        continue;
      }
      const whole = endOf(kept ? step : Math.max(step, this.step));
      const stretch = kept || !fine ? this.stretch(frame, whole) : this.stretch(frame - (frame % this.step), whole);
      const end = fine && !kept ? Math.min(whole, this.firsts[rank(this.firsts, frame)] ?? whole) : whole;
      const [low, high] = stretch.count > 0 ? [stretch.low, stretch.high] : [NaN, NaN];
      points.push({
        x: (frame + end - 1) / 2,
        from: frame,
        to: end,
        low,
        high,
        gaps: stretch.gaps,
        coarse: coarse && !kept,
      });
      frame = end;
    }
    return points;
  }

  /** A window about the kept samples nearest to a frame. */
  samplesNear(frame, span) {
    const next = rank(this.firsts, frame);
    const distance = (i) => Math.max(this.firsts[i] - frame, frame - this.ends[i]);
    const [i] = [next - 1, next]
      .filter((j) => j >= 0 && j < this.firsts.length)
      .sort((a, b) => distance(a) - distance(b));
    const frames = Math.min(span, this.ends[i] - 1 - this.firsts[i]);
    const from = clamp(frame - frames / 2, this.firsts[i], this.ends[i] - 1 - frames);
    return [from, from + frames];
  }
}

/** A point for each of about a hundred stretches in a view, from `measure` of the tracks' stretches. */
function measured(tracks, { from, to, pixels }, leastFrames, measure) {
  const finest = Math.max(leastFrames, ...tracks.map((track) => (track.isComplete ? 1 : track.step)));
  const step = powerOfTwoAbove(Math.max(finest, (6 * (to - from)) / pixels));
  const first = Math.max(...tracks.map((track) => track.first));
  const end = Math.min(...tracks.map((track) => track.end));
  const points = [];
  for (
    let start = (Math.floor(Math.max(from, first) / step) - 1) * step;
    start < Math.min(end, to + step);
    start += step
  ) {
    const [a, b] = [Math.max(start, first), Math.min(start + step, end)];
    if (a >= b || (b - a < step / 4 && end - first > step)) continue;
    const y = measure(...tracks.map((track) => track.stretch(a, b)));
    points.push({ x: (a + b - 1) / 2, y: Number.isFinite(y) ? y : NaN });
  }
  return points;
}
