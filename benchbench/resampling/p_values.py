"""P-values from resampled statistics, with a fixed or an adaptive number of resamples."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.results import DEFAULT_ALPHA, SetResult
from benchbench.plugins.plugin import Tail

# Indices of a subset of the sets, or a slice for all of them.
Rows = Indices | slice
# Maps (start, stop, rows) to batches of null statistics, rows × resamples.
NullSampler = Callable[[int, int, Rows], Iterable[Matrix]]

ALL_ROWS = slice(None)
MAX_RESAMPLES = 1_000_000
# Rounding error must not decide whether a tied statistic, such as the group swap's, counts.
RELATIVE_TOLERANCE = 1e-10
_STOPPING_EXCEEDANCES = 10
_FAMILY_COUNT = ContextVar("family_count", default=1)


class ExceedanceCounter:
    """Compute (b + 1) / (B + 1), where b of a set's B null statistics are at least as extreme.

    A NaN null statistic counts as an exceedance. The tail `same-sign` restricts both b and B to the
    observed sign; `doubled` doubles the smaller one-sided p-value. With `strict`, ties are not
    counted, which makes a test of a discrete statistic anti-conservative.
    """

    def __init__(self, observed: Vector, tail: Tail, strict: bool = False) -> None:
        self.observed, self._tail, self._strict = observed, tail, strict
        self._above, self._below, self._eligible, self.n_resamples = np.zeros((4, observed.size))

    def add(self, null: Iterable[Matrix], rows: Rows = ALL_ROWS) -> None:
        column = self.observed[rows, None]
        tolerance = np.where(np.isfinite(column), abs(column), 0) * RELATIVE_TOLERANCE
        tolerance, is_below = (-tolerance, np.less_equal) if self._strict else (tolerance, np.less)
        uses_magnitude = self._tail in ("absolute", "same-sign")
        threshold = (abs(column) if uses_magnitude else column) - tolerance
        for batch in null:
            self.n_resamples[rows] += batch.shape[1]
            is_extreme = ~is_below(abs(batch) if uses_magnitude else batch, threshold)
            if self._tail == "same-sign":
                has_same_sign = ((batch < 0) == (column < 0)) | np.isnan(batch)
                self._eligible[rows] += has_same_sign.sum(axis=1)
                is_extreme &= has_same_sign
            else:
                self._eligible[rows] += batch.shape[1]
            self._above[rows] += is_extreme.sum(axis=1)
            if self._tail == "doubled":
                self._below[rows] += (~is_below(column + tolerance, batch)).sum(axis=1)

    @property
    def exceedances(self) -> Vector:
        return np.minimum(self._above, self._below) if self._tail == "doubled" else self._above

    @property
    def p_value_increment(self) -> Vector:
        """The increase in a set's p-value per exceedance; NaN if its statistic is undefined."""
        sides = 2 if self._tail == "doubled" else 1
        return np.where(np.isnan(self.observed), np.nan, sides / (self._eligible + 1))

    def compute_result(self) -> SetResult:
        if not self.n_resamples.any():
            p_values = np.full(self.observed.size, np.nan)
            return SetResult(p_values, self.observed, untested="no permutations")
        extra = {}
        if self._tail == "doubled":
            denominator = np.where(np.isnan(self.observed), np.nan, self._eligible + 1)
            extra = {
                "p_up": (self._above + 1) / denominator,
                "p_down": (self._below + 1) / denominator,
            }
        return SetResult(
            np.minimum(1, self._compute_fraction(self.exceedances + 1)),
            self.observed,
            extra=extra,
            untested="its statistic is undefined",
            at_floor=(self.exceedances == 0) & ~np.isnan(self.observed),
        )

    def _compute_fraction(self, counts: Vector) -> Vector:
        # Divide last, so that 50 / 1000 is exactly 0.05.
        sides = np.where(np.isnan(self.observed), np.nan, 2 if self._tail == "doubled" else 1)
        return counts * sides / (self._eligible + 1)


def compute_p_values(
    observed: Vector, null: Iterable[Matrix], tail: Tail, strict: bool = False
) -> SetResult:
    counter = ExceedanceCounter(observed, tail, strict)
    counter.add(null)
    return counter.compute_result()


@dataclass(frozen=True)
class ResampleBudget:
    """The number of resamples of a test.

    min_resamples: the number drawn for every set.
    max_resamples: the limit for sets whose significance is still unresolved.
    family_size: the number of tests in the FDR adjustment.
    """

    min_resamples: int
    max_resamples: int
    family_size: int
    is_adaptive: bool


@contextmanager
def pool_families(family_count: int) -> Iterator[None]:
    """Budget resamples for one FDR adjustment over the results of `family_count` method runs."""
    with _FAMILY_COUNT.set(_FAMILY_COUNT.get() * family_count):
        yield


def make_resample_budget(
    permutations: int, adaptive: bool, family_size: int, tail: Tail
) -> ResampleBudget:
    """Return the budget. An adaptive test may use 1.25 times what a single discovery requires."""
    sides = 2 if tail in ("same-sign", "doubled") else 1
    family_size *= _FAMILY_COUNT.get()
    required_count = min(ceil(1.25 * sides * family_size / DEFAULT_ALPHA), MAX_RESAMPLES)
    max_resamples = max(permutations, required_count) if adaptive else permutations
    return ResampleBudget(permutations, max_resamples, family_size, adaptive)


def compute_sequential_p_values(
    observed: Vector,
    sample_null: NullSampler,
    budget: ResampleBudget,
    tail: Tail,
    strict: bool = False,
) -> SetResult:
    """Double the resamples of sets with fewer than ten exceedances (Besag and Clifford 1991).

    This stopping rule gives valid p-values. For any alpha, consider the first round at which ten
    exceedances still give p < alpha. A set that stopped earlier has p above alpha, and a set that
    continues already has p below it. So p < alpha is no more probable than for the fixed-sample
    p-value of that round.
    """
    counter = ExceedanceCounter(observed, tail, strict)
    resample_count = budget.min_resamples
    counter.add(sample_null(0, resample_count, ALL_ROWS))
    while (
        resample_count < budget.max_resamples
        and (rows := _find_unresolved_sets(counter, resample_count, budget)).size
    ):
        stop = (
            2 * resample_count
            if 3 * resample_count < budget.max_resamples
            else budget.max_resamples
        )
        counter.add(sample_null(resample_count, stop, rows), rows)
        resample_count = stop
    result = counter.compute_result()
    if not budget.is_adaptive:
        return result
    return replace(
        result, extra={**result.extra, "permutations": counter.n_resamples.astype(np.int64)}
    )


def _find_unresolved_sets(
    counter: ExceedanceCounter, resample_count: int, budget: ResampleBudget
) -> Indices:
    """Return the sets that need more resamples.

    There are none once all candidates are significant in the worst case, or none is in the best
    case.
    """
    p_value = (counter.exceedances + 1) * counter.p_value_increment
    is_unresolved = (counter.exceedances < _STOPPING_EXCEEDANCES) & ~np.isnan(p_value)

    def count_discoveries(candidate_p_value: Vector) -> int:
        fdr = (
            adjust_benjamini_hochberg(np.where(is_unresolved, candidate_p_value, p_value))
            * budget.family_size
            / p_value.size
        )
        return int(np.count_nonzero(fdr[is_unresolved] < DEFAULT_ALPHA))

    min_discoveries = count_discoveries((_STOPPING_EXCEEDANCES + 1) * counter.p_value_increment)
    max_discoveries = count_discoveries(p_value * (resample_count + 1) / (budget.max_resamples + 1))
    return np.flatnonzero(
        is_unresolved & (max_discoveries > 0) & (min_discoveries < is_unresolved.sum())
    )
