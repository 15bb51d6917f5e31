const NO_ANSWER =
  "foreflow does not answer, and has not said why: it was killed or has crashed, or the connection is down.";

/** Follows a command through apps/web/dashboard.hpp, until it has the command's final results. */
class Dashboard {
  head = null;
  revision = 0;
  finished = [];
  run = null; // that is going on
  held = null; // all of it so far, while the reader looks closer
  notice = "";
  holdup = undefined;
  movedAt = performance.now();
  isLost = false;
  pressedUntil = 0; // Nothing may move from under a button that is going down.
  polls = 0; // how many have been sent
  waiting = []; // for a poll that was sent after their change
  lastControl = Promise.resolve(); // Each waits for the one before, so that they arrive in order.

  async ask(path, message) {
    const response = await fetch(path + location.search, { method: "POST", body: JSON.stringify(message) });
    return response.json();
  }

  /** Resolves, with any refusal, once the page shows the run as it is after the change. */
  async send(message) {
    const post = () => this.ask("/control", message).catch(() => ({ error: "foreflow cannot be reached" }));
    const { error } = await (this.lastControl = this.lastControl.then(post));
    if (!error && !this.head.ending) await new Promise((resolve) => this.waiting.push({ after: this.polls, resolve }));
    return error;
  }

  async hold() {
    if (this.held) return;
    const standIn = (this.held = this.run);
    const json = await this.ask("/whole", {}).catch(() => ({ error: true }));
    if (this.held === standIn && !json.error) this.held = Object.assign(new Run(json), { isHeld: true });
    refresh();
  }

  follow() {
    this.held = null;
    ui.windows.clear();
    refresh();
  }

  take({ document: results, run, holdup, notice }) {
    Object.assign(this, { holdup, notice, isLost: false });
    if (results) {
      if (results.runs.length > 0) this.run = this.held = null;
      Object.assign(this, { head: results.head, revision: results.revision });
      this.finished.push(...results.runs.map((json) => new Run(json)));
    }
    if (!run) return;
    if (run.frames !== this.run?.frames) this.movedAt = performance.now();
    this.run = Object.assign(new Run(run, true), { onZoom: () => this.hold() });
  }

  async poll() {
    const number = ++this.polls;
    const inspect = this.run?.graph ? inspectedIn(this.run) : "";
    const state = await this.ask("/state", { revision: this.revision, runs: this.finished.length, inspect }).catch(
      () => null,
    );
    if (state) this.take(state);
    this.isLost = !state;
    for (const { resolve } of this.waiting.filter(({ after }) => after < number)) resolve();
    this.waiting = this.waiting.filter(({ after }) => after >= number);
  }

  async watch() {
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    while (!this.head?.ending) {
      await this.poll();
      // A hidden page draws nothing, and its timers are slowed, but it must not miss the end.
      if (document.hidden && !this.isLost) continue;
      const began = performance.now();
      refresh();
      await pause(this.isLost ? 1000 : 2 * (performance.now() - began));
    }
    this.pressedUntil = 0;
    refresh();
    await this.poll(); // This tells foreflow that it need not wait for the page.
  }

  status() {
    const { ending, inputs } = this.head;
    const warning = (text) => ({ mood: "warning", text });
    if (ending) return endingStatus(ending);
    if (this.isLost) return { mood: "bad", text: NO_ANSWER };
    if (this.holdup) return warning(`Held up by '${this.holdup}', which is not taking its frames.`);
    if (this.holdup === "") return warning("Waiting for an input or an output to open, or for a source's frames.");
    if (this.run && performance.now() - this.movedAt > 2000) return warning("Waiting for input.");
    if (!this.run && this.finished.length === 0) return { mood: "running", text: "Waiting for the first results." };
    const place = Math.min(this.finished.length + 1, inputs);
    return { mood: "running", text: inputs > 1 ? `Running input ${place} of ${inputs}.` : "Running." };
  }

  holdingTools() {
    const [words, label, action] = this.held
      ? ["These plots and scores are held. ", "Follow the run", () => this.follow()]
      : ["", "Hold, and show all so far", () => this.hold()];
    return h("div", { class: "actions" }, words, button(label, action, { name: "hold" }));
  }

  show() {
    if (!this.head || performance.now() < this.pressedUntil) return;
    const over = this.head.ending || this.isLost;
    const live = {
      held: this.held,
      notice: this.notice,
      tools: !over && this.holdingTools(),
      send: over ? undefined : (message) => this.send(message),
    };
    showPage({ head: this.head, runs: [...this.finished, this.run].filter(Boolean), status: this.status(), live });
  }
}

{
  const dashboard = new Dashboard();
  refresh = () => dashboard.show();
  document.addEventListener("visibilitychange", refresh);
  const press = ({ target }) => {
    dashboard.pressedUntil = target.closest(".plot, .diagram") ? 0 : performance.now() + 1000;
  };
  addEventListener("pointerdown", press, true);
  for (const type of ["click", "pointercancel", "change"])
    addEventListener(type, () => (dashboard.pressedUntil = 0), true);
  // Not at once, which would put a checkbox back between its click and its change.
  addEventListener("click", () => setTimeout(refresh));
  dashboard.watch();
}
