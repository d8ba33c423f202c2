// A reader's own labels, and the file that `calibrate` and `eval check` take them from.
"use strict";

const LABEL_KEYS = { s: "supported", c: "contradicted", d: "disputed", u: "unsupported", n: "skipped" };

class Review {
  #cases;
  #isChecklist;
  #saved = new Map(); // each item's label in the file that was last saved or opened

  constructor(cases, isChecklist) {
    this.#cases = cases;
    this.#isChecklist = isChecklist;
  }

  get #items() {
    return this.#cases.flatMap((own) => own.items);
  }

  get count() {
    return this.#items.filter((item) => item.label).length;
  }

  get isUnsaved() {
    return this.#items.some((item) => item.label !== this.#saved.get(item));
  }

  /** Take these items' labels to be on disk. */
  keep(items = this.#items) {
    for (const item of items) this.#saved.set(item, item.label);
  }

  /** Return a line for each case that has a label. */
  lines() {
    const line = (own) => {
      const items = own.items.filter((item) => item.label);
      const labels = own.answer
        ? {
            answer: own.answer.text,
            claims_in_answer: items.map(({ entry, label }) => ({ start: entry.start, end: entry.end, label })),
          }
        : { claims: items.map(({ entry, label }) => ({ id: entry.id, text: entry.text, label })) };
      const document = this.#isChecklist ? own.id : undefined;
      return items.length
        ? `${JSON.stringify({ id: own.id ?? "0", document, question: own.question, ...labels })}\n`
        : "";
    };
    return this.#cases.map(line).join("");
  }

  /** Take up the labels of a saved file. Returns the items that they belong to, and how many belong to none. */
  open(text) {
    const key = (id, answer, claim) =>
      JSON.stringify([id, ...(answer ? [claim.start, claim.end] : [claim.id, claim.text])]);
    const places = new Map();
    for (const item of this.#items) {
      const own = key(item.case.id ?? "0", item.case.answer, item.entry);
      places.set(own, [...(places.get(own) ?? []), item]);
    }
    const found = [];
    let strays = 0;
    for (const line of text.split("\n").filter((line) => line.trim())) {
      const { id, answer, claims, claims_in_answer: sentences } = JSON.parse(line);
      for (const claim of sentences ?? claims) {
        const fits = (item) => item.case.answer?.text === answer && Object.values(LABEL_KEYS).includes(claim.label);
        const items = places.get(key(id, answer, claim))?.filter(fits) ?? [];
        if (items.length === 1) found.push([items[0], claim.label]);
        else strays++;
      }
    }
    for (const [item, label] of found) {
      item.label ??= label; // a label that was given here is the newer
      this.#saved.set(item, label);
    }
    return { items: found.map(([item]) => item), strays };
  }
}
