"""Score word sense disambiguation against gold keys, as Senseval does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Unpack

from entails.errors import InputError
from entails.readers.files import name_of
from entails.saving import StrPath
from entails.senses.corpora import read_keys, read_sense_corpus
from entails.senses.disambiguation import disambiguate_texts
from entails.senses.settings import SenseOptions, settle
from entails.text.tagged import TaggedText, Token

Keys = Mapping[str | None, Sequence[str]]

PARTS = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


@dataclass(frozen=True, slots=True)
class SenseScores:
    """The scores of all the instances, or of one part of speech."""

    pos: str
    instances: int
    precision: float | None
    """Right answers over answered instances; None if none was answered."""
    recall: float
    f1: float
    coverage: float
    tied: float | None
    """The share of instances that were left to the back-off; None for another system's answers."""
    signature: str


def evaluate_senses(
    paths: Sequence[StrPath],
    *,
    gold: StrPath | None = None,
    answers: StrPath | None = None,
    **options: Unpack[SenseOptions],
) -> list[SenseScores]:
    """Score a method, or a file of `answers`, on the instances of the corpus files that have gold keys.

    An answer is right if it is any of the gold keys. Several answers for one instance share its credit equally.
    """
    settings = settle(options)
    if answers is not None and any(value is not None for value in options.values()):
        raise InputError("answers are only scored; leave out the method and its options")
    given = read_keys(gold) if gold is not None else None
    corpora = [(texts, _gold(path, texts, given)) for path in paths for texts in [read_sense_corpus(path)]]
    submitted = read_keys(answers) if answers is not None else None
    marks = []
    for texts, keys in corpora:
        chosen, ties = _run(texts, options) if submitted is None else (submitted, set())
        tokens = (token for token in _targets(texts) if token.id in keys)
        marks += [(token.pos, _credit(chosen.get(token.id, ()), keys[token.id]), token.id in ties) for token in tokens]
    ran = {"answers": name_of(answers)} if answers is not None else settings
    signature = _signature(paths, ran)
    groups = {"all": marks} | {name: [mark for mark in marks if mark[0] == pos] for pos, name in PARTS.items()}
    return [_scores(name, group, signature, submitted is None) for name, group in groups.items() if group]


def _targets(texts: Iterable[TaggedText]) -> Iterable[Token]:
    return (token for text in texts for sentence in text.sentences for token in sentence if token.target)


def _gold(path: StrPath, texts: Sequence[TaggedText], given: Keys | None) -> Keys:
    beside = Path(str(path).removesuffix(".xml").removesuffix(".data") + ".gold.key.txt")
    own: Keys = {id: keys for text in texts for id, keys in text.keys.items()}
    keys = given or own or (read_keys(beside) if beside.is_file() else {})
    if not any(token.id in keys for token in _targets(texts)):
        cause = "the gold keys are for none of its instances" if keys else f"it has no keys, and there is no {beside}"
        raise InputError(f"{name_of(path)}: {cause}; name its key file with --gold")
    return keys


def _run(texts: Sequence[TaggedText], options: SenseOptions) -> tuple[Keys, set[str | None]]:
    words = [word for results in disambiguate_texts(texts, **(options | SenseOptions(top=0))) for word in results]
    return {word.id: [word.key] for word in words if word.key}, {word.id for word in words if word.tied}


def _credit(chosen: Sequence[str], right: Sequence[str]) -> float | None:
    return sum(key in right for key in chosen) / len(chosen) if chosen else None


def _scores(pos: str, marks: Sequence[tuple[str | None, float | None, bool]], signature: str, ran: bool) -> SenseScores:
    credits = [credit for _, credit, _ in marks if credit is not None]
    right, answered, count = sum(credits), len(credits), len(marks)
    precision = right / answered if answered else None
    tied = sum(is_tied for _, _, is_tied in marks) / count if ran else None
    f1 = 2 * right / (answered + count)
    return SenseScores(pos, count, precision, right / count, f1, answered / count, tied, signature)


def _signature(paths: Sequence[StrPath], settings: Mapping[str, object]) -> str:
    unused = {"top"} if settings.get("backoff") == "random" else {"top", "seed"}
    parts = {
        "task": "wsd",
        **{name: value for name, value in settings.items() if name not in unused},
        "wordnet": "3.0",
        "data": "+".join(Path(name_of(path)).name.removesuffix(".xml").removesuffix(".data") for path in paths),
        "version": metadata.version("entails"),
    }
    return "|".join(
        f"{name}:{value if isinstance(value, str | int) else type(value).__name__}" for name, value in parts.items()
    )
