/** The best first, as on the terminal: by the main figure or, where that is undefined, by the error. */
function ranked(scores) {
  const merit = ({ error, figure, figures }) => {
    if (error) return [-Infinity, -Infinity];
    const main =
      figures.mse === 0 ? Number.MAX_VALUE : (figures[figure] ?? NaN) * (figureOf(figure).lowerIsBetter ? -1 : 1);
    return [Number.isNaN(main) ? -Number.MAX_VALUE : main, -(figures.mse ?? Number.MAX_VALUE)];
  };
  return [...scores].sort((a, b) => merit(b)[0] - merit(a)[0] || merit(b)[1] - merit(a)[1] || 0);
}

/** What apps/web/run_json.hpp wrote of one run. It is `live` if it has only the last moments. */
class Run {
  #tracks = [];
  #clock;

  constructor(json, live = false) {
    Object.assign(this, { sources: [], changes: [], errors: [], readings: [] }, json, { live });
    this.isSound = this.rate >= 4000 && !this.time;
    for (const score of this.scores) penOf(score.label);
  }

  get clock() {
    return (this.#clock ??= this.time && new TableClock(this.time));
  }

  /** The track that has a part in one channel of an exhibit. */
  track(channel, part) {
    const place = channel?.tracks[part];
    return place === undefined ? undefined : (this.#tracks[place] ??= new Track(this.tracks[place]));
  }

  /** The exhibits of one kind that have plots. The copies of a subgraph count as channels of one. */
  exhibitsOf(kind) {
    const found = new Map();
    for (const exhibit of this.exhibits.filter((one) => one.kind === kind)) {
      const score = this.scores.find(({ node }) => node === exhibit.node);
      const name = score || kind === "probe" ? exhibit.node : exhibit.node.replace(/\[\d+\]/g, "");
      const twin = found.get(name) ?? { width: 0, channels: [] };
      found.set(name, {
        ...exhibit,
        name,
        score,
        width: twin.width + exhibit.width,
        channels: [...twin.channels, ...exhibit.channels],
      });
    }
    return [...found.values()].filter(({ channels }) => channels.length > 0);
  }

  /** The axis that its plots over time share. `ahead` frames follow its end. */
  timeAxis(key = "time", ahead = 0) {
    const first = this.live ? Math.min(...this.tracks.map(({ band }) => band.first)) : 0;
    const last = Math.max(first, this.frames - 1 + ahead);
    const margin = this.frames - first <= 1 ? 0.5 : 0; // A lone sample would hide on the frame.
    return { ...timeAxis(key, this, [first - margin, last + margin]), moves: this.live, onZoom: this.onZoom };
  }

  /** The title of an axis that has a track's own values. */
  unitOf(track) {
    return this.isSound ? "amplitude, full scale 1" : track.name;
  }

  /** The fewest frames over which a level means something. */
  get levelFrames() {
    return this.isSound ? this.rate / 100 : 4;
  }
}
