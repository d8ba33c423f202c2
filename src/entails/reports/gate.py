"""Decide whether a run passes: the logic of `--fail-on` and `--max-rate`."""

from collections.abc import Iterable, Mapping
from numbers import Real

from entails.errors import InputError, find_name, require_items, require_type
from entails.reports.phrases import counted
from entails.reports.tally import Tally

Conditions = Mapping[str, tuple[str, ...]]
"""For each condition, the verdicts or statuses that meet it."""

CHECK_CONDITIONS: Conditions = {
    "supported": ("supported",),
    "contradicted": ("contradicted", "disputed"),
    "disputed": ("disputed",),
    "unsupported": ("unsupported",),
    "skipped": ("skipped",),
    "not_supported": ("contradicted", "disputed", "unsupported"),
    "empty": (),  # met by a whole answer, not by a verdict
}
NOVEL_CONDITIONS: Conditions = {status: (status,) for status in ("repeated", "conflicting", "new")}


class Gate:
    """Fails a run in which more than `max_rate` of the claims meet one of the conditions in `fail_on`.

    Skipped sentences are not claims, so greetings cannot dilute the rate; they count only if `skipped` is a
    condition. `empty` has a rate of its own: the share of answers that make no claim.
    """

    def __init__(
        self, fail_on: Iterable[str], *, max_rate: float = 0.0, conditions: Conditions = CHECK_CONDITIONS
    ) -> None:
        require_type("max_rate", max_rate, Real, "a number")
        if not 0 <= max_rate <= 1:
            raise InputError(f"the maximum rate is {max_rate:g}; give a share from 0 to 1, such as 0.05 for 5%")
        names = [fail_on] if isinstance(fail_on, str) else list(require_items("fail_on", fail_on, str, "a condition"))
        failing = (outcome for name in names for outcome in find_name("condition", name, conditions))
        self._failing = tuple(dict.fromkeys(failing))
        self._empty_fails = "empty" in names
        self._max_rate = max_rate
        self.has_conditions = bool(names)

    def failures(self, tally: Tally) -> list[str]:
        """Return the reasons why the run fails; none if it passes. A case that could not be checked fails any gate."""
        unchecked = tally.unchecked() if self.has_conditions else None
        return self.conditions_met(tally) + ([unchecked] if unchecked else [])

    def conditions_met(self, tally: Tally) -> list[str]:
        """Return the failures among the claims that were checked."""
        if self._empty_fails and not tally.cases.total():
            return ["there is no claim to check"]
        met = sum(tally.outcomes[outcome] for outcome in self._failing)
        ignored = 0 if "skipped" in self._failing else tally.outcomes["skipped"]
        rates = [(met, tally.outcomes.total() - ignored, "claim", " or ".join(self._failing))]
        if self._empty_fails:
            rates.append((tally.cases["empty"], tally.cases.total() - tally.cases["error"], "answer", "empty"))
        return [
            self._explain(part, whole, noun, condition)
            for part, whole, noun, condition in rates
            if part and part / whole > self._max_rate
        ]

    def _explain(self, part: int, whole: int, noun: str, condition: str) -> str:
        finding = f"{part:,} of {counted(whole, noun)} {'is' if part == 1 else 'are'} {condition}"
        if not self._max_rate:
            return finding
        return f"{finding} ({100 * part / whole:.4g}%, above the limit of {100 * self._max_rate:g}%)"
