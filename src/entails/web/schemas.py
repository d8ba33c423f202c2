"""The bodies of the API's requests and responses. No field of a request is a path, a URL or a model."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, cast

from pydantic import BaseModel, ConfigDict, Field, model_validator

from entails.judges import JUDGES
from entails.judges.table import METHODS
from entails.options import MEASURE_NAMES, Options
from entails.readers.cases import field_named
from entails.readers.fields import listed
from entails.readers.records import Unreadable
from entails.results import Judgement, Novelty, Result, Verdict
from entails.senses import settings
from entails.senses.results import WordSense
from entails.web.settings import MOST_CLAIMS, MOST_PAIR, MOST_PROSE
from entails.wordnet import Similarity

if TYPE_CHECKING:
    CheckMethod = str
    PairMethod = str
    SenseMethod = str
    Measure = str
else:
    CheckMethod = StrEnum("CheckMethod", {name: name for name in METHODS})
    PairMethod = StrEnum("PairMethod", {name: name for name in JUDGES})
    SenseMethod = StrEnum("SenseMethod", {name: name for name in settings.METHODS})
    Measure = StrEnum("Measure", {name: name for name in MEASURE_NAMES})

Prose = Annotated[str, Field(max_length=MOST_PROSE)]
Side = Annotated[str, Field(min_length=1, max_length=MOST_PAIR)]
Term = Annotated[str, Field(min_length=1, max_length=200)]

_ASKED = {"method", "threshold", "explain"}
_FERRY = "The ferry Marigold resumed service on Monday. It carries 300 passengers."


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, use_enum_values=True)


class Text(Shape):
    """A claim or a source. As in a batch, it may have further fields."""

    model_config = ConfigDict(extra="allow")

    id: str | int | None = None
    """By default, its position from 0."""
    text: str


class Source(Text):
    title: str | None = None


class Judged(Shape):
    threshold: float | None = None
    """The score that divides entailed from not, on the method's scale."""
    explain: bool | None = None
    """Add the method's working to `reasons`."""

    def options(self) -> Options:
        return cast(Options, self.model_dump(include=_ASKED, exclude_none=True))


class CheckRequest(Judged):
    """One case, as in a line of `check --batch`."""

    model_config = _example(sources=[_FERRY], claims=["The ferry carries 500 people."]) | ConfigDict(extra="allow")

    id: str | int | None = None
    """It comes back as each result's `case`."""
    sources: list[Source | str] | None = None
    """By default, those that the server was started with."""
    claims: Annotated[list[Text | str], Field(max_length=MOST_CLAIMS)] | None = None
    answer: Prose | None = None
    """In place of `claims`: prose, each sentence of which is a claim."""
    question: Side | None = None
    """What a short answer such as "Yes." replies to."""
    with_served: bool = False
    """Use the sources that the server was started with as well as the request's own."""
    method: CheckMethod | None = None

    @model_validator(mode="after")
    def _has_no_unknown_field(self) -> "CheckRequest":
        """A case's fields may come under the other names that they have in a batch."""
        if unknown := [name for name in self.model_extra or () if not field_named(name)]:
            raise ValueError(f"a request has no field {listed(unknown)}")
        return self

    def case(self) -> dict[str, Any]:
        return self.model_dump(exclude={*_ASKED, "with_served"}, exclude_none=True)


class NovelRequest(Judged):
    model_config = _example(new=["The Marigold is back. A second ferry is on order."], known=[_FERRY])

    new: list[Source | str]
    """The documents whose sentences are checked."""
    known: list[Source | str] | None = None
    """By default, the sources that the server was started with."""
    with_served: bool = False
    """Use the sources that the server was started with as well as the request's own."""
    method: CheckMethod | None = None


class PairRequest(Judged):
    model_config = _example(text="A doctor bought a car.", hypothesis="A physician owns a vehicle.")

    text: Side
    hypothesis: Side
    method: PairMethod | None = None


class SensesRequest(Shape):
    model_config = _example(text="She sat on the bank of the river.", top=2)

    text: Prose
    method: SenseMethod | None = None
    top: Annotated[int, Field(ge=0, le=100)] | None = None
    """How many senses each word's `ranking` lists."""


class SimilarityRequest(Shape):
    model_config = _example(a="car", b="bicycle")

    a: Term
    """A word, a synset name or a sense key."""
    b: Term
    measure: Measure | None = None
    """By default, all of them."""
    scaled: bool = False
    """Put every measure on a scale from 0 to 1."""


class Omissions(Shape):
    left_out: list[Unreadable]
    """The sources that were not read, in whole or in part: all of the request's own, and the first of the server's."""
    more_left_out: int
    """How many further files of the server's are."""


class CheckResponse(Omissions):
    verdict: Verdict
    """The worst of the results'. It is `skipped` if nothing was asserted."""
    support: float | None
    """The probability that all of it is backed."""
    results: list[Result]


class NovelResponse(Omissions):
    results: list[Novelty]


class SourcesResponse(Shape):
    documents: list[str]
    left_out: list[Unreadable]


class PairResponse(Shape):
    results: list[Judgement]


class SensesResponse(Shape):
    results: list[WordSense]


class SimilarityResponse(Shape):
    results: list[Similarity]


class Health(Shape):
    status: str
    version: str


class Failure(Shape):
    error: str
    """The cause and the remedy."""


def allow_omitted(json_schemas: Iterable[dict[str, Any]]) -> None:
    """Mark as optional the fields that output leaves out where they do not apply."""
    for schema in json_schemas:
        for name, field in schema.get("properties", {}).items():
            is_optional = {"type": "null"} in field.get("anyOf", ()) or name == "ranking"
            if is_optional and name in schema.get("required", ()):
                schema["required"].remove(name)
