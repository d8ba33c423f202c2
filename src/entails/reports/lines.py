"""Lines of styled text, and their layout for a terminal or a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from entails.reports.phrases import printable

_NARROWEST = 20
_LOOKS = {
    "supported": ("✓", "green"),
    "contradicted": ("✗", "red"),
    "disputed": ("±", "magenta"),
    "unsupported": ("?", "yellow"),
    "skipped": ("–", "dim"),
    "repeated": ("=", "cyan"),
    "conflicting": ("✗", "red"),
    "new": ("+", "green"),
    "entailment": ("✓", "green"),
    "contradiction": ("✗", "red"),
    "neutral": ("?", "yellow"),
    "no_entailment": ("?", "yellow"),
    "empty": ("–", "dim"),
    "error": ("!", "red"),
}
_UNKNOWN_LOOK = ("·", "none")


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph with a label in its margin."""

    margin: Text | str = ""
    body: Text | str = ""


def plain(text: str, style: str = "") -> Text:
    """Return a user's text in a form that is shown and never obeyed."""
    return Text(printable(text), style)


def colour(outcome: str) -> str:
    """Return the style of a verdict, status or label."""
    return _LOOKS.get(outcome, _UNKNOWN_LOOK)[1]


def mark(outcome: str) -> Text:
    """Return the symbol of a verdict, status or label, which tells them apart where colour cannot."""
    symbol, style = _LOOKS.get(outcome, _UNKNOWN_LOOK)
    return Text(symbol, f"bold {style}")


def badge(outcome: str, width: int = 0) -> Text:
    """Return the symbol and the name of a verdict, status or label, padded to `width`."""
    text = Text.assemble(mark(outcome), " ", plain(outcome, colour(outcome)))
    text.pad_right(max(0, width - text.cell_len))
    return text


def render(lines: Iterable[Line], console: Console | None = None) -> Iterator[str]:
    """Lay out lines for `console`, or for standard output.

    Only on a terminal are they wrapped, so that `grep` finds whole sentences in a file.
    """
    console = console or Console()
    for line in lines:
        yield "".join(_paint(row, console) for row in _rows(line, console))


def _rows(line: Line, console: Console) -> Iterator[Text]:
    margin, body = Text.assemble(line.margin), Text.assemble(line.body)
    room = console.width - margin.cell_len
    for row in body.wrap(console, room) if console.is_terminal and room >= _NARROWEST else [body]:
        text = Text.assemble(margin, row)
        text.rstrip()
        yield text
        margin = Text(" " * margin.cell_len)


def _paint(row: Text, console: Console) -> str:
    if console.color_system is None:
        return row.plain + "\n"
    with console.capture() as captured:
        console.print(row, soft_wrap=True)
    return captured.get()
