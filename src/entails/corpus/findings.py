"""Turn an assessment and the decision's probabilities into a verdict, with its evidence and its reasons."""

from collections.abc import Iterator, Sequence
from typing import Literal

from entails.corpus.assessment import Assessment, Candidate, Trial
from entails.corpus.context import Reading
from entails.corpus.results import Evidence, Result, Verdict
from entails.corpus.search import quote
from entails.corpus.signals import Signals, bearing, contradiction, entailment
from entails.text.clauses import unmatched_phrases
from entails.text.words import stems

EVIDENCE = 0.5  # the bearing from which a sentence is quoted
SURE = 0.85  # what a sentence needs to entail or contradict on its own
RIVAL = 0.85  # the share of the best bearing that a sentence needs if it settles nothing alone
ALIKE = 0.6  # the share of their words that two sentences of one document need in common to be at odds
NEAR_MISSES = 3
NEAR = 0.02


def to_result(assessment: Assessment, support: float, conflict: float, threshold: float, more: Sequence[str]) -> Result:
    """Give the verdict. `more` are further reasons."""
    ranked = sorted(assessment.alone, key=lambda candidate: -bearing(candidate))
    contradicted = conflict * (1 - support) >= 0.5
    verdict, pro, con = _sides(assessment, ranked, supported=support >= threshold, contradicted=contradicted)
    if verdict == "unsupported":
        near = [c for c in ranked[:NEAR_MISSES] if bearing(c) >= NEAR]
        reasons = (*(_gaps(assessment) if near else ()), *more)
        return Result("", "", verdict, support, (), reasons, tuple(_quotes(assessment, near, "neutral")))
    joint = verdict == "supported" and max(entailment(c.trial) for c in pro) < 0.5 <= entailment(assessment.together)
    helpers = list(_helpers(assessment, pro)) if joint else []
    evidence = [*_quotes(assessment, pro, "entailment"), *_quotes(assessment, con, "contradiction")]
    evidence += [quote(assessment.query, r.number, "entailment", min(support, evidence[-1].score)) for r in helpers]
    notes = [
        *(note for c in con for note in _conflicts(c.trial)),
        *(
            note
            for trial in ([assessment.together] if joint else [c.trial for c in pro])
            for note in _agreements(trial)
        ),
        *(note for r in [*(c.reading for c in pro + con), *helpers] for note in _links(r)),
        *["The sentences support it together."] * (joint and len(evidence) > 1),
    ]
    evidence.sort(key=lambda quoted: -quoted.score)
    return Result("", "", verdict, support, tuple(evidence), (*dict.fromkeys(notes), *more))


def _sides(
    assessment: Assessment, ranked: list[Candidate], *, supported: bool, contradicted: bool
) -> tuple[Verdict, list[Candidate], list[Candidate]]:
    """Return the verdict, and the sentences for and against."""
    sure_pro = [c for c in ranked if entailment(c.trial) >= SURE and bearing(c) >= EVIDENCE / 2]
    sure_con = [c for c in ranked if contradiction(c.trial) >= SURE and bearing(c) >= EVIDENCE]
    if opposed := [c for c in sure_con if any(_disputes(assessment, c, other) for other in sure_pro)]:
        return "disputed", sure_pro, opposed
    enough = max(EVIDENCE, RIVAL * bearing(ranked[0]))
    if supported:
        pro = [c for c in ranked if c in sure_pro or (bearing(c) >= enough and contradiction(c.trial) < 0.5)]
        return "supported", pro or [min(ranked, key=lambda c: contradiction(c.trial) - bearing(c))], []
    if contradicted:
        con = [c for c in ranked if bearing(c) >= EVIDENCE and contradiction(c.trial) >= 0.3]
        return "contradicted", [], con or [max(ranked, key=lambda c: contradiction(c.trial) * bearing(c))]
    return "unsupported", [], []


def _disputes(assessment: Assessment, con: Candidate, pro: Candidate) -> bool:
    """Documents disagree often enough. Within one, it is far more often an exception or a second case."""
    passages = assessment.query.index.passages
    if passages[con.reading.number].document != passages[pro.reading.number].document:
        return True
    said, against = (set(stems(c.trial.comparison.corrected)) for c in (pro, con))
    read_together = con.reading.number in pro.reading.needs or pro.reading.number in con.reading.needs
    return len(said & against) >= ALIKE * len(said | against) and not read_together


def _quotes(
    assessment: Assessment, candidates: list[Candidate], label: Literal["entailment", "contradiction", "neutral"]
) -> Iterator[Evidence]:
    """A sentence scores by its bearing, or by its verdict alone if that is surer."""
    stance = contradiction if label == "contradiction" else entailment
    for candidate in candidates:
        yield quote(assessment.query, candidate.reading.number, label, max(bearing(candidate), stance(candidate.trial)))


def _helpers(assessment: Assessment, quoted: list[Candidate]) -> Iterator[Reading]:
    """Of the sentences judged together, yield those that supply words which the quoted ones lack."""
    claim = set(stems(assessment.query.claim))
    missing = claim.difference(*(stems(candidate.trial.comparison.harmonised) for candidate in quoted))
    for reading in assessment.chosen:
        supplied = missing.intersection(stems(reading.text))
        if len(supplied) >= max(1, min(2, len(claim) / 5)):
            missing -= supplied
            yield reading


def _conflicts(trial: Trial) -> Iterator[str]:
    for claimed, stated in trial.comparison.conflicting:
        yield f"The claim says {claimed.text}; the source says {stated.text}."


def _agreements(trial: Trial) -> Iterator[str]:
    for claimed, stated in trial.comparison.agreeing:
        if claimed.text.casefold() != stated.text.casefold():
            yield f"The claim says {claimed.text}; the source's {stated.text} agrees."


def _links(reading: Reading) -> Iterator[str]:
    for resolution, _ in reading.links:
        yield f"In the source, {resolution.describe()}."


def _gaps(assessment: Assessment) -> Iterator[str]:
    """Name the part of the claim that the closest sentences leave open."""
    known = set(stems(assessment.together.comparison.harmonised))
    if assessment.clause and assessment.part and entailment(assessment.part) < 0.5:
        yield f"This part is not backed: “{assessment.clause.text}”."
    elif phrases := unmatched_phrases(assessment.query.claim, known):
        yield f"The closest sentences do not mention {', '.join(f'“{phrase}”' for phrase in phrases)}."


def explain(assessment: Assessment, found: Signals) -> list[str]:
    """Show the working: what the judge read, and the signals."""
    lines = [
        f"Judged “{trial.hypothesis}” against “{trial.comparison.harmonised}”: "
        f"entailment {entailment(trial):.2f}, contradiction {contradiction(trial):.2f}."
        for trial in assessment.trials
    ]
    return [*dict.fromkeys(lines), f"Signals: {', '.join(f'{name} {value:.2f}' for name, value in found.items())}."]
