"""Fast approximate tail probabilities, for tests repeated for every gene and permutation."""

import math

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Matrix, Vector

_TABLE_SIZE = 4096
_TABLE_MIDPOINT = 10.0
_MIN_SHAPE = 0.25

# A group's sum, a single count, and the variance of the sum, in units of the sum's mean.
_GroupMoments = tuple[float, float, float]

# The points x >= 0 at which `interpolate_table` needs values: uniform in x / (x + 10).
TABLE_POINTS = _TABLE_MIDPOINT * np.arange(_TABLE_SIZE) / np.arange(_TABLE_SIZE, 0, -1)


@kernel
def interpolate_table(x: Matrix, table: Vector) -> Matrix:
    """Interpolate a function of |x| linearly from `table`, its values at `TABLE_POINTS`."""
    values = np.empty(x.shape)
    for row in range(x.shape[0]):
        for column in range(x.shape[1]):
            position = _TABLE_SIZE - _TABLE_SIZE * _TABLE_MIDPOINT / (
                abs(x[row, column]) + _TABLE_MIDPOINT
            )
            index = min(int(position), _TABLE_SIZE - 2) if position > 0 else 0
            values[row, column] = table[index] + (position - index) * (
                table[index + 1] - table[index]
            )
    return values


@kernel
def compute_exact_test_deviates(
    case_sums: Matrix,
    totals: Vector,
    means: Vector,
    dispersions: Matrix,
    exposures: Matrix,
    replicates: Matrix,
) -> Matrix:
    """Return the normal deviate (>= 0) of the exact test's smaller tail, as permutations × genes.

    A group's sum has mean `exposure × mean` and dispersion `dispersion / replicates`; `exposures`
    and `replicates` are permutations × (controls, cases). Each sum is approximated by a gamma
    variable with a continuity correction of half a count, and their ratio is normalised by
    Paulson's (1942) cube root transform.
    """
    scores = np.zeros(case_sums.shape)
    for b in range(len(case_sums)):
        for g in range(totals.size):
            if means[g] > 0:
                sums, mean, dispersion = case_sums[b, g], means[g], dispersions[b, g]
                controls = _compute_group_moments(
                    totals[g] - sums, mean, dispersion, exposures[b, 0], replicates[b, 0]
                )
                cases = _compute_group_moments(
                    sums, mean, dispersion, exposures[b, 1], replicates[b, 1]
                )
                low, high = (controls, cases) if controls[0] < cases[0] else (cases, controls)
                scores[b, g] = _compute_deviate(low, high)
    return scores


@kernel
def _compute_group_moments(
    total: float, mean: float, dispersion: float, exposure: float, n: float
) -> _GroupMoments:
    count = 1 / (exposure * mean)
    return total * count, count, min(count + dispersion / n, 1 / _MIN_SHAPE)


@kernel
def _compute_deviate(lower: _GroupMoments, higher: _GroupMoments) -> float:
    (low, low_count, low_variance), (high, high_count, high_variance) = lower, higher
    low, high = low + low_count / 2, high - high_count / 2
    if not 0 < low < high:
        return 0.0
    root = math.exp(math.log(low / high) / 3)
    difference = (1 - low_variance / 9) - (1 - high_variance / 9) * root
    score = 3 * difference / math.sqrt(low_variance + high_variance * root * root)
    # The exact test conditions on the total, which matters if the two sums have unequal scales.
    # Correct by the effect that conditioning has on normal variables.
    low_scale, high_scale = low_variance / low_count, high_variance / high_count
    variance = low_variance * high_variance * (low_scale / low_count + high_scale / high_count)
    conditional = ((high - 1) * low_scale - (low - 1) * high_scale) / math.sqrt(variance)
    return max(score + conditional - (high - low) / math.sqrt(low_variance + high_variance), 0.0)
