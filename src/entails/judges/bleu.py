"""BLEU as a test of entailment (Pérez and Alfonseca, 2005)."""

from sacrebleu.metrics.bleu import BLEU

from entails.judges.measures import Measurement, TextJudge, listing

_BLEU = BLEU(lowercase=True, effective_order=True)


class BleuJudge(TextJudge):
    """Sentence BLEU, from 0 to 1, with the text as the reference and the hypothesis as the candidate."""

    def measure(self, text: str, hypothesis: str) -> Measurement:
        found = _BLEU.sentence_score(hypothesis, [text])
        shares = (f"{n + 1}-grams {found.counts[n]} of {total}" for n, total in enumerate(found.totals) if total)
        working = [listing("Found in the text", shares), f"Brevity penalty: {found.bp:.3g}."]
        return Measurement({"bleu": found.score / 100}, working)
