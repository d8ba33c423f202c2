"""The default method: retrieve candidates, keep the relevant ones, and judge them alone and together."""

from collections.abc import Sequence
from pathlib import Path

from entails.corpus.assessment import Assessment
from entails.corpus.decision import load_decision
from entails.corpus.findings import explain, to_result
from entails.corpus.hearing import assess
from entails.corpus.methods import Query
from entails.corpus.ranking import Ranker
from entails.corpus.results import Result
from entails.corpus.signals import signals
from entails.encoder.model import compile_model
from entails.encoder.spec import VECTOR_MODEL, Spec
from entails.errors import InputError
from entails.judges import Options
from entails.judges.neural import NeuralJudge, probability_threshold

WEIGHTS = Path(__file__).with_name("weights")
THRESHOLD = 0.5


class NeuralChecker:
    """The default judge runs with its adapter. Any other runs as it is, with a decision fitted for stock judges."""

    def __init__(self, options: Options) -> None:
        model, calibration = options.get("model"), options.get("calibration")
        self.decision = load_decision(calibration or WEIGHTS / ("stock.json" if model else "adapted.json"))
        if calibration and self.decision.model != model:
            remedy = f"--model {self.decision.model}" if self.decision.model else "no --model"
            raise InputError(f"{calibration}: fitted for another model; use it with {remedy}, or calibrate again")
        threshold = probability_threshold(options)
        self.threshold = THRESHOLD if threshold is None else threshold
        self.explains = options.get("explain", False)
        self.judge = NeuralJudge(options, adapter=None if model else WEIGHTS / "judge.safetensors")
        self.ranker = Ranker(WEIGHTS / "ranker.safetensors")
        compile_model(Spec(VECTOR_MODEL, "tokens"))  # only larger sources load it

    def assess(self, queries: Sequence[Query]) -> list[Assessment | None]:
        return assess(queries, self.ranker, self.judge)

    def check(self, queries: Sequence[Query]) -> list[Result]:
        return [self.decide(assessment) for assessment in self.assess(queries)]

    def decide(self, assessment: Assessment | None) -> Result:
        if assessment is None:
            return Result("", "", "unsupported", 0.0, reasons=("No sentence of the sources comes near the claim.",))
        found = signals(assessment)
        support, conflict = self.decision.probabilities(assessment.query.claim, found)
        working = explain(assessment, found) if self.explains else ()
        return to_result(assessment, support, conflict, self.threshold, working)
