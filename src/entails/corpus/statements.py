"""Turn claims, or the sentences of an answer, into statements that can be checked on their own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from entails.readers import Claim, answer_document
from entails.text.assertions import why_no_assertion
from entails.text.document import Document
from entails.text.sentences import Sentence, split_sentences

SHORT_ANSWER_WORDS = 6


@dataclass(frozen=True, slots=True)
class Statement:
    """A claim as it was written and as it is checked."""

    id: str
    text: str
    reading: str | None
    """The claim in words that stand alone; None if it asserts nothing."""
    notes: tuple[str, ...] = ()
    """How it was read, or why it is skipped."""
    sentence: Sentence | None = None
    """Its place in the answer or document that it comes from."""


def from_claims(claims: Iterable[Claim], question: str | None) -> list[Statement]:
    """Claims are checked as they are given, apart from a short answer to `question`."""
    return [Statement(c.id, c.text, *_with_question(" ".join(c.text.split()), question)) for c in claims]


def from_answer(answer: str, question: str | None) -> list[Statement]:
    """Each sentence of an answer is a claim. An answer without one gives one skipped statement."""
    return from_document(answer_document(answer), question) or [Statement("0", "", None, ("The answer is empty.",))]


def from_document(document: Document, question: str | None = None) -> list[Statement]:
    """Each sentence of a document is a claim, read in its context. Code is left out."""
    sentences = [sentence for sentence in split_sentences(document) if sentence.kind != "code"]
    statements = []
    for n, sentence in enumerate(sentences):
        introduces = n + 1 < len(sentences) and sentences[n + 1].lead_in.endswith(sentence.text)
        reading, notes = _with_question(f"{sentence.lead_in} {sentence.text}".strip(), question)
        cause = why_no_assertion(sentence.text, heading=sentence.kind == "heading")
        cause = "It introduces a list, and is checked with each item." if introduces else cause
        statements.append(Statement(str(n), sentence.text, *((None, (cause,)) if cause else (reading, notes)), sentence))
    return statements


def _with_question(text: str, question: str | None) -> tuple[str, tuple[str, ...]]:
    if question and len(re.findall(r"\w+", text)) <= SHORT_ANSWER_WORDS:
        reading = f"{question.strip()} {text}"
        return reading, (f"Read with the question, as: {reading}",)
    return text, ()
