// The work of the two tabs that check text against sources, and show the verdicts in the evidence view.
import { lines } from "./client.js";
import { requireRoom } from "./files.js";

export class EvidenceWork {
  #view = null;

  /**
   * `choice` is the `SourceChoice`, `checked` the field whose text is checked, and `read` resolves to its part of the
   * request. `server` is the `Server`.
   */
  constructor({ path, kind, server, choice, checked, read }) {
    Object.assign(this, { path, kind, server, choice, checked, read });
  }

  /** As a `Tab` takes it. */
  get options() {
    return {
      noun: "sentence",
      work: (run) => this.#run(run),
      fingerprint: () => [this.choice.fingerprint, this.checked.fingerprint],
      mayStart: () => this.#view?.mayClose() ?? true,
    };
  }

  async #run(run) {
    const request = await this.#request(run);
    const omitted = [];
    let view = null;
    try {
      for await (const items of lines(this.path, request, run.signal)) {
        for (const { left_out: leftOut, total } of items) {
          if (total) run.advance(0, total);
          if (!leftOut) continue;
          if (leftOut.sources && request.sources.length) this.choice.own.mark(leftOut.sources);
          if (leftOut.checked) this.checked.mark(leftOut.checked);
          omitted.push(Object.values(leftOut));
          run.warn(notice(omitted.flat(2)));
        }
        const entries = items.filter((item) => item.outcome);
        if (entries.length) {
          const isFirst = !view;
          view ??= this.#replaceView(run.results());
          view.add(entries);
          run.advance(entries.length);
          // The keys stay with a user who has gone on to something else.
          if (isFirst && document.activeElement.matches("body, .primary")) view.reveal();
        }
        if (items.at(-1)?.files) run.offer(items.at(-1).files);
      }
    } catch (error) {
      view?.markIncomplete();
      throw error;
    }
  }

  async #request(run) {
    const { server, choice, checked } = this;
    const limits = await server.about();
    if (!choice.usesServed) choice.own.require();
    checked.require();
    requireRoom(choice.usesOwn ? [choice.own, checked] : [checked], limits);
    if (choice.usesServed) await server.refresh({ signal: run.signal });
    run.reading();
    const served = choice.usesServed;
    const [sources, rest] = await Promise.all([choice.usesOwn ? choice.own.uploads(checked.files) : [], this.read()]);
    return { sources, served, ...rest };
  }

  #replaceView(results) {
    this.#view?.close();
    return (this.#view = new EvidenceView(results.appendChild(el("div")), this.kind));
  }
}

/** It takes one line until it is opened, since it stays in view above the evidence. */
function notice(files) {
  const names = [...new Set(files.map(({ path }) => path))];
  const title = el("b", {}, `${counted(names.length, "file")} left out`);
  const summary = el("summary", {}, title, el("span.aside", {}, `in whole or in part: ${names.slice(0, 20).join(", ")}`));
  const list = el("ul", { tabindex: "0" }, files.map(({ reason }) => el("li", {}, reason)));
  return names.length && el("div.warning", { role: "alert" }, el("details", {}, summary, list));
}
