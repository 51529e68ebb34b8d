"""Tail probabilities, with their logarithms where they underflow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from benchbench.model.arrays import Indices, Mask, Vector
from benchbench.model.results import MIN_P_VALUE

_UNDERFLOW_THRESHOLD = 1e-290


class Probability(NamedTuple):
    """Probabilities `p`, never 0, and their logarithms `log`: None unless some underflow."""

    p: Vector
    log: Vector | None


def compute_normal_tails(z: Vector) -> Probability:
    """Return two-sided tail probabilities of the standard normal distribution."""
    return _build_probability(
        2 * special.ndtr(-abs(z)), lambda is_tiny: np.log(2) + special.log_ndtr(-abs(z[is_tiny]))
    )


def compute_t_tails(t: Vector, df: float | Vector) -> Probability:
    """Return two-sided tail probabilities of Student's t distribution."""
    return _build_probability(
        2 * special.stdtr(df, -abs(t)), lambda is_tiny: _compute_log_f_tail(t * t, 1, df)[is_tiny]
    )


def compute_f_tail(f: Vector, numerator_df: int, df: float) -> Probability:
    return _build_probability(
        special.fdtrc(numerator_df, df, f),
        lambda is_tiny: _compute_log_f_tail(f, numerator_df, df)[is_tiny],
    )


def compute_chi_square_tail(x: Vector, df: Vector | Indices) -> Probability:
    def compute_log_tail(is_tiny: Mask) -> Vector:
        half_x, shape = x[is_tiny] / 2, df[is_tiny] / 2
        log_density = (shape - 1) * np.log(half_x) - half_x - special.gammaln(shape)
        return log_density - np.log1p(-(shape - 1) / half_x)

    return _build_probability(special.chdtrc(df, x), compute_log_tail)


def convert_log_probability(log_p: Vector) -> Probability:
    return _build_probability(np.exp(log_p), lambda is_tiny: log_p[is_tiny])


def _build_probability(p: Vector, compute_log_tail: Callable[[Mask], Vector]) -> Probability:
    if not (is_tiny := p < _UNDERFLOW_THRESHOLD).any():
        return Probability(p, None)
    p = np.maximum(p, MIN_P_VALUE)
    log = np.log(p)
    with np.errstate(all="ignore"):
        log[is_tiny] = np.fmax(compute_log_tail(is_tiny), -np.finfo(np.float64).max)
    return Probability(p, log)


def _compute_log_f_tail(f: Vector, numerator_df: int, df: float | Vector) -> Vector:
    """Sum the incomplete beta function's series, which is nearly geometric in the far tail."""
    a = df / 2
    b = numerator_df / 2
    log_x = -np.log1p(numerator_df * f / df)
    log_first_term = a * log_x + b * np.log(-np.expm1(log_x)) - np.log(a) - special.betaln(a, b)
    return log_first_term - np.log1p(-np.exp(log_x) * (a + b) / (a + 1))
