"""Turn a question and its short answer into a statement.

The statement need not be grammatical ("The bridge open in 2009."): the judge reads it well enough.
"""

import re

from entails.text.clauses import AUXILIARIES, FIRST_VERB

_AUXILIARY = rf"(?P<auxiliary>{AUXILIARIES})"
POLAR = re.compile(rf"{_AUXILIARY}(?:n't)? (?P<rest>.+)", re.IGNORECASE)
OPEN = re.compile(
    r"(?:(?P<preposition>in|on|at|by|for|from|to) )?(?P<asks>who|whom|what|which|when|where|why|how)"
    r"(?P<what>(?: \S+){0,4}?)"
    rf"(?: {_AUXILIARY}|(?P<contracted>'s))(?P<rest> .+)",
    re.IGNORECASE,
)
ASKS_SUBJECT = re.compile(r"(?:who|which \S+|what|how many|how much)(?P<rest> .+)", re.IGNORECASE)
SUBJECT = re.compile(
    r"(?:I|you|we|he|she|it|they|there)\b|(?:(?:the|an?|my|our|your|this|that|all|any) )?(?:[A-Z\d]\S* )*"
    r"(?:[A-Z\d]\S*|[a-z]\S*)"
)
YES_OR_NO = re.compile(
    rf"(?:(?P<yes>yes|yeah|yep|correct|true)|no|nope|false)(?:\W+(?:it|he|she|they|there|you|we) (?:{AUXILIARIES})"
    r"(?: not|n['’]t|['’]t)?)?\W*",
    re.IGNORECASE,
)
MOST_WORDS = 8


def as_statement(question: str, answer: str) -> tuple[str, bool] | None:
    """Return what `answer` says, and whether it denies that. None if the answer is a sentence that stands alone.

    >>> as_statement("Is the museum open on Monday?", "No.")
    ('The museum is open on Monday.', True)
    >>> as_statement("Who chairs the board?", "Mara Quill")
    ('Mara Quill chairs the board.', False)
    """
    asked = re.split(r"(?<=[.?!])\s+(?=[A-Z])(?<![A-Z][a-z]\. )", " ".join(question.split()))[-1].rstrip("? ")
    if reply := YES_OR_NO.fullmatch(answer):
        polar = POLAR.fullmatch(asked)
        return _sentence(_uninverted(polar["auxiliary"], polar["rest"]) if polar else asked), not reply["yes"]
    if len(answer.split()) > MOST_WORDS or (FIRST_VERB.search(answer) and not answer.lower().startswith("because")):
        return None
    return _sentence(_filled(asked, answer.rstrip(".! "))), False


def _filled(asked: str, answer: str) -> str:
    phrase = re.sub(r"^(?:In|On|At|By|For|From|To|About|Because|The|An?|Up|Within)\b", lambda m: m[0].lower(), answer)
    if match := OPEN.fullmatch(asked):
        asks, what, rest = match["asks"].lower(), match["what"].split(), match["rest"].strip()
        auxiliary = (match["auxiliary"] or "is").lower()
        if asks == "how" and what[:1] in (["many"], ["much"]):
            phrase = " ".join([phrase, *(word for word in what[1:] if word not in phrase.split())])
        if not re.match(r"(?:the|an?|my|its|this|I|you|we|it|they|there)\b|[A-Z]", rest) and auxiliary[0] != "d":
            return f"{phrase} {auxiliary} {rest}"
        link = match["preposition"] or ("in" if asks in ("when", "where") else "")
        phrase = phrase if re.match(r"(?:in|on|at|by|for|from|to|within)\b", phrase) else f"{link.lower()} {phrase}"
        if auxiliary in ("is", "are", "was", "were") and not re.search(r"(?:ed|wn|rn|lt|en)$", rest):
            return f"{rest} {auxiliary} {phrase}"
        return f"{_uninverted(auxiliary, rest)} {phrase}"
    if match := ASKS_SUBJECT.fullmatch(asked):
        return f"{phrase}{match['rest']}"
    return f"{asked}: {answer}"


def _uninverted(auxiliary: str, rest: str) -> str:
    """Put the auxiliary after the subject; a form of "do" is dropped."""
    subject = SUBJECT.match(rest)
    if auxiliary.lower() in ("do", "does", "did") or not subject:
        return rest
    return f"{subject.group()} {auxiliary.lower()}{rest[subject.end() :]}"


def _sentence(words: str) -> str:
    words = " ".join(words.split())
    return f"{words[:1].upper()}{words[1:]}."
