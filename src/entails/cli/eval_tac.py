"""`entails eval tac`: answer the topics of RTE-6 or RTE-7, write a submission, and score it."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from entails.cli.display import open_display
from entails.cli.options import Format, positional, with_method_options
from entails.cli.outputs import emit
from entails.cli.streams import note
from entails.corpus.methods import METHODS
from entails.errors import InputError
from entails.judges import Options
from entails.saving import check_output


@with_method_options(METHODS, without=["explain"])
def tac(
    source: Annotated[str, positional("TOPICS")],
    *,
    task: Annotated[Literal["main", "novelty"], typer.Option(help="Which hypotheses to answer.")] = "main",
    gold: Annotated[str | None, typer.Option(metavar="FILE", help="The gold standard, if it is not in TOPICS.")] = None,
    output: Annotated[str | None, typer.Option(metavar="FILE", help="Write the submission to this file.")] = None,
    output_format: Format = "text",
    options: Options,
) -> None:
    """Answer RTE-6 or RTE-7 topics, and score the answers.

    TOPICS is a topic folder, the folder that holds several, or a submission that is only to be scored against --gold.
    With no gold standard and no --output, the submission is printed.
    """
    from entails.evaluation.summary import signature
    from entails.evaluation.tac import answer_topics, check_coverage, score_answers
    from entails.readers.tac import find_gold, read_answers, read_topics
    from entails.reports.challenges import submission_xml
    from entails.reports.rows import record_lines

    if not Path(source).is_dir():
        answers = read_answers(source)
        if gold is None or output is not None or options != {"method": "neural"}:
            raise InputError(f"{source} is a submission, which is only scored; give --gold, and no method or --output")
        emit(record_lines(score_answers(answers, read_answers(gold), task), output_format))
        return

    topics, gold_file = read_topics(source, task), gold or find_gold(source, task)
    inputs = [path for topic in topics for path in topic.files]
    check_output(output, [gold_file, options.get("model"), options.get("causes"), options.get("calibration"), *inputs])
    expected = read_answers(gold_file) if gold_file else None
    if expected is not None:
        if (Path(source) / "Corpus").is_dir():  # one topic is scored against the file for all
            expected = {topic.id: expected.get(topic.id, {}) for topic in topics}
        check_coverage({topic.id: [hypothesis.id for hypothesis in topic.hypotheses] for topic in topics}, expected)
    with open_display():
        answers = answer_topics(topics, **options)
    if output is not None or expected is None:
        emit([submission_xml(answers)], output)
    if expected is not None:
        emit(record_lines(score_answers(answers, expected, task), output_format))
        note(signature(source, options, f"task:{task}"))
