"""What `entails train` says about the model that it wrote."""

from collections.abc import Iterator

from entails.evaluation.printing import coverage_text
from entails.judges.fitted import Fitted
from entails.reports.phrases import counted, printable
from entails.reports.tables import percent


def training_lines(fitted: Fitted, path: str) -> Iterator[str]:
    summary = fitted.summary
    yield f"Fitted {fitted.method} to {counted(summary['pairs'], 'pair')}, {summary['entailing']:,} entailing.\n"
    if "threshold" in fitted.parameters:
        yield f"Threshold: {fitted.parameters['threshold']:.4g}\n"
    for name, title in (("accuracy", "Accuracy on these pairs"), ("cross_validated", "Cross-validated accuracy")):
        if summary.get(name) is not None:
            yield f"{title}: {percent(summary[name])}%\n"
    if "coverage" in summary:
        yield coverage_text(summary["coverage"])
    yield printable(f"To use it: --method {fitted.method} --model {path}") + "\n"
