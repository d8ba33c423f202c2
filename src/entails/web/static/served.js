// The choice between the documents that the server was started with, the user's own, and both.

export class SourceChoice {
  #served = null;
  #isChosen = false;

  /** `own` is the `FileField` with the user's sources. */
  constructor(own) {
    this.own = own;
    const option = (value, text) => el("label", {}, el("input", { type: "radio", name: "use", value }), el("span", {}, text));
    const options = [option("served", "The server’s"), option("own", "Mine"), option("both", "Both")];
    this.group = el("div.choice", { role: "radiogroup", "aria-label": `Where “${own.label}” comes from`, hidden: "" }, options);
    this.about = el("div.served", { hidden: "" });
    const label = own.box.labels[0];
    label.before(el("div.heading"));
    label.previousElementSibling.append(label, this.group);
    own.tray.append(this.about);
    this.group.addEventListener("input", () => (this.#isChosen = true));
    own.field.addEventListener("input", () => this.#draw());
    own.box.form.addEventListener("example", () => this.#draw("own"));
  }

  get usesServed() {
    return this.#served !== null && this.#radios.value !== "own";
  }

  get usesOwn() {
    return this.#served === null || this.#radios.value !== "served";
  }

  get fingerprint() {
    return [this.usesServed && this.#served.version, this.usesOwn && this.own.fingerprint];
  }

  get #radios() {
    return this.own.box.form.elements.use;
  }

  /** Show what the server holds now, which is null if it was started without sources. */
  offer(served) {
    if (JSON.stringify(served) === JSON.stringify(this.#served)) return;
    const isFirst = this.#served === null;
    this.#served = served;
    this.group.hidden = served === null;
    if (served) {
      const { documents, names, left_out: leftOut } = served;
      const more = documents > names.length && el("li", {}, `and ${(documents - names.length).toLocaleString("en")} more`);
      const unread = leftOut.length && el("span.problem", {}, `${counted(leftOut.length, "file")} left out`);
      const items = [leftOut.map(({ reason }) => el("li.problem", {}, reason)), names.map((name) => el("li", {}, name)), more];
      const summary = el("summary", {}, el("span", {}, `${counted(documents, "document")} served`, unread && " · ", unread));
      fill(this.about, el("details", {}, summary, el("ul", { tabindex: "0" }, items)));
    }
    this.#draw(isFirst ? undefined : this.#radios.value);
  }

  /** Until the user chooses, what they add is used beside the server's documents. */
  #draw(value = this.#isChosen ? this.#radios.value : this.own.isEmpty ? "served" : "both") {
    this.#radios.value = value;
    this.about.hidden = !this.usesServed;
    this.own.field.classList.toggle("unused", !this.usesOwn && !this.own.isEmpty);
  }
}
