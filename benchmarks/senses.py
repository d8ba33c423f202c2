"""Time `simplified-lesk` beside `nltk.wsd.lesk`, and `neural` on raw text.

Usage: python benchmarks/senses.py CORPUS.data.xml
NLTK needs its own `wordnet` and `omw-1.4` data. Both sides get the same sentences, lemmas and parts of speech.
"""

import sys
import time
from collections.abc import Callable

from nltk.wsd import lesk

from entails import disambiguate_texts
from entails.readers.sense_corpora import read_sense_corpus


def timed(name: str, words: int, work: Callable[[], object], repeats: int) -> None:
    """The first run loads and fills caches. The best of the others is the warm time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name}: first {times[0]:.2f} s, warm {min(times[1:]):.4f} s, {words / min(times[1:]):,.0f} a second")


def main(path: str) -> None:
    texts = read_sense_corpus(path)
    sentences = [(sentence, [token.word for token in sentence]) for text in texts for sentence in text.sentences]
    calls = [(words, token.lemma, token.pos) for sentence, words in sentences for token in sentence if token.target]
    timed("nltk.wsd.lesk, targets", len(calls), lambda: [lesk(*call) for call in calls], 8)
    for window in (None, 0):
        options = {"method": "simplified-lesk", "window": window}
        timed(f"{options}, targets", len(calls), lambda options=options: list(disambiguate_texts(texts, **options)), 8)
    timed("neural, targets", len(calls), lambda: list(disambiguate_texts(texts)), 2)
    raw = [text.text for text in texts]
    words = sum(any(map(str.isalnum, word)) for text in raw for word in text.split())
    timed("neural with tagging, running words", words, lambda: list(disambiguate_texts(raw)), 2)


if __name__ == "__main__":
    main(sys.argv[1])
