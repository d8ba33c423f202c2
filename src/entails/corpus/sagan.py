"""Sagan within a corpus: each candidate is read in its document, with the claim appended, before it is judged."""

from collections import defaultdict
from collections.abc import Sequence

from entails.corpus.judged import JudgedChecker
from entails.corpus.methods import Query
from entails.corpus.search import reading
from entails.judges.judgement import Judgement
from entails.judges.sagan import SaganJudge
from entails.judges.sagan_senses import Reading
from entails.text.parses import parse_groups
from entails.text.substitution import substitute

STRETCH = 100
"""A longer document is resolved in stretches of this many sentences, so that a claim's cost has a bound."""


class SaganChecker(JudgedChecker):
    judge: SaganJudge

    def judge_candidates(self, query: Query, numbers: Sequence[int]) -> list[Judgement]:
        stretches: dict[range, list[int]] = defaultdict(list)
        for number in numbers:
            whole = query.index.documents[query.index.passages[number].document]
            first = (number - whole.start) // STRETCH * STRETCH
            stretches[whole[first : first + STRETCH]].append(number)
        documents = parse_groups([[*(reading(query, n) for n in stretch), query.claim] for stretch in stretches])
        readings: dict[int, Reading] = {}
        for (stretch, members), document in zip(stretches.items(), documents, strict=True):
            *texts, claim = substitute(document, [*map(stretch.index, members), len(stretch)])
            readings |= {number: ([text], [claim]) for number, text in zip(members, texts, strict=True)}
        return self.judge.judge_readings(list(map(str, numbers)), [readings[number] for number in numbers])
