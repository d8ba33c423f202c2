"""Name the words of a claim that its sources do not back."""

import re
from collections.abc import Iterable

from entails.corpus.assessment import Assessment
from entails.corpus.reader import Tags
from entails.corpus.results import Unbacked, Verdict
from entails.readers.inline import merge
from entails.text.document import Range

MARKED = -1.0  # the log-odds from which a word of a flagged claim is marked
CLOSE = 1.0  # or else, how far it may trail the most doubtful word
GAP = 12  # characters between two marked words that are marked with them
_WORD = re.compile(r"[$£€¥]?\w+(?:[.,:/'’-]\w+)*%?")


def unbacked(assessment: Assessment, verdict: Verdict, conflicting: Iterable[str]) -> tuple[Unbacked, ...]:
    """Mark the reader's doubtful words, and the figures that are `conflicting` or unfounded.

    Where nothing narrows it down, the whole claim is marked.
    """
    wording, tags = assessment.query.wording, assessment.tags
    if verdict == "supported" or not wording:
        return ()
    first, last = wording.words[0][0], wording.words[-1][1]
    found = (re.search(rf"(?<![\w.,]){re.escape(figure)}(?!\w)", wording.visible) for figure in conflicting)
    figures = [(first + figure.start(), first + figure.end()) for figure in found if figure]
    exact = [*figures, *assessment.unfounded]
    doubted = _doubted(tags, is_alone=not exact) if tags else []
    words = [(first + word.start(), first + word.end()) for word in _WORD.finditer(wording.visible)]
    places = _joined([*exact, *(_widened(place, words) for place in doubted)]) or [(first, last)]

    def conflict(place: Range) -> float:
        if any(place[0] <= start < place[1] for start, _ in figures):
            return float("inf")
        return own.conflict if tags and (own := tags.within([place])) else 0.0

    least = min(0.0, max(map(conflict, places)))
    return tuple(
        Unbacked(
            *place,
            wording.text[slice(*place)],
            "contradicted" if verdict != "unsupported" and conflict(place) >= least else "unsupported",
        )
        for place in places
    )


def _doubted(tags: Tags, *, is_alone: bool) -> list[Range]:
    least = min(MARKED, tags.faults.max() - CLOSE) if is_alone else MARKED
    return [(start, end) for start, end in tags.places[tags.faults >= least].tolist()]


def _widened(place: Range, words: list[Range]) -> Range:
    """A token may be part of a word."""
    touched = [place, *(word for word in words if word[0] < place[1] and place[0] < word[1])]
    return min(start for start, _ in touched), max(end for _, end in touched)


def _joined(places: list[Range]) -> list[Range]:
    return [(start, end - GAP) for start, end in merge((start, end + GAP) for start, end in places)]
