"""Text that has been cut into tokens with lemmas and parts of speech."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

UNIVERSAL_TAGS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
PENN_TAGS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
"""By the first two letters of the tag."""
KEY_TAGS = dict(zip("12345", "nvara", strict=True))
"""By the digit after the % of a WordNet sense key."""


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a multiword lemma or a punctuation mark."""

    word: str
    lemma: str
    pos: str | None = None
    """`n`, `v`, `a` or `r`, or None for any other or unknown part of speech."""
    start: int = 0
    end: int = 0
    target: bool = False
    """Whether its sense is wanted. The other tokens are context."""
    id: str | None = None


@dataclass(frozen=True, slots=True)
class TaggedText:
    """The sentences of one text. The tokens' offsets count into `text`."""

    text: str
    sentences: Sequence[Sequence[Token]]
    id: str | None = None
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The right sense keys of each token id, where a corpus gives them."""
