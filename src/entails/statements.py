"""What there is to check: claims, or the sentences of an answer, each with its place in the text as it was written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from entails.index.sentences import SentenceIndex
from entails.readers import Claim, require_english
from entails.readers.answers import Mark, read_answer, read_claim
from entails.readers.inline import between, merge
from entails.results import Evidence
from entails.text.document import Document, Range
from entails.text.layout import LINE, LINE_BREAK
from entails.text.quantities import find_quantities
from entails.text.sentences import Sentence, split_sentences
from entails.text.words import stems

WINDOW = 1500  # characters of an answer that are read at once
LONGEST_CONTEXT = 600  # of the question, and of what stands before a window
LONGEST_SUBJECT = 200  # of a document's title, or of its first sentence
FEW_STORIES = 8  # known documents, above which they are an archive
SHORT_LABEL = 60
REPLY_WORDS = 4
_CHOICE = re.compile(r"(?:\w+:? ){0,3}[(\[]?([A-Ha-h1-9])[.)\]]{0,2}")
_OPTION = re.compile(r"(?<!\S)[(\[]?([A-Ha-h1-9])[.):\]] +")


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    """A stretch of an answer that is read in one pass."""

    context: str
    """The question, and the headings and the sentence that stand before it."""
    pieces: tuple[tuple[int, str], ...]
    """Its text between markup, each with its offset. ¶ ends a line, since a tokenizer takes a break for a space."""
    claims: tuple[str, ...]
    """Its sentences, to search for."""
    is_story: bool = False
    """It is part of a document, which may have nothing to do with the sources."""

    def is_in_archive(self, index: SentenceIndex) -> bool:
        return self.is_story and len(index.documents) > FEW_STORIES


@dataclass(frozen=True, slots=True)
class Wording:
    """A claim or a sentence where it stands."""

    text: str
    """The whole claim, answer or document, which offsets count into."""
    words: tuple[Range, ...]
    """The statement's own part of it, less markup and citation marks."""
    windows: tuple[Window, ...]
    alone: tuple[Window, ...]
    """The statement by itself, after its context."""
    question: str
    is_reply: bool
    """It is a few words that answer the question, and mean little without it."""
    sentences: int = 0
    """How many the answer has. A claim that was given by itself has none."""

    @property
    def in_answer(self) -> bool:
        return self.sentences > 0

    @property
    def is_read_whole(self) -> bool:
        """It is a sentence of an answer or a claim of several, so it is read before any passage is ranked."""
        return self.in_answer or sum(len(window.claims) for window in self.windows) > 1

    @property
    def visible(self) -> str:
        """The statement from its first word, with a space for each character of markup."""
        gaps = (after - end for (_, end), (after, _) in pairwise([*self.words, (self.words[-1][1], 0)]))
        return "".join(self.text[start:end] + " " * gap for (start, end), gap in zip(self.words, gaps, strict=True))


@dataclass(frozen=True, slots=True)
class Statement:
    """A claim as it was written and as it is searched for."""

    id: str
    text: str
    searched: str | None
    """With its heading, its lead-in or the question that it replies to. None if it is not prose."""
    wording: Wording | None = None
    sentence: Sentence | None = None
    """Its place in the answer or document that it comes from."""
    whole: str = ""
    """That answer or document."""
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, slots=True)
class Query:
    """What a method is asked: a claim, and the sentences to check it against."""

    claim: str
    index: SentenceIndex
    candidates: tuple[int, ...] | None = None
    """The numbers of the only sentences that may be evidence, where a benchmark fixes them."""
    wording: Wording | None = None
    """The claim where it stands, if that is more than its own words."""

    @property
    def in_answer(self) -> bool:
        return bool(self.wording and self.wording.in_answer)

    @property
    def is_reply(self) -> bool:
        return bool(self.wording and self.wording.is_reply)

    @property
    def is_read_whole(self) -> bool:
        return bool(self.wording and self.wording.is_read_whole)

    @property
    def in_archive(self) -> bool:
        """It is a sentence of a story, and the sources are many others."""
        return bool(self.wording and any(window.is_in_archive(self.index) for window in self.wording.windows))

    def quote(self, number: int, label: Literal["entailment", "contradiction", "neutral"], score: float) -> Evidence:
        passage = self.index.passages[number]
        place = passage.sentence
        where = (passage.document, place.start, place.end, place.line, place.page)
        return Evidence(*where, passage.quote, label, score, passage.path, passage.changed or None)


def from_claims(claims: Iterable[Claim], question: str | None, names: Container[str] = ()) -> list[Statement]:
    """Each claim is read by itself, so that none influences another. `names` are those by which it may cite sources."""
    statements = []
    for claim in claims:
        document, marks = read_claim(claim.text, names, id=claim.id)
        words = tuple(between(0, len(claim.text), document.hidden))
        text = "".join(claim.text[start:end] for start, end in words)
        is_reply, asked = _is_reply(text, question), _asked(question, text)
        searched = _fold(f"{' '.join(asked)} {text}" if is_reply else text)
        sentences = split_sentences(document)
        searches = [sentence.text for sentence in sentences] if len(sentences) > 1 else [searched]
        windows = tuple(window for _, window in _windows(document, sentences, searches, asked))
        wording = Wording(claim.text, words, windows, windows, question or "", is_reply)
        statements.append(Statement(claim.id, claim.text, searched, wording, marks=tuple(marks)))
    return statements


def from_answer(answer: str, question: str | None, names: Container[str] = ()) -> list[Statement]:
    """Every part of an answer is a statement. An answer without one gives an empty one."""
    document, marks = read_answer(answer, names)
    require_english(answer, "the answer")
    sentences = split_sentences(document)
    statements = _statements(document, sentences, question)
    starts, blocks = [sentence.start for sentence in sentences], [block.start for block in document.blocks or ()]
    for mark in marks if sentences else ():
        # It goes with the sentence before it, unless it opens a block that has a sentence.
        n = bisect_right(starts, mark.start)
        opens_block = n < len(starts) and sentences[n].opens_block
        n -= not (n == 0 or (opens_block and bisect_right(blocks, mark.start) == bisect_right(blocks, starts[n])))
        statements[n] = replace(statements[n], marks=(*statements[n].marks, mark))
    return statements or [Statement("0", "", None)]


def from_document(document: Document) -> list[Statement]:
    """Each sentence of a document is a statement. Code is left out."""
    sentences = [sentence for sentence in split_sentences(document) if sentence.kind != "code"]
    opening = sentences[0].text[:LONGEST_SUBJECT] if sentences and not document.title else ""
    return _statements(document, sentences, None, opening)


def _statements(
    document: Document, sentences: Sequence[Sentence], question: str | None, opening: str | None = None
) -> list[Statement]:
    """Only a story has an `opening`. It stands in for a title, before all but the first sentence."""
    prose = [sentence for sentence in sentences if sentence.kind not in ("code", "thought")]
    asked = _asked(question, prose[0].text if prose else "")
    searches = [_searched(sentence, asked) for sentence in prose]
    windows = list(_windows(document, prose, searches, asked, opening or ""))
    windows = [(start, replace(window, is_story=opening is not None)) for start, window in windows]
    starts, hidden = [start for start, _ in windows], _Ranges(document.hidden)
    found: dict[int, Wording] = {}
    for n, (sentence, searched) in enumerate(zip(prose, searches, strict=True)):
        start, end = sentence.start, sentence.end
        own = tuple(window for _, window in windows[bisect_right(starts, start) - 1 : bisect_left(starts, end)])
        context = _context(asked, [document.headline, (opening or "") * bool(n)], sentence, prose[n - 1] if n else None)
        alone: tuple[Window, ...] = (
            Window(context, tuple(_pieces(document.text, start, end, hidden.within(start, end), ())), (searched,)),
        )
        words = tuple(between(start, end, hidden.within(start, end))) or ((start, end),)
        is_reply = not sentence.heading and not sentence.lead_in and _is_reply(sentence.text, question)
        alone = own if end - start > WINDOW else alone
        found[start] = Wording(document.text, words, own, alone, question or "", is_reply, len(prose))
    said = {sentence.start: searched for sentence, searched in zip(prose, searches, strict=True)}
    return [
        Statement(str(n), s.text, said.get(s.start), found.get(s.start), s, document.text)
        for n, s in enumerate(sentences)
    ]


def less_figures(text: str) -> list[str]:
    """Return the stretches of a text between its amounts, dates and times."""
    figures = ((figure.start, figure.end) for figure in find_quantities(text))
    return [text[start:end] for start, end in between(0, len(text), figures)]


class _Asked(NamedTuple):
    question: str
    option: str = ""
    """What the letter or number that opens the answer stands for, if the question lists options."""


def _asked(question: str | None, opening: str) -> _Asked:
    question = question or ""
    labels = list(_OPTION.finditer(question)) if (choice := _CHOICE.fullmatch(opening.strip())) else []
    for label, following in pairwise([*labels, None]):
        if label and choice and len(labels) > 1 and label[1].lower() == choice[1].lower():
            option = question[label.end() : following.start() if following else None].partition("\n")[0]
            return _Asked(_fold(question[: labels[0].start()]), _fold(option).rstrip(",;.?").removesuffix(" or"))
    return _Asked(_fold(question))


def _searched(sentence: Sentence, asked: _Asked) -> str:
    heading = sentence.heading.rpartition(". ")[2]
    labels = [f"{heading.rstrip(':')}:"] * (0 < len(heading) <= SHORT_LABEL)
    labels += [sentence.lead_in] * (len(sentence.lead_in) <= SHORT_LABEL or sentence.text[0].islower())
    if not sentence.heading and not sentence.lead_in and _is_reply(sentence.text, asked.question):
        labels = list(asked)
    return _fold(" ".join([*labels, sentence.text]))


def _is_reply(text: str, question: str | None) -> bool:
    return bool(question) and len(stems(text)) < REPLY_WORDS and len(text.split()) <= REPLY_WORDS


def _windows(
    document: Document, sentences: Sequence[Sentence], searches: Sequence[str], asked: _Asked, opening: str = ""
) -> Iterator[tuple[int, Window]]:
    """Yield windows of about equal size that cover the sentences, each with its start."""
    if not sentences:
        return
    text, ends = document.text, [sentence.end for sentence in sentences]
    unread = _Ranges(
        [*document.hidden, *((b.start, b.end) for b in document.blocks or () if b.kind in ("code", "thought"))]
    )
    for start, end in pairwise(_cuts(text, ends, unread)):
        first, last = bisect_right(ends, start), bisect_left(ends, end)
        if pieces := tuple(_pieces(text, start, end, unread.within(start, end), sentences[first : last + 1])):
            before = (sentences[first], sentences[first - 1]) if first else ()
            context = _context(asked, [document.headline, opening * bool(first)], *before)
            yield start, Window(context, pieces, tuple(searches[first : last + 1]))


def _cuts(text: str, ends: Sequence[int], unread: "_Ranges") -> Iterator[int]:
    """Cut after a sentence wherever one fits. Only what is shown counts towards a window's size."""
    sizes = [
        sum(len(line) for _, line in _pieces(text, *span, unread.within(*span), ())) for span in pairwise([0, *ends])
    ]
    wanted = sum(sizes) / -(-sum(sizes) // WINDOW or -1)
    held = 0
    yield 0
    for (start, end), size in zip(pairwise([0, *ends]), sizes, strict=True):
        if held and (held >= wanted or held + size > WINDOW):
            yield start
            held = 0
        if size > WINDOW:
            yield from range(start + WINDOW, end, WINDOW)
        held += size
    yield ends[-1]


def _pieces(
    text: str, start: int, end: int, hidden: Iterable[Range], sentences: Sequence[Sentence]
) -> Iterator[tuple[int, str]]:
    """Only a line break between `sentences` is shown, so that it makes no difference where a paragraph was wrapped."""
    spans = [line.span() for shown in between(start, end, hidden) for line in LINE.finditer(text, *shown)]
    for (first, last), (following, _) in pairwise([*spans, (start, start)]):
        is_between = bool(sentences) and not any(s.start < last and following < s.end for s in sentences)
        yield first, text[first:last] + " ¶" * (is_between and bool(LINE_BREAK.search(text, last, following)))


def _context(
    asked: _Asked, subject: Sequence[str], sentence: Sentence | None = None, before: Sentence | None = None
) -> str:
    labels = [sentence.heading, sentence.lead_in, before.text if before else ""] if sentence else []
    nearby = " ¶ ".join(dict.fromkeys(label for label in labels if label and label not in subject))
    above = " ¶ ".join(filter(None, [*(part[:LONGEST_SUBJECT] for part in subject), nearby[-LONGEST_CONTEXT:]]))
    opening = f"Q: {asked.question[-LONGEST_CONTEXT:]} ¶ A: " if any(asked) else ""
    opening += f"{asked.option[:LONGEST_CONTEXT]}; so " if asked.option else ""
    return opening + (f"{above} ¶ " if above else "")


def _fold(text: str) -> str:
    return " ".join(text.split())


class _Ranges:
    """Ranges that do not overlap, for quick look-up."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._ranges = merge(ranges)
        self._ends = [end for _, end in self._ranges]

    def within(self, start: int, end: int) -> list[Range]:
        found = self._ranges[bisect_right(self._ends, start) : bisect_left(self._ranges, (end, 0))]
        return [(max(first, start), min(last, end)) for first, last in found]
