"""Split a compound claim into the things that it asserts, without a parser."""

import re
from dataclasses import dataclass

from entails.text.words import PAST_TENSES, stems

AUXILIARIES = "is|are|was|were|has|have|had|does|do|did|will|would|can|cannot|could|may|might|must|shall|should"
# A word in -s is taken for a verb only before what an object starts with.
VERB = (
    rf"(?:(?:{AUXILIARIES}|{'|'.join(sorted(PAST_TENSES))}|[a-z]{{2,}}ed)\b"
    r"|[a-z]{2,}[^\Wsu]s(?= (?:the|an?|its|his|her|their|no|up to|about|over)\b| [\d$£€]))"
)
ADVERB = r"(?:(?:also|then|later|now|still|never|[a-z]+ly) )?"
FIRST_VERB = re.compile(rf"(?<=\S),? {ADVERB}{VERB}")
RELATIVE = re.compile(r", (?P<clause>(?:which|who) (?P<rest>[^,]+))(?:,|(?=\.?$))")
JOINT = re.compile(
    rf"(?P<shared>,? (?:and|but) (?={ADVERB}{VERB}))|; |, (?:and|but|while|whereas) (?=(?:\S+ ){{1,5}}{VERB})"
    rf"| and (?=(?:the|it|its|he|his|she|her|they|their) (?:\S+ ){{0,3}}{VERB})"
)


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """As the claim words it."""
    reading: str
    """With its subject, so that it can be judged alone."""


def split_clauses(claim: str) -> list[Clause]:
    """Return the clauses of `claim`, or just the claim if it has one.

    >>> [c.reading for c in split_clauses("The inn, which dates from 1820, was sold in May and has nine rooms.")]
    ['The inn was sold in May', 'The inn has nine rooms', 'The inn dates from 1820']
    """
    claim, relatives = claim.rstrip(". "), []
    if (relative := RELATIVE.search(claim)) and not FIRST_VERB.search(claim, 0, relative.start()):
        relatives.append(Clause(relative["clause"], f"{claim[: relative.start()]} {relative['rest']}"))
        claim = claim[: relative.start()] + claim[relative.end() :]
    clauses, start, subject, shares_subject = [], 0, "", False
    for joint in [*JOINT.finditer(claim), None]:
        text = claim[start : joint.start() if joint else None]
        verb = FIRST_VERB.search(text)
        if joint and not (verb or shares_subject):
            continue  # the "and" is inside the subject
        clauses.append(Clause(text, f"{subject} {text}" if shares_subject else text))
        subject = text[: verb.start()] if verb and not shares_subject else subject
        start, shares_subject = (joint.end(), bool(joint["shared"])) if joint else (0, False)
    return clauses + relatives


def unmatched_phrases(claim: str, known: set[str]) -> list[str]:
    """Return the stretches of `claim` whose words are not among the stems `known`.

    >>> unmatched_phrases("The inn has a heated pool and a sauna.", {"inn", "sauna"})
    ['heated pool']
    """
    phrases: list[tuple[int, int]] = []
    is_open = False
    for word in re.finditer(r"[$£€]?\w(?:\S*[\w%])?", claim):
        if found := stems(word.group()):
            if not known.issuperset(found):
                phrases.append((phrases.pop()[0] if is_open else word.start(), word.end()))
            is_open = not known.issuperset(found)
    return [claim[start:end] for start, end in phrases]
