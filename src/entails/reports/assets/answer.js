// An answer as it was written, in which each sentence takes its verdict as that arrives.
"use strict";

const STYLES = { unread: 1, strong: 2, emphasis: 4, code: 8, markup: 16, border: 32 };

class WrittenAnswer {
  #characters; // offsets count code points, which a string's own indexes do not
  #styles;
  #blocks;
  #at = 0;

  constructor({ text, blocks, styles }) {
    this.#characters = Array.from(text);
    this.#styles = new Uint8Array(this.#characters.length);
    for (const [start, end, style] of styles) for (let n = start; n < end; n++) this.#styles[n] |= STYLES[style];
    this.root = el("div.answer");
    this.#blocks = blocks.map(([start, end, kind, level, marker]) => {
      const isRow = kind === "row" || kind === "header";
      const rest = el(isRow ? "span.cells" : "span.unchecked");
      const node = el(`div.${kind}`, { dir: "auto", "data-marker": marker || undefined }, rest);
      if (kind === "item") node.style.setProperty("--level", Math.min(level || 1, 4));
      appendInBlocks(this.root, node);
      return { node, rest, isRow, start, end, done: start };
    });
    for (const block of this.#blocks) this.#drawRest(block);
  }

  /** Give the next sentence its verdict. Returns its element, or nothing if it has no place in the answer. */
  add(entry, attributes = {}) {
    while (this.#blocks[this.#at + 1]?.start <= entry.start) this.#at++;
    const block = this.#blocks[this.#at];
    if (!block || entry.start === undefined || entry.start < block.done) return undefined;
    // A sentence's last marks may stand after its full stop.
    const last = Math.max(entry.end, ...(entry.citations ?? []).map(({ end }) => end));
    const end = block.isRow ? block.end : Math.min(last, block.end);
    const words = block.isRow ? el("span.cells", {}, this.#cells(block, entry)) : this.#words(entry.start, end, entry);
    const node = el(
      "span.entry",
      toned(entry),
      el("span.claim", attributes, icon(verdictOf(entry)), el("span.text", {}, words)),
    );
    block.rest.before(...(block.isRow ? [] : this.#words(block.done, entry.start)), node);
    block.done = end;
    block.isStale = true;
    return node;
  }

  /** Draw what is left of the blocks that took sentences. */
  settle() {
    for (const block of this.#blocks) if (block.isStale) this.#drawRest(block);
  }

  #drawRest(block) {
    fill(block.rest, block.isRow ? block.done < block.end && this.#cells(block) : this.#words(block.done, block.end));
    block.isStale = false;
  }

  #cells({ start, end }, entry) {
    const edges = [start - 1];
    for (let n = start; n < end; n++) if (this.#styles[n] & STYLES.border) edges.push(n);
    const cells = edges.map((edge, n) => [edge + 1, edges[n + 1] ?? end]);
    const isOutside = ([first, last], n) => first === last && (n === 0 || n === cells.length - 1);
    return cells
      .filter((cell, n) => !isOutside(cell, n))
      .map((cell) => el("span.cell", {}, this.#words(...cell, entry)));
  }

  /** Return the text from `start` to `end`, with an entry's unbacked words and citations marked. */
  #words(start, end, entry = {}) {
    const cited = new Map();
    for (const one of entry.citations ?? []) cited.set(one.start, [...(cited.get(one.start) ?? []), one]);
    const marks = [...cited.values()].map((all) => [all[0].start, all[0].end, all]);
    const parts = [];
    const underlined = (first, last) => {
      for (const [from, to, label] of entry.spans ?? []) {
        const [a, b] = [Math.max(from, first), Math.min(to, last)];
        if (a >= b) continue;
        parts.push(...this.#runs(first, a), unbacked(label, this.#runs(a, b)));
        first = b;
      }
      parts.push(...this.#runs(first, last));
    };
    for (const [first, last, citations] of marks.filter(([first]) => first >= start && first < end)) {
      const isSpaced = first > start && this.#characters[first - 1] === " ";
      underlined(start, isSpaced ? first - 1 : first);
      parts.push(isSpaced ? "\u00a0" : "", citationMark(citations)); // a mark stays on the line of its word
      start = last;
    }
    underlined(start, end);
    return parts;
  }

  #runs(start, end) {
    const runs = [];
    for (let next = start; start < end; start = next) {
      const style = this.#styles[start];
      while (next < end && this.#styles[next] === style) next++;
      if (style & STYLES.markup) continue;
      const text = this.#characters.slice(start, next).join("");
      const names = Object.keys(STYLES).filter((name) => style & STYLES[name]);
      runs.push(style ? el(`span.is-${names.join(".is-")}`, {}, text) : text);
    }
    return runs;
  }
}

function unbacked(label, words) {
  return el("u.unbacked", { "data-outcome": label, title: label }, words);
}

/** One mark, with the citations of all the sources that it names. A link's address is left for its title. */
function citationMark(citations) {
  const isWrong = citations.some((citation) => citation.miscited);
  const { mark } = citations[0];
  const attributes = {
    "data-outcome": isWrong ? "miscited" : "cited",
    title: [mark, ...citations.map(citationNote)].join("\n"),
  };
  return el(
    "span.citation",
    attributes,
    mark.replace(/\]\((https?:|#)[^()\s]*\)/, "]"),
    icon(isWrong ? "miscited" : "cited rightly"),
  );
}

function citationNote({ document: cited, verdict, miscited, backed_by: others }) {
  const name = cited !== null && sourceName(cited);
  const fault = verdict === "contradicted" ? "contradicts it" : "does not back it";
  const note = !name
    ? "There is no such source"
    : `${name} ${miscited ? fault : verdict === "supported" ? "backs it" : "backs part of it"}`;
  return note + (others?.length ? `; it is backed by ${others.map(sourceName).join(", ")}.` : ".");
}
