"""The disambiguation methods by name, and their options."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from entails.errors import InputError, find_name

if TYPE_CHECKING:
    from entails.counts import HitCounts

BACKOFFS = ("first-sense", "random", "none")
WEIGHTINGS = ("plain", "idf")
QUERIES = ("relaxed", "bag", "string")


class SenseOptions(TypedDict, total=False):
    """The options of `disambiguate`. One that is left out, or None, takes the method's default."""

    method: str | None
    window: int | None
    """Content words each side of the target; 0 is the whole sentence."""
    backoff: str | None
    """What chooses among the senses that tie for the best score."""
    weighting: str | None
    query: str | None
    counts: "str | HitCounts | None"
    seed: int | None
    top: int | None
    """How many senses each result's `ranking` lists."""


@dataclass(frozen=True, slots=True)
class Method:
    """Where a method's scorer is, and the options that it has beyond the common ones, with their defaults."""

    scorer: str
    defaults: dict[str, Any] = field(default_factory=dict)


METHODS = {
    "neural": Method("neural:score", {"top": 5}),
    "web-lesk": Method("web_lesk:score", {"window": 3, "query": "relaxed", "counts": "local", "backoff": "random"}),
    "simplified-lesk": Method("lesk:simplified", {"window": 2, "weighting": "plain"}),
    "original-lesk": Method("lesk:original", {"window": 2, "weighting": "plain"}),
    "extended-lesk": Method("lesk:extended", {"window": 2}),
    "first-sense": Method("choices:first_sense"),
    "random": Method("choices:indifferent", {"backoff": "random"}),
}
COMMON: dict[str, Any] = {"method": "neural", "backoff": "first-sense", "seed": 0, "top": 0}


def settle(options: SenseOptions) -> dict[str, Any]:
    """Return every setting that the method will run with, having checked them."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    name: str = given.get("method", COMMON["method"])
    settings = COMMON | find_name("method", name, METHODS).defaults
    for option in given.keys() - settings.keys():
        find_name("option", option, SenseOptions.__annotations__)
        users = ", ".join(other for other, method in METHODS.items() if option in method.defaults)
        raise InputError(f"the method {name} has no {option}; leave it out, or choose one of {users}")
    settings |= given
    for option, names in (("backoff", BACKOFFS), ("weighting", WEIGHTINGS), ("query", QUERIES)):
        find_name(option, settings.get(option, names[0]), dict.fromkeys(names))
    for option in ("window", "seed", "top"):
        if not isinstance(value := settings.get(option, 0), int) or not 0 <= value < 2**32:
            raise InputError(f"the {option} is {value!r}; give a whole number from 0 to {2**32 - 1}")
    return settings
