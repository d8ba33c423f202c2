"""The default judge of pairs: a cross-encoder trained on natural language inference."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from entails.encoder.model import Memory, load_model
from entails.encoder.spec import JUDGE_MODEL, Spec
from entails.errors import InputError, ResourceError
from entails.options import Options, Scorer, threshold_of
from entails.readers.records import Pair
from entails.results import Judgement
from entails.text.document import Document
from entails.text.sentences import split_sentences
from entails.text.words import stems

ENTAILMENT, NEUTRAL, CONTRADICTION, RELEVANCE = range(4)
LABELS = ("entailment", "neutral", "contradiction")
TWO_WAY_LABELS = ("entailment", "no_entailment")
LABEL_BEGINNINGS = {
    ENTAILMENT: ("entail", "support"),
    NEUTRAL: ("neutral", "no", "unsupport", "unknown", "nei"),
    CONTRADICTION: ("contradict", "refute"),
}
WINDOW_TOKENS = 128  # the models miss a fact in a long passage well before it fills their window

Probabilities = NDArray[np.float64]
"""A row for each pair: ENTAILMENT, NEUTRAL and CONTRADICTION, which sum to 1, and RELEVANCE.

RELEVANCE is the probability that the text is evidence on the hypothesis, even if it does not settle it. An adapter
gives it as a further logit; without one, it is the probability of not being neutral.
"""


class NeuralJudge:
    """Judges pairs of any length. A model without a contradiction label is two-way."""

    def __init__(self, options: Options, *adapters: Path) -> None:
        name, precision = options.get("model") or JUDGE_MODEL, options.get("precision", "int8")
        self.model = load_model(Spec(name, "logits", precision, adapters=adapters))
        self._memory = Memory(self.model)
        self.threshold = threshold_of(options)
        self._columns = [_column(label) for label in self.model.labels]
        if sorted(self._columns) not in ([ENTAILMENT, NEUTRAL], [ENTAILMENT, NEUTRAL, CONTRADICTION]):
            raise ResourceError(
                f"model {self.model.spec.model!r} has the labels {self.model.labels}; choose an entailment model, "
                "or name its labels entailment, neutral and contradiction under id2label in its config.json"
            )
        self.labels = LABELS if CONTRADICTION in self._columns else TWO_WAY_LABELS

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        rows, notes = self._read([(pair.text, pair.hypothesis) for pair in pairs])
        return [
            Judgement(pair.id, self._label(row), dict(zip(self.labels, row.tolist(), strict=False)), note)
            for pair, row, note in zip(pairs, rows, notes, strict=True)
        ]

    def _label(self, row: Probabilities) -> str:
        if self.threshold is None:
            return self.labels[row[:RELEVANCE].argmax()]
        return self.labels[
            ENTAILMENT if row[ENTAILMENT] >= self.threshold else NEUTRAL + row[NEUTRAL:RELEVANCE].argmax()
        ]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> Probabilities:
        """Return the probabilities for (text, hypothesis) pairs."""
        return self._read(pairs)[0]

    def _read(self, pairs: Sequence[tuple[str, str]]) -> tuple[Probabilities, list[tuple[str, ...]]]:
        distinct = list(dict.fromkeys(pairs))
        tokens = dict(zip(distinct, self.model.tokenizer.encode_batch(distinct), strict=True))
        fitting = [pair for pair in distinct if len(tokens[pair]) <= self.model.window]
        rows = map(self._row, self._memory.run([tokens[pair] for pair in fitting]))
        found: dict[tuple[str, str], tuple[Probabilities, tuple[str, ...]]]
        found = {pair: (row, ()) for pair, row in zip(fitting, rows, strict=True)}
        found |= {pair: self._read_in_windows(*pair) for pair in distinct if pair not in found}
        return np.array([found[pair][0] for pair in pairs]).reshape(-1, 4), [found[pair][1] for pair in pairs]

    def _row(self, logits: NDArray[np.float32]) -> Probabilities:
        odds, row = np.exp(logits.astype(np.float64)), np.zeros(4)
        stances, extra = odds[: len(self._columns)], odds[len(self._columns) :]
        row[self._columns] = stances / stances.sum()
        row[RELEVANCE] = extra[0] / (1 + extra[0]) if len(extra) else 1 - row[NEUTRAL]
        return row

    def _read_in_windows(self, text: str, hypothesis: str) -> tuple[Probabilities, tuple[str, ...]]:
        """Each part of the hypothesis must be entailed by some window, and one contradicted part is enough."""
        size = min(WINDOW_TOKENS, self.model.window // 3)
        stretches = list(windows(text, self.model.tokenizer, size, overlap=True))
        whole = len(self.model.tokenizer.encode(hypothesis)) <= size
        parts = [hypothesis] if whole else list(windows(hypothesis, self.model.tokenizer, size // 3, overlap=False))
        words = [set(stems(stretch)) for stretch in stretches]
        rows = np.array([self._deciding_window(stretches, words, part) for part in parts])
        contradicted = rows[rows[:, :RELEVANCE].argmax(axis=1) == CONTRADICTION]
        row = max(contradicted, key=lambda r: r[CONTRADICTION]) if len(contradicted) else min(rows, key=lambda r: r[0])
        note = f"The text was read in {len(stretches)} window{'s' * (len(stretches) > 1)}"
        return row, (f"{note}." if whole else f"{note}, and the hypothesis in {len(parts)} parts.",)

    def _deciding_window(self, stretches: list[str], words: list[set[str]], hypothesis: str) -> Probabilities:
        """The window that entails most; failing that, of those on the subject, the one that contradicts most.

        Models call unrelated text a contradiction, so a window must share about as many words as the closest one.
        """
        rows = self.probabilities([(stretch, hypothesis) for stretch in stretches])
        if (rows[:, :RELEVANCE].argmax(axis=1) == ENTAILMENT).any():
            return np.array(rows[rows[:, ENTAILMENT].argmax()])
        wanted = set(stems(hypothesis))
        shared = np.array([len(wanted & found) for found in words])
        relevant = rows[shared >= 0.75 * shared.max()]
        return np.array(relevant[relevant[:, CONTRADICTION if shared.any() else NEUTRAL].argmax()])


class ScorerJudge:
    """A user's own scorer in the judge's place."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> Probabilities:
        replied = self._scorer(pairs) if pairs else np.empty((0, 3))
        try:
            rows = np.array(replied, np.float64)
        except (TypeError, ValueError):
            rows = np.empty(0)
        if rows.shape != (len(pairs), 3) or not ((rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, atol=0.02)):
            raise InputError(
                "the scorer's reply is not a row of three probabilities for each pair; "
                "give those of entailment, neutral and contradiction, which sum to 1"
            )
        return np.column_stack([rows, 1 - rows[:, NEUTRAL]]).clip(0, 1)


def _column(label: str) -> int:
    return next((column for column, starts in LABEL_BEGINNINGS.items() if label.lower().startswith(starts)), -1)


def windows(text: str, tokenizer: Tokenizer, size: int, *, overlap: bool) -> Iterator[str]:
    """Yield all of `text` in stretches of about `size` tokens, which end with a sentence wherever one fits.

    With `overlap`, a window starts with the last sentence of the one before.
    """
    offsets = [0, *(start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets[1:])]
    breaks = sorted({0, *(bisect_left(offsets, sentence.end) for sentence in split_sentences(Document("", text)))})
    first = done = 0
    while first + size < len(offsets):
        n = bisect_right(breaks, first + size) - 1
        at_sentence = breaks[n] > done
        done = breaks[n] if at_sentence else first + size
        yield text[offsets[first] : offsets[done]]
        repeated = (done - breaks[n - 1] if at_sentence else size // 4) if overlap else 0
        first = done - repeated if repeated <= size // 2 and done - repeated > first else done
    yield text[offsets[first] :]
