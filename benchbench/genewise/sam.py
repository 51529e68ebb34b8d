"""SAM's constant s0, which stops low-variance genes from dominating (Tusher et al. 2001)."""

import numpy as np

from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix, Vector


def choose_s0(contrast: GroupContrast, labels: Matrix) -> float:
    """Return the s0 for which the MAD of difference / (se + s0) depends least on se.

    The candidates are every fifth percentile of se. Constant genes are excluded. If there are too
    few genes for any percentile bin to have a non-zero MAD, s0 is the median se.
    """
    is_variable = contrast.sums_of_squares > 0
    if not is_variable.any():
        return 0.0
    effects, variances = contrast.fit(labels)
    unscaled_sd = 1 / np.sqrt(contrast.compute_information(labels)[0])
    differences = effects[0, is_variable] * unscaled_sd
    standard_errors = np.sqrt(variances[0, is_variable]) * unscaled_sd
    order = np.argsort(standard_errors)
    differences, standard_errors = differences[order], standard_errors[order]

    # Exact positions: a percentile that falls on a gene must not round to just below it.
    positions = np.arange(101) * (standard_errors.size - 1) / 100
    percentiles = np.interp(positions, np.arange(standard_errors.size), standard_errors)
    ends = np.searchsorted(
        standard_errors, percentiles[percentiles > standard_errors[0]], side="right"
    )
    bins = np.unique(np.concatenate([[0], ends, [standard_errors.size]]))
    candidates = percentiles[::5]
    mads = _compute_binned_mads(differences, standard_errors, bins, np.append(0.0, candidates[1:]))
    if bins.size < 3 or not mads.any(axis=1).all():
        return float(percentiles[50])
    return float(candidates[np.argmin(mads.std(axis=1) / mads.mean(axis=1))])


@kernel
def _compute_binned_mads(
    differences: Vector, errors: Vector, bins: Indices, candidates: Vector
) -> Matrix:
    """Return the median absolute deviation of the SAM statistic, as candidates × bins."""
    mads = np.empty((candidates.size, bins.size - 1))
    for k in range(bins.size - 1):
        start = bins[k]
        values = np.empty(bins[k + 1] - start)
        for c in range(candidates.size):
            for i in range(values.size):
                values[i] = differences[start + i] / (errors[start + i] + candidates[c])
            median = np.median(values)
            for i in range(values.size):
                values[i] = abs(values[i] - median)
            mads[c, k] = np.median(values)
    return mads
