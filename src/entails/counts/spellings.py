"""Tie stems back to the words that they come from."""

import re

from entails.text.words import stems

WORD = re.compile(r"[^\W_]+")


def spellings(text: str) -> dict[str, str]:
    """Return each stem of `text`, in order, with the first word that has it.

    >>> spellings("The ferries sail, and one ferry sank.")
    {'ferri': 'ferries', 'sail': 'sail', 'one': 'one', 'sank': 'sank'}
    """
    words = {stem: word for word in reversed(WORD.findall(text)) for stem in stems(word)}
    return {stem: words.get(stem, stem) for stem in stems(text)}
