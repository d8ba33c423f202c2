"""Which sources a claim's marks name, and whether those sources back it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from entails.index.sentences import SentenceIndex
from entails.readers.answers import Mark
from entails.results import Citation, Evidence, Finding
from entails.statements import Query, Statement

_LINKED = re.compile(r"\]\((https?://[^()\s]*|#[^()\s]*)\)")
_WRAPPING = re.compile(r"</?sup>|[\[\]【】^\ue200\ue201]|\A\(|\)\Z", re.IGNORECASE)
_OPENING = re.compile(r"\A(?:(?:sources?|cite|citation):|cite\ue202)\s*", re.IGNORECASE)
_PAGE = re.compile(r"[#,] ?(?:pages?[= ]|pp?\. ?)\d+(?:[–-]\d+)?", re.IGNORECASE)
_NUMBERED = re.compile(r"[a-z]*[ _:#-]{0,2}([0-9]{1,9})(?:\s?[–-]\s?([0-9]{1,3}))?", re.IGNORECASE)


class Cited(NamedTuple):
    """A document, or one chunk of it, with the ids that its text has in the index."""

    document: str
    ids: frozenset[str]
    chunk: int | None = None


class SourceNames:
    """What the sources of an index may be called."""

    def __init__(self, index: SentenceIndex) -> None:
        self._ids, self._origins = index.documents, index.origins

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self._named(name))

    def document_of(self, id: str) -> str:
        return (origin.name if (origin := self._origins.get(id)) else None) or id

    @cached_property
    def documents(self) -> dict[str, list[str]]:
        """The ids of each document's chunks, or its one id."""
        documents = defaultdict(list)
        for id in self._ids:
            documents[self.document_of(id)].append(id)
        return dict(documents)

    def cited_by(self, mark: Mark, quoted: Iterable[str] = ()) -> list[Cited | None]:
        """Return each source that a mark names, and None if any part of it names none.

        Of two documents that go by one name, one that is among the ids `quoted` is taken.
        """
        preferred = set(map(self.document_of, quoted))

        def named(*names: str) -> Cited | None:
            found = next(filter(None, map(self._named, names)), [])
            document = next((name for name in found if name in preferred), found[0]) if found else None
            return None if document is None else Cited(document, frozenset(self.documents[document]))

        def one(label: str) -> Iterator[Cited | None]:
            if source := named(label, *mark.notes.get(label, ())):
                yield source
            elif found := _NUMBERED.fullmatch(label):
                first, last = int(found[1]), int(found[2] or found[1])
                for number in range(first, last + 1) if first <= last else (first, last):
                    yield named(str(number), *mark.notes.get(str(number), ())) or self._at(number)
            else:
                yield None

        label = _WRAPPING.sub("", _LINKED.sub("", mark.text)).strip()
        listing = _PAGE.sub("", _OPENING.sub("", label))
        listing, _, file = listing.partition("†")
        if source := named(*_LINKED.findall(mark.text), label, file, listing):
            return [source]
        return list(dict.fromkeys(chain.from_iterable(one(part.strip()) for part in re.split("[,;\ue202]", listing))))

    def _named(self, name: str) -> list[str]:
        """A position that stands in for an id is no name, and a number is only ever an id."""
        if name in self.documents and ((origin := self._origins.get(name)) is None or origin.name is not None):
            return [name]
        return [] if not name or name.isdigit() else list(self._by_alias.get(name.casefold(), ()))

    def _at(self, number: int) -> Cited | None:
        if not 1 <= number <= len(self._order):
            return None
        id = self._order[number - 1]
        return Cited(self.document_of(id), frozenset([id]), origin.chunk if (origin := self._origins.get(id)) else None)

    @cached_property
    def _order(self) -> list[str]:
        return list(self._ids)

    @cached_property
    def _by_alias(self) -> dict[str, dict[str, None]]:
        """A file also goes by its last part, with or without its ending."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for id in self._ids:
            document, origin = self.document_of(id), self._origins.get(id)
            file = document.replace("\\", "/").rpartition("/")[2]
            for alias in (document, file, file.rpartition(".")[0], *(origin.aliases if origin else ())):
                found[alias.casefold()][document] = None
        return found


_names: WeakKeyDictionary[SentenceIndex, SourceNames] = WeakKeyDictionary()


def names_of(index: SentenceIndex) -> SourceNames:
    return _names.setdefault(index, SourceNames(index))


def part_of(index: SentenceIndex, ids: Sequence[str]) -> SentenceIndex:
    """Return an index of some of the sources."""
    part = SentenceIndex.from_passages((id, index.only(id).passages) for id in ids)
    part.origins = {id: index.origins[id] for id in ids if id in index.origins}
    return part


class Checked(NamedTuple):
    """A statement, and what was found for it among all the sources."""

    statement: Statement
    sources: SentenceIndex
    finding: Finding


def check_citations(
    claims: Sequence[Checked], check: Callable[[Sequence[Query]], list[Finding]]
) -> list[tuple[Citation, ...]]:
    """Judge each claim against each source that it cites, and then together against those of which none will do."""
    indexed = cache(lambda index, ids: part_of(index, sorted(ids)))
    found: dict[tuple[int, frozenset[str]], Finding] = {}

    def judge(wanted: Iterable[tuple[int, frozenset[str]]]) -> None:
        asked = {}
        for n, ids in wanted:
            statement, index, _ = claims[n]
            if settled := _already_known(claims[n], ids):
                found[n, ids] = settled
            elif (n, ids) not in found and statement.searched and (wording := statement.wording):
                alone = replace(wording, windows=wording.alone)
                asked[n, ids] = Query(statement.searched, indexed(index, ids), wording=alone)
        found.update(zip(asked, check(list(asked.values())) if asked else (), strict=True))

    def backs(n: int, ids: frozenset[str]) -> bool:
        return (n, ids) in found and found[n, ids].verdict == "supported"

    cited = [
        [(m, source) for m in statement.marks for source in names_of(index).cited_by(m, _quoted(finding.evidence))]
        for statement, index, finding in claims
    ]
    sources = [list(dict.fromkeys(source.ids for _, source in pairs if source)) for pairs in cited]
    judge((n, ids) for n, own in enumerate(sources) for ids in own)
    joint = {n: frozenset().union(*own) for n, own in enumerate(sources) if own and not any(backs(n, s) for s in own)}
    judge(joint.items())

    def citation(n: int, mark: Mark, source: Cited | None) -> Citation:
        _, index, finding = claims[n]
        backing = tuple(dict.fromkeys(map(names_of(index).document_of, _quoted(finding.evidence, "entailment"))))
        if source is None:
            return Citation(mark.text, None, "unsupported", mark.start, mark.end, True, backing)
        is_right = finding.verdict == "skipped" or backs(n, source.ids)
        if not is_right and n in joint and backs(n, joint[n]):  # of two, each is then needed
            is_right = len(sources[n]) == 2 or not source.ids.isdisjoint(_quoted(found[n, joint[n]].evidence))
        verdict = found[n, source.ids].verdict
        verdict = "unsupported" if verdict == "skipped" and not is_right else verdict
        place = (mark.start, mark.end)
        return Citation(
            mark.text, source.document, verdict, *place, not is_right, backing * (not is_right), source.chunk
        )

    return [tuple(citation(n, *pair) for pair in pairs) for n, pairs in enumerate(cited)]


def _already_known(claim: Checked, ids: frozenset[str]) -> Finding | None:
    """What all the sources lack, some of them lack too. Those that hold all of one side's evidence take that side."""
    finding = claim.finding
    if finding.verdict in ("unsupported", "skipped") or len(ids) == len(claim.sources.documents):
        return finding
    pro, con = (set(_quoted(finding.evidence, label)) for label in ("entailment", "contradiction"))
    if pro and pro <= ids and con.isdisjoint(ids):
        return finding._replace(verdict="supported")
    if con and con <= ids and pro.isdisjoint(ids):
        return finding._replace(verdict="contradicted")
    return None


def _quoted(evidence: Iterable[Evidence], label: str | None = None) -> list[str]:
    return [quote.document for quote in evidence if label in (None, quote.label)]
