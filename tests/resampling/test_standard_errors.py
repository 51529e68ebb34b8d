from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import benchbench as bb
from benchbench.resampling.standard_errors import compute_clustered_mean


def test_standard_error_matches_statsmodels_cluster_robust():
    import statsmodels.api as sm

    rng = np.random.default_rng(0)
    cluster_ids = rng.integers(0, 12, 100)
    values = rng.normal(size=12)[cluster_ids] + rng.normal(size=100)
    fit = sm.OLS(values, np.ones(100)).fit(cov_type="cluster", cov_kwds={"groups": cluster_ids})
    with_missing_value = compute_clustered_mean(
        np.append(values, np.nan), np.append(cluster_ids, 99)
    )
    assert with_missing_value == pytest.approx((fit.params[0], fit.bse[0], 12))


def test_single_cluster_has_nan_standard_error():
    mean, error, n = compute_clustered_mean(np.array([1.0, 3.0]), np.array([7, 7]))
    assert (mean, n) == (2, 1)
    assert np.isnan(error)


@bb.register.source()
def sets_sharing_a_factor(rng, batch: int = 0):
    """Simulate a null in which all 40 sets load on one factor, so rejections are correlated."""
    values = 0.45 * rng.normal(size=12) + rng.normal(size=(200, 12))
    data = bb.Dataset(values, map(str, range(200)), map(str, range(12)))
    sets = bb.GeneSets.from_rows(map(str, range(40)), np.arange(200).reshape(40, 5), 200)
    labelled_data = bb.Dataset(
        data.values, data.genes, data.samples, design=bb.Design(np.arange(12) < 6)
    )
    return bb.Trial(labelled_data, sets, effects=np.zeros(200))


@pytest.mark.slow
def test_intervals_cover_the_true_rate_with_correlated_sets(tmp_path):
    """An exact test has a known error rate; 200 separate runs of 30 replicates estimate it."""
    config = {
        "source": "sets_sharing_a_factor",
        "grid": {"batch": list(range(200))},
        "replicates": 30,
        "methods": [{"mean_score": {"analysis": "wilcoxon"}}],
        "evaluators": [{"type1_error": {"alpha": 0.5}}],
    }
    metrics = bb.run(config, out=tmp_path, jobs=1).metrics
    case_indices = np.array(list(combinations(range(12), 6)))
    control_indices = np.array([np.setdiff1d(range(12), indices) for indices in case_indices])
    true_rate = (
        stats.mannwhitneyu(case_indices, control_indices, axis=1, method="exact").pvalue < 0.5
    ).mean()
    absolute_error = abs(metrics["value"] - true_rate)
    coverage_count = int(
        (absolute_error <= stats.t.ppf(0.975, metrics["n"] - 1) * metrics["se"]).sum()
    )
    assert len(metrics) == 200
    assert stats.binomtest(coverage_count, 200, 0.95).pvalue > 0.01
    naive_half_width = 1.96 * np.sqrt(true_rate * (1 - true_rate) / (30 * 40))
    assert (absolute_error <= naive_half_width).mean() < 0.8
