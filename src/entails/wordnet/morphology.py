"""The base forms that an inflected word may have, after WordNet's `morphy(7WN)`."""

from collections.abc import Iterator, Mapping, Sequence

_ENDINGS = {
    "n": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_RULES = {pos: [rule.split(">") for rule in rules.split()] for pos, rules in _ENDINGS.items()}

Exceptions = Mapping[tuple[str, str], Sequence[str]]


def spelling(word: str) -> str:
    """Return a word or phrase as WordNet's index spells it.

    >>> spelling(" Hot  Dog’s ")
    "hot_dog's"
    """
    return "_".join(word.lower().replace("’", "'").split())


def possible_bases(form: str, pos: str, exceptions: Exceptions) -> Iterator[str]:
    """Yield the form and what it may be an inflection of, likeliest first, whether or not they are words.

    In a phrase, the last or the first word may be inflected: `hot_dogs`, `took_place`, `attorneys_general`.
    """
    yield form
    yield from _uninflected(form, pos, exceptions)
    first, joint, rest = form.partition("_")
    if joint:
        start, _, last = form.rpartition("_")
        yield from (f"{start}_{base}" for base in exceptions.get((last, pos), ()))
        yield from (f"{base}_{rest}" for base in _uninflected(first, pos, exceptions))


def respellings(form: str) -> list[str]:
    """Return the form with its words joined in the other ways that WordNet uses."""
    others = (form.replace("-", "_"), form.replace("_", "-"), form.replace("-", ""), form.replace(".", ""))
    return [other for other in dict.fromkeys(others) if other != form]


def _uninflected(form: str, pos: str, exceptions: Exceptions) -> Sequence[str]:
    if irregular := exceptions.get((form, pos)):
        return irregular
    if pos == "n" and (form.endswith("ss") or len(form) <= 2):  # "boss" is not the plural of "Bos"
        return []
    return [form.removesuffix(ending) + base for ending, base in _RULES[pos] if form.endswith(ending)]
