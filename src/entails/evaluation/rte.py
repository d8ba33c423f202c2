"""The pairs of the first three PASCAL RTE challenges, as a database; and labelled pairs by name or by file."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from entails.errors import InputError, find_name
from entails.evaluation.labels import pair_label, with_standard_labels
from entails.readers.files import name_of
from entails.readers.pairs import read_pairs
from entails.readers.records import Pair
from entails.resources.packages import package_folder
from entails.saving import StrPath

CHALLENGES = (1, 2, 3)
SPLITS = ("dev", "test")
TASKS = ("CD", "IE", "IR", "MT", "PP", "QA", "RC", "SUM")
_NAME = re.compile(r"rte-?(\d+)(?:[-_](dev|test))?", re.IGNORECASE)


def rte_pairs(
    *,
    challenges: Collection[int] = (),
    splits: Collection[str] = (),
    tasks: Collection[str] = (),
    labels: Collection[str] = (),
) -> Iterator[Pair]:
    """Yield the pairs that pass every filter that is given. An id says where a pair is from: `rte3-test-17`."""
    for kind, given, known in (
        ("challenge", challenges, CHALLENGES),
        ("split", splits, SPLITS),
        ("task", tasks, TASKS),
    ):
        for value in given:
            find_name(kind, str(value), dict.fromkeys(map(str, known)))
    wanted = {pair_label(label, "the filter") for label in labels}
    if not wanted <= {"entailment", "no_entailment"}:
        raise InputError("these challenges are two-way; ask for entailment or no_entailment")
    for challenge in sorted(set(challenges or CHALLENGES)):
        for split in sorted(set(splits or SPLITS)):
            for pair in _read(package_folder("rte") / f"rte{challenge}_{split}.xml"):
                if (not tasks or pair.task in tasks) and (not wanted or pair.label in wanted):
                    yield replace(pair, id=f"rte{challenge}-{split}-{pair.id}")


def find_pairs(source: StrPath) -> Iterator[Pair]:
    """Stream the pairs of a file or, if there is no such file, of a set with a name such as `rte3-dev`."""
    name = _NAME.fullmatch(os.fspath(source))
    if name is None or Path(source).is_file():
        return read_pairs(source)
    if int(name[1]) not in CHALLENGES:
        raise InputError(
            f"{source}: only RTE-1 to RTE-3 are public; get the later ones from NIST, and name their files"
        )
    if name[2] is None:
        raise InputError(f"{source}: say which split, as {source}-dev or {source}-test")
    return rte_pairs(challenges=[int(name[1])], splits=[name[2].lower()])


def labelled_pairs(*sources: StrPath) -> list[Pair]:
    """Return the pairs of files or named sets, with standard labels."""
    return [pair for source in sources for pair in with_standard_labels(find_pairs(source), name_of(source))]


def data_name(sources: Sequence[StrPath]) -> str:
    return "+".join(map(name_of, sources))


def _read(path: Path) -> list[Pair]:
    return with_standard_labels(read_pairs(path), name_of(path))
