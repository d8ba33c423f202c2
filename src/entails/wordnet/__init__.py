"""WordNet 3.0 as arrays, and its similarity measures. `docs/similarity.md` is the manual."""

from entails.wordnet.comparison import Comparer, Similarity, load_comparer, similarities, similarity, similarity_matrix
from entails.wordnet.lexicon import Sense, Synset, WordNet, load_wordnet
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
