"""Texts that draw on several documents, so that one new or false sentence casts no doubt on its neighbours."""

from collections.abc import Iterator
from random import Random

from facts import KINDS
from marked import BACKED, CONTRADICTED, NOTHING, UNSUPPORTED, Marked, drawn, is_held_out, written_cases

from entails.text.words import STOP_WORDS

TITLES = ("Notice", "Update", "Minutes of the meeting", "Press release", "Fact sheet", "In brief", "Background")


def mixed(rng: Random, held_out: bool) -> Iterator[Marked]:
    cases = [
        case
        for case in written_cases()
        if not case["question"] and is_held_out(case["sources"]) == held_out and "\n" not in case["answer"]
        if len(case["sources"]) == 1 and len(case["sources"][0]) < 450 and case["answer"][-2:].strip("⟩").endswith(".")
    ]
    while True:
        parts = [drawn(case, rng) for case in rng.sample(cases, 4)] if rng.random() < 0.6 else _about_one(rng)
        if len({part.sources[0] for part in parts}) == len(parts):
            yield _joined(parts, rng)


def _about_one(rng: Random) -> list[Marked]:
    """Each document gives other facts of one subject."""
    kind = rng.choice(KINDS)
    name, attributes = kind.name(rng), [attribute for attribute in kind.attributes if not attribute.yearly]
    parts = []
    for attribute in rng.sample(attributes, min(4, len(attributes))):
        value, other, wordings = attribute.value(rng), attribute.value(rng), attribute.wordings.split("|")
        said = other if rng.random() < 0.35 else value
        before, after = f"{name} {rng.choice(wordings)}.".split("{}")
        tag = BACKED if said == value else CONTRADICTED if attribute.exclusive else UNSUPPORTED
        part = Marked("mixed", [f"{name} {rng.choice(wordings).format(value)}."])
        parts.append(part.add(before, BACKED).add(said, tag).add(after, BACKED))
    return parts


def _joined(parts: list[Marked], rng: Random) -> Marked:
    """The last part only lends its source. Of the others, some lose theirs."""
    has_titles, gap = rng.random() < 0.7, rng.choice(("\n", "\n", " ", "\n\n"))
    text = Marked("mixed", sources := [], about=rng.choice((None, {})))
    for part in parts:
        is_known = part is parts[-1] or rng.random() < 0.7
        if is_known:
            sources.append({"text": part.sources[0]} | ({"title": _title(part.sources[0], rng)} if has_titles else {}))
        if part is not parts[-1]:
            for character, tags in zip(part.text, part.allowed, strict=True):
                text.add(character, tags if is_known or tags == NOTHING else UNSUPPORTED)
            text.add(gap, NOTHING)
    rng.shuffle(sources)
    return text


def _title(text: str, rng: Random) -> str:
    words = [word for word in text.split() if word.isalpha() and word.lower() not in STOP_WORDS]
    return " ".join(rng.sample(words, 2)).capitalize() if len(words) > 8 and rng.random() < 0.6 else rng.choice(TITLES)
