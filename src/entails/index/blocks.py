"""How a stored index keeps its text: in blocks of sentences, each held by the entry of its first sentence."""

from collections.abc import Sequence
from operator import attrgetter

import orjson

from entails.index.passages import Passage
from entails.text.sentences import Sentence

BLOCK = 32

# The order of these fields is part of the format.
_SENTENCE = ("start", "end", "line", "page", "text", "kind", "heading", "lead_in", "opens_block")
_fields = attrgetter(*(f"sentence.{name}" for name in _SENTENCE))


def pack(passages: Sequence[Passage]) -> bytes:
    """Encode neighbouring sentences of one document. A quote is kept only where it is not the text as it is read."""
    first = passages[0]
    rows = [(None if p.quote == p.sentence.text else p.quote, _fields(p)) for p in passages]
    return orjson.dumps([first.document, first.path, first.title, first.position, rows])


def unpack(block: bytes) -> list[Passage]:
    document, path, title, first, rows = orjson.loads(block)
    sentences = ((quote, Sentence(**dict(zip(_SENTENCE, fields, strict=True)))) for quote, fields in rows)
    return [
        Passage(document, path, title, position, sentence.text if quote is None else quote, sentence)
        for position, (quote, sentence) in enumerate(sentences, first)
    ]
