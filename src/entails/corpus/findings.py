"""Turn an assessment and the decision's probabilities into a verdict, with its evidence and its reasons."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from entails.corpus.assessment import Assessment, Candidate, Trial
from entails.corpus.context import Reading, premise, text_for, with_needs
from entails.corpus.results import Evidence, Result, Verdict
from entails.corpus.search import quote
from entails.corpus.signals import (
    EVIDENCE,
    Signals,
    bearing,
    contradiction,
    entailment,
    surely_contradicts,
    surely_entails,
)
from entails.corpus.spans import unbacked
from entails.text.comparison import Comparison, compare
from entails.text.words import stems

RIVAL = 0.85  # the share of the best bearing that a sentence needs if it settles nothing alone
ALIKE = 0.6  # the share of their words that two sentences of one document need in common to be at odds
NEAR_MISSES = 3
NEAR = 0.02
MOST_OPERANDS = 12  # rows of a calculation that are quoted
UNFOUNDED = 0.05  # the share of its support that a claim keeps if a figure of it is neither stated nor derived


Quoted = list[tuple[Reading, float]]
"""Sentences with their scores."""


def to_result(assessment: Assessment, support: float, conflict: float, threshold: float, more: Sequence[str]) -> Result:
    """Give the verdict. `more` are further reasons."""
    support *= UNFOUNDED if assessment.unfounded else 1
    verdict: Verdict = "contradicted" if conflict * (1 - support) >= 0.5 else "unsupported"
    verdict = "supported" if support >= threshold and not assessment.unfounded else verdict
    verdict, pro, con = (_as_judged if assessment.alone else _as_read)(assessment, verdict)
    workings = [working for working in assessment.workings if working.holds is not None]
    shown = [f"{working.statement.rstrip('.')} ({working.shown})." for working in workings]
    conflicts = [pair for reading, _ in con for pair in _own_figures(assessment, reading).conflicting]
    spans = unbacked(assessment, verdict, [claimed.text for claimed, _ in conflicts])
    if verdict == "unsupported":
        near = _quotes(assessment, [found for found in pro[:NEAR_MISSES] if found[1] >= NEAR], "neutral")
        return Result("", "", verdict, support, (), (*_gaps(assessment), *shown, *more), tuple(near), spans=spans)

    is_joint = verdict == "supported" and all(entailment(c.trial) < 0.5 for c in assessment.alone)
    helpers = list(_helpers(assessment, pro)) if is_joint and not assessment.query.is_reply else []
    evidence = [*_quotes(assessment, pro, "entailment"), *_quotes(assessment, con, "contradiction")]
    operands = (number for working in workings for number in working.passages[:MOST_OPERANDS])
    further = {*(reading.number for reading in helpers), *operands} - {reading.number for reading, _ in pro + con}
    score = min(support if pro else 1 - support, evidence[-1].score)
    evidence += [quote(assessment.query, number, evidence[0].label, score) for number in sorted(further)]
    backing = [*(reading for reading, _ in pro), *helpers]
    notes = [
        *(f"The claim says {claimed.text}; the source says {stated.text}." for claimed, stated in conflicts),
        *(note for reading in backing for note in _agreements(assessment, reading)),
        *(f"In the source, {link.describe()}." for r in [*backing, *(r for r, _ in con)] for link, _ in r.links),
        *["The sentences support it together."] * (is_joint and len(backing) > 1),
        *shown,
    ]
    evidence.sort(key=lambda quoted: -quoted.score)
    return Result("", "", verdict, support, tuple(evidence), (*dict.fromkeys(notes), *more), spans=spans)


def _as_read(assessment: Assessment, verdict: Verdict) -> tuple[Verdict, Quoted, Quoted]:
    index, claim = assessment.query.index, assessment.query.claim
    nearest = [(Reading(n, text_for(index, n, claim)), score) for n, score in assessment.nearest.items()]
    if not nearest:
        return "unsupported", [], []
    return (verdict, [], nearest) if verdict == "contradicted" else (verdict, nearest, [])


def _as_judged(assessment: Assessment, verdict: Verdict) -> tuple[Verdict, Quoted, Quoted]:
    """Return the verdict, now that it may be disputed, and the sentences for and against. Near misses count as for."""
    own = [candidate for candidate in assessment.alone if not _borrows(assessment, candidate)] or assessment.alone
    ranked = sorted(own, key=lambda candidate: -bearing(candidate))
    sure_pro = list(filter(surely_entails, ranked))
    sure_con = [c for c in ranked if surely_contradicts(c) and c.reading.number not in assessment.beside_the_point]
    if opposed := [c for c in sure_con if any(_disputes(assessment, c, other) for other in sure_pro)]:
        return "disputed", _scored(sure_pro, entailment), _scored(opposed, contradiction)
    if verdict == "supported":
        enough = max(EVIDENCE, RIVAL * bearing(ranked[0]))
        pro = [c for c in ranked if c in sure_pro or (bearing(c) >= enough and contradiction(c.trial) < 0.5)]
        return verdict, _scored(pro or [min(ranked, key=lambda c: contradiction(c.trial) - bearing(c))], entailment), []
    if verdict == "contradicted":
        con = [c for c in ranked if bearing(c) >= EVIDENCE and contradiction(c.trial) >= 0.3]
        return (
            verdict,
            [],
            _scored(con or [max(ranked, key=lambda c: contradiction(c.trial) * bearing(c))], contradiction),
        )
    return verdict, _scored(ranked, entailment), []


def _scored(candidates: list[Candidate], stance: Callable[[Trial], float]) -> Quoted:
    """A sentence scores by its bearing, or by its verdict alone if that is surer."""
    return [(candidate.reading, max(bearing(candidate), stance(candidate.trial))) for candidate in candidates]


def _borrows(assessment: Assessment, candidate: Candidate) -> bool:
    """Whether a sentence owes its stance to one that it was read with, which has that stance by itself."""
    reading = candidate.reading
    lenders = (other for other in assessment.alone if other.reading.number in reading.needs)
    stance = candidate.trial.judged[:3].argmax()
    return reading.is_borrowed and any(other.trial.judged[:3].argmax() == stance for other in lenders)


def _disputes(assessment: Assessment, con: Candidate, pro: Candidate) -> bool:
    """Documents disagree often enough. Within one, it is far more often an exception, a second case or another row."""
    one, other = (assessment.query.index.passages[c.reading.number] for c in (con, pro))
    if one.document != other.document:
        return True
    if one.sentence.kind == other.sentence.kind == "row" or one.sentence.heading != other.sentence.heading:
        words = set(stems(assessment.query.claim))
        named = [words.intersection(stems(c.trial.comparison.corrected)) for c in (pro, con)]
        if not named[0] <= named[1]:
            return False
    said, against = (set(stems(c.trial.comparison.corrected)) for c in (pro, con))
    read_together = con.reading.number in pro.reading.needs or pro.reading.number in con.reading.needs
    return len(said & against) >= ALIKE * len(said | against) and not read_together


def _quotes(
    assessment: Assessment, quoted: Quoted, label: Literal["entailment", "contradiction", "neutral"]
) -> Iterator[Evidence]:
    return (quote(assessment.query, reading.number, label, score) for reading, score in quoted)


def _helpers(assessment: Assessment, quoted: Quoted) -> Iterator[Reading]:
    """Of the chosen sentences, yield those that supply words which the quoted ones lack."""
    index, claim = assessment.query.index, set(stems(assessment.query.claim))
    known = premise(index, with_needs(index, (reading for reading, _ in quoted)), claim)
    missing = claim.difference(stems(compare(assessment.query.claim, known).harmonised))
    for reading in assessment.chosen:
        supplied = missing.intersection(stems(reading.text))
        if len(supplied) >= max(1, min(2, len(claim) / 5)):
            missing -= supplied
            yield reading


def _own_figures(assessment: Assessment, reading: Reading) -> Comparison:
    """A reason takes its figure from the quoted sentence, never from a neighbour that it was read with."""
    return compare(assessment.query.claim, reading.text)


def _agreements(assessment: Assessment, reading: Reading) -> Iterator[str]:
    for claimed, stated in _own_figures(assessment, reading).agreeing:
        if claimed.text.casefold() != stated.text.casefold():
            yield f"The claim says {claimed.text}; the source's {stated.text} agrees."


def _gaps(assessment: Assessment) -> Iterator[str]:
    if not assessment.is_decidable:
        yield "No sentence of the sources comes near the claim."
    if (wording := assessment.query.wording) and assessment.unfounded:
        named = dict.fromkeys(f"“{wording.text[start:end]}”" for start, end in assessment.unfounded)
        yield f"The sources do not give {' or '.join(named)}."


def explain(assessment: Assessment, found: Signals) -> list[str]:
    """Show the working: what the judge read, and the signals."""
    lines = [
        f"Judged “{trial.hypothesis}” against “{trial.comparison.harmonised}”: "
        f"entailment {entailment(trial):.2f}, contradiction {contradiction(trial):.2f}."
        for trial in assessment.trials
    ]
    return [*dict.fromkeys(lines), f"Signals: {', '.join(f'{name} {value:.2f}' for name, value in found.items())}."]
