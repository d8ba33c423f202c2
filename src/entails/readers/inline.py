"""The HTML and the footnote marks in Markdown text, and the arithmetic of ranges.

This is stricter than CommonMark about what a tag is, since hiding part of `List<String>` would change what it says.
"""

import re
from collections.abc import Iterable, Iterator

from entails.text.document import Range

_BREAKING_TAGS = """
    blockquote br caption center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre section summary
    table tbody td th thead tr ul
"""
_INLINE_TAGS = "a abbr b cite code del em font i img ins kbd mark picture s small source span strong sub sup u wbr"
_BREAKING = frozenset(_BREAKING_TAGS.split())
_KNOWN = _BREAKING | frozenset(_INLINE_TAGS.split())

_MARKUP = re.compile(
    r"""(?P<unread><!--|<(?P<whole>script|style|s|del|strike)\b(?:\s[^<>]*+)?>)
    | </?(?P<name>[a-z][\w-]*+)(?:\s++[\w:-]++\s*+=[^<>]*+|\s++(?:open|hidden))?\s*+/?>
    | \[\^[^\[\]\s]++\]:?""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]*+)>")


class TagFinder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tags = _KNOWN | {name.lower() for name in _CLOSING_TAG.findall(text)}

    def find(self, start: int, end: int) -> Iterator[tuple[Range, bool]]:
        """Yield what is not read, and whether it parts the words on either side, as `<br>` and `<li>` do."""
        text, absent = self._text, set()
        while found := _MARKUP.search(text, start, end):
            first, start = found.span()
            name, before, after = (found["name"] or "").lower(), text[first - 1 : first], text[start : start + 1]
            if found["unread"]:
                closer = f"</{found['whole']}>" if found["whole"] else "-->"
                if closer in absent or (last := text.find(closer, start, end)) < 0:
                    absent.add(closer)
                else:
                    start = last + len(closer)
                    yield (first, start), False
            elif name == "sup" and before.isdigit() and text[start : start + 2].lstrip("-−")[:1].isdigit():
                continue  # 10<sup>6</sup> is not 106
            elif not name or name in self._tags:
                yield (first, start), name in _BREAKING and not (name == "br" and (before.isspace() or after.isspace()))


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
