"""Do these documents back up this claim, contradict it, or is it new?

The names here are imported when they are first used, so that `import entails` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from entails.corpus.batch import check, check_cases
    from entails.corpus.corpus import Corpus
    from entails.corpus.results import Evidence, Novelty, Result
    from entails.errors import EntailsError
    from entails.judges import Judgement, judge, judge_pairs
    from entails.readers.records import BadCase, Case, Claim, Pair
    from entails.text.document import Document

_MODULES = (
    "entails.errors",
    "entails.text.document",
    "entails.corpus.results",
    "entails.readers.records",
    "entails.judges",
    "entails.corpus.corpus",
    "entails.corpus.batch",
)

__all__ = [
    "BadCase",
    "Case",
    "Claim",
    "Corpus",
    "Document",
    "EntailsError",
    "Evidence",
    "Judgement",
    "Novelty",
    "Pair",
    "Result",
    "check",
    "check_cases",
    "judge",
    "judge_pairs",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'entails' has no attribute {name!r}")
    return next(getattr(module, name) for module in map(import_module, _MODULES) if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
