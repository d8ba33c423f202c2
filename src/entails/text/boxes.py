"""Put a form's tick boxes into words, since models read an unticked statement as a fact."""

import re
from itertools import pairwise

_BOX = re.compile(r"(?P<empty>[☐□◻❏❑]|(?<![\w\]])\[ \])|[☒☑⊠]|(?<![\w\]])\[[xX✓✔]\]")
_QUESTION = re.compile(r".*[:?]\s*")


def boxes_in_words(text: str) -> str:
    """Word each box with its label, which may stand before it or after it.

    >>> boxes_in_words("[ ] Backups are enabled.")
    'Backups are enabled? No (not ticked).'
    >>> boxes_in_words("Pets allowed: Yes ☐ No ☒")
    'Pets allowed: No (ticked).'
    >>> boxes_in_words("Task: Audit; Done: ☐; Paid by: ☒ Card ☐ Cash")
    'Task: Audit; Done: No (not ticked).; Paid by: Card (ticked). Cash? No (not ticked).'
    """
    return "; ".join(map(_cell, text.split("; "))) if _BOX.search(text) else text


def _cell(text: str) -> str:
    if not (boxes := list(_BOX.finditer(text))):
        return text
    edges = [0, *(edge for box in boxes for edge in box.span()), len(text)]
    opening, *labels = (text[start:end] for start, end in list(pairwise(edges))[::2])
    if not any(map(str.isalnum, labels[-1])):
        cut = asked.end() if (asked := _QUESTION.match(opening)) else 0
        opening, labels = opening[:cut], [opening[cut:], *labels[:-1]]
    words = [_option(label.strip(" .,/|"), not box["empty"]) for box, label in zip(boxes, labels, strict=True)]
    return " ".join([opening.strip(), *(list(filter(None, words)) or ["(not ticked)."])]).strip()


def _option(label: str, is_ticked: bool) -> str:
    if is_ticked:
        return f"{label or 'Yes'} (ticked)."
    if label.lower() in ("yes", "no"):
        return ""
    return f"{label.rstrip('?')}? No (not ticked)." if label else "No (not ticked)."
