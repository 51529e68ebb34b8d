import numpy as np
import pytest
from statsmodels.stats.weightstats import DescrStatsW

from benchbench.engine.evaluate.rules import (
    FAMILYWISE_ALPHA,
    Estimate,
    is_inflated,
    is_possibly_inflated,
    is_significantly_better,
)


def estimate_mean(values):
    return Estimate(values.mean(), values.std(ddof=1) / np.sqrt(values.size), values.size)


def test_intervals_and_tests_are_those_of_statsmodels():
    values = np.random.default_rng(0).normal(0.4, 1, 12)
    actual = estimate_mean(values)
    reference = DescrStatsW(values)
    assert actual.compute_interval(0.1) == pytest.approx(reference.tconfint_mean(0.1))
    assert actual.p_value == pytest.approx(reference.ttest_mean()[1])
    p_value = reference.ttest_mean(-0.2, "larger")[1]
    assert actual.is_significantly_above(-0.2, 1.01 * p_value)
    assert not actual.is_significantly_above(-0.2, 0.99 * p_value)


@pytest.mark.parametrize(
    ("rate", "min_rate", "max_rate"), [(0.05, 0, FAMILYWISE_ALPHA), (0.2, 0.99, 1)]
)
def test_is_inflated_controls_familywise_error_and_detects_liberal_method(rate, min_rate, max_rate):
    leaderboards = np.random.default_rng(1).binomial(15, rate, (500, 20, 30)) / 15
    is_flagged = [
        any(is_inflated(estimate_mean(rates), 0.05, 20) for rates in leaderboard)
        for leaderboard in leaderboards
    ]
    assert min_rate <= np.mean(is_flagged) <= max_rate


def test_is_inflated_requires_rate_above_bradley_moderate_limit():
    assert not is_inflated(Estimate(0.059, 1e-4, 1000))
    assert is_inflated(Estimate(0.061, 1e-4, 1000))


def test_constant_difference_uses_sign_test_and_nan_se_is_not_significant():
    assert [is_significantly_better(Estimate(1, 0, n)) for n in (5, 6)] == [False, True]
    assert not is_significantly_better(Estimate(1, np.nan, 1))


def test_noisy_valid_rate_is_rarely_possibly_inflated():
    """Under the global null, a valid method's false discovery proportion is 1 in 5% of trials."""
    runs = np.random.default_rng(2).binomial(1, 0.05, (2000, 110))
    assert np.mean([is_possibly_inflated(estimate_mean(rates)) for rates in runs]) < 0.02
    assert is_possibly_inflated(Estimate(0.08, 0.01, 100)) and is_possibly_inflated(
        Estimate(0.11, 0.1, 100)
    )
