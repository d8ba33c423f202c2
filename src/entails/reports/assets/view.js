// The evidence view: claims on one side, and the chosen claim's evidence in its sources on the other.
//
// A page loads dom.js, sources.js, answer.js, overview.js, review.js and this file, with base.css and view.css. Then:
//
//   const view = new EvidenceView(element, kind)   `kind` is "claims", "novelty", "checklist" or "cases".
//   view.add(entries)        Show more of what `html_entries.entries(results, sources, Asked(answer, question, threshold))`
//                            yields. Given the answer, the view shows it as it was written.
//   view.reveal()            Scroll to the view and give it the keys, unless a field is being typed in.
//   view.markIncomplete()    Say that the run was stopped or broke. A saved report says so too.
//   view.report(empty, warnings)   Return the standalone report, with any labels. `empty` is the text of
//                            `html.empty_report(kind)`, and `warnings` are strings. `saveFile(name, text, type)` saves it.
//   view.mayClose()          True if no label is unsaved, or the reader agrees to lose it. Ask before replacing a view.
//                            The view has its own keys and buttons for labels, and guards against leaving the page.
//   view.close()             Stop listening to the window.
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
const TAGS = [...Object.keys(MEANINGS), "uncertain", "miscited"];
const NARROW = matchMedia("screen and (max-width: 50rem)");
const FINISHED = '{"finished": true}\n';

class EvidenceView {
  #kind;
  #sources = new Sources();
  #cases = [];
  #items = []; // in the order in which they are shown
  #overview = null;
  #drawn = null; // with an overview, the one case whose claims are drawn
  #review;
  #wanted = new Set();
  #chosen = null;
  #marks = new Map();
  #quote = 0;
  #events = new AbortController();

  constructor(root, kind) {
    this.#kind = kind;
    this.#review = new Review(this.#cases, kind === "checklist");
    this.noun = { novelty: "sentence", checklist: "verdict" }[kind] ?? "claim";
    this.total = el("h2.total", { "aria-live": "polite" });
    this.bar = el(
      "div.bar",
      { "aria-hidden": "true" },
      Object.keys(MEANINGS).map((tag) => el("span", { "data-outcome": tag })),
    );
    this.filters = el(
      "div.filters",
      { role: "group", "aria-label": "Filter by verdict" },
      TAGS.map((tag) => this.#chip(tag)),
    );
    const find = kind === "novelty" ? "Find a sentence" : "Find a claim";
    this.search = el("input.search", {
      type: "search",
      placeholder: find,
      "aria-label": find,
      oninput: () => this.#filter(),
    });
    this.incomplete = el("p.incomplete", { role: "alert", hidden: "" });
    this.front = el("div.overview", { hidden: "" });
    this.trail = el("div.trail-bar", { hidden: "" });
    this.list = el("div.claims");
    this.nothing = el("p.nothing", { hidden: "" }, `No ${this.noun} matches.`);
    this.detail = el("div.detail");
    this.pane = el("section.pane", { "aria-label": "Evidence" });
    this.panes = el("div.panes", {}, el("div.side", {}, this.trail, el("div.scroller", {}, this.list)), this.pane);
    this.printed = el("div.printed");
    this.root = root;
    root.classList.add("view");
    const summary = el("div.summary", {}, this.total, this.filters, this.search, this.bar);
    fill(root, this.incomplete, summary, this.nothing, this.front, this.panes, this.printed, this.#footer());
    const until = { signal: this.#events.signal };
    document.addEventListener("keydown", (event) => this.#press(event), until);
    addEventListener("beforeprint", () => this.#spellOut(), until);
    addEventListener("afterprint", () => fill(this.printed), until);
    addEventListener("beforeunload", (event) => this.#review.isUnsaved && event.preventDefault(), until);
    NARROW.addEventListener("change", () => this.#place(), until);
    this.#filter();
  }

  add(entries) {
    const added = entries.map((entry) => this.#take(entry));
    this.#review.keep(added);
    if (["cases", "checklist"].includes(this.#kind) && this.#cases.length) this.#drawOverview();
    else this.#draw(added);
    this.#filter();
    this.#showProgress();
  }

  reveal() {
    if (document.activeElement?.matches("textarea, input:not([type=file], [type=radio], [type=checkbox])")) return;
    this.root.tabIndex = -1;
    this.root.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  markIncomplete() {
    fill(this.incomplete, el("b", {}, "Incomplete."), " The run ended early, so these are only its first results.");
    this.incomplete.hidden = false;
    if (this.#overview) {
      this.#cases.at(-1).isPartial = true;
      this.add([]);
    }
  }

  report(empty, warnings = []) {
    const entries = this.#cases.flatMap((own) => own.items.map(({ entry, label }) => ({ ...entry, label })));
    const objects = [...warnings.map((warning) => ({ warning })), ...entries];
    const lines = objects.map((object) => `${JSON.stringify(object).replaceAll("<", "\\u003c")}\n`);
    const at = empty.lastIndexOf(FINISHED);
    return empty.slice(0, at) + lines.join("") + empty.slice(at + (this.incomplete.hidden ? 0 : FINISHED.length));
  }

  mayClose() {
    return !this.#review.isUnsaved || confirm("Your labels have not been saved. Go on, and lose them?");
  }

  close() {
    this.#events.abort();
  }

  // The claims

  #take(entry) {
    this.#sources.add(entry);
    if (entry.opens) {
      const shared = this.#kind === "checklist" && entry.outcome !== "error" && this.#cases[0];
      this.#cases.push({
        ...(shared && { question: shared.question, answer: shared.answer }),
        ...entry.opens,
        items: [],
      });
    }
    const tags = [
      entry.outcome,
      entry.uncertain && "uncertain",
      entry.citations?.some((one) => one.miscited) && "miscited",
    ];
    const item = { entry, case: this.#cases.at(-1), tags: tags.filter(Boolean), label: entry.label };
    item.case.items.push(item);
    this.#items.push(item);
    return item;
  }

  #drawOverview() {
    const open = (item) => this.#go(item);
    this.#overview = new (this.#kind === "cases" ? CaseList : Matrix)(this.#cases, open, this.#sources);
    this.#items = this.#overview.cases.flatMap((own) => own.items);
    fill(this.front, this.#overview.root);
    this.#showCase(null);
  }

  /** Show the claims of one case, or with none the overview. */
  #showCase(own) {
    for (const item of this.#drawn?.items ?? []) item.row = item.button = item.note = null;
    [this.#drawn, this.#chosen] = [own, null];
    this.front.hidden = Boolean(own);
    this.panes.hidden = this.trail.hidden = !own;
    this.root.classList.toggle("on-overview", !own);
    fill(this.list);
    if (!own) return;
    const { cases, noun } = this.#overview;
    const back = el("button.back", { type: "button", onclick: () => this.#goBack() }, `All ${noun}s`);
    fill(
      this.trail,
      back,
      el("span.quiet", {}, `${noun} ${cases.indexOf(own) + 1} of ${cases.length.toLocaleString("en")}`),
    );
    this.#draw(own.items);
    this.#showMatches(own.items);
  }

  #draw(items) {
    for (const item of items) {
      const { entry, case: own } = item;
      if (item === own.items[0]) {
        own.written = own.answer && new WrittenAnswer(own.answer);
        this.panes.classList.toggle("even", Boolean(own.written));
        own.rows = el("div", { role: "list", "aria-label": `${this.noun}s` });
        own.section = this.list.appendChild(el("section", {}, this.#heading(own), own.written?.root, own.rows));
      }
      const attributes = { tabindex: "-1", onclick: () => this.#click(item) };
      item.row = own.written?.add(entry, { role: "button", ...attributes });
      item.button = item.row?.firstChild;
      item.isInAnswer = Boolean(item.row);
      if (!item.row) {
        const text = el("span.text", { dir: "auto" }, wording(entry) || "(empty)");
        item.button = el(
          "button.claim",
          { type: "button", ...attributes },
          badge(entry.outcome, entry.uncertain),
          this.#tags(item),
          text,
        );
        item.row = el("div.entry", { role: "listitem", ...toned(entry) }, item.button);
        appendInBlocks(own.rows, item.row);
      }
      if (item.label) this.#showLabel(item);
    }
    for (const own of new Set(items.map((item) => item.case))) own.written?.settle();
  }

  #heading(own) {
    const name = own.id !== undefined && (this.#kind === "cases" ? `Case ${own.id}` : sourceName(own.id));
    return [name && el("h3.group", {}, name), own.question && el("p.question", { dir: "auto" }, own.question)];
  }

  /** An id that is only the claim's position says nothing. */
  #tags({ entry, tags, case: own }) {
    const isNamed = entry.id !== undefined && own.items[entry.id]?.entry !== entry;
    return [tags.includes("miscited") && badge("miscited"), isNamed && el("span.file", {}, entry.id)];
  }

  // Filters

  #chip(tag) {
    const onclick = () => {
      if (!this.#wanted.delete(tag)) this.#wanted.add(tag);
      chip.setAttribute("aria-pressed", this.#wanted.has(tag));
      this.#filter();
    };
    const chip = el(
      "button.chip",
      { type: "button", "data-outcome": tag, "aria-pressed": "false", onclick },
      icon(),
      el("b"),
      ` ${tag}`,
    );
    return chip;
  }

  get #isFiltered() {
    return this.#wanted.size > 0 || this.search.value.trim() !== "";
  }

  #filter() {
    const terms = searchable(this.search.value).split(/\s+/).filter(Boolean);
    const words = (item) =>
      (item.words ??= searchable([item.case.id, item.case.question, item.entry.id, item.entry.text].join(" ")));
    const found = this.#items.filter((item) => terms.every((term) => words(item).includes(term)));
    for (const item of this.#items) item.isShown = false;
    for (const item of found) item.isShown = !this.#wanted.size || item.tags.some((tag) => this.#wanted.has(tag));
    const shown = this.#shown();
    this.#count(found, shown);
    this.#overview?.filter();
    this.#showMatches(this.#items);
    this.nothing.hidden = shown.length > 0 || !this.#items.length;
    if (this.#chosen?.isShown) return;
    if (this.#overview && !this.#drawn) return;
    const near = shown.filter((item) => !this.#drawn || item.case === this.#drawn);
    this.#choose(near.find((item) => item.entry.outcome !== "skipped") ?? near[0] ?? shown[0] ?? null);
    this.detail.hidden = NARROW.matches && Boolean(this.#chosen?.isInAnswer); // until asked for, it would break up the answer
  }

  /** An answer keeps all its sentences, so that it can still be read. */
  #showMatches(items) {
    for (const { row, isInAnswer, isShown } of items) {
      if (row && isInAnswer) row.classList.toggle("dimmed", !isShown);
      else if (row) setHidden(row, !isShown);
    }
    for (const own of this.#cases) if (own.section) setHidden(own.section, !own.items.some((item) => item.isShown));
    sizeBlocks(this.root);
  }

  #count(found, shown) {
    const tally = (items) => {
      const counts = Object.fromEntries(TAGS.map((tag) => [tag, 0]));
      for (const item of items) for (const tag of item.tags) counts[tag]++;
      return counts;
    };
    const [all, matching, visible] = [this.#items, found, shown].map(tally);
    const share = (part, whole, noun) =>
      (this.#isFiltered ? `${part.toLocaleString("en")} of ` : "") + counted(whole, noun);
    const checked = (items, counts) => items.length - counts.skipped - counts.error;
    const cases =
      this.#overview && share(new Set(shown.map((item) => item.case)).size, this.#cases.length, this.#overview.noun);
    const claims = share(checked(shown, visible), checked(this.#items, all), this.noun);
    fill(this.total, cases ? [cases, el("span.quiet", {}, ` · ${claims}`)] : claims);
    for (const chip of this.filters.children) {
      chip.hidden = !all[chip.dataset.outcome];
      chip.querySelector("b").textContent = matching[chip.dataset.outcome].toLocaleString("en");
    }
    for (const part of this.bar.children) {
      part.hidden = !visible[part.dataset.outcome];
      part.style.flexGrow = visible[part.dataset.outcome];
    }
    this.filters.classList.toggle("active", this.#wanted.size > 0);
  }

  #shown() {
    return this.#items.filter((item) => item.isShown);
  }

  // The chosen claim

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

  /** Choose an item, and take the reader to it. */
  #go(item) {
    if (!item) return;
    if (!item.isShown) this.#clearFilters();
    this.#choose(item);
    item.button.focus({ preventScroll: true });
    (NARROW.matches ? item.row : item.button).scrollIntoView({ block: "nearest" });
  }

  #clearFilters() {
    this.search.value = "";
    this.#wanted.clear();
    for (const chip of this.filters.children) chip.setAttribute("aria-pressed", "false");
    this.#filter();
  }

  #goBack() {
    const from = this.#chosen;
    this.#showCase(null);
    from?.opener.focus({ preventScroll: true });
    from?.opener.scrollIntoView({ block: "center", inline: "center" });
  }

  #choose(item) {
    this.#chosen?.button?.removeAttribute("aria-current");
    this.#chosen?.button?.setAttribute("tabindex", "-1");
    if (this.#overview && item && item.case !== this.#drawn) this.#showCase(item.case);
    this.#chosen = item;
    item?.button.setAttribute("aria-current", "true");
    item?.button.setAttribute("tabindex", "0");
    const quotes = item?.entry.quotes ?? [];
    const { sheets, marks } = this.#sources.draw(quotes);
    this.#marks = marks;
    const none = item && el("p.nothing", {}, "No passage to show.");
    this.sheets = el(
      "div.sheets",
      { tabindex: "0", role: "group", "aria-label": "Sources" },
      sheets.length ? sheets : none,
    );
    fill(
      this.detail,
      item && this.#finding(item.entry, quotes),
      this.sheets,
      this.#mayLabel(item) && this.#labelButtons(item),
    );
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
        {
          type: "button",
          "data-outcome": quote.label,
          title: this.#sources.place(quote),
          onclick: () => this.#showQuote(n),
        },
        el("b", {}, SIDES[quote.label]),
        el(
          "span",
          {},
          this.#sources.place(quote, (name) => this.#sources.short(name)),
        ),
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
    const meaning = entry.uncertain ? "Near the threshold." : MEANINGS[entry.outcome];
    return el(
      "div.finding",
      toned(entry),
      el("div.verdict", {}, badge(entry.outcome, entry.uncertain), el("span.meaning", {}, meaning), support),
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

  // Review

  #footer() {
    const keys = (names, action, where = "") =>
      el(
        `span${where}`,
        {},
        names.map((name) => el("kbd", {}, name)),
        ` ${action}`,
      );
    const help = el(
      "p.keys",
      {},
      keys(["↑", "↓"], "move"),
      keys(["Enter"], "open", ".for-overview"),
      keys(["←", "→"], "evidence", ".for-claims"),
      ["cases", "checklist"].includes(this.#kind) && keys(["Esc"], "back", ".for-claims"),
      keys(["/"], "find"),
    );
    this.progress = el("span.reviewed", { role: "status" });
    const picker = el("input", {
      type: "file",
      accept: ".jsonl",
      hidden: "",
      onchange: () => this.#openLabels(picker),
    });
    const open = el("button.action", { type: "button", onclick: () => picker.click() }, "Open labels");
    this.save = el(
      "button.action.save-labels",
      { type: "button", disabled: "", onclick: () => this.#saveLabels() },
      "Save labels",
    );
    return el(
      "div.footer",
      {},
      help,
      this.#kind !== "novelty" && el("div.labels", {}, this.progress, picker, open, this.save),
    );
  }

  #mayLabel(item) {
    return this.#kind !== "novelty" && item?.entry.id !== undefined && item.entry.text !== "";
  }

  /** Only a sentence of an answer can assert nothing. */
  #labelsFor(item) {
    return Object.entries(LABEL_KEYS).filter(
      ([, label]) => label !== "skipped" || item.case.answer || item.entry.outcome === label,
    );
  }

  #labelButtons(item) {
    const button = (key, label, name) => {
      const attributes = {
        type: "button",
        "data-outcome": label,
        "aria-keyshortcuts": key,
        "aria-pressed": item.label === label,
      };
      return el(
        "button.label",
        { ...attributes, onclick: () => this.#label(item, item.label === label ? undefined : label) },
        el("kbd", {}, key),
        name,
      );
    };
    const others = this.#labelsFor(item).filter(([, label]) => label !== item.entry.outcome);
    return el(
      "div.review",
      { role: "group", "aria-label": "Your label" },
      button("a", item.entry.outcome, "Accept"),
      el("span.quiet", {}, "or"),
      others.map(([key, label]) => button(key, label, label === "skipped" ? "no claim" : label)),
    );
  }

  /** Label an item and go on to the next, or with no label take its label away. */
  #label(item, label) {
    item.label = label;
    this.#showLabel(item);
    this.#showProgress();
    const shown = this.#shown();
    this.#go((label && shown[shown.indexOf(item) + 1]) || item);
  }

  #showLabel(item) {
    const { label, entry } = item;
    item.note?.remove();
    item.note = label && item.button?.appendChild(el("span.yours", { "data-outcome": label }, labelNote(label, entry)));
  }

  #showProgress(note = "") {
    const [count, isUnsaved] = [this.#review.count, this.#review.isUnsaved];
    const all = this.#items.filter((item) => this.#mayLabel(item)).length;
    const progress = count && `${count.toLocaleString("en")} of ${all.toLocaleString("en")} reviewed`;
    this.progress.textContent = [progress, isUnsaved && "not saved", note].filter(Boolean).join(" · ");
    this.save.disabled = !count && !isUnsaved;
    this.save.classList.toggle("unsaved", isUnsaved);
  }

  #saveLabels() {
    saveFile("labels.jsonl", this.#review.lines(), "application/jsonl");
    this.#review.keep();
    this.#showProgress();
  }

  async #openLabels(picker) {
    const [file] = picker.files;
    try {
      const { items, strays } = this.#review.open(await file.text());
      for (const item of items) this.#showLabel(item);
      if (this.#chosen) this.#choose(this.#chosen);
      this.#showProgress(strays && `${counted(strays, "label")} of ${file.name} fit nothing here`);
    } catch {
      this.#showProgress(`${file.name} is not a file of labels; choose one from “Save labels”`);
    }
    picker.value = "";
  }

  // Keys and paper

  #press(event) {
    const leavesSearch = event.target === this.search && ["ArrowDown", "Enter"].includes(event.key);
    const isTyping = event.target.closest("input, textarea, select") && !leavesSearch;
    const isElsewhere = event.target !== document.body && !this.root.contains(event.target);
    const scrollsSources = event.target === this.sheets && /^(Arrow(Up|Down)|Home|End)$/.test(event.key);
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isElsewhere || scrollsSources || hasModifier || !this.root.offsetParent) return;
    const actions = this.front.hidden ? this.#claimKeys(event) : this.#overviewKeys(event);
    const action = { ...actions, j: actions.ArrowDown, k: actions.ArrowUp, "/": () => this.search.focus() }[
      leavesSearch ? "Stay" : event.key
    ];
    if (!action) return;
    action();
    event.preventDefault();
  }

  #claimKeys(event) {
    const [shown, item] = [this.#shown(), this.#chosen];
    const to = (at) => () => this.#go(shown[at]);
    const turn = (step) => () => this.#showQuote(this.#quote + step);
    const at = shown.indexOf(item);
    const keys = { Stay: to(at), ArrowDown: to(at + 1), ArrowUp: to(at - 1), Home: to(0), End: to(shown.length - 1) };
    Object.assign(
      keys,
      { ArrowRight: turn(1), ArrowLeft: turn(-1) },
      this.#overview && { Escape: () => this.#goBack() },
    );
    if (event.target === item?.button) keys.Enter = () => this.#click(item); // a sentence of an answer is no real button
    if (this.#mayLabel(item) && !event.repeat) {
      for (const [key, label] of [...this.#labelsFor(item), ["a", item.entry.outcome], ["x"]])
        keys[key] = () => this.#label(item, label);
    }
    return keys;
  }

  #overviewKeys(event) {
    const shown = this.#shown();
    const from = this.#items.find((item) => item.opener === event.target);
    const move = (down, right) => () => (from ? this.#overview.neighbour(from, down, right) : shown[0])?.opener.focus();
    const to = (item) => () => item?.opener.focus();
    const keys = { Stay: to(shown[0]), Home: to(shown[0]), End: to(shown.at(-1)) };
    return { ...keys, ArrowDown: move(1, 0), ArrowUp: move(-1, 0), ArrowRight: move(0, 1), ArrowLeft: move(0, -1) };
  }

  /** On paper nothing can be chosen, so each claim that is shown gets its quotes and reasons beneath it. */
  #spellOut() {
    const quoted = (quote) =>
      el(
        "p",
        {},
        highlight(quote.label, this.#sources.text(quote)),
        " ",
        el("span.file", {}, this.#sources.place(quote)),
      );
    const claim = (item) => {
      const { entry, label } = item;
      const support = entry.support !== undefined && el("span.support", {}, `Support ${percent(entry.support)}`);
      const note = label && el("span.yours", { "data-outcome": label }, labelNote(label, entry));
      const head = el("p.verdict", {}, badge(entry.outcome, entry.uncertain), this.#tags(item), support, note);
      return el(
        "article",
        toned(entry),
        head,
        el("p.text", { dir: "auto" }, wording(entry)),
        entry.quotes?.map(quoted),
        reasons(entry),
      );
    };
    const answer = (own) => {
      const written = new WrittenAnswer(own.answer);
      for (const { entry } of own.items) written.add(entry);
      written.settle();
      return written.root;
    };
    const whole = (own) => {
      const items = own.items.filter((item) => item.isShown);
      const hasAnswer = own.answer && !this.#isFiltered && this.#kind !== "checklist";
      const listed = items.filter((item) => !hasAnswer || item.entry.outcome !== "skipped" || item.label);
      return items.length && [this.#heading(own), hasAnswer && answer(own), listed.map(claim)];
    };
    const words = this.search.value.trim();
    const filters = [
      words && `Search: “${words}”`,
      this.#wanted.size && `Only: ${[...this.#wanted].join(", ")}`,
    ].filter(Boolean);
    this.total.parentNode.dataset.filters = filters.join(" · ");
    fill(this.printed, (this.#overview?.cases ?? this.#cases).map(whole));
  }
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

/** A claim, with the words that the sources do not back underlined. */
function wording(entry) {
  return entry.pieces?.map(([text, label]) => (label ? unbacked(label, text) : text)) ?? entry.text;
}

function reasons(entry) {
  const cited = (citation) => el("li", {}, citationMark([citation]), " ", citationNote(citation));
  const lines = [...(entry.reasons ?? []).map((reason) => el("li", {}, reason)), ...(entry.citations ?? []).map(cited)];
  return lines.length && el("ul.reasons", {}, lines);
}

function labelNote(label, entry) {
  return label === entry.outcome ? "accepted" : `corrected to ${label === "skipped" ? "no claim" : label}`;
}

/** A model is never certain, so rounding must not say that it is. */
function percent(share) {
  return share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}
