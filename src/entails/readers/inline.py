"""Finding the markup inside a Markdown block, by offset.

Markdown parsers give no offsets below the line. This scanner is also stricter than CommonMark about what is markup,
since hiding the stars of `2*3*4` or the brackets of `List<String>` would change what the text says.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from entails.text.document import Range

_BREAKING_TAGS = """
    blockquote br caption center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre section summary
    table tbody td th thead tr ul
"""
_INLINE_TAGS = "a abbr b cite code del em font i img ins kbd mark picture s small source span strong sub sup u wbr"
_BREAKING = frozenset(_BREAKING_TAGS.split())
_KNOWN = _BREAKING | frozenset(_INLINE_TAGS.split())

_TARGET = (
    r"""\((?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?:\s+"[^"]{0,300}+"|\s+'[^']{0,300}+')?\)|\(<[^<>\n]{0,2000}+>\)"""
)
_TOKEN = re.compile(
    rf"""
      (?P<escape>\\[!-/:-@\[-`{{-~\r\n])
    | (?P<ticks>`++)
    | (?P<unread><!--|<(?i:script|style)\b)
    | (?P<autolink><(?:https?://|mailto:)[^<>\s]++>)
    | (?P<tag></?(?P<name>[A-Za-z][\w-]*+)(?:\s++[\w:-]++\s*+=[^<>]*+|\s++(?:open|hidden))?\s*+/?>)
    | (?P<image>!\[[^\[\]]*+\](?:{_TARGET}|\[[^\[\]]*+\]))
    | (?P<footnote>\[\^[^\[\]\s]++\]:?|\[![A-Z]++\])
    | (?P<open>\[)
    | (?P<close>\](?P<target>{_TARGET}|\[(?P<label>[^\[\]]*+)\])?)
    | (?P<emphasis>\*++|_++|~~++)
    | (?P<ampersand>&amp;)
    """,
    re.VERBOSE,
)
_TICKS = re.compile("`+")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]*+)>")
_ENDS = {"<!--": "-->", "<script": "</script>", "<style": "</style>"}


@dataclass(slots=True)
class Markup:
    hidden: list[Range] = field(default_factory=list)
    breaks: list[Range] = field(default_factory=list)
    """Tags such as `<br>` and `<li>`, which part the words on either side."""
    code: list[Range] = field(default_factory=list)


class InlineScanner:
    def __init__(self, text: str, link_labels: Iterable[str] = ()) -> None:
        self._text = text
        self._labels = {label.casefold() for label in link_labels}
        self._tags = _KNOWN | {name.lower() for name in _CLOSING_TAG.findall(text)}

    def scan(self, start: int, end: int) -> Markup:
        self._markup = Markup()
        self._brackets: list[int] = []
        self._openers: dict[str, list[Range]] = {"*": [], "_": [], "~": []}
        self._absent: set[str] = set()
        self._closing_ticks = _pair_ticks(self._text, start, end)
        position = start
        while token := _TOKEN.search(self._text, position, end):
            position = self._take(token, end)
        return self._markup

    def _take(self, token: re.Match[str], end: int) -> int:
        """Record what the token hides, and return where to go on."""
        first, last = token.span()
        match token.lastgroup:
            case "escape":
                self._hide((first, first + 1))
            case "ampersand":
                self._hide((first + 1, last))
            case "autolink":
                self._hide((first, first + 1), (last - 1, last))
            case "image" | "footnote":
                self._hide((first, last))
            case "open":
                self._brackets.append(first)
            case "close":
                return self._close_link(token)
            case "ticks":
                return self._code_span(first, last)
            case "unread":
                return self._unread(token, end)
            case "tag":
                self._tag(token)
            case "emphasis":
                self._emphasis(first, last)
        return last

    def _hide(self, *ranges: Range) -> None:
        self._markup.hidden.extend(ranges)

    def _close_link(self, token: re.Match[str]) -> int:
        if not self._brackets:
            return token.start() + 1
        opening = self._brackets.pop()
        label = token["label"] or self._text[opening + 1 : min(token.start(), opening + 200)]
        if (token["target"] and token["label"] is None) or label.casefold() in self._labels:
            self._hide((opening, opening + 1), token.span())
            return token.end()
        return token.start() + 1

    def _code_span(self, first: int, last: int) -> int:
        if (closing := self._closing_ticks.get(first)) is None:
            return last
        self._hide((first, last), closing)
        self._markup.code.append((first, closing[1]))
        return closing[1]

    def _unread(self, token: re.Match[str], end: int) -> int:
        closer = _ENDS.get(token.group().lower(), "-->")
        found = -1 if closer in self._absent else self._text.find(closer, token.end(), end)
        if found < 0:
            self._absent.add(closer)
            return token.end()
        self._hide((token.start(), found + len(closer)))
        return found + len(closer)

    def _tag(self, token: re.Match[str]) -> None:
        name = token["name"].lower()
        before, after = self._around(*token.span())
        if name not in self._tags or (name == "sup" and before.isdigit() and after.isdigit()):
            return  # 10<sup>6</sup> is not 106
        self._hide(token.span())
        if name in _BREAKING and not (name == "br" and (before.isspace() or after.isspace())):
            self._markup.breaks.append(token.span())

    def _emphasis(self, first: int, last: int) -> None:
        before, after = self._around(first, last)
        openers = self._openers[self._text[first]]
        in_word = before.isalnum() and after.isalnum()
        if in_word and (last - first == 1 or self._text[first] == "_" or (before + after).isdigit()):
            return
        if openers and not before.isspace() and not (after.isalnum() and before in "([\"'“‘"):
            self._close_emphasis(openers, first, last)
        elif not after.isspace():
            openers.append((first, last))

    def _close_emphasis(self, openers: list[Range], first: int, last: int) -> None:
        while openers and first < last:
            start, end = openers.pop()
            size = min(end - start, last - first)
            self._hide((end - size, end), (first, first + size))
            if self._text[first] == "~":
                self._hide((end, first))  # struck text is withdrawn
            first += size
            if end - size > start:
                openers.append((start, end - size))

    def _around(self, first: int, last: int) -> tuple[str, str]:
        return self._text[first - 1] if first else " ", self._text[last : last + 1] or " "


def _pair_ticks(text: str, start: int, end: int) -> dict[int, Range]:
    """Map each run of backticks to the next run of the same length."""
    following: dict[int, Range] = {}
    latest: dict[int, int] = {}
    for run in _TICKS.finditer(text, start, end):
        size = run.end() - run.start()
        if size in latest:
            following[latest[size]] = run.span()
        latest[size] = run.start()
    return following


def merge(ranges: Iterable[Range]) -> list[Range]:
    """Sort ranges, and join those that touch."""
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def between(start: int, end: int, ranges: Iterable[Range]) -> Iterator[Range]:
    """Yield the parts of start to end that the ranges, which lie within it, do not cover."""
    for first, last in merge(ranges):
        if start < first:
            yield start, first
        start = last
    if start < end:
        yield start, end
