"""What `check`, `novel` and `pair` return. The field names are those of the JSON output."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self, TypeVar

from entails.notebook import Row, table
from entails.readers.records import BadCase

Verdict = Literal["supported", "contradicted", "disputed", "unsupported", "skipped"]
SEVERITY: tuple[Verdict, ...] = ("skipped", "supported", "unsupported", "disputed", "contradicted")
Status = Literal["repeated", "conflicting", "new", "skipped"]

_NOT_OUTPUT = {"exclude": True}  # pydantic's word for it, so that the HTTP schema leaves such a field out too
_NULLABLE = {"nullable": True}  # None is written as null, where other fields are left out


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence of a source, quoted exactly: `text` is the document's text from `start` to `end`."""

    document: str
    start: int
    end: int
    line: int | None
    page: int | None
    text: str
    label: Literal["entailment", "contradiction", "neutral"]
    score: float
    path: str | None = None
    """The file that `line` counts in, where that is not `document` itself, as for a record of a JSONL file."""
    changed: bool | None = None
    """True if the quote is from an index, and its file has changed since."""
    chunk: int | None = None
    """If the source is a chunk of `document`, its position among the sources. `start` and `end` count into it."""
    indexed_as: str | None = field(default=None, compare=False, repr=False, metadata=_NOT_OUTPUT)

    @property
    def source_id(self) -> str:
        """The id of its text in the index: that of its document, unless several chunks share that."""
        return self.indexed_as or self.document


@dataclass(frozen=True, slots=True)
class Unbacked:
    """Words of a claim that the sources do not back.

    `start` and `end` count into the answer, or into the claim if it was given alone. `text` is that slice, so it may
    hold Markdown markup that the result's `claim` lacks.
    """

    start: int
    end: int
    text: str
    label: Literal["unsupported", "contradicted"]


@dataclass(frozen=True, slots=True)
class Citation:
    """A source that a claim cites. A mark that names several, such as `[1, 3]`, gives one for each."""

    mark: str
    """As written: the answer, or the claim if it was given alone, from `start` to `end`."""
    document: str | None = field(metadata=_NULLABLE)
    """None if the mark names no source."""
    verdict: Verdict
    """The claim's, against this source alone."""
    start: int
    end: int
    miscited: bool
    """It does not back the claim, either alone or as a needed part of the sources that are cited with it."""
    backed_by: tuple[str, ...] = ()
    """If it is miscited, the sources that do back the claim."""
    chunk: int | None = None
    """If the mark names one chunk of `document`, its position among the sources."""


class Finding(NamedTuple):
    """What a method makes of a claim: the part of a `Result` that does not say which claim it is."""

    verdict: Verdict
    support: float | None = None
    evidence: tuple[Evidence, ...] = ()
    reasons: tuple[str, ...] = ()
    near_misses: tuple[Evidence, ...] = ()
    spans: tuple[Unbacked, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one claim."""

    id: str
    claim: str
    verdict: Verdict
    support: float | None
    """The probability that the sources entail the claim; None for a method that has none, or a skipped sentence."""
    evidence: tuple[Evidence, ...] = ()
    """The sentences that entail or contradict the claim, best first."""
    reasons: tuple[str, ...] = ()
    near_misses: tuple[Evidence, ...] = ()
    """For an unsupported claim, the sentences that came closest."""
    start: int | None = None
    """With `end`, the claim's place in the answer that it was taken from."""
    end: int | None = None
    case: str | None = None
    """The id of the case in a batch, or of the document under `each`."""
    spans: tuple[Unbacked, ...] = ()
    """The words of the claim that the sources do not back, in order."""
    citations: tuple[Citation, ...] = ()
    """The sources that its marks name, in order. They leave `verdict` as it is."""
    opens_case: bool = field(default=False, compare=False, repr=False, metadata=_NOT_OUTPUT)
    """It is the first result of its case, which tells apart neighbours that share an id."""
    citations_checked: bool = field(default=True, compare=False, repr=False, metadata=_NOT_OUTPUT)
    """False under `each` or with a retriever's sources: `citations` is then empty whatever the claim cites."""
    written: str | None = field(default=None, compare=False, repr=False, metadata=_NOT_OUTPUT)
    """For a sentence with spans, the answer from `start` to `end`, by which reports find them in `claim`."""
    threshold: float | None = field(default=None, compare=False, repr=False, metadata=_NOT_OUTPUT)
    """The `support` from which the method calls a claim supported."""
    baseline: Literal["new", "known", "fixed"] | None = None
    """Against a baseline: it fails only now, both there and now, or only there."""

    @property
    def miscited(self) -> bool:
        return any(citation.miscited for citation in self.citations)

    @property
    def is_uncertain(self) -> bool:
        return self.verdict != "disputed" and self.support is not None and is_near(self.support, self.threshold)

    def _repr_html_(self) -> str:
        return _notebook_view([self])


@dataclass(frozen=True, slots=True)
class CaseResult:
    """The verdict on a whole answer, or on all the claims of a case."""

    case: str | None = field(metadata=_NULLABLE)
    verdict: Verdict
    """The worst of its results'. It is `skipped` if nothing was asserted."""
    support: float | None
    """The probability that all of it is backed; None for a method that has none, or if nothing was asserted."""
    results: tuple[Result, ...]

    @classmethod
    def of(cls, results: Iterable[Result]) -> Self:
        """Sum up the results of one case, of which there is at least one."""
        results = tuple(results)
        verdict = max((result.verdict for result in results), key=SEVERITY.index)
        # The default's decision is fitted to an answer's weakest sentence, so its support is that of the whole.
        supports = [result.support for result in results if result.support is not None]
        return cls(results[0].case, verdict, min(supports, default=None), results)

    def _repr_html_(self) -> str:
        return _notebook_view(self.results)


@dataclass(frozen=True, slots=True)
class Novelty:
    """Whether one sentence of a new document is already known."""

    document: str
    start: int
    end: int
    line: int | None
    page: int | None
    text: str
    status: Status
    support: float | None
    evidence: tuple[Evidence, ...] = ()
    reasons: tuple[str, ...] = ()
    news_share: float | None = None
    """The share of its document's checked sentences that are new or conflicting."""
    spans: tuple[Unbacked, ...] = ()
    """The words that are new or conflicting. Their offsets count into the document, as the sentence's do."""

    def _repr_html_(self) -> str:
        return _notebook_view([self])


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether a text entails a hypothesis."""

    id: str
    label: str
    """`entailment`, `neutral` or `contradiction`; from a two-way judge, `entailment` or `no_entailment`."""
    scores: dict[str, float]
    reasons: tuple[str, ...] = ()

    @property
    def margin(self) -> float:
        """How far the pair lies on the side of entailment. It ranks the pairs of one judge; its unit is the judge's."""
        return self.scores["margin"] if "margin" in self.scores else self.scores["entailment"] - 0.5


Item = TypeVar("Item", bound=Result | Novelty | BadCase)


class Results(list[Item]):
    """A list that a notebook shows as a table of verdicts and evidence."""

    def _repr_html_(self) -> str:
        return _notebook_view(self)


def is_near(support: float, threshold: float | None) -> bool:
    """Say whether the odds of support need only double, or halve, to cross the threshold, by default even odds."""
    threshold = 0.5 if threshold is None else threshold
    above, below = support * (1 - threshold), threshold * (1 - support)
    return max(above, below) < 2 * min(above, below)


def shown_evidence(result: Result | Novelty) -> tuple[Evidence, ...]:
    """Return a result's evidence, and for an unsupported claim the sentence that came closest, labelled `neutral`."""
    closest = result.near_misses[:1] if isinstance(result, Result) and result.verdict == "unsupported" else ()
    return (*result.evidence, *(replace(near, label="neutral") for near in closest))


def _notebook_view(results: Iterable[Result | Novelty | BadCase]) -> str:
    return table(map(_notebook_row, results))


def _notebook_row(result: Result | Novelty | BadCase) -> Row:
    if isinstance(result, BadCase):
        return Row("error", result.error, result.case)
    if isinstance(result, Novelty):
        row = Row(result.status, result.text, result.document)
    else:
        row = Row(result.verdict, result.written or result.claim, result.case)
    origin = result.start or 0
    placed = ((span.start - origin, span.end - origin, span) for span in result.spans)
    spans = [(start, end, span.label) for start, end, span in placed if row.text[start:end] == span.text]
    quotes = [
        (quote.label, quote.text, quote.document + (f", page {quote.page}" if quote.page else ""))
        for quote in shown_evidence(result)
    ]
    return row._replace(spans=spans, quotes=quotes, reasons=result.reasons)
