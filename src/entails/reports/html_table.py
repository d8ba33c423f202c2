"""Results as a table for a notebook. It has no script or style sheet, which notebook viewers strip."""

from collections import Counter
from collections.abc import Sequence
from html import escape

from entails.readers.records import BadCase
from entails.reports.html_entries import headline, shown_evidence
from entails.reports.lines import colour, mark
from entails.reports.phrases import counted, location, printable
from entails.reports.spans import Piece, shown_pieces
from entails.results import Evidence, Novelty, Result

MOST_ROWS = 100

_TINTS = {"green": "#1f9d55", "red": "#e5484d", "magenta": "#a35ee0", "yellow": "#d99a06", "cyan": "#3b8fd9"}
_SIDES = {"entailment": "for", "contradiction": "against", "neutral": "closest"}
_UNDERLINES = {"unsupported": "dashed", "contradicted": "solid"}
_CELL = "text-align:left;vertical-align:top;padding:.6em .8em"


def html_table(results: Sequence[Result | Novelty | BadCase]) -> str:
    """Return the first `MOST_ROWS` results, under a count of them all."""
    counts = Counter(headline(result)[1] for result in results)
    caption = ", ".join(f"{number:,} {outcome}" for outcome, number in counts.items()) or "No results"
    if len(results) > MOST_ROWS:
        caption += f" ({counted(len(results) - MOST_ROWS, 'result')} not shown)"
    rows = "".join(map(_row, results[:MOST_ROWS]))
    return f'<table style="border-collapse:collapse"><caption style="{_CELL}">{caption}</caption>{rows}</table>'


def _row(result: Result | Novelty | BadCase) -> str:
    group, outcome, text = headline(result)
    claim = "".join(map(_piece, shown_pieces(result))) if isinstance(result, Result) else _text(text)
    lines = [f"<b>{claim}</b>" + (f" <small>{_text(group)}</small>" if group else "")]
    if not isinstance(result, BadCase):
        lines += [_quote(evidence, is_near=evidence not in result.evidence) for evidence in shown_evidence(result)]
        lines += [f"<i>{_text(reason)}</i>" for reason in result.reasons]
    edge = f"border-left:4px solid {_tint(outcome)};white-space:nowrap"
    return (
        f'<tr><th style="{_CELL};{edge}">{mark(outcome).plain} {outcome}</th>'
        f'<td style="{_CELL};line-height:1.7">{"<br>".join(lines)}</td></tr>'
    )


def _piece(piece: Piece) -> str:
    if piece.label is None:
        return _inert(piece.text)
    style = f"text-decoration:underline {_UNDERLINES[piece.label]} {_tint(piece.label)} 2px;text-underline-offset:.2em"
    return f'<u title="{piece.label}" style="{style}">{_inert(piece.text)}</u>'


def _quote(evidence: Evidence, *, is_near: bool) -> str:
    label = "neutral" if is_near else evidence.label
    quote = f'<mark style="background:{_tint(label)}33;color:inherit">{_text(evidence.text)}</mark>'
    return f"{_SIDES[label]}: {quote} <small>{_text(location(evidence))}</small>"


def _tint(outcome: str) -> str:
    return _TINTS.get(colour(outcome), "#888888")


def _text(text: str) -> str:
    return _inert(printable(text))


def _inert(text: str) -> str:
    return escape(text).replace("$", "<span>$</span>")  # notebooks would typeset $...$ as mathematics
