"""`entails check`: verdicts on claims, with their evidence."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from entails.cli.display import Display, open_display
from entails.cli.gating import MaxRate, build_gate, conclude, fail_on_option
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import (
    Output,
    Ray,
    batch_results,
    choose_format,
    format_option,
    printing_to,
    protect_inputs,
    require_batch,
)
from entails.cli.streams import note, own_files
from entails.errors import InputError
from entails.judges.table import METHODS
from entails.options import Options, threshold_of
from entails.readers.records import BadCase, Claim
from entails.reports.formats import REPORT_FORMATS, Kind
from entails.reports.gate import CHECK_CONDITIONS, UNCHECKED_CITATIONS, Gate
from entails.reports.tally import Tally, summed_up
from entails.results import Result

if TYPE_CHECKING:
    from entails.checker import Checker
    from entails.corpus import Corpus

FORMATS = (*REPORT_FORMATS, "junit")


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
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="An earlier run's JSONL: what failed there does not fail again.")
    ] = None,
    per_case: Annotated[bool, typer.Option("--per-case", help="Print one record for each case or answer.")] = False,
    output_format: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
    ray: Ray = None,
    options: Options,
) -> None:
    """Check claims, or an answer, against documents.

    Each claim is supported, contradicted, disputed or unsupported, and comes with the sentences that decide it.
    A SOURCE is a file, a folder or an index. A SOURCE or FILE of - is standard input. With --output, a batch that
    was stopped goes on from there when it is run again.
    """
    _require_one({"--claim": claim, "--claims": claims, "--answer": answer, "--batch": batch})
    if column is not None and claims is None:
        raise InputError("--column names a column of --claims FILE; give that too, or leave --column out")
    if batch is not None and (sources or each or question is not None):
        raise InputError("each case of --batch brings its own sources and question; drop SOURCE, --each and --question")
    if batch is None and not sources:
        raise InputError("no SOURCE to check against; name a file or a folder, as in: entails check docs/ --claim TEXT")
    read_input_once(*sources or (), claims, answer, batch, baseline)
    gate = build_gate(fail_on, max_rate, CHECK_CONDITIONS)
    if each and gate.fails("", miscited=True):
        raise InputError(f"--each: {UNCHECKED_CITATIONS}")
    require_batch(ray, batch)
    output_format = choose_format(output, output_format, FORMATS)
    if per_case and output_format == "html":
        raise InputError("the HTML report already sums up each case; leave out --per-case")
    inputs = [*(sources or ()), claims, answer, batch, baseline]
    protect_inputs(output, inputs, options)

    from entails.batch.jobs import CASES
    from entails.checker import Checker
    from entails.corpus import Corpus
    from entails.readers import read_cases
    from entails.reports.baseline import Baseline
    from entails.reports.html_entries import Asked
    from entails.reports.junit import junit_xml
    from entails.reports.lines import render
    from entails.reports.text import baseline_text

    failing = gate if gate.has_conditions else Gate(["not_supported"])
    earlier = None if baseline is None else Baseline(baseline, failing)
    tally, corpus, unread = Tally(), None, []

    def report(kind: Kind, results: Iterable[Result | BadCase], shown: Iterable[object], answer: object = None) -> None:
        results = tally.watch(earlier.compare(results) if earlier else results)
        if output_format == "junit":
            display.print(junit_xml(results, failing, display.left_out))
        elif per_case:
            display.report("per_case", summed_up(results), output_format)
        else:
            asked = Asked(answer if isinstance(answer, str) else None, question, threshold_of(options))
            display.report(kind, results, output_format, shown, asked)
        if earlier and output_format == "text":
            display.print(render(baseline_text(earlier.changes(), earlier.summary())))

    with open_display() as display:
        if batch is not None:
            cases, shown = tee(read_cases(batch)) if output_format == "html" else (read_cases(batch), ())
            with batch_results(CASES, cases, options, output, ray, batch) as results:
                report("cases", display.track(results, "Checking claims"), shown)
        else:
            statements = _read_statements(display, claim, claims, column, answer)
            unread = list(display.left_out)
            own = own_files(claims, answer)
            corpus = Corpus.from_paths(sources or [], on_unreadable=display.leave_out, exclude=own)
            if (path := claims or answer) and (path == "-" or not Path(path).is_file()):
                corpus = corpus.without_copies(statements, display.leave_out, always=True)  # a pipe has no name
            results = _check_corpus(display, Checker(**options), corpus, statements, question, each)
            with printing_to(output, inputs):
                report("checklist" if each else "claims", results, [corpus.index], statements)
    if earlier and (output_format != "text" or output not in (None, "-")):
        note(earlier.summary())
    conclude(tally, gate, corpus, each=each, unread=unread)


def _require_one(inputs: dict[str, object]) -> None:
    given = [name for name, value in inputs.items() if value is not None]
    if not given:
        raise InputError("nothing to check; give --claim TEXT, --claims FILE, --answer FILE or --batch FILE")
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} cannot be used together; give one of them")


def _read_statements(
    display: Display, texts: list[str] | None, claims_file: str | None, column: str | None, answer_file: str | None
) -> list[Claim] | str:
    from entails.readers import read_claims, read_text, to_claims

    if answer_file is not None:
        return read_text(answer_file, on_unreadable=display.leave_out)
    if claims_file is not None:
        return read_claims(claims_file, column=column)
    return list(to_claims(texts or []))


def _check_corpus(
    display: Display,
    checker: "Checker",
    corpus: "Corpus",
    statements: list[Claim] | str,
    question: str | None,
    each: bool,
) -> Iterator[Result | BadCase]:
    claims, answer = (None, statements) if isinstance(statements, str) else (statements, None)
    results = (checker.each if each else checker.iter_check)(claims, corpus, answer=answer, question=question)
    total = None if claims is None else len(claims) * (len(corpus.document_ids) if each else 1)
    return display.track(results, "Checking claims", total)
