"""Work out the paragraphs, headings and list items of plain text from its lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from entails.text.document import Block, Range

BULLET = r"[-*+•·▪◦●■➢►–—\uf0a7\uf0b7]"
BOX = re.compile(r"[☐☑☒□❏❑]|\[[ xX]\](?![(\[])")
LABEL = r"(?:\d{1,2}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
# A capital with a full stop is left out: it is as often an initial. "2.5 million" is no section number either.
MARKER = re.compile(
    rf"(?:{BULLET}|\(?{LABEL}\)|(?:\d{{1,2}}|[a-z]|[ivx]{{2,5}}|[IVX]{{2,5}})\.|"
    rf"\d{{1,2}}(?:\.\d{{1,2}})+(?:\.|(?=\s+[A-Z“\"(][a-z ])|(?<=\.\d\.\d)))[ \t\xa0]+(?=\S)"
)
BOX_ANSWER = re.compile(rf"(?i:yes|no)\W{{0,3}}(?:{BOX.pattern})|(?:{BOX.pattern})\s*(?i:yes|no)\b(?!\s+[a-z])")
SPEAKER = re.compile(r"\0*[A-Z][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,2}\0*:(?=\0* )")
HASHES = re.compile(r"#{1,6}[ \t]+(?=\S)")
LINE_BREAK = re.compile(r"\r\n?|\n")
LINE = re.compile(r"\S(?:[^\r\n\f\u2028\u2029]*\S)?")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")
SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]*$")
UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|that|is|are|was|were|not|Mr\.|Mrs\.|Ms\.|Dr\.))$"
)
WRAP_WIDTHS = range(30, 161)
LONGEST_HEADING = 80


def plain_blocks(text: str) -> list[Block]:
    """Return the blocks of `text`. Hard-wrapped lines are one block; a block leaves out its list marker."""
    spans = [span for lines in _runs(text) for span in _unwrap(text, lines)]
    blocks = []
    styles: list[str] = []
    for n, (start, end) in enumerate(spans):
        if hashes := HASHES.match(text, start, end):
            blocks.append(Block(hashes.end(), end, "heading", hashes.group().count("#")))
            continue
        marker = MARKER.match(text, start, end)
        start = marker.end() if marker else start
        listed = marker and not marker.group()[0].isdigit()
        if not listed and n + 1 < len(spans) and _is_heading(text[start:end], numbered=bool(marker)):
            blocks.append(Block(start, end, "heading", 1))
        elif marker:
            style = _style(marker.group().strip(), styles)
            styles = [*styles[: styles.index(style)], style] if style in styles else [*styles, style]
            blocks.append(Block(start, end, "item", len(styles)))
            continue
        else:
            blocks.append(Block(start, end))
        styles = []
    return blocks


def _runs(text: str) -> Iterator[list[Range]]:
    """Yield the lines between blank lines. A blank line in the middle of a sentence, as at a page break, is none."""
    run: list[Range] = []
    for line in LINE.finditer(text):
        if run and BLANK_LINE.search(text, run[-1][1], line.start()):
            before = text[run[-1][0] : run[-1][1]]
            if not (UNFINISHED.search(before[-8:]) and line.group()[0].islower()):
                yield run
                run = []
        run.append(line.span())
    if run:
        yield run


def _unwrap(text: str, spans: Sequence[Range]) -> Iterator[Range]:
    lines = [text[start:end] for start, end in spans]
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    # Lines of about one length may also be a list of statements, one a line. Prose shows itself by its sentences.
    wrapped = width in WRAP_WIDTHS and (
        any(map(SENTENCE_END.search, lines)) or any(_runs_on(line, after) for line, after in pairwise(lines))
    )
    start = spans[0][0]
    for n, (line, after) in enumerate(pairwise(lines)):
        full = wrapped and len(line) + len(after.split(None, 1)[0]) >= 0.8 * width
        if not _continues(line, after, full=full):
            yield start, spans[n][1]
            start = spans[n + 1][0]
    yield start, spans[-1][1]


def _runs_on(line: str, after: str) -> bool:
    return bool(UNFINISHED.search(line[-8:])) or (after[0].islower() and not SENTENCE_END.search(line[-8:]))


def form_line_continues(line: str, after: str) -> bool | None:
    """Say whether two lines of a form are one question. None if no box is near the break between them."""
    if BOX.match(after) or BOX.search(line[-8:]):
        return bool(BOX_ANSWER.match(after) or BOX.fullmatch(line))
    return None


def _continues(line: str, after: str, *, full: bool) -> bool:
    if HASHES.match(line) or HASHES.match(after) or not any(map(str.isalnum, after)):
        return False
    if (in_form := form_line_continues(line, after)) is not None:
        return in_form
    if SPEAKER.match(after) and (SPEAKER.match(line) or SENTENCE_END.search(line[-8:])):
        return False
    if marker := MARKER.match(after):  # unless the wrap fell just before "(30)" in "thirty (30) days"
        mid_sentence = line[-1].isalpha() and not line.endswith((" and", " or")) and not MARKER.match(line)
        return full and mid_sentence and any(map(str.isdigit, marker.group())) and not after[marker.end()].isupper()
    return _runs_on(line, after) or (full and not (line.isupper() and not after.isupper()))


def _is_heading(line: str, *, numbered: bool) -> bool:
    """A short line in capitals or title case, or of a few words, with no closing punctuation."""
    if len(line) > LONGEST_HEADING or line[-1] in ".,;:!?\"”'’" or not line[0].isupper() or ": " in line:
        return False
    if BOX.search(line):
        return False
    words = line.split()
    return len(words) <= (7 if numbered else 3) or all(not word[0].islower() for word in words if len(word) > 4)


def _style(marker: str, open_styles: Sequence[str]) -> str:
    """Reduce a marker to what its siblings share: "(b)" and "(c)" are both "(a)"."""
    if re.fullmatch(r"\(?[ivx]+[.)]", marker) and (len(marker.strip("().")) > 1 or open_styles):
        return re.sub(r"[ivx]+", "i", marker)
    return re.sub(r"\d+", "1", re.sub(r"[A-Z]+", "A", re.sub(r"[a-z]+", "a", marker)))
