"""WebVTT and SRT transcripts as blocks over the unchanged text: a speaker's cues are joined into one turn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from entails.readers.inline import between, merge
from entails.text.document import Block, Document, Range
from entails.text.sentences import split_sentences

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d[.,]\d{1,3}"
_OPENING = re.compile(rf"\s*+(?:WEBVTT\b|(?:\d++\s++)?{_TIME} ?--> ?{_TIME})")
_BREAK = r"(?:\r\n?+|\n)"
_CUE = re.compile(rf"{_TIME}[ \t]*+-->[^\r\n]*+((?:{_BREAK}(?!(?:\d++\s++)?{_TIME} ?-->)[^\r\n]++)*+)")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_TAG = re.compile(
    r"</?(?:[cibuv]|font|ruby|rt|lang|\d[\d:.]*+)\b[^<>\r\n]{0,200}+>|\{\\[^{}\r\n]{1,40}\}|(?<=&)amp;|&nbsp;"
)
_NAME = r"[A-Z][\w.'’-]*+(?:\s[A-Z\d(][\w.'’()-]*+){0,3}"
_SPEAKER = re.compile(
    rf"(?P<change>(?:>>|&gt;&gt;|-(?=[ A-Z\[])) ?)?(?:<v[\w.]*\s(?P<voice>[^<>]{{1,200}})>|(?P<label>{_NAME}):\s)?"
)


@dataclass(slots=True)
class _Turn:
    speaker: str
    lines: list[Range] = field(default_factory=list)


def is_transcript(text: str) -> bool:
    return bool(_OPENING.match(text) and _CUE.search(text))


def transcript(document: Document) -> Document:
    r"""Hide the timings and tags, and read each turn as "Speaker: words".

    >>> cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Sam>I will not\n\n00:02.000 --> 00:03.000\n<v Sam>go."
    >>> transcript(Document("0", cues)).blocks[0].reading
    'Sam: I will not go.'
    """
    text, turns = document.text, list(_turns(document.text))
    tags = [tag.span() for tag in _TAG.finditer(text)]
    # A line keeps its break, which parts it from the next.
    spoken = ((start, min(end + 1, len(text))) for turn in turns for start, end in turn.lines)
    blocks = tuple(Block(turn.lines[0][0], turn.lines[-1][1]) for turn in turns)
    document = replace(document, blocks=blocks, hidden=tuple(merge([*between(0, len(text), spoken), *tags])))
    firsts = [sentence for sentence in split_sentences(document) if sentence.opens_block][::-1]
    labelled = []
    for turn, block in zip(turns, blocks, strict=True):
        if firsts and firsts[-1].start < block.end and (first := firsts.pop()) and turn.speaker:
            labelled.append(Block(block.start, first.end, reading=f"{turn.speaker}: {first.text}"))
            block = Block(first.end, block.end)
        labelled += [block] if block.start < block.end else []
    return replace(document, blocks=tuple(labelled))


def _turns(text: str) -> Iterator[_Turn]:
    turn, last = _Turn(""), ""
    for cue in _CUE.finditer(text):
        for line in _LINE.finditer(text, *cue.span(1)):
            opening = _SPEAKER.match(text, *line.span())
            start = opening.end() if opening else line.start()
            speaker = (opening["voice"] or opening["label"] or "").strip() if opening else ""
            if (speaker and speaker != turn.speaker) or (opening and opening["change"] and not speaker):
                yield from [turn] if turn.lines else []
                turn, last = _Turn(speaker), ""
            words = _TAG.sub("", text[start : line.end()]).strip()
            if words and words != last:  # captions that roll up repeat each line
                turn.lines.append((start, line.end()))
                last = words
    yield from [turn] if turn.lines else []
