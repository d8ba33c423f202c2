"""Tell when a sentence of an answer that is still being written can no longer change."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from entails.readers import foreign_language
from entails.readers.answers import settled_part
from entails.statements import Statement, from_answer
from entails.text.layout import SENTENCE_END

FOLLOWING_WORDS = 3  # of the next sentence, from which it is no citation mark of the one before
EAGER = 8000  # characters, up to which the answer is read again after each sentence
SLACK = 8  # beyond that, it is read again once it has grown by one part in so many, which keeps the time linear
_SPACE = re.compile(r"\s")
_MAY_END = re.compile(r"[.!?:…\n]")
_WORD = re.compile(r"\w\W*\s")
# Markup, a bracket or a quotation that a later word may close, or the start of a table.
_OPEN = re.compile(
    r"""(?<!\w)[*_]++\S | ~~ | [`|【\ue200] | <[a-z!/] | \[[^\[\]]*+(?:\Z|\]\([^()]*+\Z) | \([^()]*+\Z
    | “[^“”]*+\Z | ‘[^‘’]*+\Z | (?<!\S)"[^"]*+\Z | (?<!\S)'[^']*+\Z""",
    re.VERBOSE,
)


class GrowingAnswer:
    """An answer that comes in pieces. Each sentence is read alone after its context.

    It is read at places that its text alone decides, so it makes no difference where the pieces end.
    """

    def __init__(self, question: str | None, names: Container[str] = ()) -> None:
        self._question, self._names = question, names
        self._pieces: list[str] = []
        self._size = self._read_at = self._given = self._done = 0
        self._in_word = self._has_stop = self._may_have_ended = False
        self._words = 0  # since a sentence may have ended

    def add(self, piece: str) -> list[Statement]:
        """Return the sentences that are now complete."""
        found, start = [], 0
        for end in (space.end() for space in _SPACE.finditer(piece)):
            ends_word = self._in_word or end - start > 1
            self._words += ends_word and self._may_have_ended
            self._take(piece[start:end], in_word=False)
            if self._words >= FOLLOWING_WORDS and (self._size - self._read_at) * SLACK >= self._read_at - EAGER:
                found += self._read()
            start = end
        if start < len(piece):
            self._take(piece[start:], in_word=True)
        return found

    def finish(self) -> list[Statement]:
        statements = from_answer("".join(self._pieces), self._question, self._names)
        return self._new(statements) if statements[0].sentence or self._given else statements

    def _take(self, text: str, *, in_word: bool) -> None:
        self._pieces.append(text)
        self._size += len(text)
        self._in_word = in_word
        self._has_stop = self._has_stop or bool(_MAY_END.search(text))
        if not in_word:
            self._may_have_ended, self._has_stop = self._may_have_ended or self._has_stop, False

    def _read(self) -> list[Statement]:
        whole = "".join(self._pieces)
        self._pieces, self._read_at, self._words = [whole], self._size, 0
        text = settled_part(whole)
        if len(text) <= self._done or foreign_language(text):  # an English answer may open with a foreign quotation
            self._may_have_ended = False
            return []
        statements = from_answer(text, self._question, self._names)
        found = self._new(statements[: _complete(statements)])
        rest = [s.sentence for s in statements if s.sentence and s.sentence.end > self._done]
        self._may_have_ended = len(rest) > 1 or bool(rest and _MAY_END.search(text, rest[0].end - 2))
        return found

    def _new(self, statements: Sequence[Statement]) -> list[Statement]:
        found = []
        for statement in statements:
            if (sentence := statement.sentence) and sentence.end > self._done:
                if wording := statement.wording:
                    wording = replace(wording, windows=wording.alone, sentences=self._given + 1)
                found.append(replace(statement, id=str(self._given), wording=wording))
                self._given, self._done = self._given + 1, sentence.end
        return found


def _complete(statements: Sequence[Statement]) -> int:
    """Count the sentences that a settled one follows. A table is read whole, and so is what open markup may join."""
    sentences = [statement.sentence for statement in statements if statement.sentence]
    block = max((n for n, sentence in enumerate(sentences) if sentence.opens_block), default=0)
    growing = [sentence.text for sentence in sentences[block:] if sentence.kind not in ("code", "thought")]
    if opened := _OPEN.search(" ".join(growing)):
        place = opened.start()
        while place > len(sentences[block].text):
            place, block = place - len(sentences[block].text) - 1, block + 1
        del sentences[block + 1 :]
        sentences[-1] = replace(sentences[-1], text=sentences[-1].text[:place])
    while sentences and sentences[-1].kind == "row":
        del sentences[-1]
    if sentences and len(_WORD.findall(f"{sentences[-1].text} ")) < FOLLOWING_WORDS:
        del sentences[-1]
    # The clauses of a long sentence depend on its length.
    while len(sentences) > 1 and not (sentences[-1].opens_block or SENTENCE_END.search(sentences[-2].text)):
        del sentences[-1]
    return max(len(sentences) - 1, 0)
