"""The exact test of two negative binomial counts, conditional on their total.

For shapes a and b, the probability that a total n splits into k and n - k is proportional to

    f(k) = Γ(k + a) / k! × Γ(n - k + b) / (n - k)! × odds^k

where `odds` is the ratio of the two values of mean / (mean + shape). Sums of f run outward from a
point until the terms are negligible. Where f is smooth over a long interval (a panel), Gaussian
quadrature sums it from a few nodes, so the cost does not grow with the counts.
"""

import math
from functools import cache

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Mask, Matrix, Vector

_NODE_COUNT = 12
_MIN_PANEL_LENGTH = 512
_RULE_COUNT = 44
_DIRECT_TERM_COUNT = 128
_NEGLIGIBLE = 1e-10

# The total, the two shapes and the log odds.
_Distribution = tuple[float, float, float, float]


def compute_doubled_tails(
    counts: Matrix, shapes: Matrix, log_odds: Vector, first_is_low: Mask
) -> Vector:
    """Return twice the lower tail probability of the low count, capped at 1.

    `counts` and `shapes` are 2 × genes, and `first_is_low` selects the row of the low count.
    """
    counts, shapes = (np.where(first_is_low, pair, pair[::-1]) for pair in (counts, shapes))
    log_odds = np.where(first_is_low, log_odds, -log_odds)
    tails = _compute_lower_tails(
        np.ascontiguousarray(counts), np.ascontiguousarray(shapes), log_odds, *_build_gauss_rules()
    )
    return np.minimum(2 * tails, 1.0)


@cache
def _build_gauss_rules() -> tuple[Matrix, Matrix]:
    """Return nodes and weights for sums over 0 .. length - 1, with a row per doubling of length.

    They follow from the recurrence of the discrete Chebyshev polynomials (Golub and Welsch 1969).
    """
    lengths = _MIN_PANEL_LENGTH * np.exp2(np.arange(_RULE_COUNT))[:, None]
    j = np.arange(1, _NODE_COUNT)
    jacobi = np.zeros((_RULE_COUNT, _NODE_COUNT, _NODE_COUNT))
    jacobi[:, j, j - 1] = j / 2 * np.sqrt((lengths**2 - j**2) / (4 * j**2 - 1))
    nodes, vectors = np.linalg.eigh(jacobi)
    return nodes + (lengths - 1) / 2, lengths * vectors[:, 0] ** 2


@kernel
def _compute_lower_tails(
    counts: Matrix, shapes: Matrix, log_odds: Vector, nodes: Matrix, weights: Matrix
) -> Vector:
    tails = np.empty(log_odds.size)
    for gene in range(tails.size):
        observed, total = counts[0, gene], counts[0, gene] + counts[1, gene]
        parameters = (total, shapes[0, gene], shapes[1, gene], log_odds[gene])
        swapped_parameters = (total, shapes[1, gene], shapes[0, gene], -log_odds[gene])
        mode = _find_mode(parameters)
        # Terms are relative to the term at the mode, so that none overflows.
        log_scale = _compute_log_term(mode, parameters)
        swapped_log_scale = _compute_log_term(total - mode, swapped_parameters)
        tail = _sum_lower_tail(observed, parameters, log_scale, nodes, weights)
        split_point, lower_sum = observed, tail
        if _compute_log_term(observed, parameters) < log_scale - 20:
            # This far in the tail, it is faster to sum outward from the mode.
            split_point = mode
            lower_sum = _sum_lower_tail(mode, parameters, log_scale, nodes, weights)
        upper_sum = _sum_lower_tail(
            total - split_point - 1, swapped_parameters, swapped_log_scale, nodes, weights
        )
        tails[gene] = tail / (lower_sum + upper_sum)
    return tails


@kernel
def _compute_log_term(k: float, parameters: _Distribution) -> float:
    total, shape, other_shape, log_odds = parameters
    first_term = math.lgamma(k + shape) - math.lgamma(k + 1)
    return (
        first_term
        + math.lgamma(total - k + other_shape)
        - math.lgamma(total - k + 1)
        + k * log_odds
    )


@kernel
def _compute_term_ratio(k: float, parameters: _Distribution, odds: float) -> float:
    """Return f(k - 1) / f(k)."""
    total, shape, other_shape, _ = parameters
    return k * (total - k + other_shape) / ((k - 1 + shape) * (total - k + 1) * odds)


@kernel
def _find_mode(parameters: _Distribution) -> float:
    """Find a mode of f by bisection. It is unique unless a shape is below 1."""
    odds = math.exp(parameters[3])
    low, high = 0.0, parameters[0]
    while low < high:
        middle = np.ceil((low + high) / 2)
        if _compute_term_ratio(middle, parameters, odds) < 1:
            low = middle
        else:
            high = middle - 1
    return low


@kernel
def _sum_lower_tail(
    k: float, parameters: _Distribution, log_scale: float, nodes: Matrix, weights: Matrix
) -> float:
    """Return the sum of f from k down to 0, divided by exp(log_scale)."""
    if k < 0:
        return 0.0
    odds = math.exp(parameters[3])
    # The remainder is at most this multiple of a decreasing term. For a shape below 1, f increases
    # again near 0.
    remainder_factor = (parameters[0] + 1) / min(parameters[1], 1.0)
    total, term = 0.0, math.exp(_compute_log_term(k, parameters) - log_scale)
    while k >= 0 and term * remainder_factor > _NEGLIGIBLE * total:
        panel_length = (
            _compute_max_panel_length(k, parameters, odds) if k > _MIN_PANEL_LENGTH else 0.0
        )
        if panel_length < _MIN_PANEL_LENGTH:
            for _ in range(int(min(k + 1, _DIRECT_TERM_COUNT))):
                total += term
                term *= _compute_term_ratio(k, parameters, odds)
                k -= 1
            continue
        rule = min(int(math.log2(panel_length / _MIN_PANEL_LENGTH)), _RULE_COUNT - 1)
        for node in range(_NODE_COUNT):
            total += weights[rule, node] * math.exp(
                _compute_log_term(k - nodes[rule, node], parameters) - log_scale
            )
        k -= _MIN_PANEL_LENGTH << rule
        term = math.exp(_compute_log_term(k, parameters) - log_scale)
    return total


@kernel
def _compute_max_panel_length(k: float, parameters: _Distribution, odds: float) -> float:
    """Return the length of the interval below k on which a polynomial approximates f.

    It is limited by the slope and the curvature of log f, and by the distance to its poles.
    """
    total, shape, other_shape, _ = parameters
    other_count = total - k
    slope = abs(math.log(_compute_term_ratio(k, parameters, odds)))
    curvature = abs(shape - 1) / (k * (k + shape))
    curvature += abs(other_shape - 1) / ((other_count + 1) * (other_count + other_shape))
    return min(0.6 * k, 2 * other_count, 14 / slope, 5 / math.sqrt(curvature))
