"""Split a document into sentences with exact offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import sentencex

from entails.text.document import Block, BlockKind, Document, Range
from entails.text.layout import BOX, BOX_ANSWER, LINE_BREAK, SENTENCE_END, SPEAKER, plain_blocks

LONG = 350  # characters from which a sentence is split into its enumerated clauses
TOO_LONG = 900  # characters from which it is split wherever it can be
SPLITTER_SPAN = 20_000  # the most that the sentence splitter is given at once

MASK = "\0"
AS_SPACES = str.maketrans("\r\n\t\f\v\xa0\u2028\u2029\0", " " * 9)
INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
CONTENT = re.compile(r"[^\s\0](?:.*[^\s\0])?", re.DOTALL)
WORD = re.compile(r"[^\W_]")
ENUMERATED = re.compile(r"(?:[;:,]|\band|\bor)\s+(?=\((?:[a-z]|[ivx]{2,4}|\d)\)\s)")
SPACED_DECIMAL = re.compile(r"(?<![\d,])\d{1,3}\. \d{1,2}(?: ?[a-z%])")  # "98. 7 per cent", in tokenised text
CLAUSE_TITLE = re.compile(
    r"[A-Z][a-z-]{3,}(?:,? (?:[A-Z][\w-]*|of|and|or|to|the|for)){0,4}\."
)  # "4. Late Payment. The…"
BREAKS = [re.compile(pattern) for pattern in (r"[.!?][\"'”’)]*\s+(?![a-z\d])", r";\s+", r"[,:]\s+", r"\s+")]


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, a heading, a table row or a clause of a very long sentence."""

    start: int
    end: int
    line: int
    page: int | None
    text: str
    """As it is read: without markup, and with its white space folded."""
    kind: BlockKind
    heading: str
    """The headings that it stands under, outermost first."""
    lead_in: str
    """For a list item or a clause, the words that it completes. For a row, its table's caption. Further
    into a turn of a transcript, its speaker."""
    opens_block: bool


def split_sentences(document: Document) -> list[Sentence]:
    """Return the sentences of `document`, in order.

    >>> [s.text for s in split_sentences(Document("d", "Dr. Roe left\\non Monday. She came back."))]
    ['Dr. Roe left on Monday.', 'She came back.']
    """
    masked = _mask(document.text.translate(AS_SPACES), document.hidden, MASK)
    blocks = plain_blocks(_mask(document.text, document.hidden, " ")) if document.blocks is None else document.blocks
    marks = document.lines or [(0, 1), *((m.end(), n) for n, m in enumerate(LINE_BREAK.finditer(document.text), 2))]
    offsets = [offset for offset, _ in marks]
    sentences: list[Sentence] = []
    headings: dict[int, str] = {}
    lead_ins: dict[int, str] = {}
    question = ""  # which "☐ Yes" and "☒ No" answer, if they stand on lines of their own
    turns = sum(bool(_turn(masked, block)) for block in blocks)
    for block in blocks:
        if block.kind == "heading":
            headings = {level: text for level, text in headings.items() if level < block.level}
        depth = block.level if block.kind == "item" else 0
        lead_ins = {level: text for level, text in lead_ins.items() if level < depth}
        heading, lead_in, text = ". ".join(headings.values()), " ".join(lead_ins.values()), ""
        pieces = list(_pieces(masked, block))
        speaker = _read(turn.group()) if turns > 1 and (turn := _turn(masked, block)) else ""
        for n, ((start, end), opening) in enumerate(pieces):
            text = _read(block.reading or masked[start:end])
            line = marks[max(bisect_right(offsets, start) - 1, 0)][1]
            page = bisect_right(document.pages, start) or None
            lead = f"{block.caption or lead_in} {opening}".strip() if n == 0 or opening or block.caption else speaker
            if BOX_ANSWER.match(text):
                lead = lead or question
            else:
                question = text
            names_clause = n == 0 and len(pieces) > 1 and block.kind == "item" and CLAUSE_TITLE.fullmatch(text)
            kind = "heading" if names_clause else block.kind
            sentences.append(Sentence(start, end, line, page, text, kind, heading, lead, opens_block=n == 0))
            heading = ". ".join(filter(None, [heading, text.rstrip(".")])) if names_clause else heading
        if block.kind == "heading" and text:
            headings[block.level] = text
        elif text.endswith((":", "-", "—", "–")) or (depth == 0 and text[-1:].isalpha()):
            lead_ins[depth] = text
    return sentences


def _turn(masked: str, block: Block) -> re.Match[str] | None:
    return SPEAKER.match(masked, block.start, block.end) if block.kind == "paragraph" else None


def _mask(text: str, hidden: Iterable[Range], filler: str) -> str:
    """Return `text` with `filler` for each hidden character, so that offsets stay as they are."""
    parts, done = [], 0
    for start, end in hidden:
        start = max(start, done)
        parts += [text[done:start], filler * (end - start)]
        done = max(end, done)
    return "".join([*parts, text[done:]])


def _read(masked: str) -> str:
    return " ".join(INVISIBLE.sub("", masked.replace(MASK, "").replace("<sup>", "^")).split())


def _pieces(masked: str, block: Block) -> Iterator[tuple[Range, str]]:
    """Yield the block's spans that hold a word, each with the opening of the sentence that it is a clause of."""
    whole = [(block.start, block.end)]
    if block.reading:
        yield whole[0], ""
        return
    for start, end in whole if block.kind == "heading" else _with_boxes(masked, block.start, block.end):
        cuts = [m.end() for m in ENUMERATED.finditer(masked, start, end)] if end - start > LONG else []
        opening = ""
        for n, clause in enumerate(pairwise([start, *cuts, end] if len(cuts) > 1 else [start, end])):
            for span in _shorten(masked, *clause, TOO_LONG):
                if WORD.search(masked, *span) and (content := CONTENT.search(masked, *span)):
                    yield content.span(), opening
            if n == 0:
                opening = _read(masked[clause[0] : clause[1]])[-TOO_LONG:]


def _with_boxes(masked: str, start: int, end: int) -> Iterable[Range]:
    """Return the sentences, with each tick box kept by its label, which may be before it or after it."""
    spans = _sentence_spans(masked, start, end)
    boxes = {box.start(): box.end() for box in BOX.finditer(masked, start, end)}
    if not boxes:
        return spans
    trail = not WORD.search(masked, max(boxes.values()), end) and bool(WORD.search(masked, start, min(boxes)))
    cuts, is_label = [start], False
    for first, _ in spans:
        first = content.start() if (content := CONTENT.search(masked, first, min(end, first + LONG))) else first
        if cuts[-1] < first and not BOX_ANSWER.match(masked, first, end):
            if trail:
                cuts.append(boxes.get(first, first))
            elif first in boxes or not is_label:
                cuts.append(first)
        is_label = is_label or first in boxes
    return pairwise([*cuts, end])


def _sentence_spans(masked: str, start: int, end: int) -> Iterator[Range]:
    for first, last in _shorten(masked, start, end, SPLITTER_SPAN):
        stretch = masked[first:last].replace(MASK, " ")
        for boundary in sentencex.get_sentence_boundaries("en", stretch)[:-1]:
            # The splitter also stops inside an address such as "page?id=7".
            ending = boundary["text"]
            if SPACED_DECIMAL.search(stretch, max(0, boundary["end_index"] - 6), boundary["end_index"] + 5):
                continue
            if ending[-1:].isspace() or (SENTENCE_END.search(ending) and stretch[boundary["end_index"]].isupper()):
                yield start, first + boundary["end_index"]
                start = first + boundary["end_index"]
        yield start, last
        start = last


def _shorten(masked: str, start: int, end: int, longest: int) -> Iterator[Range]:
    """Cut a span that is over `longest` into spans of at most half that, each at the best break it has."""
    if end - start > longest:
        size = longest // 2
        while end - start > size:
            found = (list(pattern.finditer(masked, start + size // 4, start + size)) for pattern in BREAKS)
            cut = next((matches[-1].end() for matches in found if matches), start + size)
            yield start, cut
            start = cut
    yield start, end
