"""What code settles exactly: arithmetic, and the figures, identifiers and options that no source has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from entails.index.sentences import SentenceIndex
from entails.results import Finding, Unbacked
from entails.statements import Statement, Wording
from entails.text.document import Range
from entails.text.quantities import find_quantities
from entails.text.unstated import unknown_identifiers, unstated
from entails.text.words import stems
from entails.text.working import Working, work_out
from entails.verify.context import premise

MOST_OPERANDS = 6  # sentences that arithmetic may draw on
MOST_COLUMNS = 8  # by which rows are told to be of one table
HITS = 30  # sentences that are looked through for one figure or name
_FLAG = r"(?<![\w-])--[A-Za-z][\w-]*\w"
_OPTION = re.compile(rf"({_FLAG})|[(,]\s*+([A-Za-z_]\w++)=(?!=)")
_SETTING = re.compile(
    rf"({_FLAG})|(?:^[\s-]*+(?:export )?|[{{,]\s*+)[\"']?([A-Za-z_][\w.-]++)[\"']?(?: ?=(?!=)|:(?!\S)|(?<=\"):)",
    re.MULTILINE,
)
_CONFIGURATION = re.compile(
    r"(?:```|~~~)(?:ya?ml|toml|ini|json\w?|cfg|conf|env|dotenv|properties|\w{0,2}sh|shell|console)?\s*\Z"
)


def worked_out(index: SentenceIndex, claim: str, best: Sequence[int]) -> list[Working]:
    """Do the arithmetic that a claim speaks of. Each working's `passages` are the numbers of the sentences used."""
    best = best[:MOST_OPERANDS]
    rows = next((_table(index, number) for number in best if index.passages[number].sentence.kind == "row"), [])
    found = work_out(claim, *([index.passages[n].sentence.text for n in numbers] for numbers in (best, rows)))
    return [replace(w, passages=(*(best[n] for n in w.passages), *(rows[n] for n in w.rows)), rows=()) for w in found]


def _table(index: SentenceIndex, number: int) -> list[int]:
    """Return the rows around a row that have its columns. The parts of one JSON record are rows, but make no table."""
    own, whole = index.passages[number].sentence, index.documents[index.passages[number].document]
    columns = _columns(own.text)

    def is_inside(n: int) -> bool:
        other = index.passages[n].sentence
        return other.kind == "row" and other.heading == own.heading and other.lead_in == own.lead_in

    def is_alike(n: int) -> bool:
        names = _columns(index.passages[n].sentence.text)
        return len(names) == len(columns) == 1 or 2 * len(names & columns) >= min(len(names), len(columns))

    before = list(takewhile(is_inside, range(number - 1, whole.start - 1, -1)))
    rows = list(filter(is_alike, [*reversed(before), *takewhile(is_inside, range(number, whole.stop))]))
    return rows if len(rows) > 1 else []


def _columns(row: str) -> set[str]:
    return {cell.partition(": ")[0] for cell in row.split("; ", MOST_COLUMNS)[:MOST_COLUMNS] if ": " in cell}


def derived(wording: Wording, workings: Sequence[Working]) -> list[Range]:
    """Return the places of the figures that arithmetic bears out."""
    sound, first = [working for working in workings if working.holds], wording.words[0][0]
    figures = find_quantities(wording.visible) if sound else ()
    return [(first + q.start, first + q.end) for q in figures if any(working.gives(q) for working in sound)]


def unfounded(index: SentenceIndex, wording: Wording, read: Iterable[int], workings: Sequence[Working]) -> list[Range]:
    """Return the places of a claim's figures and identifiers that are neither stated nor derived.

    One that the passages `read` lack is also searched for, so that a poor choice of passages rules nothing out.
    """
    claim = wording.visible

    def missing(numbers: Iterable[int]) -> list[Range]:
        passages = {number: index.passages[number] for number in numbers}
        texts = {number: passage.sentence.text for number, passage in passages.items()}
        source = " ".join([premise(index, texts, None), *(working.statement for working in workings), wording.question])
        figures = [q for q in unstated(claim, source) if not any(working.gives(q) for working in workings)]
        quotes = " ".join(passage.quote for passage in passages.values())
        return [*((q.start, q.end) for q in figures), *unknown_identifiers(claim, f"{source} {quotes}")]

    read = set(read)
    if (places := missing(read)) and len(read) < len(index.passages):
        places = missing(read.union(*(_holding(index, text) for text in (claim, *(claim[a:b] for a, b in places)))))
    return sorted((wording.words[0][0] + start, wording.words[0][0] + end) for start, end in places)


def without_model(statement: Statement, index: SentenceIndex) -> Finding:
    """Decide on what is not prose."""
    if (sentence := statement.sentence) is None or sentence.kind == "thought":
        return Finding("skipped", reasons=("It is the model's thinking." if sentence else "The answer is empty.",))
    places = _unknown_options(index, statement.whole, sentence.start, sentence.end)
    if spans := tuple(Unbacked(start, end, statement.whole[start:end], "unsupported") for start, end in places):
        reason = f"The sources do not have {' or '.join(dict.fromkeys(f'“{span.text}”' for span in spans))}."
        return Finding("unsupported", 0.0, reasons=(reason,), spans=spans)
    return Finding("skipped", reasons=("It is code, with no option or setting that the sources lack.",))


def _unknown_options(index: SentenceIndex, answer: str, start: int, end: int) -> Iterator[Range]:
    """Yield the options and settings of a code block that no source has. A program's own variables are neither."""
    code = answer[start:end]
    pattern = _SETTING if _CONFIGURATION.search(answer, max(0, start - 40), start) else _OPTION
    for found in pattern.finditer(code):
        name, group = found[found.lastindex or 0], found.lastindex or 0
        whole_word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])|--{re.escape(name)}\b", re.IGNORECASE)
        passages = (index.passages[number] for number in _holding(index, name))
        if not any(whole_word.search(f"{passage.quote} {passage.sentence.text}") for passage in passages):
            yield start + found.start(group), start + found.end(group)


def _holding(index: SentenceIndex, text: str) -> Iterable[int]:
    """Return the sentences that may hold `text`. One made of stop words, as `--all` is, cannot be searched for."""
    if len(index.passages) <= HITS or not stems(text):
        return range(min(len(index.passages), 100 * HITS))
    return [number for number, _ in index.search(text, HITS)]
