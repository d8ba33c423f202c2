"""Turn an assessment and the decision's probabilities into a verdict, with its evidence, reasons and unbacked words."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from entails.readers.inline import merge
from entails.results import Evidence, Finding, Unbacked, Verdict
from entails.text.comparison import Comparison, compare
from entails.text.document import Range
from entails.text.words import stems
from entails.verify.assessment import (
    EVIDENCE,
    Assessment,
    Candidate,
    JudgedPair,
    Signals,
    contradiction,
    entailment,
    log_odds,
    relevance,
    surely_contradicts,
    surely_entails,
)
from entails.verify.context import Excerpt, premise, text_for, with_needs
from entails.verify.reader import Tags

# A sentence's weight as evidence is its log-odds of being relevant, and:
STANCE = 0.15  # this share of those of its stance
ELSEWHERE = 1.2  # less this, outside the best sentence's document
RIVAL, LEEWAY = 0.4, 0.4  # it is quoted from this share of the best one's weight, less this much
ALIKE = 0.6  # the share of their words that two sentences of one document need in common to be at odds
CONTRADICTED = 0.6  # the probability that it takes, since calling a true claim false is the worse mistake
NEAR_MISSES = 3
NEAR = 0.02
MOST_OPERANDS = 12  # rows of a calculation that are quoted
UNFOUNDED = 0.05  # the share of its support that a claim keeps if a figure of it is neither stated nor derived


Quoted = list[tuple[Excerpt, float]]
"""Sentences with their scores."""

MARKED = -2.0  # the log-odds from which a word of a flagged claim is marked
FAR = 7.0  # unless it trails the most doubtful word by this much
CLOSE = 1.0  # if none is, how far it may trail that word
GAP = 12  # characters between two marked words that are marked with them
_WORD = re.compile(r"[$£€¥]?\w+(?:[.,:/'’-]\w+)*%?")


def to_finding(
    assessment: Assessment, support: float, conflict: float, threshold: float, more: Sequence[str]
) -> Finding:
    """Give the verdict. `more` are further reasons."""
    verdict: Verdict = "contradicted" if conflict * (1 - support) >= CONTRADICTED else "unsupported"
    support *= UNFOUNDED if assessment.unfounded else 1
    verdict = "supported" if support >= threshold and not assessment.unfounded else verdict
    verdict, pro, con = (_as_judged if assessment.alone else _as_read)(assessment, verdict)
    workings = [working for working in assessment.workings if working.holds is not None]
    shown = [f"{working.statement.rstrip('.')} ({working.shown})." for working in workings]
    conflicts = [pair for excerpt, _ in con for pair in _own_figures(assessment, excerpt).conflicting]
    spans = unbacked(assessment, verdict, [claimed.text for claimed, _ in conflicts])
    if verdict == "unsupported":
        near = _quotes(assessment, [found for found in pro[:NEAR_MISSES] if found[1] >= NEAR], "neutral")
        return Finding(verdict, support, (), (*_gaps(assessment), *shown, *more), tuple(near), spans=spans)

    is_joint = verdict == "supported" and all(entailment(c.pair) < 0.5 for c in assessment.alone)
    helpers = list(_helpers(assessment, pro)) if is_joint and not assessment.query.is_reply else []
    evidence = [*_quotes(assessment, pro, "entailment"), *_quotes(assessment, con, "contradiction")]
    operands = (number for working in workings for number in working.passages[:MOST_OPERANDS])
    further = {*(excerpt.number for excerpt in helpers), *operands} - {excerpt.number for excerpt, _ in pro + con}
    score = min(support if pro else 1 - support, evidence[-1].score)
    evidence += [assessment.query.quote(number, evidence[0].label, score) for number in sorted(further)]
    backing = [*(excerpt for excerpt, _ in pro), *helpers]
    notes = [
        *(f"The claim says {claimed.text}; the source says {stated.text}." for claimed, stated in conflicts),
        *(note for excerpt in backing for note in _agreements(assessment, excerpt)),
        *(f"In the source, {link.describe()}." for r in [*backing, *(r for r, _ in con)] for link, _ in r.links),
        *["The sentences support it together."] * (is_joint and len(backing) > 1),
        *shown,
    ]
    evidence.sort(key=lambda quoted: -quoted.score)
    return Finding(verdict, support, tuple(evidence), (*dict.fromkeys(notes), *more), spans=spans)


def _as_read(assessment: Assessment, verdict: Verdict) -> tuple[Verdict, Quoted, Quoted]:
    index, claim = assessment.query.index, assessment.query.claim
    nearest = [(Excerpt(n, text_for(index, n, claim)), score) for n, score in assessment.nearest.items()]
    if not nearest:
        return "unsupported", [], []
    return (verdict, [], nearest) if verdict == "contradicted" else (verdict, nearest, [])


def _as_judged(assessment: Assessment, verdict: Verdict) -> tuple[Verdict, Quoted, Quoted]:
    """Return the verdict, now that it may be disputed, and the sentences for and against. Near misses count as for."""
    own = [candidate for candidate in assessment.alone if not _borrows(assessment, candidate)] or assessment.alone
    ranked = sorted(own, key=lambda candidate: -relevance(candidate))
    sure_pro = list(filter(surely_entails, ranked))
    sure_con = [c for c in ranked if assessment.dissents.get(c.excerpt.number, surely_contradicts(c))]
    if opposed := [c for c in sure_con if any(_disputes(assessment, c, other) for other in sure_pro)]:
        return "disputed", _scored(sure_pro, entailment), _scored(opposed, contradiction)
    if verdict == "supported":
        pro = [candidate for candidate in ranked if contradiction(candidate.pair) < 0.5]
        pro = pro or [min(ranked, key=lambda c: contradiction(c.pair) - relevance(c))]
        return verdict, _scored(_weightiest(assessment, pro, entailment), entailment), []
    if verdict == "contradicted":
        con = [candidate for candidate in ranked if contradiction(candidate.pair) >= 0.3]
        con = con or [max(ranked, key=lambda c: contradiction(c.pair) * relevance(c))]
        return verdict, [], _scored(_weightiest(assessment, con, contradiction), contradiction)
    return verdict, _scored(ranked, entailment), []


def _weightiest(
    assessment: Assessment, candidates: list[Candidate], stance: Callable[[JudgedPair], float]
) -> list[Candidate]:
    """Return the best evidence and its rivals. The better it is, the more a rival needs, above all from elsewhere."""
    own = (replace(c, pair=assessment.untitled.get(c.excerpt.number, c.pair)) for c in candidates)
    weights = [log_odds(relevance(c)) + STANCE * log_odds(stance(c.pair)) for c in own]
    documents = [assessment.query.index.passages[c.excerpt.number].document for c in candidates]
    most, home = max(zip(weights, documents, strict=True))
    least = min(most, most * RIVAL - LEEWAY)
    return [
        candidate
        for candidate, weight, document in zip(candidates, weights, documents, strict=True)
        if weight - ELSEWHERE * (document != home) >= least
    ]


def _scored(candidates: list[Candidate], stance: Callable[[JudgedPair], float]) -> Quoted:
    """A sentence scores by its relevance, or by its verdict alone if that is surer."""
    return [(candidate.excerpt, max(relevance(candidate), stance(candidate.pair))) for candidate in candidates]


def _borrows(assessment: Assessment, candidate: Candidate) -> bool:
    """Whether a sentence owes its stance to one that it was read with, which has that stance by itself."""
    excerpt = candidate.excerpt
    lenders = (other for other in assessment.alone if other.excerpt.number in excerpt.needs)
    stance = candidate.pair.judged[:3].argmax()
    return excerpt.is_borrowed and any(other.pair.judged[:3].argmax() == stance for other in lenders)


def _disputes(assessment: Assessment, con: Candidate, pro: Candidate) -> bool:
    """Documents disagree often enough. Within one, it is far more often an exception, a second case or another row."""
    one, other = (assessment.query.index.passages[c.excerpt.number] for c in (con, pro))
    if one.document != other.document:
        return True
    if one.sentence.kind == other.sentence.kind == "row" or one.sentence.heading != other.sentence.heading:
        words = set(stems(assessment.query.claim))
        named = [words.intersection(stems(c.pair.comparison.corrected)) for c in (pro, con)]
        if not named[0] <= named[1]:
            return False
    said, against = (set(stems(c.pair.comparison.corrected)) for c in (pro, con))
    read_together = con.excerpt.number in pro.excerpt.needs or pro.excerpt.number in con.excerpt.needs
    return len(said & against) >= ALIKE * len(said | against) and not read_together


def _quotes(
    assessment: Assessment, quoted: Quoted, label: Literal["entailment", "contradiction", "neutral"]
) -> Iterator[Evidence]:
    return (assessment.query.quote(excerpt.number, label, score) for excerpt, score in quoted)


def _helpers(assessment: Assessment, quoted: Quoted) -> Iterator[Excerpt]:
    """Of the chosen sentences, yield those that supply words which the quoted ones lack.

    One word may be chance, unless the judge takes its sentence for evidence.
    """
    index, claim = assessment.query.index, set(stems(assessment.query.claim))
    known = premise(index, with_needs(index, (excerpt for excerpt, _ in quoted)), claim)
    missing = claim.difference(stems(compare(assessment.query.claim, known).harmonised))
    relevant = {candidate.excerpt.number for candidate in assessment.alone if relevance(candidate) >= EVIDENCE}
    for excerpt in assessment.chosen:
        supplied = missing.intersection(stems(excerpt.text))
        if len(supplied) > (excerpt.number not in relevant):
            missing -= supplied
            yield excerpt


def _own_figures(assessment: Assessment, excerpt: Excerpt) -> Comparison:
    """A reason takes its figure from the quoted sentence, never from a neighbour that it was read with."""
    return compare(assessment.query.claim, excerpt.text)


def _agreements(assessment: Assessment, excerpt: Excerpt) -> Iterator[str]:
    for claimed, stated in _own_figures(assessment, excerpt).agreeing:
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
        f"Judged “{pair.hypothesis}” against “{pair.comparison.harmonised}”: "
        f"entailment {entailment(pair):.2f}, contradiction {contradiction(pair):.2f}."
        for pair in assessment.pairs
    ]
    return [*dict.fromkeys(lines), f"Signals: {', '.join(f'{name} {value:.2f}' for name, value in found.items())}."]


def unbacked(assessment: Assessment, verdict: Verdict, conflicting: Iterable[str]) -> tuple[Unbacked, ...]:
    """Mark the reader's doubtful words, and the figures that are `conflicting` or unfounded.

    Where nothing narrows it down, the whole claim is marked.
    """
    wording, tags = assessment.query.wording, assessment.tags
    if verdict == "supported" or not wording:
        return ()
    first, last = wording.words[0][0], wording.words[-1][1]
    found = (re.search(rf"(?<![\w.,]){re.escape(figure)}(?!\w)", wording.visible) for figure in conflicting)
    figures = [(first + figure.start(), first + figure.end()) for figure in found if figure]
    exact = [*figures, *assessment.unfounded]
    doubted = _doubted(tags, is_alone=not exact) if tags else []
    words = [(first + word.start(), first + word.end()) for word in _WORD.finditer(wording.visible)]
    places = _joined([*exact, *(_widened(place, words) for place in doubted)]) or [(first, last)]

    def conflict(place: Range) -> float:
        if any(place[0] <= start < place[1] for start, _ in figures):
            return float("inf")
        return own.conflict if tags and (own := tags.within([place])) else 0.0

    least = min(0.0, max(map(conflict, places)))
    return tuple(
        Unbacked(
            *place,
            wording.text[slice(*place)],
            "contradicted" if verdict != "unsupported" and conflict(place) >= least else "unsupported",
        )
        for place in places
    )


def _doubted(tags: Tags, *, is_alone: bool) -> list[Range]:
    most = tags.faults.max()
    least = min(max(MARKED, most - FAR), most - CLOSE if is_alone else 0.0, 0.0)
    return [(start, end) for start, end in tags.places[tags.faults >= least].tolist()]


def _widened(place: Range, words: list[Range]) -> Range:
    """A token may be part of a word."""
    touched = [place, *(word for word in words if word[0] < place[1] and place[0] < word[1])]
    return min(start for start, _ in touched), max(end for _, end in touched)


def _joined(places: list[Range]) -> list[Range]:
    return [(start, end - GAP) for start, end in merge((start, end + GAP) for start, end in places)]
