"""Turn claims, or the sentences of an answer, into statements that can be checked on their own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from entails.readers import Claim, answer_document, require_english
from entails.text.assertions import why_no_assertion
from entails.text.document import Document
from entails.text.questions import as_statement
from entails.text.resolution import Resolution, resolve, reword
from entails.text.sentences import Sentence, split_sentences

# "According to the documents," says where a claim is from, and is no part of it.
ATTRIBUTION = re.compile(
    r"(?:(?:yes|no|sure|additionally|also|furthermore|moreover|however|overall|finally|in (?:addition|summary)), )?"
    r"(?:(?:according to|based on) the (?:provided |given )?(?:documents?|sources?|context|passages?|text|article)"
    r"(?: provided)?, |the (?:document|source|passage|text|article)s? (?:also )?(?:states?|says?|mentions?) that )?"
    r"(?=\S+ \S+ \S)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Statement:
    """A claim as it was written and as it is checked."""

    id: str
    text: str
    reading: str | None
    """The claim in words that stand alone; None if it asserts nothing."""
    notes: tuple[str, ...] = ()
    """How it was read, or why it is skipped."""
    denied: bool = False
    """The claim is that `reading` is false, as with the answer "No."."""
    sentence: Sentence | None = None
    """Its place in the answer or document that it comes from."""


def from_claims(claims: Iterable[Claim], question: str | None) -> list[Statement]:
    """Claims are checked as they are given, apart from a short answer to `question`."""
    return [_statement(claim.id, claim.text, question, []) for claim in claims]


def from_answer(answer: str, question: str | None) -> list[Statement]:
    """Each sentence of an answer is a claim. An answer without one gives one skipped statement."""
    document = answer_document(answer)
    require_english(answer, "the answer")
    return from_document(document, question) or [Statement("0", "", None, ("The answer is empty.",))]


def from_document(document: Document, question: str | None = None) -> list[Statement]:
    """Each sentence of a document is a claim, read in its context. Code is left out."""
    sentences = [sentence for sentence in split_sentences(document) if sentence.kind != "code"]
    _, *resolutions = resolve([question or "", *(sentence.text for sentence in sentences)])
    statements = []
    for n, sentence in enumerate(sentences):
        cause = why_no_assertion(sentence.text, heading=sentence.kind == "heading")
        if n + 1 < len(sentences) and sentences[n + 1].lead_in.endswith(sentence.text):
            cause = cause or "It introduces a list, and is checked with each item."
        if cause:
            statement = Statement(str(n), sentence.text, None, (cause,))
        else:
            lead_in = "" if why_no_assertion(sentence.lead_in) else sentence.lead_in
            statement = _statement(str(n), sentence.text, None if lead_in else question, resolutions[n], lead_in)
        statements.append(replace(statement, sentence=sentence))
    return statements


def _statement(id: str, text: str, question: str | None, found: list[Resolution], lead_in: str = "") -> Statement:
    words = " ".join(text.split())
    if question and (answered := as_statement(question, words)):
        reading, denied = answered
        return Statement(
            id, text, reading, (f"Read with the question, it {'denies' if denied else 'says'}: {reading}",), denied
        )
    # A noun stays as it is: a name put in its place would be one more thing for the sources to confirm.
    pronouns = [r for r in found if r.certain and r.mention.kind == "pronoun"]
    notes = [f"In the claim, {resolution.describe()}." for resolution in pronouns]
    notes += [f"It is read after “{lead_in}”"] * bool(lead_in)
    reading = f"{lead_in} {reword(words, pronouns)}".strip()
    if (opening := ATTRIBUTION.match(reading)) and opening.end():
        reading = reading[opening.end()].upper() + reading[opening.end() + 1 :]
    return Statement(id, text, reading, tuple(notes))
