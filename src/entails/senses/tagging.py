"""Raw text to tagged tokens, by spaCy, with WordNet's multiword lemmas joined."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from entails.resources.packages import load_pipeline
from entails.text.tagged import UNIVERSAL_TAGS, TaggedText, Token
from entails.wordnet.compiler import load_wordnet
from entails.wordnet.lexicon import WordNet

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

LONGEST_LEMMA = 5
"""In tokens."""
PIECE_CHARACTERS = 20_000  # spaCy's memory grows with the length of what it is given

_BREAKS = (re.compile(r".*\n\s*\n", re.DOTALL), re.compile(r".*[.?!]\s", re.DOTALL), re.compile(r".*\s", re.DOTALL))


def tag(text: str, *, id: str | None = None) -> TaggedText:
    """Return a text's sentences, in which every noun, verb, adjective and adverb is a target."""
    return next(tag_texts([(id, text)]))


def tag_texts(texts: Iterable[tuple[str | None, str]]) -> Iterator[TaggedText]:
    """Tag each (id, text), in order, as a stream."""
    pieces = ((text[start:end], (id, text, start, end)) for id, text in texts for start, end in _pieces(text))
    sentences: list[list[Token]] = []
    for doc, (id, text, start, end) in load_pipeline().pipe(pieces, as_tuples=True, disable=["ner"], batch_size=32):
        sentences += _sentences(doc, start)
        if end == len(text):
            yield TaggedText(text, sentences, id)
            sentences = []


def from_spacy(doc: "Doc") -> TaggedText:
    """Return the sentences of a document that a spaCy pipeline has tagged."""
    return TaggedText(doc.text, _sentences(doc, 0))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while len(text) > (limit := start + PIECE_CHARACTERS):
        end = next((found.end() for pattern in _BREAKS if (found := pattern.match(text, start, limit))), limit)
        yield start, end
        start = end
    yield start, len(text)


def _sentences(doc: "Doc", offset: int) -> list[list[Token]]:
    spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [tokens for span in spans if (tokens := list(_tokens(span, offset, load_wordnet())))]


def _tokens(sentence: "Span", offset: int, wordnet: WordNet) -> Iterator[Token]:
    doc, place = sentence.doc, sentence.start
    while place < sentence.end:
        word = doc[place]
        pos = UNIVERSAL_TAGS.get(word.pos_) if any(map(str.isalnum, word.text)) else None
        if word.pos_ == "AUX" and word.tag_ != "MD" and word.dep_ not in ("aux", "auxpass", ""):
            pos = "v"  # "be" and "have" as main verbs
        start = offset + word.idx
        token = Token(word.text, (word.lemma_ or word.text).lower(), pos, start, start + len(word), pos is not None)
        spans = (doc[word.i : end] for end in range(min(place + LONGEST_LEMMA, sentence.end), place + 1, -1))
        place += 1
        if word.is_space:
            continue
        for span in spans if wordnet.starts_phrase(word.lower_) or wordnet.starts_phrase(token.lemma) else ():
            if found := _multiword(span, wordnet):
                token = replace(
                    token, word=span.text, lemma=found[0], pos=found[1], end=offset + span.end_char, target=True
                )
                place = span.end
                break
        yield token


def _multiword(span: "Span", wordnet: WordNet) -> tuple[str, str] | None:
    """Return the lemma and part of speech of a run of tokens that is one entry of WordNet, and is used as one."""
    first, last = span[0], span[-1]
    if not any(map(str.isalnum, last.text)):
        return None
    if first.pos_ == "VERB" and (lemmas := wordnet.lemmas(f"{first.lemma_}{first.whitespace_}{span[1:].text}", "v")):
        # "went to the bank" is not WordNet's "go to", which is to attend, but "gave up" is its "give up".
        is_free = last.dep_ in ("prep", "aux") or (last.pos_ in ("DET", "PRON") and last.head not in span)
        return None if is_free else (lemmas[0], "v")
    pos = UNIVERSAL_TAGS.get(span.root.pos_)
    if pos is None and any(child not in span for token in span for child in token.children):
        return None  # "in front" is no adverb in "in front of the house"
    if sum(token.head not in span or token.head == token for token in span) > 1 and not _is_compound(span):
        return None
    for part in {None: "ra", "n": "na"}.get(pos, f"{pos}a"):
        if lemmas := wordnet.lemmas(span.text, part):
            return lemmas[0], part
    return None


def _is_compound(span: "Span") -> bool:
    """The parser often splits compound nouns and hyphenated words between two heads."""
    return all(token.pos_ in ("NOUN", "PROPN", "ADJ") or token.text == "-" for token in span)
