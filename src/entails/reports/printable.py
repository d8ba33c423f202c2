"""Keep a user's text from acting on the terminal that shows it."""

import re

# Control characters, the marks that reorder bidirectional text, line separators, and surrogates that have no pair.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Return `text` on one line, with a replacement character for each one that a terminal would obey.

    >>> printable("two\n  lines\x1b[2J")
    'two lines�[2J'
    """
    return UNSAFE.sub("\ufffd", " ".join(text.split()))
