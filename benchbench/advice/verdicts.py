"""Classify methods by their performance. Results for the real sets and labels are never used."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from benchbench.advice.performance import (
    EFFECT_PATTERNS,
    MethodPerformance,
    TrialPlan,
    average_columns,
)
from benchbench.engine.evaluate.rules import (
    BRADLEY_LIBERAL_LIMIT,
    is_controlled,
    is_inflated,
    is_possibly_inflated,
    is_significantly_better,
)
from benchbench.model.results import DEFAULT_ALPHA

# Removing the group effect costs a degree of freedom that the methods do not account for. Unless
# the trials are rotations, that inflates a parametric test's type I error by up to about this value
# divided by the residual degrees of freedom.
_REMOVAL_BIAS = 0.075
# Fewer null datasets cannot resolve an error rate of 0.05.
MIN_NULL_DATASETS = 30
MIN_POWER = 0.1
NEGLIGIBLE_POWER = 0.02
# If a test discovers more of the random sets, its discoveries say little about any one set.
MAX_RANDOM_DISCOVERY_RATE = 0.5
# A rate above Bradley's liberal limit at this alpha needs no follow-up trials.
_CONCLUSIVE_ALPHA = 1e-4

NULL_HYPOTHESES = ("competitive", "self-contained")

RecommendationCategory = Literal[
    "best", "specialist", "weaker", "unselective", "powerless", "unproven", "liberal", "failed",
    "inapplicable",
]  # fmt: skip
VERDICTS: dict[RecommendationCategory, str] = {
    "best": "recommended",
    "specialist": "recommended",
    "weaker": "valid",
    "unselective": "valid",
    "powerless": "valid",
    "unproven": "valid",
    "liberal": "avoid",
    "failed": "avoid",
    "inapplicable": "avoid",
}
_COLUMNS = [
    "method", "null", "type1_error", "type1_se", "power", "power_se", "stability", "verdict",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class MethodRecommendation:
    """A method's category. `violations` are the keys of its offending rates, highest first."""

    method: MethodPerformance
    category: RecommendationCategory
    violations: Sequence[tuple[str, str]] = ()

    @property
    def verdict(self) -> str:
        return VERDICTS[self.category]


def recommend_methods(
    methods: Sequence[MethodPerformance], plan: TrialPlan
) -> list[MethodRecommendation]:
    """Classify the methods. Sort them by null hypothesis, category and decreasing power."""
    rate_count = sum(len(method.rates) for method in methods)
    recommendations = []
    for hypothesis in NULL_HYPOTHESES:
        candidates = [method for method in methods if method.null_hypothesis == hypothesis]
        candidates.sort(key=lambda method: (-np.nan_to_num(method.power.value), method.label))
        exclusions = {method: _check_validity(method, plan, rate_count) for method in candidates}
        valid_methods = [method for method in candidates if exclusions[method] is None]
        powerful_methods = [
            method for method in valid_methods if method.power.compute_interval()[0] > MIN_POWER
        ]
        best_methods = [
            method for method in powerful_methods if not has_more_power(powerful_methods[0], method)
        ]
        classified = [
            exclusions[method]
            or MethodRecommendation(method, _classify_by_power(method, best_methods))
            for method in candidates
        ]
        recommendations += sorted(classified, key=lambda item: list(VERDICTS).index(item.category))
    return recommendations


def find_inconclusive_rates(method: MethodPerformance) -> list[tuple[str, str]]:
    """Return the keys of the rates that need more trials; none if one is clearly inflated."""
    rates = method.rates
    if method.failure_message or method.inapplicable_reason or np.isnan(method.type1_error.value):
        return []
    if any(
        rate.is_significantly_above(BRADLEY_LIBERAL_LIMIT * DEFAULT_ALPHA, _CONCLUSIVE_ALPHA)
        for rate in rates.values()
    ):
        return []
    return [key for key in rates if _is_inconclusive(method, key)]


def find_powerless_hypotheses(recommendations: Sequence[MethodRecommendation]) -> set[str]:
    """Return the null hypotheses that have valid methods, but none with power on average."""

    def select_hypotheses(category: RecommendationCategory) -> set[str]:
        return {
            item.method.null_hypothesis for item in recommendations if item.category == category
        }

    return select_hypotheses("powerless") - select_hypotheses("best")


def has_more_power(
    method: MethodPerformance,
    other: MethodPerformance,
    patterns: Sequence[str] = tuple(EFFECT_PATTERNS),
) -> bool:
    """Return whether the paired power difference is significant and above `NEGLIGIBLE_POWER`."""
    difference = average_columns((method.detection_rates - other.detection_rates)[list(patterns)])
    return is_significantly_better(difference) and difference.value > NEGLIGIBLE_POWER


def build_advice_table(recommendations: Sequence[MethodRecommendation]) -> pd.DataFrame:
    rows = []
    for recommendation in recommendations:
        method = recommendation.method
        error, power = method.type1_error, method.power
        estimates = error.value, error.se, power.value, power.se, method.stability
        rows.append((method.label, method.null_hypothesis, *estimates, recommendation.verdict))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _is_inconclusive(method: MethodPerformance, key: tuple[str, str]) -> bool:
    rate = method.rates[key]
    return not is_controlled(rate) if rate is method.type1_error else is_possibly_inflated(rate)


def _check_validity(
    method: MethodPerformance, plan: TrialPlan, rate_count: int
) -> MethodRecommendation | None:
    """Return the category that excludes `method`, or None if it can be ranked on power."""
    if method.failure_message or method.inapplicable_reason or np.isnan(method.type1_error.value):
        return MethodRecommendation(
            method, "inapplicable" if method.inapplicable_reason else "failed"
        )
    rates = dict(sorted(method.rates.items(), key=lambda item: -np.nan_to_num(item[1].value)))
    alpha = DEFAULT_ALPHA + (0 if method.is_rotated else _REMOVAL_BIAS / plan.residual_df)
    if violations := [key for key in rates if is_inflated(rates[key], alpha, rate_count)]:
        return MethodRecommendation(method, "liberal", violations)
    # A trial's FDR is mostly 0 or 1, so its estimate is noisy: allow for the number of rates.
    violations = [
        key
        for key, rate in rates.items()
        if (
            _is_inconclusive(method, key)
            if key[1] == "type1_error"
            else is_possibly_inflated(rate, alpha, len(rates))
        )
    ]
    if violations or method.type1_error.n < MIN_NULL_DATASETS:
        return MethodRecommendation(method, "unproven", violations or [("shuffle", "type1_error")])
    if method.random_discovery_rate > MAX_RANDOM_DISCOVERY_RATE:
        return MethodRecommendation(method, "unselective")
    return None


def _classify_by_power(
    method: MethodPerformance, best_methods: Sequence[MethodPerformance]
) -> RecommendationCategory:
    if method in best_methods:
        return "best"
    for pattern in EFFECT_PATTERNS:
        power = method.estimate_power(pattern)
        if power.compute_interval()[0] > MIN_POWER and all(
            has_more_power(method, other, [pattern])
            and power.value >= 2 * other.estimate_power(pattern).value
            for other in best_methods
        ):
            return "specialist"
    return "weaker" if method.power.compute_interval()[0] > MIN_POWER else "powerless"
