"""What disambiguation returns."""

from dataclasses import dataclass
from typing import Any

from entails.wordnet.lexicon import nltk_synset


@dataclass(frozen=True, slots=True)
class RankedSense:
    """A candidate sense and its score."""

    key: str
    synset: str
    gloss: str
    score: float

    def to_nltk(self) -> Any:
        """Return NLTK's synset. It needs the `nltk` package and NLTK's own copy of WordNet."""
        return nltk_synset(self.synset)


@dataclass(frozen=True, slots=True)
class WordSense:
    """The sense of one word. `key`, `synset`, `gloss` and `score` are None if no sense was chosen."""

    id: str | None
    document: str | None
    word: str
    start: int
    end: int
    lemma: str
    pos: str | None
    key: str | None
    synset: str | None
    gloss: str | None
    score: float | None
    """A probability for `neural`; for the other methods, the overlap or the weight."""
    tied: bool
    """Whether several senses shared the best score, so that the back-off decided."""
    ranking: tuple[RankedSense, ...]
    """The best senses in order, as many as the option `top` asks for."""

    def to_nltk(self) -> Any:
        """Return NLTK's synset, or None. It needs the `nltk` package and NLTK's own copy of WordNet."""
        return nltk_synset(self.synset) if self.synset else None
