// The evidence view: claims on one side, and the chosen claim's evidence in its sources on the other.
//
// A page loads the scripts that `html.SCRIPTS` lists, in that order, with base.css and view.css. Then:
//
//   const view = new EvidenceView(element, kind)   `kind` is "claims", "novelty", "checklist" or "cases".
//   view.add(entries)        Show more of what `html_entries.entries` yields. If that was given the answer, in `Asked`,
//                            the view shows it as it was written.
//   view.reveal()            Scroll to the view and give it the keys, unless a field is being typed in.
//   view.markIncomplete()    Say that the run was stopped or broke.
//   view.mayClose()          True if no label is unsaved, or the reader agrees to lose it. Ask before replacing a view.
//                            The view has its own keys and buttons for labels, and guards against leaving the page.
//   view.close()             Stop listening to the window.
//
// An "item" is an entry with its `case`, `tags`, `label` and `isShown`. A case has `id`, `question`, `answer` and `items`.
"use strict";

const NARROW = matchMedia("screen and (max-width: 50rem)");

class EvidenceView {
  #kind;
  #sources = new Sources();
  #cases = [];
  #items = []; // in the order in which they are shown
  #overview = null;
  #drawn = null; // with an overview, the one case whose claims are drawn
  #review;
  #summary;
  #chosen = null;
  #marks = new Map();
  #quote = 0;
  #events = new AbortController();

  constructor(root, kind) {
    this.#kind = kind;
    this.#review = new Review(this.#cases, kind === "checklist", () => this.#chosen && this.#choose(this.#chosen));
    this.noun = { novelty: "sentence", checklist: "verdict" }[kind] ?? "claim";
    this.#summary = new Summary(this.noun, () => this.#filter());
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
    fill(root, this.incomplete, this.#summary.root, this.nothing, this.front, this.panes, this.printed, this.#footer());
    const until = { signal: this.#events.signal };
    document.addEventListener("keydown", (event) => this.#press(event), until);
    addEventListener("beforeprint", () => fill(this.printed, this.#onPaper()), until);
    addEventListener("afterprint", () => fill(this.printed), until);
    addEventListener("beforeunload", (event) => this.#review.isUnsaved && event.preventDefault(), until);
    NARROW.addEventListener("change", () => this.#place(), until);
    this.#filter();
  }

  add(entries) {
    const added = entries.map((entry) => this.#take(entry));
    if (["cases", "checklist"].includes(this.#kind) && this.#cases.length) this.#drawOverview();
    else this.#draw(added);
    this.#filter();
    this.#review.showProgress();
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
      const { id } = entry.opens;
      const title = id !== undefined && (this.#kind === "cases" ? `Case ${id}` : sourceName(id));
      this.#cases.push({
        title,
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
    const item = { entry, case: this.#cases.at(-1), tags: tags.filter(Boolean) };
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
        own.section = this.list.appendChild(el("section", {}, heading(own), own.written?.root, own.rows));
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
          claimTags(item),
          text,
        );
        item.row = el("div.entry", { role: "listitem", ...toned(entry) }, item.button);
        appendInBlocks(own.rows, item.row);
      }
      if (item.label) showLabel(item);
    }
    for (const own of new Set(items.map((item) => item.case))) own.written?.settle();
  }

  // Filters

  #filter() {
    const shown = this.#summary.apply(this.#items, this.#overview);
    this.#overview?.filter();
    this.#showMatches(this.#items);
    this.nothing.hidden = shown.length > 0 || !this.#items.length;
    if (this.#chosen?.isShown) return;
    if (this.#overview && !this.#drawn) return;
    const near = shown.filter((item) => !this.#drawn || item.case === this.#drawn);
    this.#choose(near.find((item) => item.entry.outcome !== "skipped") ?? near[0] ?? shown[0] ?? null);
    this.detail.hidden = NARROW.matches && Boolean(this.#chosen?.isInAnswer); // it would break up the answer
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
    if (!item.isShown) this.#summary.clear();
    this.#choose(item);
    item.button.focus({ preventScroll: true });
    (NARROW.matches ? item.row : item.button).scrollIntoView({ block: "nearest" });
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
      item && finding(item.entry, this.#sources, (n) => this.#showQuote(n)),
      this.sheets,
      mayLabel(item) && labelButtons(item, (label) => this.#label(item, label)),
    );
    this.#place();
  }

  #place() {
    this.detail.hidden = false;
    (NARROW.matches && this.#chosen ? this.#chosen.row : this.pane).append(this.detail);
    this.#showQuote(0);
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
    return el("div.footer", {}, help, this.#kind !== "novelty" && this.#review.root);
  }

  /** Label an item and go on to the next, or with no label take its label away. */
  #label(item, label) {
    item.label = label;
    showLabel(item);
    this.#review.showProgress();
    const shown = this.#shown();
    this.#go((label && shown[shown.indexOf(item) + 1]) || item);
  }

  // Keys and paper

  #press(event) {
    const leavesSearch = event.target === this.#summary.search && ["ArrowDown", "Enter"].includes(event.key);
    const isTyping = event.target.closest("input, textarea, select") && !leavesSearch;
    const isElsewhere = event.target !== document.body && !this.root.contains(event.target);
    const scrollsSources = event.target === this.sheets && /^(Arrow(Up|Down)|Home|End)$/.test(event.key);
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isElsewhere || scrollsSources || hasModifier || !this.root.offsetParent) return;
    const actions = this.front.hidden ? this.#claimKeys(event) : this.#overviewKeys(event);
    const action = { ...actions, j: actions.ArrowDown, k: actions.ArrowUp, "/": () => this.#summary.search.focus() }[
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
    if (mayLabel(item) && !event.repeat) {
      for (const [key, label] of [...labelsFor(item), ["a", item.entry.outcome], ["x"]])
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

  /** On paper nothing can be chosen, so each claim that is shown has its quotes and reasons beneath it. */
  #onPaper() {
    const withAnswers = !this.#summary.isFiltered && this.#kind !== "checklist";
    return (this.#overview?.cases ?? this.#cases).map((own) => printedCase(own, this.#sources, withAnswers));
  }
}
