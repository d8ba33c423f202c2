"""WordNet 3.0 as arrays, and its similarity measures. `docs/similarity.md` is the manual.

The names here are imported when they are first used, so that `--help` can list the measures without NumPy.
"""

from typing import TYPE_CHECKING

from entails.lazy import lazy_names

if TYPE_CHECKING:
    from entails.wordnet.comparison import (
        Comparer,
        Similarity,
        load_comparer,
        similarities,
        similarity,
        similarity_matrix,
    )
    from entails.wordnet.compiler import load_wordnet
    from entails.wordnet.lexicon import Sense, Synset, WordNet
    from entails.wordnet.measures import MEASURES, synset_scores
    from entails.wordnet.taxonomy import Taxonomy

__all__ = [
    "MEASURES",
    "Comparer",
    "Sense",
    "Similarity",
    "Synset",
    "Taxonomy",
    "WordNet",
    "load_comparer",
    "load_wordnet",
    "similarities",
    "similarity",
    "similarity_matrix",
    "synset_scores",
]

_MODULES = {
    "entails.wordnet.lexicon": ("Sense", "Synset", "WordNet"),
    "entails.wordnet.compiler": ("load_wordnet",),
    "entails.wordnet.taxonomy": ("Taxonomy",),
    "entails.wordnet.measures": ("MEASURES", "synset_scores"),
    "entails.wordnet.comparison": (
        "Comparer",
        "Similarity",
        "load_comparer",
        "similarities",
        "similarity",
        "similarity_matrix",
    ),
}

if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _MODULES)
