"""The stems of WordNet's glosses and examples, as sparse matrices with a row for each synset."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from scipy.sparse import csr_array

from entails.resources import progress
from entails.resources.arrays import Arrays, cached_arrays
from entails.senses.choices import Choices
from entails.text.words import analyzer_fingerprint, encodable, stems
from entails.wordnet.compiler import ENTRY
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import Ints, bounds_of


class Descriptions:
    """A cell of `glosses` is 1 where the synset's gloss has the stem; `full` adds the examples."""

    def __init__(self, arrays: Arrays) -> None:
        self._numbers = {stem: n for n, stem in enumerate(arrays["stems"].tobytes().decode().split())}
        self.width = len(self._numbers) + 1  # the last column stands for every stem that no description has
        self.glosses, self.full = (self._matrix(arrays[name], arrays[f"{name}_bounds"]) for name in ("glosses", "full"))
        documents = np.bincount(self.full.indices, minlength=self.width)
        self.idf = np.log(self.full.shape[0] / np.maximum(documents, 1))
        self.columns = lru_cache(1 << 17)(self._columns)

    def _columns(self, lemma: str) -> tuple[int, ...]:
        return tuple(self._numbers.get(stem, self.width - 1) for stem in content_stems(lemma))

    def _matrix(self, columns: Ints, bounds: Ints) -> csr_array:
        return csr_array((np.ones(len(columns), np.int8), columns, bounds), shape=(len(bounds) - 1, self.width))


@cache
def load_descriptions(wordnet: WordNet) -> Descriptions:
    """Return the descriptions of a WordNet. Those of WordNet 3.0 are compiled once per machine."""
    if not wordnet.is_standard:
        return Descriptions(_compile(wordnet))
    return Descriptions(cached_arrays(f"{ENTRY}-stems-{analyzer_fingerprint()}", lambda: _compile(wordnet)))


@lru_cache(1 << 17)
def content_stems(lemma: str) -> tuple[str, ...]:
    """Return the stems of a lemma: none for a stop word or punctuation, and several for a multiword lemma."""
    return tuple(stems(encodable(lemma)))


def content_words(choices: Choices, window: int) -> tuple[Ints, Ints]:
    """Return (target, token) for the content words in each target's window."""
    counted = np.flatnonzero([bool(content_stems(token.lemma)) for token in choices.tokens])
    return choices.neighbours(counted, window)


def _compile(wordnet: WordNet) -> Arrays:
    numbers: dict[str, int] = {}

    def columns(texts: Iterable[str]) -> list[int]:
        return sorted({numbers.setdefault(stem, len(numbers)) for text in texts for stem in stems(text)})

    rows: dict[str, list[list[int]]] = {"glosses": [], "full": []}
    with progress.task("Compiling WordNet's glosses"):
        for synset in wordnet.all_synsets():
            rows["glosses"].append(columns([synset.gloss]))
            rows["full"].append(columns([synset.gloss, *synset.examples]))
    return {
        "stems": np.frombuffer(" ".join(numbers).encode(), np.uint8),
        **{name: np.array([column for row in found for column in row], np.int32) for name, found in rows.items()},
        **{f"{name}_bounds": bounds_of(map(len, found)).astype(np.int32) for name, found in rows.items()},
    }
