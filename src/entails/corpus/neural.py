"""The default method: retrieve candidates, keep the relevant ones, and judge them alone and together."""

import re
from collections.abc import Sequence


from entails.corpus.methods import Query
from entails.corpus.results import Evidence, Result
from entails.corpus.retrieval import find_candidates
from entails.encoder.model import load_model
from entails.encoder.spec import RANKER_MODEL, Spec
from entails.judges import Options
from entails.judges.neural import NeuralJudge

PRONOUN = re.compile(r"\b(?:he|she|it|they|his|her|its|their|this|these)\b", re.IGNORECASE)


def _reading(query: Query, number: int) -> str:
    sentence = query.index.passages[number].sentence
    before = query.index.around(number, 1, 0)[:-1] if PRONOUN.search(sentence.text[:30]) else ()
    return " ".join([*(query.index.passages[n].sentence.text for n in before), sentence.lead_in, sentence.text]).strip()


def _quote(query: Query, number: int, label, score: float) -> Evidence:
    p = query.index.passages[number]
    s = p.sentence
    return Evidence(p.document, s.start, s.end, s.line, s.page, p.quote, label, float(score), p.path)


class NeuralChecker:
    def __init__(self, options: Options) -> None:
        self.judge = NeuralJudge(options)
        self.ranker = load_model(Spec(RANKER_MODEL, "logits"))

    def check(self, queries: Sequence[Query]) -> list[Result]:
        pools = find_candidates(queries)
        pairs = [(q.claim[:600], _reading(q, n)[-900:]) for q, pool in zip(queries, pools, strict=True) for n in pool]
        scores = iter(self.ranker.run(self.ranker.tokenizer.encode_batch(pairs)))
        ranked = [sorted(((float(next(scores)[0]), n) for n in pool), reverse=True) for pool in pools]
        texts = []
        for q, top in zip(queries, ranked, strict=True):
            texts += [(_reading(q, n), q.claim) for _, n in top[:3]]
            texts.append((" ".join(_reading(q, n) for n in sorted(n for _, n in top[:5])) or "-", q.claim))
        rows = iter(self.judge.probabilities(texts))
        results = []
        for q, top in zip(queries, ranked, strict=True):
            alone = [(r, n, next(rows)) for r, n in top[:3]]
            together = next(rows)
            pro = [_quote(q, n, "entailment", p[0]) for r, n, p in alone if p[0] > 0.5]
            con = [_quote(q, n, "contradiction", p[2]) for r, n, p in alone if p[2] > 0.9 and r > max(2, top[0][0] - 2)]
            support = max([together[0], *(p[0] for *_, p in alone)])
            if support > 0.5:
                con = [e for e in con if all(e.document != x.document for x in pro)] if pro else []
                pro = pro or [_quote(q, n, "entailment", support) for _, n in top[:2]]
                results.append(Result("", "", "disputed" if con else "supported", float(support), (*pro, *con)))
            else:
                results.append(Result("", "", "contradicted" if con else "unsupported", float(support), tuple(con)))
        return results
