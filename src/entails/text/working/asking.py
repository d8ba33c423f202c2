"""What a claim asks to have worked out: its words, its figures and the operations that it names."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from entails.text.quantities import MOMENTS, Quantity, find_quantities
from entails.text.words import stems

_UP = r"gr[eo]w\w*|r[io]se\w*|increas\w+|up(?! to)|gain\w*|jump\w*|climb\w*|expand\w*|added"
_DOWN = r"f[ae]ll\w*|drop\w*|de(?:clin|creas)\w+|down|shr[aiu]nk|cut|reduc\w+"
_BEFORE_MOST = ("the", "with", "has", "had", "used")
_VOCABULARY = {
    "total": r"(?<!est )total\w*|in all(?! \w)|altogether|combined|together|sum|between them|over (?:the )?\w+ years",
    "average": r"(?<!est )(?:averag\w+|mean)",
    "highest": rf"(?:{'|'.join(f'(?<={word} )' for word in _BEFORE_MOST)})most(?! of| recent)|than any|maximum|"
    r"(?:high|larg|bigg|great|long|tall|heavi)est|peaked",
    "lowest": r"(?<!at )least|(?:low|few|small|short|light|cheap)est|minimum",
    "earliest": r"earliest|oldest|first(?! (?:place|round|half|leg|name|two|three|four|five|\d+)\b)",
    "latest": r"latest|newest|youngest|most recent\w*|last(?! (?:place|round|half|leg|name|two|three|four|five|\d+)\b)",
    "quantifier": rf"(?<!of )all(?![ -]+time)|every|always|{''.join(f'(?<!{word} )' for word in _BEFORE_MOST)}most"
    r"(?! \w+ed\b)|majority|half of|none|never|the only|once|twice|^no|there \w+ no",
    "change": rf"{_UP}|{_DOWN}|improv\w+|narrow\w*|widen\w*|chang\w+|doubled|tripled|halved",
    "comparison": r"than(?! any)|difference|gap|exceed\w*|outperform\w*|ahead|behind|apart|same|as \w+ as",
    "number": r"more|fewer|less|as many|same number",
    "order": r"before|after|earlier|later|prior|older|younger",
    "ratio": r"times (?:as|the|that|\w+ than|more)|twice (?:as|the|that)|doubled?|tripled?|halved|half as",
    "share": r"(?:(?<=% )|cent |percent |half |thirds? |(?:a|one|three)[ -](?:quarter|fifth)s? )of|share of|proportion",
    "margin": r"(?<!a )margin",
    "age": r"aged?|old|turned|birthday|when \w+ (?:was|were)",
    "up": rf"{_UP}|more|(?:high|larg|bigg|great|long|tall|heavi|lat|young)er|after|exceed\w*|ahead",
    "down": rf"{_DOWN}|less|(?:few|low|small|short|light|cheap|earli|old)er|before|prior|behind",
    "level": r"same",
    "denial": r"not|\w+n['’]t|(?:all|every)(?: \w+)? but|except|outside|other than|fail\w* to",
}
_CUES = {name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for name, words in _VOCABULARY.items()}
_PLURAL_SUBJECT = re.compile(r"(?:they|(?:the|its|our|their|these) (?:\w+ ){0,2}\w+s) ", re.IGNORECASE)
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
# Forms that a stemmer does not join, with the letters that results tables use.
_FORMS = {"won": "win", "w": "win", "lost": "lose", "loss": "lose", "l": "lose", "drawn": "draw", "drew": "draw"}
_FORMS |= {"birth": "born", "death": "die", "sold": "sale", "spent": "spend", "paid": "pay"}
# Words that name a column or an operand without saying it.
_IMPLIED = {
    r"tall(?:er|est)": "height",
    r"long(?:er|est)|short(?:er|est)": "length",
    r"heavi(?:er|est)|light(?:er|est)": "weight",
    r"cheap(?:er|est)|expensive": "price cost",
    r"drafted|selected": "pick",
    _VOCABULARY["margin"]: "revenue sales",
    _VOCABULARY["age"]: "born",
}


class Word(NamedTuple):
    start: int
    end: int
    stem: str


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    stem = "may" if word.lower() == "may" else "".join(stems(word))
    return _FORMS.get(stem, stem)


def terms(text: str) -> list[str]:
    """Return the stems of a text's words, and its numerals."""
    found = (word.replace(",", "") if word[0].isdigit() else _stem(word) for word in _WORD.findall(text))
    return [term for term in found if term]


class Ask:
    """A claim, read for its arithmetic."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.quantities = find_quantities(text)
        self.amounts = [quantity for quantity in self.quantities if quantity.unit not in MOMENTS]

    @cached_property
    def words(self) -> list[Word]:
        return [Word(*match.span(), term) for match in _WORD.finditer(self.text) for term in terms(match.group())]

    @cached_property
    def implied(self) -> list[Word]:
        found = (
            (m, names) for words, names in _IMPLIED.items() for m in re.finditer(rf"(?i)\b(?:{words})\b", self.text)
        )
        return [Word(*match.span(), term) for match, names in found for term in terms(names)]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def sign(self) -> int | None:
        """Whether it says more or later (1), less or earlier (-1), or the same (0). None if it is not just one."""
        signs = [sign for sign, name in ((1, "up"), (-1, "down"), (0, "level")) if self.cues(name)]
        return signs[0] if len(signs) == 1 else None

    @property
    def is_of_many(self) -> bool:
        """Whether a plural comes before an amount, as in "The shops employ 17 staff", which may be a total."""
        return bool(self.amounts and _PLURAL_SUBJECT.match(self.text, 0, self.amounts[-1].start))

    def cues(self, *names: str) -> list[re.Match[str]]:
        """Return the words that name these operations, other than those of a bound such as "more than 5"."""
        found = (match for name in names for match in _CUES[name].finditer(self.text))
        return [match for match in found if not any(q.start <= match.start() < q.end for q in self.quantities)]

    def after(self, quantity: Quantity, count: int) -> list[str]:
        """Return the stems of the next few words."""
        return terms(re.split(r"[,;.]| and ", self.text[quantity.end : quantity.end + 60])[0])[:count]
