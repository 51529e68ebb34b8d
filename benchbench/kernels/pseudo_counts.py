"""Quantile-to-quantile mapping of counts to a common library size (Robinson and Smyth 2008)."""

import math

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Matrix, Vector

_MAX_ITERATIONS = 200


@kernel
def fit_rates(counts: Matrix, sizes: Vector, dispersions: Vector) -> Vector:
    """Return each gene's maximum likelihood negative binomial mean per unit of library size."""
    rates = np.zeros(counts.shape[0])
    for gene in range(rates.size):
        row, dispersion = counts[gene], dispersions[gene]
        rate = 0.0
        for sample in range(row.size):
            rate += row[sample] / sizes[sample] / row.size
        for _ in range(_MAX_ITERATIONS if rate > 0 else 0):
            score = information = 0.0
            for sample in range(row.size):
                mean = rate * sizes[sample]
                inverse_inflation = 1 / (1 + dispersion * mean)
                score += (row[sample] - mean) * inverse_inflation
                information += (
                    mean * (1 + dispersion * row[sample]) * inverse_inflation * inverse_inflation
                )
            step = score / information
            rate *= math.exp(min(max(step, -1.0), 1.0))
            if abs(step) < 1e-6:
                break
        rates[gene] = rate
    return rates


@kernel
def compute_pseudo_counts(
    counts: Matrix, sizes: Vector, common_size: float, dispersions: Vector
) -> Matrix:
    """Map each count to a library of `common_size`, assuming one rate per gene.

    The result averages two quantile maps, between normal and between gamma distributions that have
    the negative binomial's mean and variance. It can be slightly negative.
    """
    rates = fit_rates(counts, sizes, dispersions)
    pseudo_counts = np.zeros(counts.shape)
    for gene in range(rates.size):
        if rates[gene] == 0:
            continue
        new_mean = rates[gene] * common_size
        new_scale = 1 + dispersions[gene] * new_mean
        new_shape = new_mean / new_scale
        new_log_gamma = math.lgamma(new_shape)
        for sample in range(sizes.size):
            count, mean = counts[gene, sample], rates[gene] * sizes[sample]
            scale = 1 + dispersions[gene] * mean
            value = new_mean + (count - mean) * math.sqrt(new_mean * new_scale / (mean * scale))
            if count > 0:
                value += new_scale * _map_gamma_quantile(
                    count / scale, mean / scale, new_shape, new_log_gamma
                )
            pseudo_counts[gene, sample] = value / 2
    return pseudo_counts


@kernel
def _map_gamma_quantile(x: float, shape: float, new_shape: float, new_log_gamma: float) -> float:
    """Return the quantile of Gamma(new_shape) at the probability that x has under Gamma(shape).

    Both tails are log-concave in log x, so Newton's method in log x converges from any start.
    """
    is_upper = x > shape + 1
    log_x = math.log(x)
    target, _ = _compute_log_tail(x, log_x, shape, math.lgamma(shape), is_upper)

    # Wilson-Hilferty starting value: the cube root is approximately normal.
    deviation = math.exp(log_x / 3) / shape ** (1 / 3) - 1 + 1 / (9 * shape)
    root = 1 - 1 / (9 * new_shape) + deviation * math.sqrt(shape / new_shape)
    if root > 0.4:
        log_x = math.log(new_shape * root * root * root)
    elif not is_upper:
        log_x = (target + new_log_gamma + math.log(new_shape)) / new_shape

    for _ in range(_MAX_ITERATIONS):
        x = math.exp(log_x)
        value, slope = _compute_log_tail(x, log_x, new_shape, new_log_gamma, is_upper)
        step = (target - value) / slope
        curvature = new_shape - x - slope
        scaled_step = abs(step) * (abs(curvature) + math.sqrt(abs(x + slope * curvature)) + 1)
        if scaled_step < 0.5:
            # Third-order series of the inverse function.
            step *= 1 + step * (
                step * (2 * curvature * curvature + x + slope * curvature) / 6 - curvature / 2
            )
        log_x += min(step, 2.0)
        if scaled_step < 0.01:
            break
    return math.exp(log_x)


@kernel
def _compute_log_tail(
    x: float, log_x: float, shape: float, log_gamma: float, is_upper: bool
) -> tuple[float, float]:
    """Return the log of a gamma tail probability, and its derivative with respect to log x."""
    log_density = shape * log_x - x - log_gamma
    # The series is faster until well above the mean, where 1 - series loses precision.
    use_fraction = x > shape + 3 + 2 * math.sqrt(shape)
    ratio = _evaluate_continued_fraction(x, shape) if use_fraction else _sum_lower_series(x, shape)
    if use_fraction == is_upper:
        value, slope = log_density + math.log(ratio), 1 / ratio
    else:
        density = math.exp(log_density)
        value, slope = math.log1p(-density * ratio), density / (1 - density * ratio)
    return value, -slope if is_upper else slope


@kernel
def _sum_lower_series(x: float, shape: float) -> float:
    """Return the lower tail divided by the density of log x (Abramowitz and Stegun 6.5.29)."""
    total = term = 1 / shape
    while term > 1e-14 * total:
        # Four terms per division.
        a, b, c, d = shape + 1, shape + 2, shape + 3, shape + 4
        factor = term * (x / (a * b * c * d))
        total += factor * (b * c * d + x * (c * d + x * (d + x)))
        term = factor * (x * x * x)
        shape = d
    return total


@kernel
def _evaluate_continued_fraction(x: float, shape: float) -> float:
    """Return the upper tail over the density of log x (Legendre's fraction, Steed's method)."""
    denominator = x + 1 - shape
    total = change = inverse = 1 / denominator
    n = 0
    while abs(change) > 1e-12 * total:
        n += 1
        denominator += 2
        inverse = 1 / (denominator + n * (shape - n) * inverse)
        change *= denominator * inverse - 1
        total += change
    return total
