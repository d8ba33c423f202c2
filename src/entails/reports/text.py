"""Reports for people: each result with its evidence as it comes, then a closing count."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, get_args

from rich.console import Console
from rich.text import Text

from entails.readers.records import BadCase, Unreadable
from entails.reports.lines import Line, badge, colour, mark, plain, render
from entails.reports.phrases import CHANGED, cited, counted, location
from entails.reports.spans import Piece, shown_pieces
from entails.reports.tally import Tally, by_case
from entails.results import CaseResult, Citation, Evidence, Judgement, Novelty, Result, Status, Verdict

QUOTES_SHOWN = 3
"""For each side of a claim. The other formats list all the evidence."""

_MARGIN = 16
_SIDES = {"entailment": "for", "contradiction": "against"}
_VERDICTS: tuple[str, ...] = get_args(Verdict)
_STATUSES: tuple[str, ...] = get_args(Status)


def claims_text(results: Iterable[Result]) -> Iterator[Line]:
    """Report on claims that share their sources."""
    tally = Tally()
    for result in tally.watch(results):
        yield from _claim(result)
    yield _claim_count(tally)


def cases_text(results: Iterable[Result | BadCase]) -> Iterator[Line]:
    """Report on a batch, closing with counts of claims and of cases."""
    tally = Tally()
    for case in by_case(results):
        for position, item in enumerate(tally.watch(case)):
            if position == 0:
                yield _heading(f"Case {item.case}")
            yield from _claim(item)
    yield _claim_count(tally)
    yield _case_count(tally)


def per_case_text(cases: Iterable[CaseResult | BadCase]) -> Iterator[Line]:
    """Report on each case in a line, with the claims that fall short under it."""
    tally = Tally()
    for case in cases:
        name = plain(f"Case {case.case}  " if case.case is not None else "", "bold")
        if isinstance(case, BadCase):
            tally.add(case)
            yield Line(badge("error", _MARGIN), name + plain(case.error))
            continue
        share = "" if case.support is None else f"support {_percent(case.support)}; "
        counts = _claim_count(Tally(tally.watch(case.results))).body
        yield Line(badge(case.verdict, _MARGIN), Text.assemble(name, (share, "dim"), counts))
        for result in case.results:
            if result.verdict not in ("supported", "skipped"):
                yield _detail(result.verdict, _underlined(result))
            elif result.miscited:
                yield _detail("miscited", _underlined(result))
    yield Line()
    yield _case_count(tally)


def baseline_text(changes: Iterable[tuple[str, tuple[str | None, str | None]]], summary: str) -> Iterator[Line]:
    """List what is new and what is fixed, each with its case and its claim."""
    yield Line()
    yield Line(body=Text(summary.capitalize(), "bold"))
    for state, (case, claim) in changes:
        words = "The answer makes no claim." if claim is None else f"“{claim}”"
        yield _detail(state, plain(words if case is None else f"Case {case}: {words}"))


def plain_text(lines: Iterable[Line]) -> str:
    """Return a report without colour or wrapping, for a message."""
    return "".join(render(lines, Console(color_system=None, force_terminal=False))).rstrip()


def checklist_text(results: Iterable[Result | BadCase]) -> Iterator[Line]:
    """Report on every claim against each document, closing with a document-by-claim matrix."""
    claims: list[str] = []
    rows: list[tuple[str, list[str]]] = []
    for case in by_case(results):
        for position, result in enumerate(case):
            if position == 0:
                rows.append((result.case or "", []))
                yield _heading(result.case or "")
            if isinstance(result, Result) and len(rows) == 1:
                claims.append(result.claim)
            rows[-1][1].extend([result.verdict] if isinstance(result, Result) else ["error"] * len(claims))
            yield from _claim(result)
    yield from _matrix(claims, rows)
    cells = Counter(verdict for _, verdicts in rows for verdict in verdicts)
    yield _count(f"{counted(len(rows), 'document')} × {counted(len(claims), 'claim')}", cells, (*_VERDICTS, "error"))


def novelty_text(sentences: Iterable[Novelty]) -> Iterator[Line]:
    """Report on each sentence of the new documents."""
    tally = Tally()
    for heading, group in _by_document(tally.watch(sentences)):
        yield heading
        for sentence in group:
            body = Text.assemble(plain(sentence.text, "bold"), _position(sentence))
            yield Line(badge(sentence.status, _MARGIN), body)
            if sentence.status == "new" and sentence.spans:
                yield _detail("new part", plain(", ".join(f"“{span.text}”" for span in sentence.spans)))
            yield from _grounds(sentence)
            yield Line()
    yield _count(counted(tally.outcomes.total(), "sentence"), tally.outcomes, _STATUSES)


def digest_text(sentences: Iterable[Novelty]) -> Iterator[Line]:
    """Print news to be read through: a line for each sentence, and under a correction, what was said before."""
    tally = Tally()
    for heading, group in _by_document(tally.watch(sentences)):
        yield heading
        for sentence in group:
            yield Line(mark(sentence.status) + " ", plain(sentence.text))
            for earlier in [found for found in sentence.evidence if found.label == "contradiction"][:1]:
                yield Line(Text("  was  ", "dim"), _quote("", earlier).body)
        yield Line()
    new, corrections = tally.outcomes["new"], tally.outcomes["conflicting"]
    yield Line(body=Text(f"{counted(new, 'new sentence')}, {counted(corrections, 'correction')}", "bold"))


def pair_text(judgements: Iterable[Judgement]) -> Iterator[Line]:
    """Report on a pair given alone, which needs no id and no count."""
    for judgement in judgements:
        yield from _judgement(judgement, "")


def pairs_text(judgements: Iterable[Judgement | BadCase]) -> Iterator[Line]:
    """Report on a file of pairs."""
    labels: Counter[str] = Counter()
    for judgement in judgements:
        if isinstance(judgement, BadCase):
            labels["error"] += 1
            yield Line(badge("error", _MARGIN), plain(judgement.error))
            continue
        labels[judgement.label] += 1
        yield from _judgement(judgement, Text.assemble(plain(judgement.id, "bold"), "  "))
    yield Line()
    yield _count(counted(labels.total(), "pair"), labels, [label for label, _ in labels.most_common()])


def left_out_text(files: Iterable[Unreadable]) -> Iterator[Line]:
    yield Line()
    yield from (_detail("left out", plain(str(file), "yellow")) for file in files)


LAYOUTS: Mapping[str, Callable[[Iterable[Any]], Iterator[Line]]] = {
    "claims": claims_text,
    "cases": cases_text,
    "per_case": per_case_text,
    "checklist": checklist_text,
    "novelty": novelty_text,
    "digest": digest_text,
    "pair": pair_text,
    "pairs": pairs_text,
}


def _judgement(judgement: Judgement, name: Text | str) -> Iterator[Line]:
    scores = plain(", ".join(f"{label} {score:.3f}" for label, score in judgement.scores.items()), "dim")
    yield Line(badge(judgement.label, _MARGIN - 1) + " ", Text.assemble(name, scores))
    yield from (_detail("why", plain(reason)) for reason in judgement.reasons)


def _claim(result: Result | BadCase) -> Iterator[Line]:
    if isinstance(result, BadCase):
        yield from (Line(badge("error", _MARGIN), plain(result.error)), Line())
        return
    if result.is_uncertain and result.support is not None:
        doubt = Text(f" (uncertain: support {_percent(result.support)})", "yellow")
        yield Line(Text(f"~ {result.verdict}?".ljust(_MARGIN), "yellow"), _underlined(result) + doubt)
    else:
        yield Line(badge(result.verdict, _MARGIN), _underlined(result))
    if result.spans:
        yield _unbacked([piece for piece in shown_pieces(result) if piece.label], result)
    yield from _grounds(result)
    yield from map(_citation, result.citations)
    if result.verdict == "unsupported" and result.near_misses:
        yield _quote("closest", result.near_misses[0])
    yield Line()


def _underlined(result: Result) -> Text:
    parts = ((text, f"underline {colour(label)}" if label else "") for text, label in shown_pieces(result))
    return Text.assemble(*parts, style="bold") or Text("(empty)", "dim")


def _percent(probability: float) -> str:
    return f"{min(max(probability, 0.01), 0.99):.0%}"


def _citation(citation: Citation) -> Line:
    return _detail("miscited" if citation.miscited else "cites", plain(cited(citation), "red" * citation.miscited))


def _unbacked(found: list[Piece], result: Result) -> Line:
    """Spell the spans out, since an underline does not reach a log. One that is all markup is given as written."""
    if len(found) < len(result.spans):
        found = [Piece(span.text, span.label) for span in result.spans]
    quotes = (f"“{text}”" + ("" if label == result.verdict else f" ({label})") for text, label in found)
    return _detail("unbacked", plain(", ".join(quotes)))


def _grounds(result: Result | Novelty) -> Iterator[Line]:
    for label, side in _SIDES.items():
        evidence = [found for found in result.evidence if found.label == label]
        yield from (_quote(side, found) for found in evidence[:QUOTES_SHOWN])
        if len(evidence) > QUOTES_SHOWN:
            yield _detail(side, Text(f"and {counted(len(evidence) - QUOTES_SHOWN, 'more sentence')}", "dim"))
    yield from (_detail("why", plain(reason)) for reason in result.reasons)


def _quote(side: str, evidence: Evidence) -> Line:
    changed = (CHANGED if evidence.changed else "", "yellow")
    return _detail(side, Text.assemble(plain(location(evidence), "cyan"), " “", plain(evidence.text), "”", changed))


def _detail(label: str, body: Text) -> Line:
    return Line(Text(f"{label}  ".rjust(_MARGIN), "dim"), body)


def _position(sentence: Novelty) -> Text:
    places = [f"{unit} {number}" for unit, number in (("line", sentence.line), ("page", sentence.page)) if number]
    return Text(f" ({', '.join(places)})" if places else "", "dim")


def _heading(title: str) -> Line:
    return Line(body=plain(title, "bold underline"))


def _by_document(sentences: Iterable[Novelty]) -> Iterator[tuple[Line, Iterator[Novelty]]]:
    for (document, share), group in groupby(sentences, lambda sentence: (sentence.document, sentence.news_share)):
        news = "" if share is None else f" ({share:.0%} news)"
        yield Line(body=Text.assemble(_heading(document).body, (news, "dim"))), group


def _matrix(claims: Sequence[str], rows: Sequence[tuple[str, list[str]]]) -> Iterator[Line]:
    # Names come after the marks, so that one long path does not push every row off the screen.
    width = len(str(len(claims)))
    numbers = [str(number).rjust(width) + "  " for number in range(1, len(claims) + 1)]
    yield from (Line(Text(number, "bold"), plain(claim)) for number, claim in zip(numbers, claims, strict=True))
    yield Line()
    yield Line(Text("".join(numbers), "bold"))
    for document, verdicts in rows:
        marks = (Text.assemble(" " * (width - 1), mark(verdict), "  ") for verdict in verdicts)
        yield Line(Text.assemble(*marks), plain(document))
    yield Line()
    yield Line(body=Text("   ").join(map(badge, _VERDICTS)))


def _claim_count(tally: Tally) -> Line:
    skipped = tally.outcomes["skipped"]
    claims = counted(tally.outcomes.total() - skipped, "claim")
    line = _count(claims, tally.outcomes, [verdict for verdict in _VERDICTS if verdict != "skipped"])
    note = f" ({counted(skipped, 'sentence')} skipped)" if skipped else ""
    miscited = f"; {tally.miscited:,} miscited" if tally.miscited else ""
    return Line(body=Text.assemble(line.body, (miscited, "red"), (note, "dim")))


def _case_count(tally: Tally) -> Line:
    title = f"{counted(tally.cases.total(), 'case')}, by worst verdict"
    return _count(title, tally.cases, (*_VERDICTS, "empty", "error"))


def _count(title: str, counts: Counter[str], order: Iterable[str]) -> Line:
    parts = [plain(f"{counts[outcome]:,} {outcome}", colour(outcome)) for outcome in order if counts[outcome]]
    return Line(body=Text.assemble((title, "bold"), ": " if parts else "", Text(", ").join(parts)))
