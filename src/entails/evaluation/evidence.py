"""Match the evidence that a method quotes with the spans that a data set marks."""

from typing import NamedTuple

from entails.corpus.results import Evidence, Result
from entails.readers.records import Claim, Span

_STANCES = {"supported": "entailment", "contradicted": "contradiction"}


class EvidenceCounts(NamedTuple):
    returned: int
    right: int
    wanted: int
    found: int
    """One quoted sentence can cover several marked spans, so this may be more than `right`."""


def count_evidence(claim: Claim, result: Result) -> EvidenceCounts:
    """Count the quotes that are right, and the marked spans that they find.

    A quote is right if it takes the side of the label, as the verdict does; if marked spans cover half of it; and
    if it covers half of a marked span that no earlier quote found.
    """
    marked = set(claim.evidence or ())
    missing, right = set(marked), 0
    stance = _STANCES.get(claim.label or "") if result.verdict in (claim.label, "disputed") else None
    for quote in result.evidence:
        overlaps = {span: _overlap(quote, span) for span in marked}
        if quote.label == stance and 2 * sum(overlaps.values()) >= quote.end - quote.start:
            covered = {span for span in missing if 2 * overlaps[span] >= span.end - span.start}
            missing -= covered
            right += bool(covered)
    return EvidenceCounts(len(result.evidence), right, len(marked), len(marked) - len(missing))


def _overlap(quote: Evidence, span: Span) -> int:
    return max(0, min(quote.end, span.end) - max(quote.start, span.start)) if quote.document == span.document else 0
