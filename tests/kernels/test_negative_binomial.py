import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import logsumexp

from benchbench.kernels.exact_test import compute_doubled_tails
from benchbench.kernels.lowess import interpolate_in_place
from benchbench.kernels.pseudo_counts import compute_pseudo_counts, fit_rates
from benchbench.kernels.spline import find_spline_maximum


def test_doubled_tails_equal_the_sum_over_every_split():
    rng = np.random.default_rng(0)
    n_genes = 300
    totals = np.exp(rng.uniform(0, 11.5, n_genes)).round()
    shapes = np.exp(rng.uniform(-4, 9, n_genes)) * rng.uniform(0.2, 1, (2, n_genes))
    fractions = rng.uniform(0.1, 0.9, n_genes)
    means = np.array([fractions, 1 - fractions]) * totals * rng.uniform(0.7, 1.4, n_genes)
    log_odds_sd = np.sqrt((1 / shapes + 1 / means).sum(axis=0)) * rng.choice([1, 5], n_genes)
    odds = means[0] / means[1] * np.exp(np.clip(log_odds_sd * rng.normal(size=n_genes), -20, 20))
    first_counts = (totals * odds / (1 + odds)).round()
    first_is_low = first_counts < fractions * totals
    probabilities = shapes / (shapes + means)

    expected = np.empty(n_genes)
    for g in range(n_genes):
        k = np.arange(totals[g] + 1)
        terms = stats.nbinom.logpmf([k, k[::-1]], shapes[:, [g]], probabilities[:, [g]]).sum(axis=0)
        tail = terms[k <= first_counts[g] if first_is_low[g] else k >= first_counts[g]]
        expected[g] = min(1, 2 * np.exp(logsumexp(tail) - logsumexp(terms)))

    log_odds = np.log((1 - probabilities[0]) / (1 - probabilities[1]))
    p_values = compute_doubled_tails(
        np.array([first_counts, totals - first_counts]), shapes, log_odds, first_is_low
    )
    assert_allclose(p_values, expected, rtol=1e-6, atol=1e-290)


def test_doubled_tails_approach_beta_limit_for_large_totals():
    fractions = np.array([0.01, 0.2, 0.4])
    counts = 1e9 * np.array([fractions, 1 - fractions])
    shapes = np.full((2, 3), 30.0)
    p_values = compute_doubled_tails(counts, shapes, np.zeros(3), np.ones(3, dtype=bool))
    assert_allclose(p_values, 2 * stats.beta.cdf(fractions, 30, 30), rtol=1e-4)


@pytest.mark.parametrize("dispersion", [1e-5, 0.01, 0.3, 5.0, 300.0])
def test_pseudo_counts_preserve_quantiles(dispersion):
    rng = np.random.default_rng(1)
    sizes = np.exp(rng.normal(0, 1, 8))
    dispersions = np.full(150, dispersion)
    noise = rng.normal(0, min(3 * dispersion**0.5, 2), (150, 8))
    counts = rng.poisson(np.exp(rng.uniform(-2, 11, (150, 1)) + noise) * sizes).astype(float)
    counts[:, 0] += 1

    rates = fit_rates(counts, sizes, dispersions)[:, None]
    old_mean = rates * sizes
    old_scale, new_scale = 1 + dispersion * old_mean, 1 + dispersion * rates
    assert_allclose(
        (counts / old_scale).sum(axis=1), (old_mean / old_scale).sum(axis=1), rtol=1e-10
    )

    old_gamma = stats.gamma(old_mean / old_scale, scale=old_scale)
    new_gamma = stats.gamma(rates / new_scale, scale=new_scale)
    gamma_quantiles = np.where(
        old_gamma.sf(counts) < 0.5,
        new_gamma.isf(old_gamma.sf(counts)),
        new_gamma.ppf(old_gamma.cdf(counts)),
    )
    normal_quantiles = rates + (counts - old_mean) * new_gamma.std() / old_gamma.std()
    pseudo_counts = compute_pseudo_counts(counts, sizes, 1.0, dispersions)
    assert_allclose(pseudo_counts, (gamma_quantiles + normal_quantiles) / 2, rtol=1e-7, atol=1e-7)


def test_spline_maximum_is_exact_for_cubics_and_stays_on_the_grid():
    grid = np.linspace(-6, 6, 11)
    peaks = np.array([-5.9, -0.3, 1.2, 5.5, 8.0, -7.0])
    offsets = grid - peaks[:, None]
    maxima = find_spline_maximum(grid, 0.02 * offsets**3 - offsets**2)
    assert_allclose(maxima, peaks.clip(-6, 6))


def test_interpolation_matches_numpy_with_dense_knots():
    rng = np.random.default_rng(2)
    knots = np.sort(rng.random(60) ** 6)
    heights = rng.normal(size=60)
    points = np.concatenate([knots, rng.random(500) ** 6, [-1.0, 2.0]])
    expected = np.interp(points, knots, heights)
    interpolate_in_place(knots, heights, points)
    assert_allclose(points, expected, atol=1e-9)
