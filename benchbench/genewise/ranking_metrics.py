"""GSEA's gene ranking metrics, for batches of permuted labels and for subsets of the samples.

`groups` is samples × batch (int8): 1 for a case, -1 for a control, 0 for an excluded sample.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.compiled import kernel
from benchbench.kernels.order import (
    compute_descending_integer_order,
    compute_descending_order,
    compute_ranks_from_order,
)
from benchbench.model.arrays import Indices, Mask, Matrix, Vector

Groups = NDArray[np.int8]

_MIN_RELATIVE_SD = 0.2
# A group's variance is a difference of sums. Below this fraction of the gene's sum of squares, it
# is rounding error.
_MIN_VARIANCE_FRACTION = 1e-13


class Rankings(NamedTuple):
    """Batch × genes: the gene indices by descending statistic, and each gene's statistic."""

    order: Indices
    statistics: Matrix


class SignalToNoise:
    """(Case mean - control mean) / (sum of the two sds), each sd at least 0.2 |group mean|.

    An sd that is still 0 becomes 0.2. The sums have no rounding error, so a label vector gives
    bit-identical results in any batch.
    """

    def __init__(self, values: Matrix) -> None:
        contrast = GroupContrast(values)
        self._means, self._sums_of_squares = values.mean(axis=1), contrast.sums_of_squares
        # Samples × (each gene's centred value, then each gene's square).
        self._powers = np.empty((values.shape[1], 2 * len(values)))
        centred, squares = np.hsplit(self._powers, 2)
        centred[:] = contrast.centred.T
        # Adding and subtracting a number above their sum rounds the squares to a grid on which the
        # sum is exact.
        shift = np.ldexp(1.5, np.frexp(self._sums_of_squares)[1] + 1)
        np.square(centred, out=squares)
        squares += shift
        squares -= shift
        self._totals = self._powers.sum(axis=0, keepdims=True)

    def rank_by_labels(self, labels: Matrix) -> Rankings:
        return self._rank_genes(labels, self._totals, np.full(1, float(len(labels))))

    def rank_by_groups(self, groups: Groups) -> Rankings:
        cases, is_included = (groups > 0).astype(np.float64), (groups != 0).astype(np.float64)
        return self._rank_genes(cases, is_included.T @ self._powers, is_included.sum(axis=0))

    def _rank_genes(self, cases: Matrix, totals: Matrix, sizes: Vector) -> Rankings:
        case_sums = cases.T @ self._powers, cases.sum(axis=0)
        ratios = _compute_signal_to_noise(
            *case_sums, totals, sizes, self._means, self._sums_of_squares
        )
        return Rankings(compute_descending_order(ratios), ratios)


class Correlation:
    """Pearson's partial correlation with the tested column, given the design's other columns."""

    def __init__(self, contrast: GroupContrast) -> None:
        norms = np.sqrt(contrast.sums_of_squares)
        self._contrast, self._scales = contrast, 1 / np.where(norms > 0, norms, np.inf)

    def rank_by_labels(self, labels: Matrix) -> Rankings:
        correlations = self._contrast.compute_products(labels)
        correlations *= self._scales
        correlations /= np.sqrt(self._contrast.compute_information(labels))[:, None]
        return Rankings(compute_descending_order(correlations), correlations)


class MannWhitney:
    """The number of case-control pairs in which the case is higher, minus those where it is lower.

    This equals the integer 2U - n0 n1. It is not divided by n0 n1, because an enrichment score is
    invariant to the scale of its weights.
    """

    def __init__(self, values: Matrix) -> None:
        self._values = values
        self._descending = compute_descending_order(values)

    def rank_by_labels(self, labels: Matrix) -> Rankings:
        return _rank_by_counting(labels.T @ self._centred_ranks.T, len(labels))

    def rank_by_groups(self, groups: Groups) -> Rankings:
        pair_counts = np.count_nonzero(groups > 0, axis=0) * np.count_nonzero(groups < 0, axis=0)
        # int16 counters fit twice as many columns in each SIMD instruction.
        dtype = np.int16 if pair_counts.max() < 2**15 else np.int32
        padded_groups = np.zeros((len(groups) + 1, groups.shape[1]), dtype=dtype)
        padded_groups[:-1] = groups
        balances = _compute_pair_balances(*self._sample_orders, padded_groups, pair_counts)
        return _rank_by_counting(balances, int(np.count_nonzero(groups, axis=0).max()))

    @cached_property
    def _centred_ranks(self) -> Matrix:
        return 2 * compute_ranks_from_order(self._values, self._descending) - (
            self._values.shape[1] + 1
        )

    @cached_property
    def _sample_orders(self) -> tuple[Indices, Indices, Mask]:
        """Each gene's descending and ascending sample orders, and whether it has ties.

        Both orders are padded to a multiple of four with a sample that is in neither group.
        """
        n_samples = self._values.shape[1]
        ascending = compute_descending_order(-self._values)
        has_ties = (ascending[:, ::-1] != self._descending).any(axis=1)
        padded_descending, padded_ascending = (
            np.pad(order, ((0, 0), (0, -n_samples % 4)), constant_values=n_samples)
            for order in (self._descending, ascending)
        )
        return padded_descending, padded_ascending, has_ties


def _rank_by_counting(balances: Matrix, n_samples: int) -> Rankings:
    return Rankings(compute_descending_integer_order(balances, n_samples**2 // 4), balances)


@kernel
def _compute_clipped_sd(
    total: float, squares: float, size: float, mean: float, min_variance: float
) -> float:
    shift = total * (1 / size)
    variance = (squares - total * shift) * (1 / max(size - 1, 1.0))
    min_sd = _MIN_RELATIVE_SD * (mean + shift)
    variance = variance if variance > min_sd * min_sd else min_sd * min_sd
    return np.sqrt(variance) if variance > min_variance else _MIN_RELATIVE_SD


@kernel
def _compute_signal_to_noise(
    case_sums: Matrix,
    n_cases: Vector,
    totals: Matrix,
    sizes: Vector,
    means: Vector,
    sums_of_squares: Vector,
) -> Matrix:
    """Return batch × genes ratios. `totals` and `sizes` cover both groups; one row broadcasts."""
    n_genes = means.size
    ratios = np.empty((n_cases.size, n_genes))
    for b in range(n_cases.size):
        sums, squares = case_sums[b, :n_genes], case_sums[b, n_genes:]
        total_row = b % sizes.size
        all_sums, all_squares = totals[total_row, :n_genes], totals[total_row, n_genes:]
        n1, n0 = n_cases[b], sizes[total_row] - n_cases[b]
        for g in range(n_genes):
            min_variance = _MIN_VARIANCE_FRACTION * sums_of_squares[g]
            control_sum = all_sums[g] - sums[g]
            noise = _compute_clipped_sd(sums[g], squares[g], n1, means[g], min_variance)
            noise += _compute_clipped_sd(
                control_sum, all_squares[g] - squares[g], n0, means[g], min_variance
            )
            ratios[b, g] = (sums[g] * n0 - control_sum * n1) / (n0 * n1 * noise)
    return ratios


@kernel
def _count_cases_first(
    samples: Indices, groups: NDArray[Any], case_counts: NDArray[Any], pair_counts: NDArray[Any]
) -> None:
    """Count, for each column, the case-control pairs whose case comes first in `samples`."""
    counter_type = groups.dtype.type
    for column in range(pair_counts.size):
        case_counts[column] = pair_counts[column] = 0
    for i in range(0, samples.size, 4):
        a, b, c, d = samples[i], samples[i + 1], samples[i + 2], samples[i + 3]
        for column in range(pair_counts.size):
            case_count, pair_count = case_counts[column], pair_counts[column]
            for group in groups[a, column], groups[b, column], groups[c, column], groups[d, column]:
                case_count = counter_type(case_count + (group > 0))
                pair_count = counter_type(
                    pair_count + (case_count if group < 0 else counter_type(0))
                )
            case_counts[column], pair_counts[column] = case_count, pair_count


@kernel
def _compute_pair_balances(
    descending: Indices,
    ascending: Indices,
    has_ties: Mask,
    groups: NDArray[Any],
    pair_counts: Indices,
) -> Matrix:
    """Return 2U - n0 n1. Tied samples have the same order in both sorts, so their pairs cancel."""
    n_genes, n_columns = descending.shape[0], groups.shape[1]
    balances = np.empty((n_columns, n_genes))
    case_counts = np.empty(n_columns, dtype=groups.dtype)
    # Eight genes at a time, so that each write to `balances` fills a cache line.
    higher_counts = np.empty((8, n_columns), dtype=groups.dtype)
    lower_counts = np.empty((8, n_columns), dtype=groups.dtype)
    for start in range(0, n_genes, 8):
        gene_count = min(8, n_genes - start)
        for g in range(gene_count):
            _count_cases_first(descending[start + g], groups, case_counts, higher_counts[g])
            if has_ties[start + g]:
                _count_cases_first(ascending[start + g], groups, case_counts, lower_counts[g])
            else:
                for column in range(n_columns):
                    lower_counts[g, column] = pair_counts[column] - higher_counts[g, column]
        for column in range(n_columns):
            for g in range(gene_count):
                balances[column, np.uint64(start + g)] = (
                    higher_counts[g, column] - lower_counts[g, column]
                )
    return balances
