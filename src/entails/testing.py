"""An assertion for test suites: an answer says only what its sources support."""

from collections.abc import Iterable
from itertools import chain
from typing import Unpack

from rich.console import Console

from entails.checker import Claims
from entails.corpus import Corpus
from entails.options import Options
from entails.readers.values import Sources, to_claims
from entails.reports.gate import Gate
from entails.reports.lines import render
from entails.reports.tally import Tally
from entails.reports.text import claims_text, left_out_text
from entails.results import Result


def assert_supported(
    answer: str | Claims,
    sources: Sources | Corpus,
    *,
    question: str | None = None,
    fail_on: Iterable[str] = ("not_supported", "empty"),
    max_rate: float = 0.0,
    **options: Unpack[Options],
) -> list[Result]:
    """Raise an AssertionError that shows the evidence, unless `sources` support every claim. Return the results.

    `answer` is prose or a list of claims. `fail_on` and `max_rate` are those of the command; by default an answer
    that makes no claim fails too, so that a broken pipeline cannot pass by saying nothing.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    gate = Gate(fail_on, max_rate=max_rate)
    corpus = sources if isinstance(sources, Corpus) else Corpus.from_texts(sources)
    claims, prose = (None, answer) if isinstance(answer, str) else (to_claims(answer), None)
    if claims == ():
        claims, prose = None, ""
    results = corpus.check(claims, answer=prose, question=question, **options)
    tally = Tally(results)
    corpus.require_current(tally.changed)
    if failures := gate.failures(tally):
        report = render(
            chain(claims_text(results), left_out_text(corpus.left_out)),
            Console(color_system=None, force_terminal=False),
        )
        raise AssertionError(f"{'; '.join(failures)}\n\n{''.join(report).rstrip()}")
    return results
