"""Rank the methods on one criterion of a leaderboard."""

from dataclasses import replace
from itertools import permutations

import pandas as pd

from benchbench.engine.evaluate.calibration import to_estimates
from benchbench.engine.evaluate.rules import is_significantly_better

TOP_STATUSES = ("leads", "tied")
RANKED_STATUSES = (*TOP_STATUSES, "alone", "behind", "chance")
_COST_METRICS = ("runtime", "peak_memory")


class MethodComparison:
    """Compares the methods in `rows`, by their paired `differences` where those exist."""

    def __init__(
        self, rows: pd.DataFrame, differences: pd.DataFrame, is_higher_better: bool
    ) -> None:
        self._rows = rows
        self._sign = 1 if is_higher_better else -1
        self._estimates = dict(zip(rows["method"], to_estimates(rows), strict=True))
        self._paired_gains = {}
        for method, other, difference in zip(
            differences["method"], differences["other"], to_estimates(differences), strict=True
        ):
            gain = self._sign * difference.value
            self._paired_gains[method, other] = replace(difference, value=gain)
            self._paired_gains[other, method] = replace(difference, value=-gain)

    def is_better(self, method: str, other: str, n_comparisons: int = 1) -> bool:
        first, second = (self._estimates[name] for name in (method, other)[:: self._sign])
        gain = first.subtract(second)
        return gain.value > 0 and is_significantly_better(
            self._paired_gains.get((method, other), gain), n_comparisons
        )

    def has_significant_difference(self, methods: list[str], n_criteria: int) -> bool:
        """Return whether any two `methods` differ, corrected for all pairs on `n_criteria`."""
        n_comparisons = n_criteria * len(methods) * (len(methods) - 1) // 2
        return any(self.is_better(*pair, n_comparisons) for pair in permutations(methods, 2))

    def rank_methods(self, needs_calibration: bool) -> list[str]:
        """Return the status of each method, in the order of the rows."""
        rows = self._rows
        is_barred = rows["fails_check"] | (needs_calibration & (rows["calibration"] != "passes"))
        default_statuses = pd.Series("", rows.index).mask(is_barred, "barred")
        default_statuses = default_statuses.mask(rows["kind"] == "control", "control")
        initial_statuses = rows["standing"].mask(rows["standing"] == "", default_statuses)
        statuses = dict(zip(rows["method"], initial_statuses, strict=True))
        if not (candidates := [method for method, status in statuses.items() if not status]):
            return list(statuses.values())
        best = max(candidates, key=lambda method: self._sign * self._estimates[method].value)
        n_comparisons = max(len(candidates) - 1, 1)
        top_methods = [name for name in candidates if not self.is_better(best, name, n_comparisons)]
        top_status = "alone" if len(candidates) == 1 else "tied" if top_methods[1:] else "leads"
        statuses |= dict.fromkeys(candidates, "behind") | dict.fromkeys(top_methods, top_status)
        # A control does no computation, so its cost is not a baseline.
        is_cost = rows["metric"].iloc[0] in _COST_METRICS
        controls = [name for name in statuses if statuses[name] == "control" and not is_cost]
        statuses |= {
            method: "control_not_beaten" for method in controls if not self.is_better(best, method)
        }
        if needs_calibration:
            # If no method has any power, an uninformative one would otherwise tie for the lead.
            statuses |= {
                method: "chance"
                for method in top_methods
                if not all(self.is_better(method, control) for control in controls)
            }
        return list(statuses.values())
