"""`entails check`: verdicts on claims, with their evidence."""

from collections.abc import Iterator
from typing import Annotated

import typer

from entails.cli.display import Display, open_display
from entails.cli.gating import MaxRate, build_gate, conclude, fail_on_option
from entails.cli.options import Format, positional, read_input_once, with_method_options
from entails.corpus.methods import METHODS
from entails.corpus.results import Result
from entails.errors import InputError
from entails.judges import Options
from entails.readers.records import BadCase, Claim
from entails.reports.gate import CHECK_CONDITIONS
from entails.reports.tally import Tally


@with_method_options(METHODS)
def check(
    sources: Annotated[list[str] | None, positional("SOURCE")] = None,
    *,
    claim: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A claim. Repeat it for more.")] = None,
    claims: Annotated[
        str | None, typer.Option(metavar="FILE", help="One claim a line, or a CSV, TSV, xlsx or JSONL table.")
    ] = None,
    answer: Annotated[
        str | None, typer.Option(metavar="FILE", help="Prose, such as a summary: each sentence is a claim.")
    ] = None,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="JSONL cases, each with its own sources and claims or answer.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of --claims that holds them.")] = None,
    question: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The question that a short answer such as 'Yes.' replies to.")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Check every claim against each document alone.")] = False,
    fail_on: Annotated[list[str] | None, fail_on_option(CHECK_CONDITIONS)] = None,
    max_rate: MaxRate = None,
    output_format: Format = "text",
    options: Options,
) -> None:
    """Check claims, or an answer, against documents.

    Each claim is supported, contradicted, disputed or unsupported, and comes with the sentences that decide it.
    A SOURCE is a file or a folder. A SOURCE or FILE of - is standard input.
    """
    _require_one({"--claim": claim, "--claims": claims, "--answer": answer, "--batch": batch})
    if column is not None and claims is None:
        raise InputError("--column names a column of --claims FILE; give that too, or leave --column out")
    if batch is not None and (sources or each or question is not None):
        raise InputError("each case of --batch brings its own sources and question; drop SOURCE, --each and --question")
    if batch is None and not sources:
        raise InputError("no SOURCE to check against; name a file or a folder, as in: entails check docs/ --claim TEXT")
    read_input_once(*sources or (), claims, answer)
    gate = build_gate(fail_on, max_rate, CHECK_CONDITIONS)

    tally = Tally()
    with open_display() as display:
        if batch is not None:
            cases = _check_batch(display, batch, options)
            display.report("cases", tally.watch(cases), output_format)
        else:
            statements = _read_statements(claim, claims, column, answer)
            results = _check_sources(display, sources or [], statements, question, each, options)
            display.report("checklist" if each else "claims", tally.watch(results), output_format)
    conclude(tally, gate)


def _require_one(inputs: dict[str, object]) -> None:
    given = [name for name, value in inputs.items() if value is not None]
    if not given:
        raise InputError("nothing to check; give --claim TEXT, --claims FILE, --answer FILE or --batch FILE")
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} cannot be used together; give one of them")


def _read_statements(
    texts: list[str] | None, claims_file: str | None, column: str | None, answer_file: str | None
) -> list[Claim] | str:
    from entails.readers import read_claims, read_text, to_claims

    if answer_file is not None:
        return read_text(answer_file)
    if claims_file is not None:
        return read_claims(claims_file, column=column)
    return list(to_claims(texts or []))


def _check_sources(
    display: Display,
    sources: list[str],
    statements: list[Claim] | str,
    question: str | None,
    each: bool,
    options: Options,
) -> Iterator[Result]:
    from entails.corpus.corpus import Corpus

    corpus = Corpus.from_paths(sources, on_unreadable=display.leave_out)
    claims, answer = (None, statements) if isinstance(statements, str) else (statements, None)
    results = corpus.iter_check(claims, answer=answer, question=question, each=each, **options)
    total = None if claims is None else len(claims) * (len(corpus.document_ids) if each else 1)
    return display.track(results, "Checking claims", total)


def _check_batch(display: Display, path: str, options: Options) -> Iterator[Result | BadCase]:
    from entails.corpus.batch import check_cases
    from entails.readers import read_cases

    return display.track(check_cases(read_cases(path), **options), "Checking claims")
