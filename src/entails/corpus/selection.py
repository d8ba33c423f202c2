"""Choose the sentences that are judged together."""

from collections.abc import Sequence

from entails.corpus.context import Reading, read
from entails.index.sentences import SentenceIndex
from entails.text.words import stems

MOST_CHARACTERS = 1300
MOST_ADDED = 3


def choose_together(index: SentenceIndex, ranked: Sequence[int], leaders: int, claim: set[str]) -> list[Reading]:
    """Take the first `leaders` of the ranked sentences, then those that supply most of the claim's missing words.

    A sentence from a further document must share two words with the claim, so that strays stay out.
    """
    chosen: list[Reading] = []
    texts: dict[int, str] = {}

    def take(number: int) -> None:
        reading = read(index, number, claim)
        more = texts | {n: _with_lead_in(index, n) for n in (number, *reading.needs)}
        if not chosen or sum(map(len, more.values())) <= MOST_CHARACTERS:
            chosen.append(reading)
            texts.update(more)

    for number in ranked[:leaders]:
        take(number)
    shared = {number: claim.intersection(stems(index.passages[number].sentence.text)) for number in ranked[leaders:]}
    for _ in range(MOST_ADDED):
        missing = claim.difference(*map(stems, texts.values()))
        documents = {index.passages[number].document for number in texts}
        useful = [
            number
            for number, words in shared.items()
            if words & missing and (len(words) > 1 or index.passages[number].document in documents)
        ]
        if not useful:
            break
        best = max(useful, key=lambda number: len(shared[number] & missing))
        del shared[best]
        take(best)
    return chosen


def _with_lead_in(index: SentenceIndex, number: int) -> str:
    sentence = index.passages[number].sentence
    return f"{sentence.lead_in[-100:]} {sentence.text}"
