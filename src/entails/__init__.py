"""Do these documents back up this claim, contradict it, or is it new?

The names here are imported when they are first used, so that `import entails` is instant.
"""

from typing import TYPE_CHECKING

from entails.lazy import lazy_names

if TYPE_CHECKING:
    from entails.checker import Checker, check, check_cases
    from entails.corpus import Corpus
    from entails.errors import EntailsError
    from entails.feed import novel_and_add
    from entails.index.updating import IndexUpdate, update_index
    from entails.judges import judge, judge_pairs
    from entails.novelty import digest, iter_novel, novel
    from entails.readers.records import BadCase, Case, Claim, Pair
    from entails.reports.html import Report
    from entails.results import CaseResult, Citation, Evidence, Judgement, Novelty, Result, Unbacked
    from entails.senses.disambiguation import disambiguate, disambiguate_texts
    from entails.senses.results import WordSense
    from entails.text.document import Document
    from entails.wordnet import Similarity, load_wordnet, similarities, similarity, similarity_matrix

_MODULES = {
    "entails.errors": ("EntailsError",),
    "entails.text.document": ("Document",),
    "entails.readers.records": ("BadCase", "Case", "Claim", "Pair"),
    "entails.wordnet": ("Similarity", "load_wordnet", "similarities", "similarity", "similarity_matrix"),
    "entails.senses.results": ("WordSense",),
    "entails.senses.disambiguation": ("disambiguate", "disambiguate_texts"),
    "entails.judges": ("judge", "judge_pairs"),
    "entails.results": ("CaseResult", "Citation", "Evidence", "Judgement", "Novelty", "Result", "Unbacked"),
    "entails.corpus": ("Corpus",),
    "entails.feed": ("novel_and_add",),
    "entails.index.updating": ("IndexUpdate", "update_index"),
    "entails.novelty": ("digest", "iter_novel", "novel"),
    "entails.reports.html": ("Report",),
    "entails.checker": ("Checker", "check", "check_cases"),
}

__all__ = [
    "BadCase",
    "Case",
    "CaseResult",
    "Checker",
    "Citation",
    "Claim",
    "Corpus",
    "Document",
    "EntailsError",
    "Evidence",
    "IndexUpdate",
    "Judgement",
    "Novelty",
    "Pair",
    "Report",
    "Result",
    "Similarity",
    "Unbacked",
    "WordSense",
    "check",
    "check_cases",
    "digest",
    "disambiguate",
    "disambiguate_texts",
    "iter_novel",
    "judge",
    "judge_pairs",
    "load_wordnet",
    "novel",
    "novel_and_add",
    "similarities",
    "similarity",
    "similarity_matrix",
    "update_index",
]


if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _MODULES)


def __dir__() -> list[str]:
    return __all__
