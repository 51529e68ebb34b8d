"""DESeq (Anders and Huber 2010): moment estimates of dispersion, a trend, and the exact test.

`counts` is genes × samples, `case` is the mask of cases, and `factors` are the size factors.
"""

from collections.abc import Callable

import numpy as np

from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.count_tails import compute_exact_test_deviates
from benchbench.kernels.exact_test import compute_doubled_tails
from benchbench.model.arrays import Mask, Matrix, Vector
from benchbench.model.errors import TooFewSamplesError

_MIN_DISPERSION = 1e-8
_MAX_BIAS_CORRECTED_SAMPLES = 15
_MAX_TREND_REFITS = 11
_MAX_ITERATIONS = 25


def estimate_pooled_dispersions(
    counts: Matrix, case: Mask, factors: Vector, shared: bool = True
) -> Vector:
    """Return each gene's dispersion or, if `shared`, the maximum of that and the fitted trend."""
    _check_replicates(case)
    is_expressed = counts.any(axis=1)
    normalised_counts = counts[is_expressed] / factors
    means = normalised_counts.mean(axis=1)
    squares = sum(normalised_counts[:, group].var(axis=1) * group.sum() for group in (~case, case))
    gene_dispersions = _estimate_moment_dispersions(
        np.divide(squares, case.size - 2), means, factors
    )
    dispersions = np.full(len(counts), _MIN_DISPERSION)
    dispersions[is_expressed] = np.maximum(
        gene_dispersions, _compute_min_dispersions(gene_dispersions, means, case.size, shared)
    )
    return dispersions


def make_permutation_statistic(
    counts: Matrix, case: Mask, factors: Vector, shared: bool = True
) -> Callable[[Matrix], Matrix]:
    """Return a function from labels (samples × batch) to exact test deviates (batch × genes).

    Dispersions are estimated for each label vector, but the trend is fitted once, without labels.
    """
    _check_replicates(case)
    normalised_counts = counts / factors
    raw_contrast = GroupContrast(counts)
    is_expressed = counts.any(axis=1)
    contrast = GroupContrast(normalised_counts)
    totals = counts.sum(axis=1)
    means = normalised_counts.mean(axis=1)
    divisors = np.where(is_expressed, means, 1)
    blind_dispersions = _estimate_moment_dispersions(
        contrast.sums_of_squares / (case.size - 1), divisors, factors
    )
    min_dispersions = np.zeros(len(counts))
    min_dispersions[is_expressed] = _compute_min_dispersions(
        blind_dispersions[is_expressed], means[is_expressed], case.size, shared
    )

    def compute_deviates(labels: Matrix) -> Matrix:
        dispersions = np.maximum(
            _estimate_moment_dispersions(contrast.fit(labels)[1], divisors, factors),
            min_dispersions,
        )
        groups = np.stack([1 - labels.T, labels.T], axis=1)
        exposures = groups @ factors
        replicates = exposures**2 / (groups @ factors**2)
        sums = raw_contrast.compute_products(labels) + totals * case.mean()
        return compute_exact_test_deviates(sums, totals, means, dispersions, exposures, replicates)

    return compute_deviates


def _check_replicates(case: Mask) -> None:
    if case.size < 3:
        raise TooFewSamplesError(
            f"DESeq needs replicates to estimate a dispersion: at least 3 samples, got {case.size}."
        )


def _estimate_moment_dispersions(variances: Matrix, means: Vector, factors: Vector) -> Matrix:
    return (variances - means * np.mean(1 / factors)) / means**2


def _compute_min_dispersions(
    gene_dispersions: Vector, means: Vector, n_samples: int, shared: bool
) -> Vector:
    asymptote, extra_poisson = (
        fit_dispersion_trend(means, _correct_bias(gene_dispersions, n_samples))
        if shared
        else (0, 0)
    )
    return np.maximum(asymptote + extra_poisson / means, _MIN_DISPERSION)


def _correct_bias(dispersions: Vector, n_samples: int) -> Vector:
    """Correct the moment estimate, which in small samples is biased low and bounded near n.

    DESeq uses simulated tables for this, which the formula matches to about 1%.
    """
    if n_samples > _MAX_BIAS_CORRECTED_SAMPLES:
        return dispersions
    with np.errstate(divide="ignore"):
        corrected = dispersions / np.maximum(1 - dispersions / n_samples, 0)
    return np.where(dispersions > 0.02, corrected, dispersions)


def fit_dispersion_trend(means: Vector, dispersions: Vector) -> Vector:
    """Fit `(a, b)` of the trend a + b / mean, iteratively excluding outlying genes.

    DESeq fails if a coefficient is not positive, as b often is when all genes have the same
    dispersion. Here that coefficient is fixed at 0 and the other is fitted alone. If no gene is
    overdispersed relative to the Poisson distribution, both are 0.
    """
    terms = np.array([np.ones(means.size), 1 / means])
    trend = np.array([0.1, 1.0])
    for _ in range(_MAX_TREND_REFITS):
        ratios = dispersions / (trend @ terms)
        is_inlier = (ratios > 1e-4) & (ratios < 15)
        if not is_inlier.any():
            return np.zeros(2)
        previous_trend = trend
        trend = _fit_gamma_regression(terms[:, is_inlier], dispersions[is_inlier], trend)
        changes = np.log((trend + 1e-300) / (previous_trend + 1e-300))
        if changes @ changes < 1e-6:
            break
    return trend


def _fit_gamma_regression(terms: Matrix, values: Vector, start: Vector) -> Vector:
    """Fit two non-negative coefficients of an identity-link gamma GLM, by IRLS."""
    coefficients = start
    for _ in range(_MAX_ITERATIONS):
        weighted_terms = terms / (coefficients @ terms) ** 2
        products, moments = weighted_terms @ terms.T, weighted_terms @ values
        previous_coefficients = coefficients
        coefficients = np.linalg.lstsq(products, moments, rcond=None)[0].astype(np.float64)
        if coefficients.min() <= 0:
            marginal_coefficients = moments / products.diagonal()
            coefficients = marginal_coefficients * (
                np.arange(2) == np.argmax(marginal_coefficients * moments)
            )
        if np.all(np.abs(coefficients - previous_coefficients) <= 1e-7 * coefficients):
            break
    return coefficients


def compute_exact_p_values(
    counts: Matrix, case: Mask, factors: Vector, dispersions: Vector
) -> Vector:
    """Return twice the observed tail, conditional on each gene's total; 1 for all-zero genes."""
    is_expressed = counts.any(axis=1)
    groups = np.array([~case, case], dtype=np.float64)
    sums = (groups @ counts[is_expressed].T).round()
    exposures = (groups @ factors)[:, None]
    means = exposures * (counts[is_expressed] / factors).mean(axis=1)
    shapes = exposures**2 / (groups @ factors**2)[:, None] / dispersions[is_expressed]

    log_odds = np.log1p(shapes[1] / means[1]) - np.log1p(shapes[0] / means[0])
    controls_are_low = sums[0] / exposures[0] < sums[1] / exposures[1]
    p_values = np.ones(len(counts))
    p_values[is_expressed] = compute_doubled_tails(sums, shapes, log_odds, controls_are_low)
    return p_values
