import numpy as np
import pytest
from scipy import integrate, stats

from benchbench.genewise.tails import (
    compute_chi_square_tail,
    compute_f_tail,
    compute_normal_tails,
    compute_t_tails,
)


def integrate_log_tail(distribution, x):
    """Integrate the density relative to its value at x, which avoids underflow."""
    log_density = distribution.logpdf(x)
    return log_density + np.log(
        integrate.quad(lambda y: np.exp(distribution.logpdf(y) - log_density), x, np.inf)[0]
    )


@pytest.mark.parametrize(
    ("compute_tail", "distribution", "x", "sides"),
    [
        (compute_normal_tails, stats.norm, 60.0, 2),
        (lambda t: compute_t_tails(-t, 20_000), stats.t(20_000), 50.0, 2),
        (lambda t: compute_t_tails(t, 400), stats.t(400), 300.0, 2),
        (lambda f: compute_f_tail(f, 3, 5000), stats.f(3, 5000), 900.0, 1),
        (lambda x: compute_chi_square_tail(x, np.full(2, 400)), stats.chi2(400), 4000.0, 1),
    ],
)
def test_log_probability_is_accurate_where_p_underflows(compute_tail, distribution, x, sides):
    tail = compute_tail(np.array([x, 2.0]))
    assert 0 < tail.p[0] < 1e-300
    expected = np.array([integrate_log_tail(distribution, x), distribution.logsf(2.0)]) + np.log(
        sides
    )
    np.testing.assert_allclose(tail.log, expected, atol=2e-3)
    assert compute_tail(np.array([3.0, 2.0])).log is None
