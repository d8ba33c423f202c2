"""Score how far each candidate sentence bears on its claim, with a small cross-encoder.

The score looks at the claim and the sentence alone, so it does not move when other documents are added.
"""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Encoding

from entails.corpus.context import gloss
from entails.corpus.methods import Query
from entails.encoder.memory import Memory
from entails.encoder.model import load_model
from entails.encoder.spec import RANKER_MODEL, Spec
from entails.judges.windows import windows

Ranking = list[tuple[int, float]]
"""Sentence numbers with their log-odds of being evidence, best first."""

WINDOW = 240  # tokens of a claim, and of a sentence, that are ranked at once
AT_A_LOSS = -4.0  # log-odds below which the ranker has found nothing


class Ranker:
    def __init__(self, *adapters: Path) -> None:
        self.model = load_model(Spec(RANKER_MODEL, "logits", adapters=adapters))
        self._memory = Memory(self.model)

    def rank(self, queries: Sequence[Query], candidates: Sequence[Sequence[int]]) -> list[Ranking]:
        """Rank each query's candidates. A very long claim or sentence scores as its best window does."""
        pairs = [
            (query.claim, gloss(query.index, number, query.claim))
            for query, numbers in zip(queries, candidates, strict=True)
            for number in numbers
        ]
        inputs = [self._windows(tokens, *pair) for pair, tokens in zip(pairs, self._encode(pairs), strict=True)]
        logits = iter(self._memory.run([window for group in inputs for window in group]))
        scores = (max([float(next(logits)[0]) for _ in group]) for group in inputs)
        return [sorted(zip(numbers, scores, strict=False), key=lambda hit: (-hit[1], hit[0])) for numbers in candidates]

    def _encode(self, pairs: list[tuple[str, str]]) -> list[Encoding]:
        return list(self.model.tokenizer.encode_batch(pairs))

    def _windows(self, tokens: Encoding, *pair: str) -> list[Encoding]:
        if len(tokens) <= self.model.window:
            return [tokens]
        claims, texts = (list(windows(part, self.model.tokenizer, WINDOW, overlap=False)) for part in pair)
        return self._encode([(claim, text) for claim in claims for text in texts])
