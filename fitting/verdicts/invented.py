"""Generate cases for the mistakes that stock models make: siblings, other years, pronouns, hearsay and half-truths."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from facts import DEEDS, FRAMES, KINDS, Attribute, coined

from entails.readers import Pair
from entails.text.words import STOP_WORDS

Record = dict[str, Any]
"""A case whose claims name their evidence by `quotes`."""


@dataclass
class Fact:
    name: str
    attribute: Attribute
    value: str
    year: int | None
    sentence: str = ""

    def predicate(self, rng: Random, value: str | None = None, year: int | None = None) -> str:
        words = rng.choice(self.attribute.wordings.split("|")).format(value or self.value)
        return f"{words} in {year or self.year}" if self.year else words

    def other_value(self, rng: Random) -> str:
        return next(value for _ in range(99) if (value := self.attribute.value(rng)) != self.value)


def claim(text: str, label: str, *quotes: str) -> Record:
    return {"text": text, "label": label, "quotes": list(quotes)}


def catalogue(rng: Random) -> Record:
    """A few things of one kind, described in prose or in rows, and claims that mix them up."""
    kind = rng.choice(KINDS)
    names = list(dict.fromkeys(kind.name(rng) for _ in range(rng.randint(1, 3))))
    absent = next(name for _ in range(99) if (name := kind.name(rng)) not in names)
    style = rng.choice(("names", "pronouns", "pronouns", "rows"))
    facts, texts = [], []
    for name in names:
        own = [
            Fact(name, attribute, attribute.value(rng), rng.randint(2005, 2024) if attribute.yearly else None)
            for attribute in rng.sample(kind.attributes, rng.randint(2, 4))
        ]
        for n, fact in enumerate(own):
            subject = kind.pronoun if n and style == "pronouns" else name
            row = f"{fact.attribute.label}{f' ({fact.year})' if fact.year else ''}: {fact.value}"
            fact.sentence = row if style == "rows" else f"{subject} {fact.predicate(rng)}."
        lines = [fact.sentence for fact in own]
        texts.append("\n".join([f"# {name}", *lines]) if style == "rows" else " ".join(lines))
        facts += own
    claims = [made for fact in rng.sample(facts, 2) for made in _about(rng, fact, facts, [*names, absent])]
    joined = ["\n\n".join(texts) if style == "rows" else " ".join(texts)]
    return {"sources": rng.choice((texts, joined)), "claims": rng.sample(claims, min(4, len(claims)))}


def _about(rng: Random, fact: Fact, facts: list[Fact], names: list[str]) -> Iterator[Record]:
    name, wrong = fact.name, fact.other_value(rng)
    yield claim(f"{name} {fact.predicate(rng)}.", "supported", fact.sentence)
    fragment = re.sub(r"\b(?:the|is|was|a) ", "", f"{name} {fact.predicate(rng)}".lower())
    yield claim(rng.choice((fragment, f"{name} {fact.predicate(rng)}.")), "supported", fact.sentence)
    if fact.attribute.exclusive:
        yield claim(f"{name} {fact.predicate(rng, wrong)}.", "contradicted", fact.sentence)
    else:
        yield claim(f"{name} {fact.predicate(rng, wrong)}.", "unsupported")
    if fact.year:
        value = rng.choice((wrong, fact.value))
        yield claim(f"{name} {fact.predicate(rng, value, fact.year + rng.choice((-2, -1, 1, 3)))}.", "unsupported")
    silent = [other for other in names if not any(f.name == other and f.attribute == fact.attribute for f in facts)]
    yield claim(f"{rng.choice(silent)} {fact.predicate(rng, rng.choice((wrong, fact.value)))}.", "unsupported")
    second = rng.choice([f for f in facts if f.name == name and f is not fact])
    form = rng.choice(("{0} {1} and {2}.", "{0} {2} and {1}.", "{0}, which {1}, {2}.", "{0}, which {2}, {1}."))
    both = (fact.sentence, second.sentence)
    yield claim(form.format(name, fact.predicate(rng), second.predicate(rng)), "supported", *both)
    stated = {f.attribute for f in facts if f.name == name}
    unstated = rng.choice(
        [a for a in next(k for k in KINDS if fact.attribute in k.attributes).attributes if a not in stated]
    )
    extra = Fact(name, unstated, unstated.value(rng), None).predicate(rng)
    yield claim(form.format(name, fact.predicate(rng), extra), "unsupported", fact.sentence)


def dealings(rng: Random) -> Record:
    """Who did what to whom."""
    a, b, c, d = (coined(rng) + ending for ending in ("", "a", "ex", "is"))
    wordings = rng.choice(DEEDS).split("|")

    def say(*names: str) -> str:
        return rng.choice(wordings).format(*names) + "."

    said = say(a, b)
    claims = [
        claim(say(a, b), "supported", said),
        claim(say(b, a), "not_supported", said),
        claim(say(c, d), "unsupported"),
    ]
    return {"sources": [said], "claims": claims}


def _lower(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:] if sentence.split()[0].lower() in STOP_WORDS else sentence


def hearsay(rng: Random, pairs: Sequence[Pair]) -> Record:
    """A proposition that the source confirms, leaves open or takes back."""
    proposition, other = (pair.hypothesis.rstrip(". ") for pair in rng.sample(pairs, 2))
    label = rng.choice(("supported", *FRAMES))
    text = rng.choice(FRAMES[label].split("|")).format(_lower(proposition), proposition)
    source = rng.choice((text, f"{other}. {text}"))
    return {"sources": [source], "claims": [claim(f"{proposition}.", label, proposition[1:])]}


def combined(rng: Random, pairs: Sequence[Pair], entailed: Sequence[Pair]) -> Record:
    """Real entailments from two documents in one claim, with one of the documents there or not."""
    first, second = rng.sample(entailed, 2)
    parts = rng.sample([first.hypothesis.rstrip(". "), second.hypothesis.rstrip(". ")], 2)
    text = f"{parts[0]}{rng.choice((', and', ', while', ';'))} {_lower(parts[1])}."
    stray = rng.choice(pairs)
    if rng.random() < 0.5:
        return {"sources": [first.text, second.text], "claims": [claim(text, "supported", first.text, second.text)]}
    claims = [claim(text, "unsupported", first.text), claim(second.hypothesis, "unsupported")]
    return {"sources": [first.text, stray.text], "claims": claims}


def invent(pairs: Sequence[Pair], entailed: Sequence[Pair]) -> Iterator[Record]:
    """Yield the cases. `pairs` lend their wording, so that no lesson hangs on the few attributes here."""
    rng = Random(0)
    for n in range(1800):
        maker = n % 18
        if maker < 7:
            yield catalogue(rng)
        elif maker < 8:
            yield dealings(rng)
        else:
            yield hearsay(rng, pairs) if maker < 15 else combined(rng, pairs, entailed)
