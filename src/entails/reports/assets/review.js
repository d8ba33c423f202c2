// A reader's own labels, and the file that `calibrate` and `eval check` take them from.
"use strict";

const LABEL_KEYS = { s: "supported", c: "contradicted", d: "disputed", u: "unsupported", n: "skipped" };

class Review {
  #cases;
  #isChecklist;
  #saved = new Map(); // each item's label in the file that was last saved or opened

  /** `opened` is called when a file has brought labels. */
  constructor(cases, isChecklist, opened) {
    [this.#cases, this.#isChecklist] = [cases, isChecklist];
    const onchange = async () => {
      await this.#open(picker.files[0]);
      picker.value = "";
      opened();
    };
    const picker = el("input", { type: "file", accept: ".jsonl", hidden: "", onchange });
    const open = el("button.action", { type: "button", onclick: () => picker.click() }, "Open labels");
    this.progress = el("span.reviewed", { role: "status" });
    this.save = el(
      "button.action.save-labels",
      { type: "button", disabled: "", onclick: () => this.#save() },
      "Save labels",
    );
    this.root = el("div.labels", {}, this.progress, picker, open, this.save);
  }

  get #items() {
    return this.#cases.flatMap((own) => own.items);
  }

  get isUnsaved() {
    return this.#items.some((item) => item.label !== this.#saved.get(item));
  }

  showProgress(note = "") {
    const [items, isUnsaved] = [this.#items.filter(mayLabel), this.isUnsaved];
    const count = items.filter((item) => item.label).length;
    const progress = count && `${count.toLocaleString("en")} of ${items.length.toLocaleString("en")} reviewed`;
    this.progress.textContent = [progress, isUnsaved && "not saved", note].filter(Boolean).join(" · ");
    this.save.disabled = !count && !isUnsaved;
    this.save.classList.toggle("unsaved", isUnsaved);
  }

  #save() {
    saveFile("labels.jsonl", this.#lines(), "application/jsonl");
    for (const item of this.#items) this.#saved.set(item, item.label);
    this.showProgress();
  }

  async #open(file) {
    let found, strays;
    try {
      ({ found, strays } = this.#match(await file.text()));
    } catch {
      return this.showProgress(`${file.name} is not a file of labels; choose one from “Save labels”`);
    }
    for (const [item, label] of found) {
      item.label ??= label; // a label that was given here is the newer
      this.#saved.set(item, label);
      showLabel(item);
    }
    this.showProgress(strays && `${counted(strays, "label")} of ${file.name} fit nothing here`);
  }

  /** Return a line for each case that has a label. */
  #lines() {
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

  /** Pair a saved file's labels with their items, and count those that have none. */
  #match(text) {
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
    return { found, strays };
  }
}

/** An error, an empty answer and a sentence of `novel` take no label. */
function mayLabel(item) {
  return item?.entry.id !== undefined && item.entry.text !== "";
}

/** Return the keys and labels that an item can take. Only a sentence of an answer can assert nothing. */
function labelsFor(item) {
  return Object.entries(LABEL_KEYS).filter(
    ([, label]) => label !== "skipped" || item.case.answer || item.entry.outcome === label,
  );
}

function labelName(label) {
  return label === "skipped" ? "no claim" : label;
}

/** `give` is called with the label that is pressed, or with none if it was the item's already. */
function labelButtons(item, give) {
  const button = (key, label, name) => {
    const isGiven = item.label === label;
    const attributes = { type: "button", "data-outcome": label, "aria-keyshortcuts": key, "aria-pressed": isGiven };
    return el(
      "button.label",
      { ...attributes, onclick: () => give(isGiven ? undefined : label) },
      el("kbd", {}, key),
      name,
    );
  };
  const others = labelsFor(item).filter(([, label]) => label !== item.entry.outcome);
  return el(
    "div.review",
    { role: "group", "aria-label": "Your label" },
    button("a", item.entry.outcome, "Accept"),
    el("span.quiet", {}, "or"),
    others.map(([key, label]) => button(key, label, labelName(label))),
  );
}

function labelNote({ label, entry }) {
  const note = label === entry.outcome ? "accepted" : `corrected to ${labelName(label)}`;
  return label && el("span.yours", { "data-outcome": label }, note);
}

function showLabel(item) {
  item.note?.remove();
  item.note = item.label && item.button?.appendChild(labelNote(item));
}
