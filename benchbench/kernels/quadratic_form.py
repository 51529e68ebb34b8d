"""The probability that a weighted sum of chi-square variables is positive (Imhof 1961).

Imhof inverts the moment generating function M(s) along the imaginary axis. That gives 1/2 plus an
integral, which loses all precision for p-values below 1e-16. With the contour shifted through the
saddle point of M(s) / s, the integral is the p-value itself, at full relative precision.
"""

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Matrix, Vector

_TOLERANCE = 1e-9
_NEGLIGIBLE = 1e-13
_MAX_HALVINGS = 12


@kernel
def compute_positive_probability(weights: Matrix, dfs: Vector) -> Vector:
    """Return P(sum of weights[i] * chi-square(dfs[i]) >= 0) per row, for independent terms."""
    probabilities = np.empty(weights.shape[0])
    for row in range(probabilities.size):
        min_weight, max_weight = 0.0, 0.0
        for i in range(dfs.size):
            if dfs[i] > 0:
                min_weight = min(min_weight, weights[row, i])
                max_weight = max(max_weight, weights[row, i])
        if min_weight == 0 or max_weight == 0:
            probabilities[row] = 1.0 if min_weight == 0 else 0.0
        else:
            probabilities[row] = min(_invert_mgf(weights[row], max_weight, dfs), 1.0)
    return probabilities


@kernel
def _invert_mgf(weights: Vector, max_weight: float, dfs: Vector) -> float:
    """Invert M(s) = prod((1 - r s)^(-df / 2)), with r = weight / max_weight and 0 < s < 1."""
    rates = np.empty(dfs.size)
    for i in range(dfs.size):
        rates[i] = weights[i] / max_weight if dfs[i] > 0 else 0.0
    saddle = _find_saddle_point(rates, dfs)
    log_height, curvature = 0.0, 1 / saddle**2
    for i in range(dfs.size):
        log_height -= 0.5 * dfs[i] * np.log1p(-rates[i] * saddle)
        rates[i] /= 1 - rates[i] * saddle
        curvature += 0.5 * dfs[i] * rates[i] ** 2
    width = 1 / np.sqrt(curvature)

    # The trapezoid rule converges geometrically here. Each halving adds the midpoints.
    step = 0.5
    area = step * (0.5 + _sum_integrand(step, step, rates, dfs, saddle, width))
    for _ in range(_MAX_HALVINGS):
        previous_area = area
        area = 0.5 * (area + step * _sum_integrand(step / 2, step, rates, dfs, saddle, width))
        step /= 2
        if abs(area - previous_area) <= _TOLERANCE * area:
            break
    return float(np.exp(log_height) * area * width / (np.pi * saddle))


@kernel
def _find_saddle_point(rates: Vector, dfs: Vector) -> float:
    """Minimise M(s) / s approximately, which suffices: any contour gives the same integral."""
    low, high = 0.0, 1.0
    for _ in range(24):
        middle = 0.5 * (low + high)
        slope = -1 / middle
        for i in range(dfs.size):
            slope += 0.5 * dfs[i] * rates[i] / (1 - rates[i] * middle)
        low, high = (middle, high) if slope < 0 else (low, middle)
    return 0.5 * (low + high)


@kernel
def _sum_integrand(
    u: float, step: float, rates: Vector, dfs: Vector, saddle: float, width: float
) -> float:
    """Sum the integrand at u, u + step, ..., where s = saddle + i width sinh(u)."""
    total, modulus = 0.0, 1.0
    while modulus > _NEGLIGIBLE:
        y = width * np.sinh(u)
        log_modulus, angle = -0.5 * np.log1p((y / saddle) ** 2), -np.arctan(y / saddle)
        for i in range(dfs.size):
            log_modulus -= 0.25 * dfs[i] * np.log1p((rates[i] * y) ** 2)
            angle += 0.5 * dfs[i] * np.arctan(rates[i] * y)
        modulus = np.exp(log_modulus) * np.cosh(u)
        total += modulus * np.cos(angle)
        u += step
    return total
