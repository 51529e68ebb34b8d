"""The trimmed mean of log ratios between samples and a reference (Robinson and Oshlack 2010)."""

import math

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Mask, Matrix, Vector

_RATIO_TRIM = 0.3
_ABUNDANCE_TRIM = 0.05


def compute_trimmed_log_ratios(
    samples: Matrix, totals: Vector, reference: Vector, reference_total: float
) -> Vector:
    """Return the precision-weighted trimmed mean log2 ratio of each row of samples × genes."""
    ratios, abundances = np.empty((2, *samples.shape))
    _fill_ratios_and_abundances(samples, totals, reference / reference_total, ratios, abundances)
    # numpy sorts several times faster than a kernel does.
    keep_mask = np.ones(samples.shape, dtype=np.bool_)
    _trim_tails(ratios, np.sort(ratios), _RATIO_TRIM, keep_mask)
    _trim_tails(abundances, np.sort(abundances), _ABUNDANCE_TRIM, keep_mask)
    return _compute_weighted_means(ratios, keep_mask, samples, totals, reference, reference_total)


@kernel
def _fill_ratios_and_abundances(
    samples: Matrix, totals: Vector, reference_fractions: Vector, ratios: Matrix, abundances: Matrix
) -> None:
    """Fill in M and A values, with infinity where either count is 0.

    Rounding determines ties, so this uses the C library's log2, as R does.
    """
    log_reference = np.empty(reference_fractions.size)
    for gene in range(reference_fractions.size):
        log_reference[gene] = math.log2(reference_fractions[gene])
    for row in range(samples.shape[0]):
        for gene in range(samples.shape[1]):
            fraction = samples[row, gene] / totals[row]
            if fraction > 0 and reference_fractions[gene] > 0:
                ratios[row, gene] = math.log2(fraction / reference_fractions[gene])
                abundances[row, gene] = (math.log2(fraction) + log_reference[gene]) / 2
            else:
                ratios[row, gene] = abundances[row, gene] = np.inf


@kernel
def _trim_tails(values: Matrix, sorted_values: Matrix, fraction: float, keep_mask: Mask) -> None:
    """Clear `keep_mask` where a value's average rank among its row's finite values is in a tail."""
    for row in range(values.shape[0]):
        count = values.shape[1]
        while count and sorted_values[row, count - 1] == np.inf:
            count -= 1
        trim_count = int(fraction * count)
        low, high = np.inf, -np.inf
        start = 0
        while start < count:
            stop = start + 1
            while stop < count and sorted_values[row, stop] == sorted_values[row, start]:
                stop += 1
            if trim_count + 1 <= (start + 1 + stop) / 2 <= count - trim_count:
                high = sorted_values[row, start]
                low = min(low, high)
            start = stop
        for gene in range(values.shape[1]):
            keep_mask[row, gene] &= (low <= values[row, gene]) & (values[row, gene] <= high)


@kernel
def _compute_weighted_means(
    ratios: Matrix,
    keep_mask: Mask,
    samples: Matrix,
    totals: Vector,
    reference: Vector,
    reference_total: float,
) -> Vector:
    means = np.zeros(samples.shape[0])
    for row in range(samples.shape[0]):
        weighted_sum = precision = max_ratio = 0.0
        for gene in range(samples.shape[1]):
            if ratios[row, gene] < np.inf:
                max_ratio = max(max_ratio, abs(ratios[row, gene]))
            if keep_mask[row, gene]:
                variance = 1 / samples[row, gene] - 1 / totals[row]
                variance += 1 / reference[gene] - 1 / reference_total
                weighted_sum += ratios[row, gene] / variance
                precision += 1 / variance
        if max_ratio >= 1e-6 and 0 < precision < np.inf:
            means[row] = weighted_sum / precision
    return means
