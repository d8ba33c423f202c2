// The evidence view: claims on one side, and the chosen claim's evidence in its sources on the other.
"use strict";

const MEANINGS = {
  supported: "The sources back up all of it.",
  contradicted: "The sources say otherwise.",
  disputed: "The sources disagree about this claim.",
  unsupported: "The sources do not settle it.",
  new: "All or part of this sentence is not in the known sources.",
  conflicting: "A known source contradicts this sentence.",
  repeated: "The known sources already say this.",
  skipped: "This sentence asserts nothing, so it was not checked.",
  error: "This case could not be checked.",
};
const ROWS_PER_BLOCK = 100; // the browser lays out only the blocks that are in sight
const NARROW = matchMedia("screen and (max-width: 50rem)");

class EvidenceView {
  #sources = new Sources();
  #items = [];
  #wanted = new Set();
  #chosen = null;
  #marks = new Map();
  #quote = 0;
  #events = new AbortController();

  constructor(root, kind) {
    this.noun = kind === "novelty" ? "sentence" : "claim";
    this.total = el("h2.total", { "aria-live": "polite" });
    this.bar = el("div.bar", { "aria-hidden": "true" });
    this.filters = el("div.filters", { role: "group", "aria-label": "Filter by verdict" });
    const find = `Find a ${this.noun}`;
    this.search = el("input.search", { type: "search", placeholder: find, "aria-label": find });
    this.search.addEventListener("input", () => this.#filter());
    this.list = el("div.claims", { role: "list", "aria-label": `${this.noun}s` });
    this.nothing = el("p.nothing", { hidden: "" }, `No ${this.noun} matches.`);
    this.detail = el("div.detail");
    this.pane = el("section.pane", { "aria-label": "Evidence" });
    const keys = (names, action) => el("span", {}, names.map((name) => el("kbd", {}, name)), ` ${action}`);
    const help = el("p.keys", {}, keys(["↑", "↓"], this.noun), keys(["←", "→"], "evidence"), keys(["/"], "find"));
    this.root = root;
    root.classList.add("view");
    fill(
      root,
      el("div.summary", {}, this.total, this.filters, this.search, this.bar),
      el("div.panes", {}, el("div.side", {}, el("div.scroller", {}, this.list, this.nothing), help), this.pane),
    );
    const until = { signal: this.#events.signal };
    document.addEventListener("keydown", (event) => this.#press(event), until);
    addEventListener("beforeprint", () => this.#spellOut(), until);
    NARROW.addEventListener("change", () => this.#place(), until);
    this.#count();
  }

  /** Stop listening to the window, before another view takes this one's place. */
  close() {
    this.#events.abort();
  }

  add(entries) {
    for (const entry of entries) {
      this.#sources.add(entry);
      if (this.#items.length % ROWS_PER_BLOCK === 0) this.list.append(el("div.block"));
      const last = this.#items.at(-1);
      const item = { entry, heading: last?.heading, words: `${entry.group ?? ""} ${entry.text}`.toLowerCase() };
      if (entry.group !== last?.entry.group || entry.case !== last?.entry.case) {
        item.heading = this.list.lastChild.appendChild(el("h3.group", {}, entry.group));
      }
      item.button = el(
        "button.claim",
        { type: "button", tabindex: "-1", onclick: () => this.#click(item) },
        badge(entry.outcome),
        el("span.text", { dir: "auto" }, wording(entry) || "(empty)"),
      );
      item.row = el("div.entry", { role: "listitem", "data-outcome": entry.outcome }, item.button);
      this.list.lastChild.append(item.row);
      this.#items.push(item);
    }
    this.#count();
    this.#filter();
  }

  #count() {
    const counts = new Map(Object.keys(MEANINGS).map((outcome) => [outcome, 0]));
    for (const { entry } of this.#items) counts.set(entry.outcome, counts.get(entry.outcome) + 1);
    this.total.textContent = counted(this.#items.length - counts.get("skipped") - counts.get("error"), this.noun);
    if (!this.filters.children.length) {
      fill(this.filters, [...counts.keys()].map((outcome) => this.#chip(outcome)));
      fill(this.bar, [...counts.keys()].map((outcome) => el("span", { "data-outcome": outcome })));
    }
    [...counts.values()].forEach((count, n) => {
      const [chip, share] = [this.filters.children[n], this.bar.children[n]];
      chip.hidden = share.hidden = !count;
      chip.querySelector("b").textContent = count.toLocaleString("en");
      share.style.flexGrow = count;
    });
  }

  #chip(outcome) {
    const onclick = () => {
      if (!this.#wanted.delete(outcome)) this.#wanted.add(outcome);
      chip.setAttribute("aria-pressed", this.#wanted.has(outcome));
      this.#filter();
    };
    const attributes = { type: "button", "data-outcome": outcome, "aria-pressed": "false", onclick };
    const chip = el("button.chip", attributes, icon(), el("b"), ` ${outcome}`);
    return chip;
  }

  #filter() {
    const words = this.search.value.trim().toLowerCase();
    for (const { entry, row, words: own } of this.#items) {
      const hidden = (this.#wanted.size > 0 && !this.#wanted.has(entry.outcome)) || !own.includes(words);
      if (row.hidden !== hidden) row.hidden = hidden;
    }
    const shown = this.#shown();
    const headings = new Set(shown.map((item) => item.heading));
    for (const heading of this.list.querySelectorAll(".group")) heading.hidden = !headings.has(heading);
    for (const block of this.list.children) {
      block.style.setProperty("--rows", block.querySelectorAll(".entry:not([hidden])").length);
    }
    this.filters.classList.toggle("active", this.#wanted.size > 0);
    this.nothing.hidden = shown.length > 0 || !this.#items.length;
    if (!shown.includes(this.#chosen)) this.#choose(shown[0] ?? null);
  }

  #shown() {
    return this.#items.filter((item) => !item.row.hidden);
  }

  #click(item) {
    if (NARROW.matches && item === this.#chosen) {
      this.detail.hidden = !this.detail.hidden;
      return;
    }
    const top = item.button.getBoundingClientRect().top;
    this.#choose(item);
    if (NARROW.matches) {
      scrollBy(0, item.button.getBoundingClientRect().top - top); // evidence that closed above must not move the row
      item.row.scrollIntoView({ block: "nearest" });
    }
  }

  #choose(item) {
    this.#chosen?.button.removeAttribute("aria-current");
    this.#chosen?.button.setAttribute("tabindex", "-1");
    this.#chosen = item;
    item?.button.setAttribute("aria-current", "true");
    item?.button.setAttribute("tabindex", "0");
    const quotes = item?.entry.quotes ?? [];
    const { sheets, marks } = this.#sources.draw(quotes);
    this.#marks = marks;
    const none = item && el("p.nothing", {}, "No passage to show.");
    this.sheets = el("div.sheets", { tabindex: "0", role: "group", "aria-label": "Sources" }, sheets.length ? sheets : none);
    fill(this.detail, item && this.#finding(item.entry, quotes), this.sheets);
    this.#place();
  }

  #place() {
    this.detail.hidden = false;
    (NARROW.matches && this.#chosen ? this.#chosen.row : this.pane).append(this.detail);
    this.#showQuote(0);
  }

  #finding(entry, quotes) {
    const link = (quote, n) =>
      el(
        "button.link",
        { type: "button", "data-outcome": quote.label, title: quote.place, onclick: () => this.#showQuote(n) },
        el("b", {}, SIDES[quote.label]),
        el("span", {}, quote.place.replace(/^[^:]*\//, "")),
      );
    const support =
      entry.support !== undefined &&
      el(
        "span.support",
        { title: "The probability that the sources entail it" },
        "Support",
        meter(entry.support),
        el("b", {}, percent(entry.support)),
      );
    return el(
      "div.finding",
      { "data-outcome": entry.outcome },
      el("div.verdict", {}, badge(entry.outcome), el("span.meaning", {}, MEANINGS[entry.outcome]), support),
      el("p.statement", { dir: "auto" }, wording(entry)),
      reasons(entry),
      quotes.length && el("div.links", {}, quotes.map(link)),
    );
  }

  #showQuote(number) {
    const quotes = this.#chosen?.entry.quotes;
    if (!quotes) return;
    this.#quote = (number + quotes.length) % quotes.length;
    const mark = this.#marks.get(quotes[this.#quote]);
    for (const other of this.#marks.values()) other.classList.toggle("current", other === mark);
    this.detail.querySelectorAll(".link").forEach((link, n) => link.setAttribute("aria-pressed", n === this.#quote));
    // Scrolling by hand moves the sources alone; scrollIntoView would move the page too.
    const [frame, box] = [this.sheets.getBoundingClientRect(), mark.getBoundingClientRect()];
    const margin = frame.height / 6;
    if (box.top < frame.top + margin || box.bottom > frame.bottom - margin) {
      this.sheets.scrollTop += box.top - frame.top - Math.max(margin, (frame.height - box.height) / 2);
    }
  }

  #press(event) {
    const leavesSearch = event.target === this.search && ["ArrowDown", "Enter"].includes(event.key);
    const isTyping = event.target.closest("input, textarea, select") && !leavesSearch;
    const isElsewhere = event.target !== document.body && !this.root.contains(event.target);
    const scrollsSources = event.target === this.sheets && /^(Arrow(Up|Down)|Home|End)$/.test(event.key);
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isElsewhere || scrollsSources || hasModifier || !this.root.offsetParent) return;
    const shown = this.#shown();
    const at = shown.indexOf(this.#chosen);
    const moves = { ArrowDown: at + 1, j: at + 1, ArrowUp: at - 1, k: at - 1, Home: 0, End: shown.length - 1 };
    const turns = { ArrowRight: 1, ArrowLeft: -1 };
    if (leavesSearch || event.key in moves) {
      const item = shown[leavesSearch ? at : moves[event.key]];
      if (item) this.#choose(item);
      item?.button.focus({ preventScroll: true });
      item?.row.scrollIntoView({ block: "nearest" });
    } else if (event.key in turns) this.#showQuote(this.#quote + turns[event.key]);
    else if (event.key === "/") this.search.focus();
    else return;
    event.preventDefault();
  }

  /** On paper nothing can be chosen, so each claim gets its quotes and reasons beneath it. */
  #spellOut() {
    for (const item of this.#shown().filter(({ printed }) => !printed)) {
      const quotes = (item.entry.quotes ?? []).map((quote) =>
        el("p", {}, highlight(quote.label, this.#sources.text(quote)), " ", el("span.file", {}, quote.place)),
      );
      item.printed = item.row.appendChild(el("div.printed", {}, quotes, reasons(item.entry)));
    }
  }
}

/** A claim, with the words that the sources do not back underlined. */
function wording(entry) {
  const piece = ([text, label]) => (label ? el("u.unbacked", { "data-outcome": label, title: label }, text) : text);
  return entry.pieces?.map(piece) ?? entry.text;
}

function reasons(entry) {
  return entry.reasons && el("ul.reasons", {}, entry.reasons.map((reason) => el("li", {}, reason)));
}

/** A model is never certain, so rounding must not say that it is. */
function percent(share) {
  return share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}
