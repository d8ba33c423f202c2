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
    "miscited": (),  # met by a citation
    "empty": (),  # met by a whole answer, not by a verdict
}
NOVEL_CONDITIONS: Conditions = {status: (status,) for status in ("repeated", "conflicting", "new")}
UNCHECKED_CITATIONS = (
    "citations are not checked against each document alone, or against what a retriever finds; "
    "check against the sources that the LLM was given, or do not fail on miscited"
)


class Gate:
    """Fails a run in which more than `max_rate` of the claims meet one of the conditions in `fail_on`.

    Skipped sentences are not claims, so greetings cannot dilute the rate; they count only if `skipped` is a
    condition. `empty` has a rate of its own: the share of answers that make no claim. A failure that a baseline has
    too counts as a claim, but not as a failure.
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
        self.fails_empty, self._fails_miscited = "empty" in names, "miscited" in names
        self._max_rate = max_rate
        self.has_conditions = bool(names)
        self._needs_results = self.has_conditions and "empty" in conditions  # no news is a finding; no claim is not

    def failures(self, tally: Tally) -> list[str]:
        """Return the reasons why the run fails; none if it passes. A run with a bad case, or no result, fails."""
        unchecked = tally.unchecked() if self.has_conditions else None
        return self.conditions_met(tally) + ([unchecked] if unchecked else [])

    def fails(self, outcome: str, miscited: bool) -> bool:
        """Say whether a claim with this verdict or status meets a condition."""
        return outcome in self._failing or (miscited and self._fails_miscited)

    def conditions_met(self, tally: Tally, *, max_rate: float | None = None) -> list[str]:
        """Return the failures among the claims that were checked."""
        if self._needs_results and not tally.cases.total():
            return ["there is no claim to check"]
        if self._fails_miscited and tally.citations_unchecked:
            raise InputError(UNCHECKED_CITATIONS)
        limit = self._max_rate if max_rate is None else max_rate
        met = {kind: count for kind, count in tally.unknown.items() if self.fails(*kind)}
        counted_skips = sum(count for (outcome, _), count in met.items() if outcome == "skipped")
        ignored = 0 if "skipped" in self._failing else tally.outcomes["skipped"] - counted_skips
        condition = " or ".join([*self._failing, *["miscited"] * self._fails_miscited])
        rates = [(sum(met.values()), tally.outcomes.total() - ignored, "claim", condition)]
        if self.fails_empty:
            empty = tally.cases["empty"] - tally.known_empty
            rates.append((empty, tally.cases.total() - tally.cases["error"], "answer", "empty"))
        return [_explain(*rate, limit) for rate in rates if rate[0] and rate[0] / rate[1] > limit]


def _explain(part: int, whole: int, noun: str, condition: str, limit: float) -> str:
    finding = f"{part:,} of {counted(whole, noun)} {'is' if part == 1 else 'are'} {condition}"
    return f"{finding} ({100 * part / whole:.4g}%, above the limit of {100 * limit:g}%)" if limit else finding
