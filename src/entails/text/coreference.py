"""Group mentions into chains that each refer to one person or thing, and reword sentences so that each stands alone.

One pass, left to right. A name joins an earlier name that it repeats, shortens or abbreviates; a definite noun phrase
joins an earlier phrase with its head; an apposition joins its neighbour; a pronoun joins the most prominent recent
chain that agrees with it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from entails.text.mentions import ORGANISATIONS, TITLES, Mention, Sort, is_possessive, plain_mentions

PRONOUN_REACH = 3  # sentences
PROMINENCE = {"subject": 2.0, "object": 0.8, "other": 0.0}
FADE = 1.5  # prominence lost with each sentence
CLEAR_LEAD = 0.75
FITS: dict[Sort, tuple[Sort, ...]] = {
    "male": ("male", "person", "unknown"),
    "female": ("female", "person", "unknown"),
    "thing": ("thing", "unknown"),
    "plural": ("plural",),
}


@dataclass(eq=False, slots=True)
class Chain:
    """The mentions of one person or thing, in order."""

    sort: Sort
    mentions: list[Mention] = field(default_factory=list)
    guessed: list[Mention] = field(default_factory=list)
    """The pronouns among them that another chain fitted nearly as well."""

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        if self.sort == "unknown" or (self.sort == "person" and mention.sort in ("male", "female")):
            self.sort = mention.sort


def find_chains(sentences: Sequence[str], mentions: Sequence[Mention]) -> list[Chain]:
    """Return the chains of `mentions`, which are in text order. A mention that joins none is a chain of its own.

    >>> from entails.text.mentions import plain_mentions
    >>> text = ["Ana Ruiz runs the World Seed Bank (WSB).", "She says the WSB is full.", "Ruiz is retiring."]
    >>> [[m.text for m in chain.mentions] for chain in find_chains(text, plain_mentions(text))]
    [['Ana Ruiz', 'She', 'Ruiz'], ['World Seed Bank', 'WSB', 'WSB']]
    """
    chains: list[Chain] = []
    known: dict[str, Chain] = {}
    whole_names: set[str] = set()  # once "Taiwan" has stood alone, it is not short for "Taiwan Airlines"
    recent: list[tuple[Mention, Chain]] = []
    for mention in mentions:
        recent = [pair for pair in recent[-40:] if mention.sentence - pair[0].sentence <= PRONOUN_REACH]
        if mention.kind == "pronoun":
            chain = _antecedent(mention, recent)
        else:
            chain = _same_words(mention, known) or _apposition(sentences, mention, recent) or _owner(mention, recent)
        if chain is None:
            chains.append(chain := Chain(mention.sort))
        chain.add(mention)
        for n, key in enumerate(_keys(mention)):
            if n == 0 or key.islower() or key not in whole_names:
                known[key] = chain
        if len(chain.mentions) == 1:
            whole_names.update(_keys(mention)[:1])
        recent.append((mention, chain))
    return chains


def _bare(mention: Mention) -> list[str]:
    """The mention's words without articles and titles."""
    words = mention.text.split()
    while len(words) > 1 and words[0].lower().rstrip(".") in {"the", "a", "an", "this", "these", *TITLES}:
        del words[0]
    return words


def _keys(mention: Mention) -> list[str]:
    """The ways in which a later mention may refer back to this one."""
    words = _bare(mention)
    if mention.kind != "name":
        return [" ".join(words).lower(), mention.head] if mention.kind == "nominal" else []
    keys = [" ".join(words)]
    if len(words) > 1 and words[-1].lower().rstrip(".") in ("ltd", "inc", "plc", "corp", "llc", "gmbh"):
        keys.append(" ".join(words[:-1]))
    elif len(words) in (2, 3) and mention.sort != "thing":
        keys += [words[0], words[-1]]
    if len(words) > 1:
        keys += ["".join(word[0] for word in words if word[0].isupper()), "".join(word[0] for word in words).upper()]
    if len(words) > 1 and mention.sort == "thing":
        keys.append(words[-1].lower())  # "the agency" after "Coastal Agency"
    return keys


def _same_words(mention: Mention, known: dict[str, Chain]) -> Chain | None:
    words = " ".join(_bare(mention))
    if mention.kind == "nominal":
        return known.get(words.lower()) if mention.text.lower().startswith("th") else None
    chain = known.get(words)
    return None if chain and {chain.sort, mention.sort} == {"male", "female"} else chain


def _apposition(sentences: Sequence[str], mention: Mention, recent: list[tuple[Mention, Chain]]) -> Chain | None:
    """ "the ferry Marigold", "Ana Ruiz, a botanist" and "World Seed Bank (WSB)"."""
    if not recent or (before := recent[-1][0]).sentence != mention.sentence:
        return None
    sentence = sentences[mention.sentence]
    gap, kinds = sentence[before.end : mention.start], (before.kind, mention.kind)
    described = kinds == ("nominal", "name") and gap == " " and before.sort != "plural"
    closed = re.match(r"[^,.]{0,60}, |\.?$", sentence[mention.end :])
    explained = kinds == ("name", "nominal") and gap == ", " and closed and before.role != "other"
    abbreviated = gap in (" (", " (“", ' ("') and mention.text.isupper() and mention.text[0] == _bare(before)[0][0]
    return recent[-1][1] if described or explained or abbreviated else None


def _owner(mention: Mention, recent: list[tuple[Mention, Chain]]) -> Chain | None:
    """ "The firm", after a name that may be an organisation's."""
    if mention.text.lower() not in ("the company", "the firm"):
        return None
    named = (chain for m, chain in reversed(recent) if m.kind == "name" and m.role != "other")
    return next((c for c in named if c.mentions[0].head in ORGANISATIONS or " " not in c.mentions[0].text), None)


def _antecedent(pronoun: Mention, recent: list[tuple[Mention, Chain]]) -> Chain | None:
    scores: dict[Chain, float] = {}
    for mention, chain in recent:
        # A subject pronoun in "Ana met Eva and she left" is open, but "Ana saw her" is never Ana.
        own_subject = mention.sentence == pronoun.sentence and mention.role == "subject" and pronoun.role == "object"
        if chain.sort in FITS[pronoun.sort] and not (own_subject and pronoun.head in ("him", "her", "them")):
            score = PROMINENCE[mention.role] - FADE * (pronoun.sentence - mention.sentence) + _fit(pronoun, chain)
            scores[chain] = max(score, scores.get(chain, score))
    ranked = sorted(scores, key=lambda chain: -scores[chain])
    if len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < CLEAR_LEAD:
        ranked[0].guessed.append(pronoun)
    return ranked[0] if ranked else None


def _fit(pronoun: Mention, chain: Chain) -> float:
    """A name of unknown sort is more likely a person's if it has two words."""
    if chain.sort != "unknown":
        return 0.5
    return 0.0 if (" " in chain.mentions[0].text) == (pronoun.sort != "thing") else -1.0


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
