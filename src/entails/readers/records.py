"""What the readers yield besides documents: claims, cases and pairs."""

from dataclasses import dataclass

from entails.text.document import Document


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a document that a labelled claim names as its evidence."""

    document: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement to check. `label` and `evidence` are the right answers, for scoring and calibration."""

    id: str
    text: str
    label: str | None = None
    evidence: tuple[Span, ...] | None = None


@dataclass(frozen=True, slots=True)
class Case:
    """Claims, or an answer whose sentences are the claims, with the sources to check them against."""

    id: str
    sources: tuple[Document, ...]
    claims: tuple[Claim, ...] = ()
    answer: str | None = None
    question: str | None = None

    def to_check(self) -> tuple[tuple[Claim, ...], None] | tuple[None, str]:
        """Return its claims or its answer. A case with neither is an empty answer, so that it has a result."""
        return (self.claims, None) if self.claims and self.answer is None else (None, self.answer or "")


@dataclass(frozen=True, slots=True)
class BadCase:
    """Stands in a batch where a case could not be read or checked."""

    case: str
    error: str


@dataclass(frozen=True, slots=True)
class Pair:
    """A text and a hypothesis. `label` and `task` are as the file gives them."""

    id: str
    text: str
    hypothesis: str
    label: str | None = None
    task: str | None = None


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A file in a source folder that was left out, and why."""

    path: str
    reason: str

    def __str__(self) -> str:
        return self.reason if self.path in self.reason else f"{self.path}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Excluded(Unreadable):
    """A file that could be read, but would be evidence for itself."""
