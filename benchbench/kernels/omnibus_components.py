"""The three set-level summaries of gene scores that the omnibus test combines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.kernels.compiled import reduction_kernel
from benchbench.model.arrays import Indices, Matrix, Vector

# A gene at this distance from its set's centre has an outlier weight of 1/2.
_OUTLIER_MIDPOINT = 2.6


@reduction_kernel
def compute_omnibus_components(
    scores: Matrix, members: Indices, offsets: Indices, weights: Vector, centre_fractions: Vector
) -> NDArray[Any]:
    """Return three summaries of each set's scores, as 3 × sets × resamples.

    They are the mean, the mean absolute deviation from the set's centre, and the square root of the
    fraction of outlying genes.

    scores: genes × resamples, in single precision like `weights`.
    weights: one per member. Their absolute values sum to 1 in each set.
    centre_fractions: a set's centre is this fraction of its mean.
    """
    n_resamples = scores.shape[1]
    components = np.zeros((3, centre_fractions.size, n_resamples), dtype=np.float32)
    midpoint = np.float32(_OUTLIER_MIDPOINT**6)
    for s in range(centre_fractions.size):
        mean, distance, outliers = components[0, s], components[1, s], components[2, s]
        for i in range(offsets[s], offsets[s + 1]):
            row, weight = scores[members[i]], weights[i]
            for b in range(n_resamples):
                mean[b] += weight * row[b]
        for i in range(offsets[s], offsets[s + 1]):
            row, weight = scores[members[i]], abs(weights[i])
            fraction = np.float32(centre_fractions[s] if weights[i] > 0 else -centre_fractions[s])
            for b in range(n_resamples):
                deviation = abs(row[b] - fraction * mean[b])
                cube = deviation * deviation * deviation
                distance[b] += weight * deviation
                outliers[b] += weight * cube * cube / (cube * cube + midpoint)
        for b in range(n_resamples):
            outliers[b] = np.sqrt(outliers[b])
    return components
