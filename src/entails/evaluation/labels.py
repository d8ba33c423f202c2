"""The labels that data sets give to pairs and claims, brought to entails's own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from entails.errors import InputError
from entails.readers.fields import fold_name
from entails.readers.records import Pair

UNLABELLED = "-"
"""What SNLI and MNLI write where their annotators did not agree."""

_PAIR_SPELLINGS = {
    "entailment": ("entails", "entailed", "yes", "true"),
    "neutral": ("unknown",),
    "contradiction": ("contradicts", "contradictory"),
    "no_entailment": ("not_entailment", "non-entailment", "not_entailed", "no", "false"),
}
_CLAIM_SPELLINGS = {
    "supported": ("supports", "entailment", "true", "yes"),
    "contradicted": ("refutes", "refuted", "contradiction"),
    "disputed": (),
    "unsupported": ("neutral", "not enough info"),
    "not_supported": ("false", "no"),
    "skipped": (),
}
PAIR_LABELS = tuple(_PAIR_SPELLINGS)
CLAIM_LABELS = tuple(_CLAIM_SPELLINGS)


def _by_spelling(spellings: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    return {fold_name(word): label for label, others in spellings.items() for word in (label, *others)}


_PAIR_TABLE, _CLAIM_TABLE = _by_spelling(_PAIR_SPELLINGS), _by_spelling(_CLAIM_SPELLINGS)


def pair_label(label: str | None, where: str) -> str:
    """Return one of `PAIR_LABELS`.

    >>> pair_label("NO ENTAILMENT", "pair 1"), pair_label("TRUE", "pair 2")
    ('no_entailment', 'entailment')
    """
    return _look_up(label, _PAIR_TABLE, where)


def claim_label(label: str | None, where: str) -> str:
    """Return one of `CLAIM_LABELS`."""
    return _look_up(label, _CLAIM_TABLE, where)


def with_standard_labels(pairs: Iterable[Pair], name: str) -> list[Pair]:
    """Return the pairs of one data set with `PAIR_LABELS`, leaving out those marked `UNLABELLED`.

    Beside UNKNOWN, NO means contradiction, as in the three-way RTE-3.
    """
    kept = [pair for pair in pairs if pair.label != UNLABELLED]
    if not kept:
        raise InputError(f"{name}: no pair has a label; give each one of {', '.join(PAIR_LABELS)}")
    spelled = [(pair.label or "").lower() for pair in kept]
    labels = [pair_label(pair.label, f"{name}, pair {pair.id}") for pair in kept]
    three_way = "unknown" in spelled and "contradiction" not in labels
    return [
        replace(pair, label="contradiction" if three_way and word == "no" else label)
        for pair, word, label in zip(kept, spelled, labels, strict=True)
    ]


def _look_up(label: str | None, table: Mapping[str, str], where: str) -> str:
    if label is not None and (found := table.get(fold_name(label))):
        return found
    cause = "it has no label" if label is None else f"unknown label {label[:40]!r}"
    why = " (data sets number their labels in different orders)" if label and label.lstrip("-").isdigit() else ""
    raise InputError(f"{where}: {cause}{why}; write one of {', '.join(dict.fromkeys(table.values()))}")
