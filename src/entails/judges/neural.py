"""The default judge: a cross-encoder trained on natural language inference."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from entails.encoder.memory import Memory
from entails.encoder.model import load_model
from entails.encoder.spec import JUDGE_MODEL, Spec
from entails.errors import InputError, ResourceError
from entails.judges.judgement import Judgement, Options
from entails.judges.windows import windows
from entails.readers.records import Pair
from entails.text.words import stems

ENTAILMENT, NEUTRAL, CONTRADICTION, BEARING = range(4)
LABELS = ("entailment", "neutral", "contradiction")
TWO_WAY_LABELS = ("entailment", "no_entailment")
LABEL_BEGINNINGS = {
    ENTAILMENT: ("entail", "support"),
    NEUTRAL: ("neutral", "no", "unsupport", "unknown", "nei"),
    CONTRADICTION: ("contradict", "refute"),
}
WINDOW_TOKENS = 128  # the models miss a fact in a long passage well before it fills their window

Probabilities = NDArray[np.float64]
"""A row for each pair: ENTAILMENT, NEUTRAL and CONTRADICTION, which sum to 1, and BEARING.

BEARING is the probability that the text is evidence on the hypothesis, even if it does not settle it. An adapter gives
it as a further logit; without one, it is the probability of not being neutral.
"""


class NeuralJudge:
    """Judges pairs of any length. A model without a contradiction label is two-way."""

    def __init__(self, options: Options, *adapters: Path) -> None:
        name, precision = options.get("model") or JUDGE_MODEL, options.get("precision", "int8")
        self.model = load_model(Spec(name, "logits", precision, adapters=adapters))
        self._memory = Memory(self.model)
        self.threshold = probability_threshold(options)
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
            return self.labels[row[:BEARING].argmax()]
        return self.labels[ENTAILMENT if row[ENTAILMENT] >= self.threshold else NEUTRAL + row[NEUTRAL:BEARING].argmax()]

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
        row[BEARING] = extra[0] / (1 + extra[0]) if len(extra) else 1 - row[NEUTRAL]
        return row

    def _read_in_windows(self, text: str, hypothesis: str) -> tuple[Probabilities, tuple[str, ...]]:
        """Each part of the hypothesis must be entailed by some window, and one contradicted part is enough."""
        size = min(WINDOW_TOKENS, self.model.window // 3)
        stretches = list(windows(text, self.model.tokenizer, size, overlap=True))
        whole = len(self.model.tokenizer.encode(hypothesis)) <= size
        parts = [hypothesis] if whole else list(windows(hypothesis, self.model.tokenizer, size // 3, overlap=False))
        words = [set(stems(stretch)) for stretch in stretches]
        rows = np.array([self._deciding_window(stretches, words, part) for part in parts])
        contradicted = rows[rows[:, :BEARING].argmax(axis=1) == CONTRADICTION]
        row = max(contradicted, key=lambda r: r[CONTRADICTION]) if len(contradicted) else min(rows, key=lambda r: r[0])
        note = f"The text was read in {len(stretches)} window{'s' * (len(stretches) > 1)}"
        return row, (f"{note}." if whole else f"{note}, and the hypothesis in {len(parts)} parts.",)

    def _deciding_window(self, stretches: list[str], words: list[set[str]], hypothesis: str) -> Probabilities:
        """The window that entails most; failing that, of those on the subject, the one that contradicts most.

        Models call unrelated text a contradiction, so a window must share about as many words as the closest one.
        """
        rows = self.probabilities([(stretch, hypothesis) for stretch in stretches])
        if (rows[:, :BEARING].argmax(axis=1) == ENTAILMENT).any():
            return np.array(rows[rows[:, ENTAILMENT].argmax()])
        wanted = set(stems(hypothesis))
        shared = np.array([len(wanted & found) for found in words])
        relevant = rows[shared >= 0.75 * shared.max()]
        return np.array(relevant[relevant[:, CONTRADICTION if shared.any() else NEUTRAL].argmax()])


def probability_threshold(options: Options) -> float | None:
    """Return the threshold of a method whose scores are probabilities."""
    threshold = options.get("threshold")
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold is {threshold}; this method's is a probability, so give one from 0 to 1")
    return threshold


def _column(label: str) -> int:
    return next((column for column, starts in LABEL_BEGINNINGS.items() if label.lower().startswith(starts)), -1)
