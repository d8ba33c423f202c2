"""The default method: a reader tags each word, and a judge takes a second look at the best sentences."""

from collections.abc import Sequence
from pathlib import Path

from entails.corpus.assessment import Assessment
from entails.corpus.decision import load_decision
from entails.corpus.findings import explain, to_result
from entails.corpus.methods import Query
from entails.corpus.ranking import Ranker
from entails.corpus.reader import Reader
from entails.corpus.results import Result
from entails.corpus.signals import signals
from entails.corpus.steps import assess
from entails.encoder.model import compile_model
from entails.encoder.spec import VECTOR_MODEL, Spec
from entails.errors import InputError
from entails.judges import Options
from entails.judges.neural import NeuralJudge, probability_threshold

WEIGHTS = Path(__file__).with_name("weights")
THRESHOLD = 0.5


class NeuralChecker:
    """Another model has no adapter and no tags. It takes the second look alone, under a decision of its own."""

    def __init__(self, options: Options) -> None:
        model, calibration = options.get("model"), options.get("calibration")
        default = load_decision(WEIGHTS / ("stock.json" if model else "adapted.json"))
        self.decision = load_decision(calibration, default) if calibration else default
        if calibration and self.decision.model != model:
            remedy = f"--model {self.decision.model}" if self.decision.model else "no --model"
            raise InputError(f"{calibration}: fitted for another model; use it with {remedy}, or calibrate again")
        threshold = probability_threshold(options)
        self.threshold = THRESHOLD if threshold is None else threshold
        self.explains = options.get("explain", False)
        adapters = () if model else (WEIGHTS / "judge.safetensors",)
        self.judge = NeuralJudge(options, *adapters)
        self.reader = (
            None if model else Reader((*adapters, WEIGHTS / "reader.safetensors"), self.judge.model.spec.precision)
        )
        self.ranker = Ranker(WEIGHTS / "ranker.safetensors")
        compile_model(Spec(VECTOR_MODEL, "tokens"))  # only larger sources load it

    def assess(self, queries: Sequence[Query]) -> list[Assessment]:
        return assess(queries, self.ranker, self.judge, self.reader)

    def check(self, queries: Sequence[Query]) -> list[Result]:
        return [self.decide(assessment) for assessment in self.assess(queries)]

    def decide(self, assessment: Assessment) -> Result:
        if assessment.is_skipped:
            return Result("", "", "skipped", None, reasons=("It asserts nothing.",))
        if not assessment.is_decidable:
            return to_result(assessment, 0.0, 0.0, self.threshold, ())
        found = signals(assessment)
        support, conflict = self.decision.probabilities(assessment.query.claim, found)
        working = explain(assessment, found) if self.explains else ()
        return to_result(assessment, support, conflict, self.threshold, working)
