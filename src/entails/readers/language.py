"""Telling that a text is clearly not English. In doubt, it is English."""

import re

from entails.errors import InputError
from entails.text.words import STOP_WORDS

_WORD = re.compile(r"(?<![\w./@=-])[^\W\d_]+(?![\w/@=-]|\.\w)")
_TABLE_ROW = re.compile(r"^.*\|.*$", re.MULTILINE)
_WINDOWS, _WINDOW_SIZE = 16, 600
_LEAST_WORDS, _LEAST_BYTES = 5, 24
_LEAST_SHARE = 90  # per cent
_NOT_FOREIGN = ("en", "un", "sco", "la")  # what the detector takes for Scots or Latin is English with odd words


def foreign_language(text: str) -> str | None:
    """Name the language of a text that is clearly not English, else return None.

    Names would mislead the detector, so words with a capital and the rows of tables are kept from it.

    >>> foreign_language("Die Fähre ist seit Montag wieder in Betrieb und fährt auf der alten Route.")
    'German'
    >>> foreign_language("Ursula von der Leyen, Rio de Janeiro, Les Misérables")
    """
    whole = _sample(text)
    prose = _TABLE_ROW.sub("", whole) if "|" in whole else whole
    words = [word for word in _WORD.findall(prose) if not word[0].isupper()]
    if 2 * len(prose) < len(whole) or 10 * sum(len(word) > 2 and word in STOP_WORDS for word in words) > len(words):
        return None
    import pycld2

    sample = " ".join(words)
    other_script = sum(character > "\u036f" for character in sample) if not sample.isascii() else 0
    if len(sample.encode()) < _LEAST_BYTES or (len(words) < _LEAST_WORDS and other_script < len(sample) / 2):
        return None
    is_sure, _, ((language, code, share, _), *_) = pycld2.detect(sample, isPlainText=True)
    return (
        str(language).partition("_")[0].title()
        if is_sure and share >= _LEAST_SHARE and code not in _NOT_FOREIGN
        else None
    )


def require_english(text: str, where: str) -> None:
    if language := foreign_language(text):
        raise InputError(f"{where}: the text is not English (it looks like {language}); translate it first")


def _sample(text: str) -> str:
    if len(text) <= _WINDOWS * _WINDOW_SIZE:
        return text
    step = len(text) // _WINDOWS
    return " ".join(text[index * step : index * step + _WINDOW_SIZE] for index in range(_WINDOWS))
