"""Keep a text from being its own evidence: leave what is checked, and reports on it, out of the sources."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from entails.errors import InputError
from entails.index.catalogue import IndexedFile, digest_of, stamp_of
from entails.index.passages import LazyPassages, Passage
from entails.index.sentences import SentenceIndex
from entails.index.vectors import Scores, joined
from entails.readers import read_text, source_files
from entails.readers.documents import OnUnreadable
from entails.readers.files import STDIN, name_of
from entails.readers.own_reports import is_report
from entails.readers.records import Excluded
from entails.readers.sources import identity
from entails.saving import StrPath

Indexed = tuple[SentenceIndex, Sequence[IndexedFile]]
"""An index, and all the files that it holds."""

MOST_OPENED = 500
"""The most files of an index that are opened to see whether they are reports. In a larger one, a search picks them."""

_REPORT_WORDS = "claim sentence verdict supported contradicted disputed unsupported repeated conflicting correction"
_OWN = "this check reads or writes it, so it is left out of the sources"
_REPORT = "it is a report of entails, so it is left out of the sources"
_COPY = "it is the very text that is being checked, so it is left out of the sources"


class Exclusion:
    """Decides which files are no sources, and tells `report` of each."""

    def __init__(self, own: Iterable[StrPath | int], report: OnUnreadable) -> None:
        """`own` is the files, folders and file descriptors that a check reads its claims from or writes to."""
        own = list(own)
        named = [path for path in own if not isinstance(path, int) and path != STDIN]
        self._paths = list(source_files(named, on_unreadable=lambda _: None))
        self._identities = {*map(identity, self._paths), *(identity(n) for n in own if isinstance(n, int))}
        self._report = report

    def skips(self, path: StrPath) -> bool:
        """Say whether a file that is about to be read must be left out."""
        cause = _OWN if identity(path) in self._identities else _REPORT if is_report(path) else None
        return self._tell(name_of(path), cause)

    def among(self, files: Sequence[IndexedFile], index: SentenceIndex) -> list[IndexedFile]:
        """Return those that must be left out of `files`, which are all that `index` holds."""
        opened = files if len(files) <= MOST_OPENED else _best_files(files, index, _REPORT_WORDS, MOST_OPENED)
        reports = {file.location for file in opened if is_report(file.location)}
        causes = (_OWN if self._is_own(file) else _REPORT if file.location in reports else None for file in files)
        return [file for file, cause in zip(files, causes, strict=True) if self._tell(file.name, cause)]

    def _is_own(self, file: IndexedFile) -> bool:
        if not self._identities:
            return False
        if stamp_of(file.location):
            return identity(file.location) in self._identities
        return not self._marks.isdisjoint((file.name, file.digest))  # it was moved or renamed after it was indexed

    @cached_property
    def _marks(self) -> set[str]:
        digests = (digest_of(str(path)) for path in self._paths if path.is_file())
        return {*map(name_of, self._paths), *filter(None, digests)}

    def _tell(self, name: str, cause: str | None) -> bool:
        if cause:
            self._report(Excluded(name, f"{name}: {cause}"))
        return cause is not None


def copies(text: str, files: Sequence[IndexedFile], index: SentenceIndex) -> Iterator[tuple[IndexedFile, Excluded]]:
    """Yield the files that `text` was read from, by all signs: they hold it and nothing else.

    A file of one sentence is not one of them, since a faithful answer may well be that sentence.
    """
    words = text.split()
    folded = " ".join(words)
    for file in _best_files(files, index, folded[:1000], 20):
        numbers = index.documents[next(iter(file.documents))]
        if len(numbers) > 1 and all(" ".join(index.passages[n].quote.split()) in folded for n in numbers):
            with suppress(InputError):
                if read_text(file.location, on_unreadable=lambda _: None).split() == words:
                    yield file, Excluded(file.name, f"{file.name}: {_COPY}")


def without(dropped: Iterable[IndexedFile], files: Sequence[IndexedFile], index: SentenceIndex) -> Indexed:
    """Return an index and its files, less some of them. Nothing is copied."""
    if not (documents := {name for file in dropped for name in file.documents}):
        return index, files
    return _IndexWithout(index, documents), [file for file in files if documents.isdisjoint(file.documents)]


def _best_files(files: Sequence[IndexedFile], index: SentenceIndex, words: str, limit: int) -> list[IndexedFile]:
    """Return the files of the sentences that best match `words`, without loading a sentence."""
    starts = [index.documents[next(iter(file.documents))].start for file in files]
    return [files[n] for n in sorted({bisect_right(starts, number) - 1 for number, _ in index.search(words, limit)})]


class _IndexWithout(SentenceIndex):
    """A view of an index that lacks some documents. BM25's statistics are those of the whole."""

    def __init__(self, index: SentenceIndex, documents: Collection[str]) -> None:
        self._index = index
        kept = {name: numbers for name, numbers in index.documents.items() if name not in documents}
        self._kept = list(kept.values())
        self._old_starts = [numbers.start for numbers in self._kept]
        self._starts = [0, *accumulate(map(len, self._kept))]
        renumbered = {name: range(*ends) for name, ends in zip(kept, pairwise(self._starts), strict=True)}
        super().__init__(LazyPassages(self._starts[-1], self._passage), renumbered)

    def search(self, text: str, limit: int, *, surroundings: float = 0) -> list[tuple[int, float]]:
        asked = 2 * limit
        while True:
            hits = self._index.search(text, asked, surroundings=surroundings)
            kept = [(new, score) for number, score in hits if (new := self._renumbered(number)) is not None]
            if len(kept) >= limit or len(hits) < asked:
                return kept[:limit]
            asked *= 4

    def closeness(self, text: str) -> Scores:
        return self._index.closeness(text)[self._old_numbers]

    @cached_property
    def _old_numbers(self) -> np.typing.NDArray[np.intp]:
        return joined(self._kept)

    def _passage(self, number: int) -> Passage:
        n = bisect_right(self._starts, number) - 1
        return self._index.passages[self._old_starts[n] + number - self._starts[n]]

    def _renumbered(self, number: int) -> int | None:
        n = bisect_right(self._old_starts, number) - 1
        return self._starts[n] + number - self._old_starts[n] if n >= 0 and number in self._kept[n] else None
