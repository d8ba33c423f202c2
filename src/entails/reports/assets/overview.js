// What a checklist and a batch open on. Each row is a case: its `id`, `question` and `items`, one for each claim.
"use strict";

const WORST_FIRST = ["error", "contradicted", "disputed", "unsupported", "supported", "skipped"];
const MOST_WORDED_COLUMNS = 8;

/** Return the item that speaks for a case: of those with its worst verdict, the one with the least support. */
function worst(items) {
  return items.reduce((a, b) => (compareItems(b, a) < 0 ? b : a));
}

function compareItems({ entry: a }, { entry: b }) {
  return WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome) || (a.support ?? 0) - (b.support ?? 0);
}

/** The cases of a batch, worst first. */
class CaseList {
  noun = "case";

  constructor(cases, open) {
    for (const own of cases) own.worst = worst(own.items);
    this.cases = cases.toSorted((a, b) => compareItems(a.worst, b.worst));
    this.root = el("div.cases", { role: "list", "aria-label": "Cases, worst first" });
    for (const own of this.cases) {
      const { entry } = own.worst;
      const checked = own.items.filter((item) => !["skipped", "error"].includes(item.entry.outcome));
      const backed = checked.filter((item) => item.entry.outcome === "supported");
      const notes = [
        checked.length && `${backed.length} of ${checked.length} supported`,
        own.items.some((item) => item.tags.includes("miscited")) && "miscited",
        own.isPartial && "may be incomplete",
      ];
      const button = el(
        "button.case",
        { type: "button", onclick: () => open(worst(own.items.filter((item) => item.isShown))) },
        badge(entry.outcome, entry.uncertain),
        el(
          "span.about",
          {},
          el("span.asked", { dir: "auto" }, el("span.file", {}, own.id), own.question && el("b", {}, own.question)),
          el("span.text", { dir: "auto" }, wording(entry)),
        ),
        el("span.share", {}, notes.filter(Boolean).join(" · ")),
      );
      for (const item of own.items) item.opener = button;
      own.row = el("div", { role: "listitem", ...toned(entry) }, button);
      appendInBlocks(this.root, own.row);
    }
  }

  filter() {
    for (const own of this.cases) setHidden(own.row, !own.items.some((item) => item.isShown));
  }

  /** Return the button that an arrow key leads to from an item's. */
  neighbour(item, down) {
    const shown = this.cases.filter((own) => !own.row.hidden);
    const items = shown[shown.indexOf(item.case) + down]?.items.filter((other) => other.isShown);
    return items && worst(items);
  }
}

/** A row for each document, and a column for each claim. */
class Matrix {
  noun = "document";

  constructor(cases, open, sources) {
    this.cases = cases;
    const claims =
      cases.find((own) => own.items[0].entry.outcome !== "error")?.items.map((item) => item.entry.text) ?? [];
    const heading = (text, n) =>
      el(
        "span.column",
        { role: "columnheader", title: text },
        el("b", {}, `${n + 1}`),
        el("span.text", { dir: "auto" }, text),
      );
    const head = el(
      "div.line.head",
      { role: "row" },
      el("span.name", { role: "columnheader" }, "Document"),
      claims.map(heading),
    );
    const table = el("div.table", { role: "table", "aria-label": "Documents by claims" }, head);
    const legend = el(
      "ol.legend",
      {},
      claims.map((text) => el("li", { dir: "auto" }, text)),
    );
    this.root = el("div.matrix", {}, table, legend);
    this.root.classList.toggle("numbered", claims.length > MOST_WORDED_COLUMNS);
    this.root.style.setProperty("--columns", claims.length);
    for (const own of cases) sources.know(own.id);
    for (const own of cases) {
      const name = sources.short(own.id);
      const cell = (item, n) => {
        const { entry } = item;
        const label = `${name}, claim ${n + 1}: ${verdictOf(entry)}`;
        const attributes = {
          type: "button",
          tabindex: n ? "-1" : "0",
          "aria-label": label,
          title: entry.text,
          ...toned(entry),
        };
        const word =
          entry.outcome === "error" ? el("span.failure-note", {}, entry.text) : el("span.word", {}, verdictOf(entry));
        item.opener = el("button.square", { ...attributes, onclick: () => open(item) }, icon(), word);
        return el(entry.outcome === "error" ? "span.across" : "span.column", { role: "cell" }, item.opener);
      };
      own.row = el(
        "div.line",
        { role: "row" },
        el("span.name", { role: "rowheader", title: own.id }, name),
        own.items.map(cell),
      );
      appendInBlocks(table, own.row);
    }
  }

  filter() {
    for (const own of this.cases) {
      setHidden(own.row, !own.items.some((item) => item.isShown));
      for (const item of own.items) item.opener.classList.toggle("dimmed", !item.isShown);
    }
  }

  neighbour(item, down, right) {
    const shown = this.cases.filter((own) => !own.row.hidden);
    const items = shown[shown.indexOf(item.case) + down]?.items;
    return items?.[Math.min(item.case.items.indexOf(item) + right, items.length - 1)];
  }
}
