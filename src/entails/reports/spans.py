"""Find a result's unbacked words in its claim, which lacks the markup that their offsets count."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from entails.reports.phrases import printable
from entails.results import Result, Unbacked
from entails.text.document import Range

_TOKEN = re.compile(r"[^\W_]+|\S")


class Piece(NamedTuple):
    text: str
    label: str | None = None
    """That of the span which it is, or None for the words between spans."""


def pieces(result: Result) -> list[Piece]:
    """Cut the claim at the edges of its spans. The pieces join to give the claim.

    >>> pieces(Result("0", "It is red.", "unsupported", 0, spans=(Unbacked(6, 9, "red", "unsupported"),)))
    [Piece(text='It is ', label=None), Piece(text='red', label='unsupported'), Piece(text='.', label=None)]
    """
    claim, cut, done = result.claim, [], 0
    for (start, end), label in sorted(_places(result)):
        if end > (start := max(start, done)):
            cut += [Piece(claim[done:start]), Piece(claim[start:end], label)]
            done = end
    return [piece for piece in (*cut, Piece(claim[done:])) if piece.text]


def shown_pieces(result: Result) -> list[Piece]:
    """As `pieces`, but they join to give the printable form of the claim."""
    shown: list[Piece] = []
    whole = pieces(result)
    for position, (text, label) in enumerate(whole):
        # A span has no white space at its edges, so the pieces between spans hold all that must be kept.
        before, after = "|" * (position > 0), "|" * (position + 1 < len(whole))
        shown.append(Piece(printable(before + text + after).removeprefix(before).removesuffix(after), label))
    return shown


def _places(result: Result) -> list[tuple[Range, str]]:
    written, origin = result.written or result.claim, result.start or 0
    shared = _shared(written, result.claim) if result.spans else {}

    def place(span: Unbacked) -> Range | None:
        start, end = span.start - origin, span.end - origin
        if start >= 0 and written[start:end] == span.text:
            return _extent([shared[at] for at in range(start, end) if at in shared])
        return _extent(list(_shared(span.text, result.claim).values()))  # a result built from JSON lacks `written`

    return [(found, span.label) for span in result.spans if (found := place(span))]


def _extent(offsets: list[int]) -> Range | None:
    return (min(offsets), max(offsets) + 1) if offsets else None


def _shared(written: str, claim: str) -> dict[int, int]:
    """Return the offset in `claim` of each character of `written` that it keeps, apart from white space."""
    before, after = (list(_TOKEN.finditer(text)) for text in (written, claim))
    shared: dict[int, int] = {}
    for tag, i, i_end, j, j_end in _edits([token[0] for token in before], [token[0] for token in after]):
        if tag in ("equal", "replace"):  # markup inside a word, as in H<sub>2</sub>O, makes several tokens one
            old, new = ([at for t in side for at in range(*t.span())] for side in (before[i:i_end], after[j:j_end]))
            for kind, k, k_end, m, m_end in _edits([written[at] for at in old], [claim[at] for at in new]):
                shared.update(zip(old[k:k_end], new[m:m_end], strict=True) if kind == "equal" else ())
    return shared


def _edits(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    # Matching takes quadratic time, which a long block of code that differs only in its white space must not cost.
    return [("equal", 0, len(old), 0, len(new))] if old == new else SequenceMatcher(None, old, new).get_opcodes()
