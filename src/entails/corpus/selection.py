"""Choose the sentences that are judged together."""

from collections.abc import Sequence

from entails.corpus.context import Reading, read
from entails.index.sentences import SentenceIndex
from entails.text.words import stems

MOST_CHARACTERS = 1300
MOST_ADDED = 3
FROM_ANYWHERE = 2  # leaders that are taken whatever their document


def choose_together(index: SentenceIndex, ranked: Sequence[int], leaders: int, claim: set[str]) -> list[Reading]:
    """Take the first `leaders` of the ranked sentences, then those that supply most of the claim's missing words.

    Strays stay out: from a further document, a later leader must supply a missing word, and any other sentence must
    also share two words with the claim.
    """
    chosen: list[Reading] = []
    texts: dict[int, str] = {}

    def take(number: int) -> None:
        reading = read(index, number, claim)
        more = texts | {n: _with_lead_in(index, n) for n in (number, *reading.needs)}
        if not chosen or sum(map(len, more.values())) <= MOST_CHARACTERS:
            chosen.append(reading)
            texts.update(more)

    def gaps() -> tuple[set[str], set[str]]:
        return claim.difference(*map(stems, texts.values())), {index.passages[number].document for number in texts}

    shared = {number: claim.intersection(stems(index.passages[number].sentence.text)) for number in ranked}
    for place, number in enumerate(ranked[:leaders]):
        words, (missing, documents) = shared.pop(number), gaps()
        if place < FROM_ANYWHERE or words & missing or index.passages[number].document in documents:
            take(number)
    for _ in range(MOST_ADDED):
        missing, documents = gaps()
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
