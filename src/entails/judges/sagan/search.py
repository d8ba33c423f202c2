"""Sagan within a corpus: each candidate is read in its document, with the claim appended, before it is judged."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from entails.judges.parses import parse_ahead, parse_groups
from entails.judges.sagan.judge import SaganJudge
from entails.judges.sagan.senses import ParsedPair
from entails.judges.sagan.substitution import substitute
from entails.judges.search import JudgedSearch, with_lead_in
from entails.results import Judgement
from entails.statements import Query

STRETCH = 100
"""A longer document is resolved in stretches of this many sentences, so that a claim's cost has a bound."""


class SaganSearch(JudgedSearch):
    judge: SaganJudge

    def read_ahead(self, queries: Sequence[Query], found: Sequence[Sequence[int]]) -> None:
        texts = (_texts(q, stretch) for q, own in zip(queries, found, strict=True) for stretch in _stretches(q, own))
        parse_ahead(chain.from_iterable(texts))

    def judge_candidates(self, query: Query, numbers: Sequence[int]) -> list[Judgement]:
        stretches = _stretches(query, numbers)
        documents = parse_groups([_texts(query, stretch) for stretch in stretches])
        parsed: dict[int, ParsedPair] = {}
        for (stretch, members), document in zip(stretches.items(), documents, strict=True):
            *texts, claim = substitute(document, [*map(stretch.index, members), len(stretch)])
            parsed |= {number: ([text], [claim]) for number, text in zip(members, texts, strict=True)}
        return self.judge.judge_parsed(list(map(str, numbers)), [parsed[number] for number in numbers])


def _stretches(query: Query, numbers: Sequence[int]) -> dict[range, list[int]]:
    stretches: dict[range, list[int]] = defaultdict(list)
    for number in numbers:
        whole = query.index.documents[query.index.passages[number].document]
        first = (number - whole.start) // STRETCH * STRETCH
        stretches[whole[first : first + STRETCH]].append(number)
    return stretches


def _texts(query: Query, stretch: range) -> list[str]:
    return [*(with_lead_in(query, number) for number in stretch), query.claim]
