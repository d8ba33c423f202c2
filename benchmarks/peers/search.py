"""Sentences from sentencex, indexed by bm25s."""

from pathlib import Path

import bm25s
import sentencex

from benchmarks import stopwatch

BEST = 10


class Search:
    def __init__(self, documents: list[dict]) -> None:
        pieces = (piece.strip() for document in documents for piece in sentencex.segment("en", document["text"]))
        self.sentences = list(filter(None, pieces))
        self.index = bm25s.BM25()
        self.index.index(bm25s.tokenize(self.sentences, show_progress=False), show_progress=False)

    def pairs(self, claims: list[dict]) -> list[list[tuple[str, str]]]:
        """Pair each claim with its best sentences."""
        texts = [claim["text"] for claim in claims]
        words, most = bm25s.tokenize(texts, show_progress=False), min(BEST, len(self.sentences))
        hits = self.index.retrieve(words, k=most, show_progress=False, return_as="documents")
        return [[(self.sentences[n], text) for n in row] for text, row in zip(texts, hits, strict=True)]


def index(folder: Path) -> stopwatch.Work:
    def work() -> list[None]:
        search = Search(stopwatch.read_lines(folder / "documents.jsonl"))
        return [search.index.save(folder / "bm25s", corpus=search.sentences)]

    return work


if __name__ == "__main__":
    stopwatch.main({"index": index})
