"""Answers and claims whose words are labelled, as far as each set's labels go."""

import json
import re
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import Any

from entails.text.document import Document
from entails.text.sentences import split_sentences

# A label is the set of tags that it allows, as bits in the reader's order.
BACKED, UNSUPPORTED, CONTRADICTED, NOTHING = 1, 2, 4, 8
AT_FAULT = UNSUPPORTED | CONTRADICTED
LABELS = {"supported": BACKED, "unsupported": UNSUPPORTED, "contradicted": CONTRADICTED, "not_supported": AT_FAULT}
PREFIXES = {"u:": UNSUPPORTED, "c:": CONTRADICTED, "n:": NOTHING}
WRITTEN = Path(__file__).parents[1] / "answers"
SLOT = re.compile(r"⟨(.*?)⟩", re.DOTALL)
SHARES = 6  # one source in this many is held out

# RAGTruth does not say which sentences assert nothing. These find those that surely do not, and those that may not.
FURNITURE = re.compile(
    r"(?:sure|of course|certainly)\W*$|(?:sure\W+|based on [^,]{0,50}, )?here(?:'s| is| are) (?:an?|the|my) "
    r"[\w ,-]{0,30}(?:summary|overview|answer)\b.{0,120}:$|unable to answer[^,]*$|(?:i )?hope (?:this|that) helps\W*$"
    r"|(?:please )?let me know if you",
    re.IGNORECASE,
)
MAYBE_FURNITURE = re.compile(
    r"[:?]$|^\S+(?: \S+){0,4}$|\b(?:passages?|summary|answer|information|structured data|overview|I|note)\b",
    re.IGNORECASE,
)

Record = dict[str, Any]


@dataclass
class Marked:
    """A text with the tags that each of its characters allows."""

    name: str
    sources: Sequence[Any]
    text: str = ""
    allowed: list[int] = field(default_factory=list)
    question: str | None = None
    label: int | None = None
    """For a claim, what holds of it as a whole. An answer has none."""
    evidence: Sequence[Record] = ()
    about: Record | None = None
    """For a document, its title and date, if it has any."""

    def add(self, text: str, allowed: int) -> "Marked":
        self.text += text
        self.allowed += [allowed] * len(text)
        return self

    def mark(self, start: int, end: int, allowed: int) -> None:
        self.allowed[start:end] = [allowed] * len(self.allowed[start:end])


def is_held_out(sources: Sequence[Any]) -> bool:
    first = sources[0] if isinstance(sources[0], str) else sources[0]["text"]
    return zlib.crc32(first.encode()) % SHARES == 0


def records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def with_spans(case: Record) -> Marked:
    answer = Marked(case["id"], case["sources"], question=case.get("question")).add(case["answer"], BACKED)
    for sentence in split_sentences(Document("", answer.text)):
        if FURNITURE.match(sentence.text):
            answer.mark(sentence.start, sentence.end, NOTHING)
        elif MAYBE_FURNITURE.search(sentence.text):
            answer.mark(sentence.start, sentence.end, BACKED | NOTHING)
    for span in case["spans"]:
        answer.mark(span["start"], span["end"], LABELS[span["label"]])
    return answer


def labelled_claim(case: Record, claim: Record, *, chatty: bool = False, edited: bool = False) -> Marked:
    """Which words are at fault is unknown, unless the set names them or the claim is a true one `edited`."""
    label, text = LABELS[claim["label"]], claim["text"]
    marked = Marked(f"{case['id']}/{claim['id']}", case["sources"], question=case.get("question"), label=label)
    marked.add(text, BACKED | label | NOTHING * chatty).evidence = claim.get("evidence", ())
    words = list(re.finditer(r"\S+", text))
    faulty = [word for word in words if word.group().strip(".,") in claim.get("unsupported_words", ())]
    if edited and label != BACKED:
        true = [other["text"].split() for other in case["claims"] if other["label"] == "supported"]
        faulty = min((_changed(words, other) for other in true), key=len, default=[])
    if 0 < len(faulty) < len(words) * (0.4 if edited else 1):
        marked.mark(0, len(text), BACKED)
        for word in faulty:
            marked.mark(*word.span(), label)
    return marked


def _changed(words: list[re.Match[str]], other: list[str]) -> list[re.Match[str]]:
    """Where words were only taken out, the next one stands for them."""
    changes = SequenceMatcher(None, other, [word.group() for word in words], autojunk=False).get_opcodes()
    return [
        word for kind, _, _, first, last in changes if kind != "equal" for word in words[first : max(last, first + 1)]
    ]


def as_answer(case: Record, rng: Random) -> Marked:
    """Several claims on one source, as the sentences of an answer."""
    answer = Marked(case["id"], case["sources"])
    opening, closing = rng.choice((("", " "), ("", " "), ("- ", "\n"), ("", "\n\n")))
    for claim in rng.sample(case["claims"], min(len(case["claims"]), rng.randint(2, 5))):
        if claim["label"] in LABELS:
            label = LABELS[claim["label"]]
            answer.add(
                opening + claim["text"].rstrip(". ") + "." + closing, label if label == BACKED else label | BACKED
            )
    return answer


def written_cases() -> Iterator[Record]:
    for path in sorted(WRITTEN.glob("*.toml")):
        for n, case in enumerate(tomllib.loads(path.read_text(encoding="utf-8"))["case"]):
            for m, (question, template) in enumerate(case["answers"]):
                yield {
                    "id": f"{path.stem}-{n}-{m}",
                    "sources": case["sources"],
                    "question": question,
                    "answer": template,
                }


def drawn(case: Record, rng: Random) -> Marked:
    """Fill the slots of a written answer. Half of the draws are free of faults, or else have about one."""
    answer = Marked(case["id"], case["sources"], question=case["question"] or None)
    parts = SLOT.split(case["answer"])
    slots = {
        n: [(o[2:], PREFIXES[o[:2]]) if o[:2] in PREFIXES else (o, BACKED) for o in parts[n].split("|")]
        for n in range(1, len(parts), 2)
    }
    risky = [n for n, options in slots.items() if any(tag & AT_FAULT for _, tag in options)]
    wrong = rng.sample(risky, min(len(risky), rng.choice((0, 0, 0, 0, 1, 1, 1, 2))))
    for n, part in enumerate(parts):
        options = slots.get(n, [(part, BACKED)])
        text, tag = rng.choice([o for o in options if bool(o[1] & AT_FAULT) == (n in wrong)] or options)
        answer.add(text.replace("¦", "|"), tag)
    return answer
