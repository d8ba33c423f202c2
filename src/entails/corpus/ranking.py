"""Score how far each candidate sentence bears on its claim, with a small cross-encoder.

The score looks at the claim and the sentence alone, so it does not move when other documents are added.
"""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Encoding

from entails.corpus.context import gloss
from entails.corpus.methods import Query
from entails.encoder.model import load_model
from entails.encoder.spec import RANKER_MODEL, VECTOR_MODEL, Spec
from entails.judges.windows import windows

Ranking = list[tuple[int, float]]
"""Sentence numbers with their log-odds of being evidence, best first."""

WINDOW = 240  # tokens of a claim, and of a sentence, that are ranked at once
AT_A_LOSS = -4.0  # log-odds below which the ranker has found nothing


class Ranker:
    def __init__(self, adapter: Path | None) -> None:
        self.model = load_model(Spec(RANKER_MODEL, "logits", adapter=adapter))

    def rank(self, queries: Sequence[Query], candidates: Sequence[Sequence[int]]) -> list[Ranking]:
        """Rank each query's candidates. A very long claim or sentence scores as its best window does."""
        pairs = [
            [(query.claim, gloss(query.index, number)) for number in numbers]
            for query, numbers in zip(queries, candidates, strict=True)
        ]
        distinct = list(dict.fromkeys(pair for group in pairs for pair in group))
        inputs = [self._windows(tokens, *pair) for pair, tokens in zip(distinct, self._encode(distinct), strict=True)]
        logits = iter(self.model.run([window for group in inputs for window in group]))
        scores = {
            pair: max(float(next(logits)[0]) for _ in group) for pair, group in zip(distinct, inputs, strict=True)
        }
        return [
            sorted(zip(numbers, map(scores.__getitem__, group), strict=True), key=lambda item: (-item[1], item[0]))
            for numbers, group in zip(candidates, pairs, strict=True)
        ]

    def _encode(self, pairs: list[tuple[str, str]]) -> list[Encoding]:
        return list(self.model.tokenizer.encode_batch(pairs))

    def _windows(self, tokens: Encoding, *pair: str) -> list[Encoding]:
        if len(tokens) <= self.model.window:
            return [tokens]
        claims, texts = (list(windows(part, self.model.tokenizer, WINDOW, overlap=False)) for part in pair)
        return self._encode([(claim, text) for claim in claims for text in texts])


def with_nearest_first(query: Query, ranking: Ranking) -> Ranking:
    """Where the ranker finds nothing, put first the candidate nearest in meaning: it leans on shared words."""
    if len(ranking) < 3 or ranking[0][1] > AT_A_LOSS:
        return ranking
    texts = [query.claim, *(query.index.passages[number].sentence.text for number, _ in ranking)]
    vectors = load_model(Spec(VECTOR_MODEL, "tokens")).sentence_vectors(texts)
    nearest = int((vectors[1:] @ vectors[0]).argmax())
    return [ranking[nearest], *ranking[:nearest], *ranking[nearest + 1 :]]
