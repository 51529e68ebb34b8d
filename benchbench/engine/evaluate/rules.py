"""Decision rules for inflated error rates and for significant differences between methods.

The leaderboard, the findings of a run, `advise` and `check` all use these rules.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.results import DEFAULT_ALPHA

# Bradley's (1978) robustness limits, as multiples of the nominal alpha.
BRADLEY_MODERATE_LIMIT, BRADLEY_LIBERAL_LIMIT = 1.2, 1.5
# The maximum probability of flagging any valid method, over all rates tested together.
FAMILYWISE_ALPHA = 0.001
# The significance level at which a single rate is flagged as possibly inflated.
_SINGLE_RATE_ALPHA = 0.005
# The same for all single rates of one method together, and for each of its pooled rates.
_METHOD_ALPHA, _POOLED_RATE_ALPHA = 0.02, 0.002


def compute_interval_half_width(se: Any, n: Any, alpha: float = DEFAULT_ALPHA) -> Any:
    """Return the half-width of Student's t interval, for scalars or arrays."""
    return se * special.stdtrit(_get_degrees_of_freedom(n), 1 - alpha / 2)


def compute_two_sided_p_value(value: Any, se: Any, n: Any) -> Any:
    """Return the p-value of a two-sided t-test of `value` against 0, or NaN where `se` is 0."""
    return 2 * special.stdtr(_get_degrees_of_freedom(n), -abs(value) / np.where(se > 0, se, np.nan))


def _get_degrees_of_freedom(n: Any) -> Any:
    # A standard error with n = 1 comes from many resamples within that unit.
    return np.where(n > 1, n - 1, 1e6)


@dataclass(frozen=True)
class Estimate:
    """An estimate with its standard error and its number of sampling units, `n`.

    `se` is 0 for an exact value, and NaN if it is unknown.
    """

    value: float = np.nan
    se: float = np.nan
    n: int = 0

    def compute_interval(self, alpha: float = DEFAULT_ALPHA) -> tuple[float, float]:
        """Return the bounds of the 1 - `alpha` confidence interval."""
        half_width = float(compute_interval_half_width(self.se, self.n, alpha))
        return self.value - half_width, self.value + half_width

    @property
    def p_value(self) -> float:
        return float(compute_two_sided_p_value(self.value, self.se, self.n))

    def subtract(self, other: Estimate) -> Estimate:
        """Return the difference from `other`, assuming that the estimates are independent."""
        se = float(np.hypot(self.se, other.se))
        return Estimate(self.value - other.value, se, min(self.n, other.n))

    def is_significantly_above(self, bound: float, alpha: float) -> bool:
        """Return whether a one-sided test at `alpha` finds the value above `bound`."""
        if not (excess := self.value - bound) > 0 or math.isnan(self.se):
            return False
        # The t-test is undefined if all units have the same excess, so use the sign test.
        is_constant = self.se <= 1e-9 * excess
        return bool(
            (0.5**self.n if is_constant else compute_two_sided_p_value(excess, self.se, self.n) / 2)
            < alpha
        )


def is_inflated(rate: Estimate, alpha: float = DEFAULT_ALPHA, n_tests: int = 1) -> bool:
    """Return whether `rate` exceeds Bradley's moderate limit and is significantly above `alpha`.

    `n_tests` is the number of rates tested together, over all methods, datasets and interim
    analyses. It sets the Bonferroni correction.
    """
    return rate.value > BRADLEY_MODERATE_LIMIT * alpha and rate.is_significantly_above(
        alpha, FAMILYWISE_ALPHA / n_tests
    )


def is_possibly_inflated(rate: Estimate, alpha: float = DEFAULT_ALPHA, n_rates: int = 1) -> bool:
    """Return whether `rate` is too far above `alpha` to pass, even if it is not `is_inflated`.

    That is if it is significant and over Bradley's liberal limit, or over twice `alpha` after
    subtracting the largest sampling error expected among the method's `n_rates` rates.
    """
    is_significant = rate.value > BRADLEY_LIBERAL_LIMIT * alpha and rate.is_significantly_above(
        alpha, min(_SINGLE_RATE_ALPHA, _METHOD_ALPHA / n_rates)
    )
    # A proportion with mean `alpha` has at most the binomial variance.
    null_se = np.fmin(rate.se, math.sqrt(alpha * (1 - alpha) / max(rate.n, 1)))
    return is_significant or bool(rate.value + special.ndtri(0.5 / n_rates) * null_se > 2 * alpha)


def is_pooled_rate_possibly_inflated(rate: Estimate, alpha: float = DEFAULT_ALPHA) -> bool:
    """Return whether a mean over scenarios is significant and over Bradley's moderate limit."""
    return rate.value > BRADLEY_MODERATE_LIMIT * alpha and rate.is_significantly_above(
        alpha, _POOLED_RATE_ALPHA
    )


def pool_estimates(values: Matrix, se: Matrix, n: Matrix) -> tuple[Vector, Vector, Indices]:
    """Return the mean of each column's independent estimates, its standard error and its `n`.

    Estimates without a standard error are omitted. `n` is 1 plus Satterthwaite's degrees of
    freedom, or 0 for a column with no estimate.
    """
    is_valid = np.isfinite(values) & np.isfinite(se)
    counts = np.where(is_valid.any(axis=0), is_valid.sum(axis=0), np.nan)
    variances = np.where(is_valid, se**2, 0.0)
    variance = variances.sum(axis=0)
    df = np.where(is_valid, n, 0).sum(axis=0) - 1.0
    denominator = (variances**2 / _get_degrees_of_freedom(n)).sum(axis=0)
    np.divide(variance**2, denominator, out=df, where=denominator > 0)
    means = np.where(is_valid, values, 0.0).sum(axis=0) / counts
    return means, np.sqrt(variance) / counts, np.rint(df).astype(np.int64) + 1


def is_controlled(rate: Estimate, alpha: float = DEFAULT_ALPHA) -> bool:
    """Return whether `rate` is within Bradley's moderate limit, with enough precision.

    The upper bound of its 95% interval must be within the liberal limit.
    """
    return (
        rate.value <= BRADLEY_MODERATE_LIMIT * alpha
        and rate.compute_interval()[1] <= BRADLEY_LIBERAL_LIMIT * alpha
    )


def is_significantly_better(difference: Estimate, n_comparisons: int = 1) -> bool:
    """Return whether `difference` is significantly positive, corrected for `n_comparisons`."""
    return difference.is_significantly_above(0, 0.025 / n_comparisons)
