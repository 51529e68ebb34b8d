"""Vectorised sums, fractions and ranks within each trial."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
import pandas as pd
from annotated_types import Gt, Lt
from numpy.typing import NDArray

from benchbench.model.arrays import Indices, Mask, Vector

Alpha = Annotated[float, Gt(0), Lt(1)]


def get_floats(results: pd.DataFrame, column: str) -> Vector:
    return results[column].to_numpy(dtype=np.float64, na_value=np.nan)


def get_sortable_p_values(results: pd.DataFrame) -> Vector:
    """Return the p-values with NaN replaced by infinity, so that untested sets sort last."""
    p_value = get_floats(results, "p_value")
    return np.where(np.isnan(p_value), np.inf, p_value)


def divide_or_nan(numerator: NDArray[Any], denominator: NDArray[Any]) -> Vector:
    """Divide elementwise, giving NaN where `denominator` is 0."""
    shape = np.broadcast_shapes(np.shape(numerator), np.shape(denominator))
    return np.divide(numerator, denominator, out=np.full(shape, np.nan), where=denominator != 0)


def compute_rank_bounds(codes: Indices, values: Vector) -> tuple[Indices, Indices]:
    """Count, for each row, the rows with the same code whose values are < and <= its value."""
    order = np.lexsort((values, codes))
    codes, values = codes[order], values[order]
    is_tie_start = np.ones(order.size, dtype=bool)
    is_tie_start[1:] = (codes[1:] != codes[:-1]) | (values[1:] != values[:-1])
    edges = np.append(np.flatnonzero(is_tie_start), order.size)
    tie_indices = np.cumsum(is_tie_start) - 1
    counts = np.bincount(codes)
    offsets = (np.cumsum(counts) - counts)[codes]
    less_counts, less_equal_counts = np.empty_like(order), np.empty_like(order)
    less_counts[order] = edges[tie_indices] - offsets
    less_equal_counts[order] = edges[tie_indices + 1] - offsets
    return less_counts, less_equal_counts


def compute_mid_ranks(codes: Indices, values: Vector) -> Vector:
    """Return 1-based ranks among the rows of each code, with ties given their mean rank."""
    less_counts, less_equal_counts = compute_rank_bounds(codes, values)
    return (less_counts + less_equal_counts + 1) / 2


def compute_superiority(
    codes: Indices, values: Vector, is_positive: Mask, code_count: int
) -> Vector:
    """Return, for each code, the probability that a positive row exceeds a negative one.

    This is the Mann-Whitney U divided by the number of pairs; a tie counts as one half.
    """
    positive_counts = np.bincount(codes[is_positive], minlength=code_count)
    negative_counts = np.bincount(codes[~is_positive], minlength=code_count)
    rank_sums = np.bincount(
        codes[is_positive], compute_mid_ranks(codes, values)[is_positive], minlength=code_count
    )
    return divide_or_nan(
        rank_sums - positive_counts * (positive_counts + 1) / 2, positive_counts * negative_counts
    )


class TrialRows:
    """Groups one method's results by trial. Row `i` belongs to the trial `ids[codes[i]]`."""

    def __init__(self, results: pd.DataFrame) -> None:
        self.results = results
        self.codes, self.ids = pd.factorize(results["trial"].to_numpy(), sort=True)

    def __len__(self) -> int:
        return self.ids.size

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.codes, minlength=len(self))

    @cached_property
    def units(self) -> Indices:
        return self.get_constant("unit")

    @cached_property
    def _representative_rows(self) -> Indices:
        rows = np.empty(len(self), dtype=np.int64)
        rows[self.codes] = np.arange(self.codes.size)
        return rows

    def get_constant(self, column: str) -> NDArray[Any]:
        """Return each trial's value of a column that is constant within trials."""
        return self.results[column].iloc[self._representative_rows].to_numpy()

    def count(self, mask: Mask) -> Indices:
        return np.bincount(self.codes[mask], minlength=len(self))

    def sum(self, values: Vector) -> NDArray[Any]:
        return np.bincount(self.codes, values, minlength=len(self))

    def compute_fraction(self, mask: Mask, among: Mask) -> Vector:
        """Return, for each trial, the fraction of the rows in `among` that are also in `mask`."""
        return divide_or_nan(self.count(mask & among), self.count(among))

    def average(self, values: Vector) -> Vector:
        """Return the mean of each trial's values, ignoring NaN."""
        is_valid = ~np.isnan(values)
        return divide_or_nan(self.sum(np.where(is_valid, values, 0.0)), self.count(is_valid))

    def to_series(self, values: NDArray[Any]) -> pd.Series:
        return pd.Series(values, pd.Index(self.ids, name="trial"), dtype=np.float64)

    def to_frame(self, **metrics: NDArray[Any]) -> pd.DataFrame:
        return pd.DataFrame(metrics, pd.Index(self.ids, name="trial"), dtype=np.float64)


def rank_by_evidence(trials: TrialRows) -> Vector:
    """Rank rows within trials by p-value, then by absolute statistic, with untested sets last."""
    p_value = get_sortable_p_values(trials.results)
    magnitude = np.nan_to_num(abs(get_floats(trials.results, "statistic"))) * np.isfinite(p_value)
    p_ranks, magnitude_ranks = (
        compute_rank_bounds(trials.codes, key)[0] for key in (p_value, -magnitude)
    )
    return compute_mid_ranks(
        trials.codes, (p_ranks * p_value.size + magnitude_ranks).astype(np.float64)
    )
