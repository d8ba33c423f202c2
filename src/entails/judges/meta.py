"""The meta-classifier of Ríos Gaona (2010, section 4.2.4): a learner chooses which of two judges to trust."""

from collections.abc import Sequence

from entails.errors import InputError
from entails.judges.fitted import Fitted, find_fitted
from entails.judges.measures import listing
from entails.judges.table import Judge, load_judge, options_for
from entails.options import Options
from entails.readers.records import Pair
from entails.results import Judgement
from entails.text.words import spellings, stems

BASES = {"meta": ("causal", "cosine"), "meta-threshold": ("causal-threshold", "cosine")}
"""The judges of the thesis's two experiments."""


def bag_of_words(pair: Pair) -> list[str]:
    """Return the distinct stems of a pair."""
    return list(dict.fromkeys(stems(f"{pair.text} {pair.hypothesis}")))


def base_options(names: Sequence[str], options: Options) -> list[Options]:
    """Share out a meta-classifier's options among its two judges."""
    shared = options.copy()
    shared.pop("model", None)
    each = [options_for(name, shared) for name in names]
    for option in ("causes", "counts"):
        if options.get(option) and not any(option in own for own in each):
            raise InputError(f"neither {' nor '.join(names)} uses --{option}; leave it out")
    return each


class MetaJudge:
    """A linear model over the pair's words trusts the first judge above zero, and otherwise the second."""

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        self._explain = options.get("explain", False)
        fitted = fitted or find_fitted(options)
        with fitted.unpacked() as parameters:
            first, second = bases = parameters["judges"]
            self.names = (str(first["method"]), str(second["method"]))
            self._spreads = [float(base["spread"]) or 1.0 for base in bases]
            self._bias = float(parameters["bias"])
            self._weights = {stem: float(weight) for stem, weight in parameters["weights"].items()}
            own = [
                base["parameters"] and Fitted(base["method"], base["parameters"], {}, fitted.origin) for base in bases
            ]
        self._judges: list[Judge] = list(map(load_judge, base_options(self.names, options), own))

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        opinions = zip(*(judge.judge(pairs) for judge in self._judges), strict=True)
        return [self._choose(pair, both) for pair, both in zip(pairs, opinions, strict=True)]

    def _choose(self, pair: Pair, opinions: Sequence[Judgement]) -> Judgement:
        weights = {stem: self._weights[stem] for stem in bag_of_words(pair) if stem in self._weights}
        trust = self._bias + sum(weights.values())
        chosen = 0 if trust > 0 else 1
        margins = [signed_margin(opinion) / spread for opinion, spread in zip(opinions, self._spreads, strict=True)]
        scores = {**dict(zip(self.names, margins, strict=True)), "trust": trust, "margin": margins[chosen]}
        reasons = []
        if self._explain:
            words = spellings(f"{pair.text} {pair.hypothesis}")
            heaviest = sorted(weights, key=lambda stem: -abs(weights[stem]))[:8]
            title = f"Trusted {self.names[chosen]}. Words for {self.names[0]} (+) and {self.names[1]} (-)"
            reasons = [listing(title, (f"{words[stem]} {weights[stem]:+.2g}" for stem in heaviest))]
            for name, opinion in zip(self.names, opinions, strict=True):
                reasons += [f"{name} says {opinion.label}.", *opinion.reasons]
        return Judgement(pair.id, "entailment" if margins[chosen] > 0 else "no_entailment", scores, tuple(reasons))


def signed_margin(judgement: Judgement) -> float:
    """Return the margin with the sign of the label: a three-way judge can say entailment with under a half."""
    return max(judgement.margin, 1e-9) if judgement.label == "entailment" else min(judgement.margin, 0.0)
