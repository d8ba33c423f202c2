// The excerpts of the sources, and how they are drawn around a claim's evidence.
"use strict";

const SIDES = { entailment: "For", contradiction: "Against", neutral: "Closest" };
const REACH = 12; // sentences drawn on each side of a quote, where other claims brought that many

class Sources {
  #sources = new Map();
  #endings = new Map(); // the names that end in each run of folders and a file's name

  /** Keep the sources and sentences that come with an entry. */
  add(entry) {
    for (const source of entry.sources ?? []) {
      this.#sources.set(source.key, { ...source, sentences: new Map() });
      this.know(source.path ?? source.name);
    }
    for (const sentence of entry.sentences ?? [])
      this.#sources.get(sentence.source).sentences.set(sentence.at, sentence);
  }

  /** Take note of a name that others must be told from. */
  know(name) {
    for (const ending of endings(name)) this.#endings.set(ending, (this.#endings.get(ending) ?? new Set()).add(name));
  }

  /** Return a file's name with as many of its folders as tell it from the others. */
  short(name) {
    const isOwn = (ending) => this.#endings.get(ending)?.size === 1 && this.#endings.get(ending).has(name);
    return /\.\w+$/.test(name) && !name.includes("://") ? (endings(name).find(isOwn) ?? name) : sourceName(name);
  }

  text(quote) {
    return this.#sources.get(quote.source).sentences.get(quote.at).text;
  }

  /** Say where a quote is. A file with pages has no lines that a reader could find. */
  place(quote, name = sourceName) {
    const source = this.#sources.get(quote.source);
    const { line, page } = source.sentences.get(quote.at);
    const file = name(source.path ?? source.name) + (page ? `, page ${page}` : line ? `:${line}` : "");
    return source.path ? `${file} (${source.name})` : file;
  }

  /** Return a sheet for each quoted source, and the highlight of each quote. */
  draw(quotes) {
    const marks = new Map();
    const sheets = [...new Set(quotes.map((quote) => quote.source))].map((key) => {
      const own = quotes.filter((quote) => quote.source === key);
      const reach = quotes.length > 1 ? 1 : REACH; // so that both sides of a dispute are in sight at once
      return this.#sheet(this.#sources.get(key), own, marks, reach);
    });
    return { sheets, marks };
  }

  #sheet(source, quotes, marks, reach) {
    const positions = this.#positions(source, quotes, reach);
    const hasMore = positions.length < this.#positions(source, quotes, REACH).length;
    const widen = () => sheet.replaceWith(this.#sheet(source, quotes, marks, REACH));
    const body = el("div.excerpt");
    let [next, block] = [0, null];
    for (const at of positions) {
      const sentence = source.sentences.get(at);
      const resumes = at !== next;
      if (resumes && source.length) {
        if (!hasMore || next) body.append(gap(at - next));
        if (sentence.heading && !hasMore && sentence.kind !== "heading")
          body.append(el("p.trail", {}, sentence.heading));
      }
      if (resumes || sentence.opens || !block) {
        const number = sentence.page ? `p. ${sentence.page}` : (sentence.line ?? undefined);
        block = body.appendChild(el(`p.${sentence.kind ?? "paragraph"}`, { "data-number": number }));
      }
      const own = quotes.filter((quote) => quote.at === at);
      const mark = own.length && highlight(own[0].label, sentence.text);
      for (const quote of own) marks.set(quote, mark);
      block.append(mark || sentence.text, " ");
      next = at + 1;
    }
    if (next < source.length && !hasMore) body.append(gap(source.length - next));
    const changed = quotes.some((quote) => quote.changed);
    const sheet = el(
      "article.sheet",
      {},
      el(
        "header",
        {},
        el("h3", {}, sourceName(source.name)),
        source.title && el("span.title", {}, source.title),
        hasMore && el("button.more", { type: "button", onclick: widen }, "More context"),
      ),
      changed && el("p.notice", {}, "This file has changed since it was indexed."),
      body,
    );
    return sheet;
  }

  #positions(source, quotes, reach) {
    const positions = new Set(quotes.map((quote) => quote.at));
    for (const quote of source.length ? quotes : []) {
      for (const step of [-1, 1]) {
        for (let n = 1; n <= reach && source.sentences.has(quote.at + n * step); n++)
          positions.add(quote.at + n * step);
      }
    }
    return [...positions].sort((a, b) => a - b);
  }
}

function sourceName(id) {
  return /^\d+$/.test(id) ? `Source ${id}` : id;
}

/** "a/b/c.md" ends in "c.md", "b/c.md" and itself. */
function endings(name) {
  return [...[...name.matchAll(/[\\/]/g)].map((slash) => name.slice(slash.index + 1)).reverse(), name];
}

function highlight(label, text) {
  return el("mark", { "data-outcome": label, "data-side": SIDES[label] }, text);
}

function gap(sentences) {
  return el("p.gap", {}, `${counted(sentences, "sentence")} not shown`);
}
