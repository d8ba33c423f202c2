// The counts at the top of the view, and its filters: by verdict and by words.
"use strict";

const TAGS = [...Object.keys(MEANINGS), "uncertain", "miscited"];

class Summary {
  #wanted = new Set();
  #noun;
  #changed;

  constructor(noun, changed) {
    [this.#noun, this.#changed] = [noun, changed];
    this.total = el("h2.total", { "aria-live": "polite" });
    this.chips = el(
      "div.filters",
      { role: "group", "aria-label": "Filter by verdict" },
      TAGS.map((tag) => this.#chip(tag)),
    );
    const find = noun === "sentence" ? "Find a sentence" : "Find a claim";
    this.search = el("input.search", { type: "search", placeholder: find, "aria-label": find, oninput: changed });
    this.bar = el(
      "div.bar",
      { "aria-hidden": "true" },
      Object.keys(MEANINGS).map((tag) => el("span", { "data-outcome": tag })),
    );
    this.root = el("div.summary", {}, this.total, this.chips, this.search, this.bar);
  }

  get isFiltered() {
    return this.#wanted.size > 0 || this.search.value.trim() !== "";
  }

  clear() {
    this.search.value = "";
    this.#wanted.clear();
    this.#changed();
  }

  /** Set each item's `isShown`, count them, and return those that are. */
  apply(items, overview) {
    const typed = this.search.value.trim();
    const terms = searchable(typed).split(/\s+/).filter(Boolean);
    const words = (item) =>
      (item.words ??= searchable([item.case.id, item.case.question, item.entry.id, item.entry.text].join(" ")));
    const found = items.filter((item) => terms.every((term) => words(item).includes(term)));
    const shown = found.filter((item) => !this.#wanted.size || item.tags.some((tag) => this.#wanted.has(tag)));
    for (const item of items) item.isShown = false;
    for (const item of shown) item.isShown = true;
    this.#count(items, found, shown, overview);
    const filters = [typed && `Search: “${typed}”`, this.#wanted.size && `Only: ${[...this.#wanted].join(", ")}`];
    this.root.dataset.filters = filters.filter(Boolean).join(" · "); // for paper, which has no field to show them
    return shown;
  }

  #chip(tag) {
    const onclick = () => {
      if (!this.#wanted.delete(tag)) this.#wanted.add(tag);
      this.#changed();
    };
    return el("button.chip", { type: "button", "data-outcome": tag, onclick }, icon(), el("b"), ` ${tag}`);
  }

  #count(items, found, shown, overview) {
    const [all, matching, visible] = [items, found, shown].map(countTags);
    const share = (part, whole, noun) =>
      (this.isFiltered ? `${part.toLocaleString("en")} of ` : "") + counted(whole, noun);
    const checked = ({ length }, counts) => length - counts.skipped - counts.error;
    const cases = overview && share(new Set(shown.map((item) => item.case)).size, overview.cases.length, overview.noun);
    const claims = share(checked(shown, visible), checked(items, all), this.#noun);
    fill(this.total, cases ? [cases, el("span.quiet", {}, ` · ${claims}`)] : claims);
    for (const chip of this.chips.children) {
      const tag = chip.dataset.outcome;
      chip.hidden = !all[tag];
      chip.setAttribute("aria-pressed", this.#wanted.has(tag));
      chip.querySelector("b").textContent = matching[tag].toLocaleString("en");
    }
    for (const part of this.bar.children) {
      part.hidden = !visible[part.dataset.outcome];
      part.style.flexGrow = visible[part.dataset.outcome];
    }
    this.chips.classList.toggle("active", this.#wanted.size > 0);
  }
}

function countTags(items) {
  const counts = Object.fromEntries(TAGS.map((tag) => [tag, 0]));
  for (const item of items) for (const tag of item.tags) counts[tag]++;
  return counts;
}

/** Text as it is searched: without case or accents, and with the keyboard's quotation marks and hyphen. */
function searchable(text) {
  const plain = text
    .replace(/[‘’ʼ`´]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, "-");
  return plain
    .normalize("NFKD")
    .replace(/[\p{M}\u00ad]/gu, "")
    .toLowerCase();
}
