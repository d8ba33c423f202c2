// A claim and its verdict, on the screen and on paper.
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

/** A verdict in full. `show` is called with the number of the quote whose link was clicked. */
function finding(entry, sources, show) {
  const quotes = entry.quotes ?? [];
  const link = (quote, n) =>
    el(
      "button.link",
      {
        type: "button",
        "data-outcome": quote.label,
        title: sources.place(quote),
        onclick: () => show(n),
      },
      el("b", {}, SIDES[quote.label]),
      el(
        "span",
        {},
        sources.place(quote, (name) => sources.short(name)),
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

function heading(own) {
  return [own.title && el("h3.group", {}, own.title), own.question && el("p.question", { dir: "auto" }, own.question)];
}

/** An id that is only the claim's position says nothing. */
function claimTags({ entry, tags, case: own }) {
  const isNamed = entry.id !== undefined && own.items[entry.id]?.entry !== entry;
  return [tags.includes("miscited") && badge("miscited"), isNamed && el("span.file", {}, entry.id)];
}

function printedCase(own, sources, withAnswer) {
  const items = own.items.filter((item) => item.isShown);
  const written = withAnswer && own.answer && new WrittenAnswer(own.answer);
  const claims = [];
  for (const item of items) {
    const isInAnswer = written && written.add(item.entry);
    if (!isInAnswer || item.entry.outcome !== "skipped" || item.label) claims.push(printedClaim(item, sources));
  }
  if (written) written.settle();
  return items.length && [heading(own), written && written.root, claims];
}

function printedClaim(item, sources) {
  const { entry } = item;
  const quoted = (quote) =>
    el("p", {}, highlight(quote.label, sources.text(quote)), " ", el("span.file", {}, sources.place(quote)));
  const support = entry.support !== undefined && el("span.support", {}, `Support ${percent(entry.support)}`);
  const head = el("p.verdict", {}, badge(entry.outcome, entry.uncertain), claimTags(item), support, labelNote(item));
  return el(
    "article",
    toned(entry),
    head,
    el("p.text", { dir: "auto" }, wording(entry)),
    entry.quotes?.map(quoted),
    reasons(entry),
  );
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

/** A model is never certain, so rounding must not say that it is. */
function percent(share) {
  return share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}
