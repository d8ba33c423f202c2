"""An assertion for test suites: an answer says only what its sources support."""

from collections.abc import Iterable
from itertools import chain
from typing import Unpack

from entails.checker import Checker, Claims
from entails.corpus import Corpus
from entails.errors import InputError, require_type
from entails.options import Options
from entails.readers.values import Sources, to_claims
from entails.reports.gate import Gate
from entails.reports.tally import Tally
from entails.reports.text import claims_text, left_out_text, plain_text
from entails.results import Result, Results


def assert_supported(
    answer: str | Claims,
    sources: Sources | Corpus,
    *,
    question: str | None = None,
    fail_on: Iterable[str] = ("not_supported", "empty"),
    max_rate: float = 0.0,
    checker: Checker | None = None,
    **options: Unpack[Options],
) -> list[Result]:
    """Raise an AssertionError that shows the evidence, unless `sources` support every claim. Return the results.

    `answer` is prose or a list of claims. `fail_on` and `max_rate` are those of the command; by default an answer
    that makes no claim fails too, so that a broken pipeline cannot pass by saying nothing. A `checker` takes the
    place of the options.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    require_type("checker", checker, Checker | None, "a Checker")
    if checker and options:
        raise InputError("a checker has its own options; give them to it, or leave it out")
    gate = Gate(fail_on, max_rate=max_rate)
    corpus = sources if isinstance(sources, Corpus) else Corpus.from_texts(sources)
    claims, prose = (None, answer) if isinstance(answer, str) else (to_claims(answer), None)
    if claims == ():
        claims, prose = None, ""
    results = Results((checker or Checker(**options)).iter_check(claims, corpus, answer=prose, question=question))
    tally = Tally(results)
    corpus.require_current(tally.changed)
    if failures := gate.failures(tally):
        report = plain_text(chain(claims_text(results), left_out_text(corpus.left_out)))
        raise AssertionError(f"{'; '.join(failures)}\n\n{report}")
    return results
