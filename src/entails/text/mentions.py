"""Mentions of people and things, and a finder that needs no parser."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from entails.text.words import PAST_TENSES, STOP_WORDS, word_set

Kind = Literal["name", "nominal", "pronoun"]
Sort = Literal["male", "female", "person", "thing", "plural", "unknown"]

PRONOUNS: dict[str, Sort] = {
    **dict.fromkeys(("he", "him", "his"), "male"),
    **dict.fromkeys(("she", "her", "hers"), "female"),
    **dict.fromkeys(("it", "its"), "thing"),
    **dict.fromkeys(("they", "them", "their"), "plural"),
}


MALE = word_set("mr sir lord king prince man boy father son brother husband uncle spokesman chairman")
FEMALE = word_set("mrs ms miss dame lady queen princess woman girl mother daughter sister wife aunt spokeswoman")
TITLES = word_set("mr mrs ms miss dr prof professor sir dame lord lady president senator judge captain mayor")
PEOPLE = word_set(
    "person child patient doctor nurse teacher student author writer director minister officer manager driver "
    "player singer actor owner tenant landlord employee customer chief leader coach scientist engineer lawyer"
)
ORGANISATIONS = word_set(
    "company firm group corporation corp inc ltd plc llc gmbh bank agency council board university college institute "
    "ministry department association union party club team authority commission committee court trust foundation"
)
PLACES = word_set("city town county state street road river lake bridge park museum hospital school prize award act")
CALENDAR = word_set(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
NOT_NAMES = STOP_WORDS | word_set(
    "however although though because since if not no yes now today yesterday later last next first second finally "
    "meanwhile many most more other another both either neither one two three several few every here under over "
    "between despite according among within without through until once only even still yet thus therefore please "
    "see hi dear i'm it's why overall additionally furthermore moreover instead earlier currently recently following"
)

_CAPITAL = r"[A-ZÀ-ÖØ-Þ](?:\.(?= ?[A-Z])|(?:r|rs|s|rof|t)\.(?= [A-Z])|[\w&]*(?:[-'’](?!s\b)\w+)*)"
NAME = re.compile(rf"(?<![\w'’-]){_CAPITAL}(?: (?:(?:of|for|de|van|von|der|al|bin|&)(?: the)? )?{_CAPITAL}){{0,7}}")
NOMINAL = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Tt]his|[Tt]hese)((?: [a-z][\w-]*){1,4})")
PRONOUN = re.compile(rf"\b(?:{'|'.join(f'[{p[0]}{p[0].upper()}]{p[1:]}' for p in PRONOUNS)})\b")
# The "it" of "it is likely that" and "it rained" stands for nothing.
EMPTY_IT = re.compile(
    r"(?:'s| is| was| has been| would be| will be| seems| appears| remains)(?: not| also| \w+ly)?"
    r"(?: \w+)? (?:that|to|whether|if|how|why)\b| (?:rain|snow)"
)
PREPOSITION = re.compile(r"\b(?:in|at|on|from|near|to|of|by|with|for|into|across|during) (?:the )?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    """A phrase that refers to someone or something. `start` and `end` count into its sentence."""

    sentence: int
    start: int
    end: int
    text: str
    kind: Kind
    head: str
    """Its main word, in lower case."""
    sort: Sort = "unknown"
    role: Literal["subject", "object", "other"] = "other"


def sort_of(words: Sequence[str]) -> Sort:
    """Guess what a phrase refers to from its lower-case words."""
    if words[0] in MALE or words[-1] in MALE:
        return "male"
    if words[0] in FEMALE or words[-1] in FEMALE:
        return "female"
    if words[0] in TITLES or words[-1] in PEOPLE:
        return "person"
    return "thing" if any(word in ORGANISATIONS or word in PLACES for word in words) else "unknown"


def plain_mentions(sentences: Sequence[str]) -> list[Mention]:
    """Find names by their capitals, noun phrases by their articles, and pronouns, in order.

    >>> [m.text for m in plain_mentions(["Last year Dr. Ana Ruiz sold the old mill.", "She moved to Lyon."])]
    ['Dr. Ana Ruiz', 'the old mill', 'She', 'Lyon']
    """
    common = set(re.findall(r"\b[a-z]+\b", " ".join(sentences)))
    mentions = []
    for n, sentence in enumerate(sentences):
        subject_seen = False
        for start, end, kind, sort in sorted([*_names(sentence, common), *_nominals(sentence), *_pronouns(sentence)]):
            text = sentence[start:end]
            role: Literal["subject", "object", "other"] = "object" if subject_seen else "subject"
            if PREPOSITION.search(sentence, max(0, start - 12), start) or is_possessive(sentence, start, end):
                role = "other"
            subject_seen |= role == "subject"
            mentions.append(Mention(n, start, end, text, kind, text.split()[-1].lower(), sort, role))
    return mentions


def is_possessive(sentence: str, start: int, end: int) -> bool:
    """Return whether the pronoun or phrase at this place owns what follows it."""
    word = sentence[start:end].lower()
    if word == "her":
        following = re.match(r" (\w+)", sentence[end:])
        return bool(following and following[1] not in NOT_NAMES)
    return word in ("his", "its", "their") or (word not in PRONOUNS and sentence[end : end + 2] in ("'s", "’s"))


def _names(sentence: str, common: set[str]) -> Iterator[tuple[int, int, Kind, Sort]]:
    for match in NAME.finditer(sentence):
        start, words = match.start(), match.group().split()
        opens = not any(map(str.isalnum, sentence[:start]))
        while words and ((first := words[0].lower()) in NOT_NAMES or first in CALENDAR) and not _is_acronym(words[0]):
            start, opens = start + len(words.pop(0)) + 1, False
        if not words or (opens and len(words) == 1 and (first in common or first.endswith(("ly", "ing", "ed")))):
            continue
        sort = sort_of([word.lower().rstrip(".") for word in words])
        after_article = sentence[max(0, start - 4) : start].lower() == "the "
        if sort == "unknown" and (after_article or any(map(_is_acronym, words)) or "of" in words or len(words) > 3):
            sort = "thing"
        yield start, match.end(), "name", sort


def _is_acronym(word: str) -> bool:
    return len(word) > 1 and word.isupper() and "." not in word


def _nominals(sentence: str) -> Iterator[tuple[int, int, Kind, Sort]]:
    for match in NOMINAL.finditer(sentence):
        words: list[str] = []
        for word in match[1].split():
            looks_like_verb = words and (word.endswith(("ed", "ly", "ing")) or word in PAST_TENSES)
            if (
                word in STOP_WORDS
                or (words and word in NOT_NAMES)
                or looks_like_verb
                or (words and word.endswith("s") and not word.endswith("ss"))
            ):
                break
            words.append(word)
        if words:
            sort: Sort = "plural" if re.search(r"[^su]s$|^people$", words[-1]) else sort_of(words[-1:])
            end = match.start(1) + 1 + len(" ".join(words))
            yield match.start(), end, "nominal", "thing" if sort == "unknown" else sort


def _pronouns(sentence: str) -> Iterator[tuple[int, int, Kind, Sort]]:
    for match in PRONOUN.finditer(sentence):
        word = match.group().lower()
        if word != "it" or not EMPTY_IT.match(sentence, match.end()):
            yield match.start(), match.end(), "pronoun", PRONOUNS[word]
