"""Word senses in each output format. Each writer takes the results a text at a time."""

from collections.abc import Iterable, Iterator, Sequence

from entails.reports.jsonl import json_text, to_json
from entails.reports.phrases import printable
from entails.reports.tables import csv_line
from entails.senses.results import WordSense

Texts = Iterable[Sequence[WordSense]]

_COLUMNS = ("id", "document", "word", "start", "end", "lemma", "pos", "key", "synset", "gloss", "score", "tied")
_OPTIONAL = ("id", "document")
_WIDEST = 40


def senses_text(texts: Texts) -> Iterator[str]:
    """Yield a line for each word: its synset, its score and its gloss."""
    for words in texts:
        rows = [(printable(" ".join(filter(None, (word.id, word.word)))), word.synset or "–") for word in words]
        widths = [min(_WIDEST, max(map(len, column))) for column in zip(*rows, strict=True)]
        yield "".join(
            f"{name:<{widths[0]}}  {synset:<{widths[1]}}  {_meaning(word)}\n"
            for word, (name, synset) in zip(words, rows, strict=True)
        )


def senses_jsonl(texts: Texts) -> Iterator[str]:
    """Yield an object for each word. A word with no sense has nulls."""
    for words in texts:
        yield "".join(json_text(_record(word)) + "\n" for word in words)


def senses_csv(texts: Texts) -> Iterator[str]:
    """Yield a row for each word."""
    for number, words in enumerate(texts):
        rows = (csv_line(to_json(getattr(word, column)) for column in _COLUMNS) for word in words)
        yield (csv_line(_COLUMNS) if number == 0 else "") + "".join(rows)


def sense_keys(texts: Texts) -> Iterator[str]:
    """Yield `ID KEY` for each word that has a sense. Outside a corpus, the id is `[DOCUMENT:]START-END`."""
    for words in texts:
        yield "".join(f"{'_'.join(printable(_id(word)).split())} {word.key}\n" for word in words if word.key)


def _id(word: WordSense) -> str:
    return word.id or ":".join(filter(None, (word.document, f"{word.start}-{word.end}")))


def _meaning(word: WordSense) -> str:
    if word.score is None:
        return "(several senses tie)" if word.tied else "(not in WordNet)"
    return f"{word.score:.3g}".ljust(7) + f"{word.gloss}{' (tied)' if word.tied else ''}"


def _record(word: WordSense) -> dict[str, object]:
    values = ((column, getattr(word, column)) for column in _COLUMNS)
    record = {column: value for column, value in values if value is not None or column not in _OPTIONAL}
    return dict(to_json(record | ({"ranking": word.ranking} if word.ranking else {})))


WRITERS = {
    ("senses", "text"): senses_text,
    ("senses", "jsonl"): senses_jsonl,
    ("senses", "csv"): senses_csv,
    ("sense_keys", "text"): sense_keys,
}
