"""The reader: one pass over some passages and an answer as it was written, which tags each word of the answer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from entails.encoder.model import Memory, load_together
from entails.encoder.spec import JUDGE_MODEL, TAGGING_WINDOW, Precision, Spec
from entails.text.comparison import compare
from entails.text.document import Range
from entails.text.words import encodable, stems
from entails.verify.context import premise
from entails.verify.retrieval import Page

BACKED, UNSUPPORTED, CONTRADICTED, NOTHING = range(4)
_TAGGED = re.compile(r"""[^\s.,;:!?"'“”‘’()\[\]{}*_`#|¶<>/\\—–-]""")

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    tokens: Encoding
    rows: NDArray[np.intp]
    """Which tokens of the second segment are the window's words."""
    places: NDArray[np.intp]
    """The start and end of each of those in the answer."""


@dataclass(frozen=True, slots=True)
class Tags:
    """Each token's start and end, and its logits for BACKED, UNSUPPORTED, CONTRADICTED and NOTHING.

    A sentence is as doubtful as its most doubtful words, so each summary is a mean that is weighted towards those.
    """

    places: NDArray[np.intp]
    logits: Floats

    def __len__(self) -> int:
        return len(self.places)

    def after(self, earlier: "Tags | None") -> "Tags":
        """Join the tags of a sentence that spans windows."""
        if not earlier:
            return self
        return Tags(np.concatenate([earlier.places, self.places]), np.concatenate([earlier.logits, self.logits]))

    def within(self, ranges: Iterable[Range]) -> "Tags":
        kept = self._touch(ranges)
        return Tags(self.places[kept], self.logits[kept])

    def without(self, ranges: Iterable[Range]) -> "Tags":
        kept = ~self._touch(ranges)
        return Tags(self.places[kept], self.logits[kept])

    def _touch(self, ranges: Iterable[Range]) -> NDArray[np.bool_]:
        starts, ends = self.places.T
        touched = [(starts < end) & (ends > start) for start, end in ranges]
        return np.asarray(np.logical_or.reduce([np.zeros(len(self), np.bool_), *touched]))

    @property
    def faults(self) -> Floats:
        """Each token's log-odds of being unsupported or contradicted."""
        return self._odds(UNSUPPORTED, CONTRADICTED) - self._odds(BACKED, NOTHING)

    @property
    def conflicts(self) -> Floats:
        """Each token's log-odds of being contradicted, given that it is at fault."""
        return self._odds(CONTRADICTED) - self._odds(UNSUPPORTED)

    @property
    def backed(self) -> float:
        """The log-odds that no word is at fault."""
        return -_pooled(self.faults, self.faults)

    @property
    def conflict(self) -> float:
        return _pooled(self.conflicts, self.faults)

    @property
    def asserts(self) -> float:
        """The log-odds that some word asserts something."""
        odds = self._odds(BACKED, UNSUPPORTED, CONTRADICTED) - self._odds(NOTHING)
        return _pooled(odds, odds)

    def _odds(self, *tags: int) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.logits[:, tags], axis=1))


def _pooled(values: Floats, by: Floats) -> float:
    weights = np.exp(by - by.max())
    return float(weights @ values / weights.sum())


class Reader:
    def __init__(self, adapters: tuple[Path, ...], precision: Precision) -> None:
        """The first of the `adapters` is the judge's, which is wanted too, and so is loaded meanwhile."""
        spec = Spec(JUDGE_MODEL, "tags", precision, adapters=adapters)
        self.model, _ = load_together(spec, replace(spec, output="logits", adapters=adapters[:1]))
        self._memory = Memory(self.model)

    def read(self, pages: Sequence[Page]) -> list[Tags]:
        encoded = [encode(page, self.model.tokenizer) for page in pages]
        logits = self._memory.run([one.tokens for one in encoded])
        return [Tags(one.places, found[one.rows]) for one, found in zip(encoded, logits, strict=True)]


def encode(page: Page, tokenizer: Tokenizer) -> Encoded:
    """Where dense text overflows the model's window, the least needed passages give way, and never the answer."""
    window, passages = page.window, list(page.passages.items())
    written = " ".join(piece for _, piece in window.pieces)
    shown, claims = encodable(window.context + written), " ".join(window.claims)
    workings = dict.fromkeys(working.statement for found in page.workings.values() for working in found)
    while True:
        sources = premise(page.index, dict(passages), set(stems(claims)), marked=True)
        tokens = tokenizer.encode(encodable(compare(claims, " ¶ ".join([sources, *workings])).harmonised), shown)
        if len(tokens) <= TAGGING_WINDOW or not passages:
            break
        del passages[len(passages) * 3 // 4 :]

    # An offset into what is shown becomes one into the answer by the shift of its piece.
    starts = np.cumsum([len(window.context), *(len(piece) + 1 for _, piece in window.pieces[:-1])])
    shifts = np.array([offset for offset, _ in window.pieces]) - starts
    offsets = tokens.offsets[tokens.type_ids.index(1) :]
    rows = [n for n, (start, end) in enumerate(offsets) if end > starts[0] and _TAGGED.search(shown, start, end)]
    places = np.array([offsets[n] for n in rows], np.intp).reshape(-1, 2)
    places[:, 0] += [shown[start].isspace() for start in places[:, 0]] or 0
    places += shifts[np.searchsorted(starts, places[:, 1]) - 1, None]
    return Encoded(tokens, np.array(rows, np.intp), places)
