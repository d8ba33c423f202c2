"""Sagan's use of coreference: each reference is replaced by the longest of its chain (Castillo, 2010, section 2.1)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from entails.judges.parses import Parse, Word
from entails.text.coreference import find_chains
from entails.text.mentions import Mention

_APPOSED = (" ", ", ", " (")


class Reference(NamedTuple):
    """A mention, or several in apposition: "Fischer, the chess champion"."""

    sentence: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Rewritten:
    """A sentence after the substitution. Its words keep the tags that they had where they came from."""

    words: tuple[Word, ...]
    changes: tuple[tuple[str, str], ...]
    """Each reference that was replaced, and its replacement."""


def substitute(document: Sequence[Parse], wanted: Iterable[int]) -> list[Rewritten]:
    """Return the sentences of `document` that have the numbers `wanted`. On a tie in length, the first wins."""
    sentences = [parse.text for parse in document]
    mentions = [
        Mention(n, m.start, m.end, m.text, m.kind, m.head, m.sort, m.role)
        for n, parse in enumerate(document)
        for m in parse.mentions
    ]
    replacements: list[dict[Reference, Reference]] = [{} for _ in document]
    for chain in find_chains(sentences, mentions):
        if len(chain.mentions) > 1 and chain.mentions[0].kind != "pronoun":
            references = list(_references(chain.mentions, sentences))
            longest = max(references, key=lambda reference: reference.end - reference.start)
            for reference in references:
                if _text(document, reference).lower() != _text(document, longest).lower():
                    replacements[reference.sentence][reference] = longest
    return [_rewrite(document, number, replacements[number]) for number in wanted]


def _references(mentions: Sequence[Mention], sentences: Sequence[str]) -> Iterator[Reference]:
    open_reference = Reference(mentions[0].sentence, mentions[0].start, mentions[0].end)
    for mention in mentions[1:]:
        sentence, start, end = open_reference
        if (
            mention.sentence == sentence
            and mention.kind != "pronoun"
            and sentences[sentence][end : mention.start] in _APPOSED
        ):
            open_reference = Reference(sentence, start, mention.end)
        else:
            yield open_reference
            open_reference = Reference(mention.sentence, mention.start, mention.end)
    yield open_reference


def _rewrite(document: Sequence[Parse], number: int, replacements: dict[Reference, Reference]) -> Rewritten:
    words: list[Word] = []
    changes, done = [], 0
    for old, new in sorted(replacements.items()):
        words += [*_words(document, Reference(number, done, old.start)), *_words(document, new)]
        changes.append((_text(document, old), _text(document, new)))
        done = old.end
    words += _words(document, Reference(number, done, len(document[number].text)))
    return Rewritten(tuple(words), tuple(changes))


def _words(document: Sequence[Parse], span: Reference) -> list[Word]:
    return [word for word in document[span.sentence].words if span.start <= word.start < span.end]


def _text(document: Sequence[Parse], span: Reference) -> str:
    return document[span.sentence].text[span.start : span.end]
