// One pair under every method, beside Sagan's word alignment.

const ROW = 44; // the height of a word, and the width of the links between the two columns, in pixels
const SPAN = 120;

export async function showMethods(run, batches) {
  const [count, list, cards] = [el("span.aside"), el("div"), el("div.cards")];
  cards.append(el("section.card", {}, el("h2", {}, "Methods", count), list));
  let [all, entailing] = [0, 0];
  for await (const judgements of batches) {
    for (const judgement of judgements) {
      if (judgement.total) {
        run.advance(0, judgement.total);
        continue;
      }
      if (!all) run.results().append(cards);
      run.advance(1);
      list.append(method(judgement));
      if (judgement.alignment) cards.append(alignment(judgement.alignment));
      all += 1;
      entailing += judgement.label === "entailment";
      count.textContent = `${entailing} of ${all} say entailment`;
    }
  }
}

function method({ method: name, label, scores, reasons }) {
  const measure = "margin" in scores ? "margin" : label;
  const score = measure in scores && (measure === "margin" ? `margin ${scores.margin.toFixed(2)}` : percent(scores[label]));
  const all = Object.entries(scores).map(([key, value]) => `${key} ${value.toFixed(3)}`);
  return el(
    "details.method",
    {},
    el("summary", {}, el("b", {}, name), badge(label), el("span.aside", {}, score)),
    el("div.working", {}, reasons.map((reason) => el("p", {}, reason)), el("p.file", {}, all.join(" · "))),
  );
}

function alignment({ text, hypothesis, links }) {
  const height = Math.max(text.length, hypothesis.length) * ROW;
  const middle = (words, n) => (height - words.length * ROW) / 2 + (n + 0.5) * ROW;
  const drawing = shape("svg", { width: SPAN, height, role: "img" });
  const described = links.map(([t, h, score]) => `${text[t].word} and ${hypothesis[h].word}, ${score.toFixed(2)}`);
  drawing.setAttribute("aria-label", described.join("; ") || "No words are aligned");
  for (const [t, h, score] of links) {
    const [from, to, end] = [middle(text, t), middle(hypothesis, h), SPAN - 36];
    const d = `M4 ${from}C${end / 2} ${from} ${end / 2} ${to} ${end} ${to}`;
    drawing.append(shape("path", { d, "stroke-width": 1 + 2.5 * score, opacity: 0.3 + 0.7 * score }));
    drawing.appendChild(shape("text", { x: end + 6, y: to + 4 })).append(score.toFixed(2));
  }
  const column = (words, side) =>
    el(
      "div.concepts",
      {},
      words.map(({ word, synset }, n) => {
        const name = links.some((link) => link[side] === n) ? "div.linked" : "div";
        const node = el(name, { title: synset ?? word }, el("span", {}, word), el("span.file", {}, synset));
        node.style.height = `${ROW}px`;
        return node;
      }),
    );
  return el(
    "section.card",
    {},
    el("h2", {}, "Sagan’s word alignment", el("span.aside", {}, "similarity in WordNet, 0 to 1")),
    el("div.alignment", {}, el("h3", {}, "Text"), el("span"), el("h3", {}, "Hypothesis"), column(text, 0), drawing, column(hypothesis, 1)),
  );
}

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}
