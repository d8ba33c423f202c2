"""WordNet's words, senses and synsets, read from memory-mapped arrays, and found by their base forms as by `morphy`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import import_module
from typing import Any

from entails.errors import UnknownNameError, find_name
from entails.resources.arrays import Arrays
from entails.text.tagged import KEY_TAGS
from entails.wordnet.database import FILES, RELATIONS

_ENDINGS = {
    "n": "s> ses>s ves>f xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_RULES = {pos: [rule.split(">") for rule in rules.split()] for pos, rules in _ENDINGS.items()}

Exceptions = Mapping[tuple[str, str], Sequence[str]]


def spelling(word: str) -> str:
    """Return a word or phrase as WordNet's index spells it.

    >>> spelling(" Hot  Dog’s ")
    "hot_dog's"
    """
    return "_".join(word.lower().replace("’", "'").split())


def possible_bases(form: str, pos: str, exceptions: Exceptions) -> Iterator[str]:
    """Yield the form and what it may be an inflection of, likeliest first, whether or not they are words.

    In a phrase, the last or the first word may be inflected: `hot_dogs`, `took_place`, `attorneys_general`.
    """
    yield form
    yield from _uninflected(form, pos, exceptions)
    first, joint, rest = form.partition("_")
    if joint:
        start, _, last = form.rpartition("_")
        yield from (f"{start}_{base}" for base in exceptions.get((last, pos), ()))
        yield from (f"{base}_{rest}" for base in _uninflected(first, pos, exceptions))


def respellings(form: str) -> list[str]:
    """Return the form with its words joined in the other ways that WordNet uses."""
    others = (form.replace("-", "_"), form.replace("_", "-"), form.replace("-", ""), form.replace(".", ""))
    return [other for other in dict.fromkeys(others) if other != form]


def _uninflected(form: str, pos: str, exceptions: Exceptions) -> Sequence[str]:
    if irregular := exceptions.get((form, pos)):
        return irregular
    if pos == "n" and (form.endswith("ss") or len(form) <= 2):  # "boss" is not the plural of "Bos"
        return []
    return [form.removesuffix(ending) + base for ending, base in _RULES[pos] if form.endswith(ending)]


SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
SENSE_KEY = re.compile(r"(.+)%([1-5]):.*")

_REMEMBERED = 1 << 17
_RELATION_CODES = {name: code for code, name in enumerate(RELATIONS.values())}
_EXAMPLES_START = re.compile(r'[;:,]\s*(?:e\.g\.,? )?"|\s"(?=[^"]*"\s*(?:;\s*"|$))(?<=[).]\s")')
_EXAMPLE = re.compile(r'"([^"]+)"')


@dataclass(frozen=True, slots=True)
class Synset:
    """A set of synonyms: one meaning."""

    id: int
    """Its row in the arrays."""
    name: str
    """As in NLTK: `bank.n.01`."""
    pos: str
    """`n`, `v`, `a` or `r`. Satellite adjectives are `a`."""
    lemmas: tuple[str, ...]
    gloss: str
    examples: tuple[str, ...]

    def to_nltk(self) -> Any:
        """Return NLTK's synset. It needs the `nltk` package and NLTK's own copy of WordNet."""
        return nltk_synset(self.name)


@dataclass(frozen=True, slots=True)
class Sense:
    """One lemma in one synset."""

    id: int
    key: str
    lemma: str
    synset: Synset
    count: int
    """How often it was tagged in the semantic concordances."""


class WordNet:
    """A compiled WordNet. Nothing in it changes, so threads may share it."""

    def __init__(self, arrays: Arrays, *, is_standard: bool = False) -> None:
        self.arrays = arrays
        self.is_standard = is_standard
        """Whether this is the WordNet 3.0 of the cache."""
        self.entry = lru_cache(_REMEMBERED)(self._entry)
        self.lemmas = lru_cache(_REMEMBERED)(self._lemmas)
        self.synset_at = lru_cache(_REMEMBERED)(self._synset_at)
        self.sense_at = lru_cache(_REMEMBERED)(self._sense_at)

    def __len__(self) -> int:
        return len(self.arrays["names"])

    def all_synsets(self) -> Iterator[Synset]:
        """Yield every synset, in the order of their ids."""
        return map(self._synset_at, range(len(self)))

    def sense_ids(self, word: str, pos: str | None = None) -> list[int]:
        """Return the rows of the senses of `word`, by part of speech, then base form, then frequency."""
        parts = FILES if pos is None else [pos]
        return [sense for part in parts for lemma in self.lemmas(word, part) for sense in self.entry(lemma, part)]

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """Return the senses of a word or phrase in any inflection; empty if WordNet lacks it."""
        return [self.sense_at(sense) for sense in self.sense_ids(word, pos)]

    def synsets(self, word: str, pos: str | None = None) -> list[Synset]:
        """Return the synsets of a word or phrase in any inflection; empty if WordNet lacks it."""
        return list(dict.fromkeys(sense.synset for sense in self.senses(word, pos)))

    def starts_phrase(self, word: str) -> bool:
        """Say whether some multiword or hyphenated lemma begins with this word, which is in lower case."""
        return word in self._phrase_starts

    def synset(self, name: str) -> Synset:
        """Return the synset that a name such as `bank.n.01`, or a sense key, stands for."""
        return self.synset_at(self.synset_id(name))

    def synset_id(self, name: str) -> int:
        """Return the row of the synset that a name or a sense key stands for."""
        sense = self.find_sense(name)
        if sense is None:
            raise UnknownNameError(f"WordNet 3.0 has no synset or sense key {name!r}; check it, or give a plain word")
        return int(self.arrays["sense_synsets"].item(sense))

    def find_sense(self, name: str) -> int | None:
        """Return the row of the sense that a sense key or a synset name stands for, if there is one."""
        name = spelling(name)
        if match := SYNSET_NAME.fullmatch(name):
            senses, number = self.entry(match[1], match[2].replace("s", "a")), int(match[3])
            return senses[number - 1] if 0 < number <= len(senses) else None
        if match := SENSE_KEY.fullmatch(name):
            key = re.sub(r"\((?:a|p|ip)\)", "", name).encode(errors="replace")
            senses = self.entry(match[1], KEY_TAGS[match[2]])
            return next((sense for sense in senses if self.arrays["sense_keys"][sense] == key), None)
        return None

    def related(self, synset: Synset, *relations: str) -> list[Synset]:
        """Return the synsets that these relations, or any, lead to. Links between single words count too."""
        codes = {find_name("relation", relation, _RELATION_CODES) for relation in relations or _RELATION_CODES}
        links = slice(*self.arrays["link_bounds"][synset.id : synset.id + 2])
        pairs = zip(*(self.arrays[name][links].tolist() for name in ("link_relations", "link_targets")), strict=True)
        return [self.synset_at(target) for target in dict.fromkeys(target for code, target in pairs if code in codes)]

    def ancestors(self, synset: Synset) -> list[Synset]:
        """Return everything that the synset is a kind or an instance of, at any distance."""
        start, end = self.arrays["ancestor_bounds"][synset.id : synset.id + 2]
        return [self.synset_at(found) for found in self.arrays["ancestors"][start:end].tolist() if found != synset.id]

    def _entry(self, lemma: str, pos: str) -> range:
        """Return the rows of the senses of a lemma that is spelled as in the index."""
        entries, wanted = self.arrays["entries"], f"{lemma} {pos}".encode(errors="replace")
        if len(wanted) > entries.itemsize:  # NumPy would widen the whole array to compare it
            return range(0)
        row = int(entries.searchsorted(wanted))
        if row == len(entries) or entries.item(row) != wanted:
            return range(0)
        return range(*self.arrays["entry_bounds"][row : row + 2].tolist())

    def _lemmas(self, word: str, pos: str) -> tuple[str, ...]:
        """Return the base forms of `word` that WordNet has as `pos`, likeliest first."""
        find_name("part of speech", pos, FILES)
        form = spelling(word)
        for spelled in (form, *respellings(form)):
            bases = dict.fromkeys(possible_bases(spelled, pos, self._exceptions))
            if found := tuple(base for base in bases if self.entry(base, pos)):
                return found
        return ()

    @cached_property
    def ids_by_name(self) -> dict[str, int]:
        """The row of each synset, by its own name. Worth making for thousands of look-ups."""
        return dict(zip(b" ".join(self.arrays["names"].tolist()).decode().split(), range(len(self)), strict=True))

    @cached_property
    def _phrase_starts(self) -> frozenset[str]:
        entries = b"\n".join(self.arrays["entries"].tolist()).decode()
        return frozenset(re.findall(r"(?m)^([^_\-'\n]+)[_\-']", entries))

    @cached_property
    def _exceptions(self) -> Exceptions:
        table = defaultdict(list)
        for form, pos, base in (row.decode().split() for row in self.arrays["exceptions"].tolist()):
            table[form, pos].append(base)
        return dict(table)

    def _synset_at(self, row: int) -> Synset:
        start, end = self.arrays["text_bounds"][row : row + 2].tolist()
        lemmas, _, text = self.arrays["texts"][start:end].tobytes().decode().partition("|")
        cut = found.start() if (found := _EXAMPLES_START.search(text)) else len(text)
        examples = tuple(example.strip() for example in _EXAMPLE.findall(text, cut))
        name, pos = self.arrays["names"].item(row).decode(), self.arrays["pos"].item(row).decode()
        return Synset(row, name, pos, tuple(lemmas.split()), text[:cut].strip("; "), examples)

    def _sense_at(self, row: int) -> Sense:
        key = self.arrays["sense_keys"].item(row).decode()
        synset = self.synset_at(self.arrays["sense_synsets"].item(row))
        return Sense(row, key, key.rpartition("%")[0], synset, self.arrays["sense_counts"].item(row))


def nltk_synset(name: str) -> Any:
    """Return NLTK's synset of this name."""
    # A satellite is numbered among all of its word's adjective senses, and NLTK looks up ".s." among satellites alone.
    return import_module("nltk.corpus").wordnet.synset(".a.".join(name.rsplit(".s.", 1)))
