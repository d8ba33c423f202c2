// A text whose content words can be chosen, beside the chosen word's senses and their glosses.

export function showSenses(results, { text, method }, words) {
  const letters = [...text]; // offsets count code points
  const [prose, ranking] = [el("p.prose"), el("section.card.ranking", { "aria-live": "polite" })];
  const buttons = [];
  let done = 0;
  for (const word of words.filter((found) => found.synset)) {
    const onclick = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      fill(ranking, senses(word, method === "neural"));
    };
    const spelling = letters.slice(word.start, word.end).join("");
    const button = el("button.term", { type: "button", title: word.gloss, onclick }, spelling, el("span.file", {}, word.synset));
    prose.append(letters.slice(done, word.start).join(""), button);
    buttons.push(button);
    done = word.end;
  }
  prose.append(letters.slice(done).join(""));
  fill(ranking, el("p.nothing", {}, "WordNet has none of these words."));
  const heading = el("h2", {}, "Text", el("span.aside", {}, "choose a word"));
  results.append(el("div.cards.senses", {}, el("section.card", {}, heading, prose), ranking));
  buttons[0]?.click();
}

function senses(word, areProbabilities) {
  const score = ({ score }) => (areProbabilities ? [meter(score), percent(score)] : `score ${score}`);
  const row = (sense) =>
    el(
      sense.key === word.key ? "div.sense.best" : "div.sense",
      {},
      el("b", {}, sense.synset),
      el("span.support", {}, score(sense)),
      el("p", {}, sense.gloss),
    );
  const note = word.tied ? "a tie, settled by the back-off" : "best sense first";
  return [el("h2", {}, word.lemma, el("span.aside", {}, note)), (word.ranking ?? [word]).map(row)];
}
