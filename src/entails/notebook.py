"""A table of verdicts for a notebook. It has no script or style sheet, which notebook viewers strip."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

MOST_ROWS = 100

_TINTS = {
    **dict.fromkeys(("supported", "new", "entailment"), "#1f9d55"),
    **dict.fromkeys(("contradicted", "conflicting", "contradiction", "error"), "#e5484d"),
    **dict.fromkeys(("unsupported", "neutral"), "#d99a06"),
    "disputed": "#a35ee0",
    "repeated": "#3b8fd9",
}
_SIDES = {"entailment": "for", "contradiction": "against", "neutral": "closest"}
_UNDERLINES = {"unsupported": "dashed", "contradicted": "solid"}
_CELL = "text-align:left;vertical-align:top;padding:.6em .8em"


class Row(NamedTuple):
    outcome: str
    text: str
    case: str | None = None
    spans: Sequence[tuple[int, int, str]] = ()
    """The start, end and label of the words of `text` to underline, in order."""
    quotes: Sequence[tuple[str, str, str]] = ()
    """The label, text and place of each piece of evidence."""
    reasons: Sequence[str] = ()


def table(rows: Iterable[Row]) -> str:
    """Return the first `MOST_ROWS` rows, under a count of them all."""
    rows = list(rows)
    counts = Counter(row.outcome for row in rows)
    caption = ", ".join(f"{number:,} {outcome}" for outcome, number in counts.items()) or "No results"
    if len(rows) > MOST_ROWS:
        caption += f" ({len(rows) - MOST_ROWS:,} not shown)"
    body = "".join(map(_row, rows[:MOST_ROWS]))
    return f'<table style="border-collapse:collapse"><caption style="{_CELL}">{caption}</caption>{body}</table>'


def _row(row: Row) -> str:
    lines = [f"<b>{''.join(_underlined(row))}</b>" + (f" <small>{_text(row.case)}</small>" if row.case else "")]
    for label, quote, place in row.quotes:
        mark = f'<mark style="background:{_TINTS[label]}33;color:inherit">{_text(quote)}</mark>'
        lines.append(f"{_SIDES[label]}: {mark} <small>{_text(place)}</small>")
    lines += [f"<i>{_text(reason)}</i>" for reason in row.reasons]
    edge = f"border-left:4px solid {_TINTS.get(row.outcome, '#888888')};white-space:nowrap"
    return (
        f'<tr><th style="{_CELL};{edge}">{row.outcome}</th>'
        f'<td style="{_CELL};line-height:1.7">{"<br>".join(lines)}</td></tr>'
    )


def _underlined(row: Row) -> Iterator[str]:
    done = 0
    for start, end, label in row.spans:
        style = f"text-decoration:underline {_UNDERLINES[label]} {_TINTS[label]} 2px;text-underline-offset:.2em"
        yield _text(row.text[done:start])
        yield f'<u title="{label}" style="{style}">{_text(row.text[max(start, done) : end])}</u>'
        done = max(end, done)
    yield _text(row.text[done:])


def _text(text: str) -> str:
    encodable = text.encode(errors="replace").decode()
    return escape(encodable).replace("$", "<span>$</span>")  # notebooks would typeset $...$ as mathematics
