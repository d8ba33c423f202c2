"""Reword sentences so that each stands alone: pronouns, short names and acronyms become full names."""

from collections.abc import Sequence
from dataclasses import dataclass

from entails.text.coreference import find_chains
from entails.text.mentions import Mention, is_possessive, plain_mentions


@dataclass(frozen=True, slots=True)
class Resolution:
    """A mention, and the fuller one that it stands for."""

    mention: Mention
    antecedent: Mention
    certain: bool

    def describe(self) -> str:
        return f"“{self.mention.text}” is read as “{self.antecedent.text}”"


def resolve(sentences: Sequence[str]) -> list[list[Resolution]]:
    """Return, for each sentence, what its mentions of things from earlier sentences stand for.

    >>> text = ["Ana Ruiz keeps bees.", "Her honey won a prize."]
    >>> reword(text[1], resolve(text)[1])
    "Ana Ruiz's honey won a prize."
    """
    resolutions: list[list[Resolution]] = [[] for _ in sentences]
    for chain in find_chains(sentences, plain_mentions(sentences)):
        fullest, guessed, last_sentence = chain.mentions[0], set(chain.guessed), chain.mentions[0].sentence
        for mention in chain.mentions[1:]:
            if mention.sentence != last_sentence and _fullness(fullest) > _fullness(mention):
                resolutions[mention.sentence].append(Resolution(mention, fullest, mention not in guessed))
            if _fullness(mention) > _fullness(fullest):
                fullest = mention
            last_sentence = mention.sentence
    return [sorted(found, key=lambda resolution: resolution.mention.start) for found in resolutions]


def _fullness(mention: Mention) -> tuple[int, int]:
    return ("pronoun", "nominal", "name").index(mention.kind), len(mention.text) if mention.kind == "name" else 0


def reword(sentence: str, resolutions: Sequence[Resolution]) -> str:
    """Put each antecedent in. A pronoun gives way to it; a noun or an acronym stays, since a claim may use it."""
    for resolution in reversed(resolutions):
        mention, name = resolution.mention, resolution.antecedent.text
        if mention.kind == "pronoun":
            if resolution.antecedent.kind == "nominal":
                name = f"{'The' if mention.text[0].isupper() else 'the'} {name.partition(' ')[2] or name}"
            name += "'s" * is_possessive(sentence, mention.start, mention.end)
        elif mention.kind == "nominal":
            name = name if mention.head in name.lower().split() else f"{mention.text} {name}"
        elif mention.text.isupper():
            name = f"{name} ({mention.text})"
        sentence = sentence[: mention.start] + name + sentence[mention.end :]
    return sentence
