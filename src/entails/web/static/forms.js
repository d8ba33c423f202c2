// What the tabs' forms share: running their work, and the bar that says how it stands.

/**
 * A tab with a form. Its section's `data-state` is idle, running, done, stopped or failed, and it has the class "stale"
 * while the results are for other input than the form's.
 */
export class Tab {
  #running = null;
  #inputOfResults = null;
  #disposable;

  /**
   * `work` is given the `run` below, and ends once its signal is aborted. `noun` is what it counts.
   * `fingerprint` returns whatever the results depend on besides the form's own controls.
   * `mayStart` says whether the results that are shown may be replaced.
   */
  constructor(section, { action, noun, example, work, fingerprint = () => null, mayStart = () => true }) {
    Object.assign(this, { section, noun, work, fingerprint, form: section.querySelector("form") });
    this.form.id = `${section.dataset.tab}-form`;
    this.start = el("button.primary", { form: this.form.id, title: "Ctrl+Enter" }, action);
    this.stop = el("button.plain.stop", { type: "button", onclick: () => this.#running.abort() }, "Stop");
    this.sample = el("button.textual.sample", { type: "button", onclick: () => this.#try(example) }, "Try an example");
    this.status = el("span.status", { role: "status" });
    this.outdated = el("span.outdated", { role: "status" });
    this.meter = el("progress", { "aria-label": "Progress" });
    this.saves = el("span.saves", { role: "group", "aria-label": "Save the results" });
    this.messages = el("div.messages");
    this.results = el("div.results");
    const actions = el("div.actions", {}, this.start, this.stop, this.status, this.outdated, this.sample, this.saves);
    const bar = el("div.run", {}, actions, this.meter, this.messages);
    section.append(bar, this.results);
    section.dataset.state = "idle";
    new ResizeObserver(() => {
      if (bar.offsetHeight) document.documentElement.style.setProperty("--run", `${bar.offsetHeight}px`);
    }).observe(bar);
    this.#disposable = this.#typed();
    this.form.addEventListener("input", () => this.refresh());
    this.form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (mayStart()) this.#run();
    });
  }

  /** Whether the form holds text or files that the user would have to give again. */
  get hasInput() {
    const isEmpty = this.#typed() === "[]";
    return this.form.querySelector(".attachment") !== null || (!isEmpty && this.#typed() !== this.#disposable);
  }

  /** Take note of a change in the input. */
  refresh() {
    this.sample.hidden = this.hasInput; // an example must not overwrite the user's text
    const isStale = this.#inputOfResults !== null && this.#inputOfResults !== this.#input();
    if (isStale === this.section.classList.contains("stale")) return;
    this.section.classList.toggle("stale", isStale);
    fill(this.outdated, isStale && [el("b", {}, "Out of date."), " The input has changed."]);
  }

  #typed() {
    const boxes = [...this.form.querySelectorAll("textarea, input:not([type])")];
    return JSON.stringify(boxes.filter((box) => box.value).map((box) => [box.id, box.value]));
  }

  #input() {
    const choices = [...this.form.querySelectorAll("select")].map((select) => select.selectedIndex > 0 && select.value);
    return JSON.stringify([this.#typed(), choices, this.fingerprint()]);
  }

  #try(example) {
    this.form.reset();
    for (const [id, text] of Object.entries(example)) document.getElementById(id).value = text;
    this.#disposable = this.#typed();
    this.form.dispatchEvent(new Event("example"));
    this.start.focus();
    this.form.requestSubmit();
  }

  async #run() {
    this.#running?.abort();
    const own = (this.#running = new AbortController());
    const count = { done: 0, total: null };
    const share = () => (count.total ? `${count.done.toLocaleString("en")} of ${counted(count.total, this.noun)}` : "");
    const earlier = this.section.dataset.results;
    let [input, hasBegun] = [this.#input(), false];
    const run = {
      signal: own.signal,
      /** Note that the form is being read now. */
      reading: () => (input = this.#input()),
      /** Return the place for results. Those of the last run stay there until this is first called. */
      results: () => {
        own.signal.throwIfAborted();
        if (!hasBegun) this.#begin(input);
        hasBegun = true;
        return this.results;
      },
      advance: (done, total = count.total) => {
        Object.assign(count, { done: count.done + done, total });
        this.status.textContent = `Working… ${share()}`;
        if (count.done) Object.assign(this.meter, { max: total, value: count.done });
      },
      warn: (message) => fill(this.messages, message),
      offer: (files) => this.#offer(files),
    };
    this.messages.querySelector(".failure")?.remove();
    this.meter.removeAttribute("value");
    this.#enter("running", "Working…");
    let failure = null;
    try {
      const stopped = new Promise((_, reject) => own.signal.addEventListener("abort", reject));
      await Promise.race([this.work(run), stopped]);
    } catch (error) {
      failure = error;
    }
    if (own !== this.#running) return;
    if (!failure) {
      this.section.dataset.results = "whole";
      return this.#enter("done", `Finished${count.total ? `: ${counted(count.done, this.noun)}` : ""}.`);
    }
    const kept = { whole: " The earlier results are below.", partial: " Earlier, incomplete results are below." };
    const extent = hasBegun ? ` at ${share()}. The results are incomplete.` : `.${kept[earlier] ?? ""}`;
    if (own.signal.aborted) return this.#enter("stopped", `Stopped${extent}`);
    this.messages.prepend(el("p.failure", { role: "alert" }, failure.message));
    this.#enter("failed", `Failed${extent}`);
  }

  #begin(input) {
    fill(this.results);
    this.#offer({});
    this.section.dataset.results = "partial";
    this.#inputOfResults = input;
    this.refresh();
  }

  #enter(state, status) {
    if (document.activeElement === this.stop) this.start.focus({ preventScroll: true }); // Stop is about to go
    this.section.dataset.state = state;
    this.status.textContent = status;
  }

  /** Offer texts to download, by their formats' names. */
  #offer(files) {
    const buttons = Object.entries(files).map(([format, text]) => {
      const onclick = () => saveFile(`entails-${this.section.dataset.tab}.${format}`, text, "application/octet-stream");
      const name = format.toUpperCase();
      return el("button.plain", { type: "button", "aria-label": `Save as ${name}`, onclick }, name);
    });
    fill(this.saves, buttons.length && [el("span.aside", { "aria-hidden": "true" }, "Save as"), buttons]);
  }
}
