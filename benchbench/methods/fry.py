"""fry: the closed-form limit of ROAST for infinitely many rotations."""

from functools import cache
from typing import Literal

import numpy as np
from scipy.special import betainc, ndtri

from benchbench import register
from benchbench.genewise.moderated import ModeratedFit, shrink_variances
from benchbench.genewise.tails import compute_f_tail, compute_t_tails
from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import MIN_P_VALUE, SetResult

_ROBUST_DF_FRACTION = 0.92
_TOLERANCE = 1e-12


@register.test(
    null="self-contained",
    designs="any",
    uses_order="samples",
    citation="Giner and Smyth (2016), F1000Research 5:2605",
)
def fry(
    fit: ModeratedFit,
    sets: GeneSets,
    set_weights: Vector | None,
    alternative: Literal["two-sided", "mixed"] = "two-sided",
) -> SetResult:
    """A t-test on the mean of the set's standardised genes: ROAST's limit, with no rotations.

    The null is that no gene in the set differs between the groups. Genes may be correlated, and
    there is no minimum attainable p-value. The default tests for a shift in one direction, so equal
    changes up and down cancel. Each gene is scaled by a variance that leaves out its largest
    effect, which makes the result depend slightly on the order of the samples, as limma's does. A
    set's weights multiply its genes. A term of several columns gets an F test.

    alternative: `two-sided`; or `mixed`, which refers the mean squared group effect to a beta
        approximation of its rotation null, and has no direction.
    """
    n_tested = fit.design.n_tested
    if n_tested > 1 and alternative == "mixed":
        raise NotApplicableError(
            f"fry does not support `alternative: mixed` for a term of {n_tested} columns. Use "
            "`alternative: two-sided`, or the method roast."
        )
    genes, sets = sets.drop_unused_genes()
    effects = fit.compute_effects(genes)
    variance = shrink_variances(
        _estimate_robust_variance(effects),
        _ROBUST_DF_FRACTION * fit.df,
        fit.prior_df,
        fit.prior_variance,
    )
    effects /= np.sqrt(variance)[:, None]
    tested_effects, residuals = np.hsplit(sets.weighted_matrix @ effects, [n_tested])
    between_variance = np.einsum("se,se->s", tested_effects, tested_effects) / n_tested
    within_variance = np.einsum("se,se->s", residuals, residuals) / fit.df
    within_variance[within_variance <= _TOLERANCE**2 * between_variance] = np.nan
    no_direction = np.zeros(len(sets))
    reason = "it leaves no variation within the groups to test against"
    if n_tested > 1:
        tail = compute_f_tail(between_variance / within_variance, n_tested, fit.df)
        return SetResult(
            tail.p,
            between_variance / within_variance,
            no_direction,
            untested=reason,
            log_p=tail.log,
        )
    t = tested_effects[:, 0] / np.sqrt(within_variance)
    tail = compute_t_tails(t, fit.df)
    if alternative == "two-sided":
        return SetResult(tail.p, t, untested=reason, log_p=tail.log)
    if set_weights is not None:
        rows, sets = sets.expand_memberships()
        effects = effects[rows] * set_weights[:, None]
    squares = sets.sum(effects[:, 0] ** 2)
    p_value = np.where(
        sets.sizes > 1,
        np.maximum(_compute_mixed_p_values(squares, effects, sets), MIN_P_VALUE),
        tail.p,
    )
    return SetResult(p_value, squares / sets.sizes, no_direction, untested=reason)


def _estimate_robust_variance(effects: Matrix) -> Vector:
    squares = effects**2
    effect_count = effects.shape[1]
    return (squares.sum(axis=1) - squares.max(axis=1)) / (
        effect_count - _compute_expected_max_chi_square(effect_count)
    )


@cache
def _compute_expected_max_chi_square(count: int) -> float:
    """Return E[max] of `count` chi-square(1) variables, by the same quadrature as limma."""
    nodes, weights = _compute_quadrature_rule()
    return float(weights @ (count * nodes ** (count - 1) * ndtri((1 - nodes) / 2) ** 2))


@cache
def _compute_quadrature_rule() -> tuple[Vector, Vector]:
    nodes, weights = np.polynomial.legendre.leggauss(128)
    return (nodes + 1) / 2, weights / 2


def _compute_mixed_p_values(squares: Vector, effects: Matrix, sets: GeneSets) -> Vector:
    """Return p-values from a beta approximation to the rotation null of the sum of squares.

    The support of the distribution lies between the smallest and largest eigenvalue of the set's
    Gram matrix.
    """
    eigenvalue_counts = np.minimum(sets.sizes, effects.shape[1])
    starts = np.cumsum(eigenvalue_counts) - eigenvalue_counts
    eigenvalues = np.empty(eigenvalue_counts.sum())

    def fill_eigenvalues(chunk: slice) -> None:
        for s in range(chunk.start, chunk.stop):
            set_effects = effects.take(sets.members[sets.offsets[s] : sets.offsets[s + 1]], axis=0)
            gram = (
                set_effects @ set_effects.T
                if len(set_effects) == eigenvalue_counts[s]
                else set_effects.T @ set_effects
            )
            eigenvalues[starts[s] : starts[s] + eigenvalue_counts[s]] = np.linalg.eigvalsh(gram)

    run_in_chunks(fill_eigenvalues, len(sets), 128)
    min_eigenvalue = eigenvalues[starts]
    max_eigenvalue = eigenvalues[starts + eigenvalue_counts - 1]
    mean_eigenvalue = np.add.reduceat(eigenvalues, starts) / eigenvalue_counts
    squared_deviations = np.add.reduceat(
        (eigenvalues - np.repeat(mean_eigenvalue, eigenvalue_counts)) ** 2, starts
    )
    has_residual = mean_eigenvalue * eigenvalue_counts - squares > _TOLERANCE * squares
    width = np.where(
        has_residual & (max_eigenvalue - min_eigenvalue > _TOLERANCE * max_eigenvalue),
        max_eigenvalue - min_eigenvalue,
        np.nan,
    )
    mean = (mean_eigenvalue - min_eigenvalue) / width
    variance = 2 * squared_deviations / (eigenvalue_counts * (eigenvalue_counts + 2) * width**2)
    concentration = mean * (1 - mean) / variance - 1
    scaled_distance = np.clip((max_eigenvalue - squares) / width, 0, 1)
    return betainc((1 - mean) * concentration, mean * concentration, scaled_distance)
