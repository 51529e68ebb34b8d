"""CAMERA: a competitive test that allows for correlation between genes."""

from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Lt

from benchbench import register
from benchbench.genewise.moderated import ModeratedFit, convert_t_to_z
from benchbench.genewise.tails import compute_f_tail, compute_normal_tails, compute_t_tails
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Matrix, Vector, replace_unchecked
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult

# At 1, the correlation matrix of a set is singular.
_MAX_WEIGHTED_CORRELATION = 1 - 1e-8


def _get_tags(*, correlation: float | str) -> dict[str, bool]:
    return {"independent_genes": correlation != "estimate"}


def _validate_options(
    correlation: float | str = "estimate", negative_correlation: bool = False
) -> None:
    if negative_correlation and correlation != "estimate":
        raise InputError(
            "`negative_correlation` requires `correlation: estimate`, got `correlation: "
            f"{correlation}`. Change `correlation` or remove `negative_correlation`."
        )


@register.test(
    null="competitive",
    designs="any",
    declares=_get_tags,
    check=_validate_options,
    citation="Wu and Smyth (2012), Nucleic Acids Research 40:e133",
)
def camera(
    fit: ModeratedFit,
    sets: GeneSets,
    set_weights: Vector | None,
    correlation: Annotated[float, Ge(0), Lt(1)] | Literal["estimate"] = "estimate",
    ranks: bool = False,
    negative_correlation: bool = False,
) -> SetResult:
    """A t-test of the set's moderated z-scores against all other genes, adjusted for correlation.

    The null is that the set's genes change no more, in either direction, than the rest. The
    variance of their mean is inflated by 1 + (m - 1) × correlation. For weighted sets, as in
    limma 4, z is regressed on the weight (0 outside the set) by generalised least squares, where
    the correlation of two members has the sign of the product of their weights. For a term of
    several columns, the squared statistics of its columns are averaged into an F.

    correlation: `estimate` takes the mean correlation between each set's genes from the residuals,
        as the paper does. A number fixes it at that value. limma's default, 0.01, has more power,
        but its type I error is inflated on real studies.
    ranks: use a rank-sum test instead of the t-test.
    negative_correlation: allow a negative estimate, which reduces the variance; by default it is
        clipped at 0. Weighted sets do not support it.
    """
    gene_count = sets.n_genes
    if gene_count < 3:
        raise NotApplicableError(f"camera requires at least 3 genes, got {gene_count}.")
    if ranks and (set_weights is not None or fit.design.n_tested > 1):
        raise NotApplicableError(
            "camera's rank-sum test supports neither weighted sets nor a term of several "
            "columns. Set `ranks: false`."
        )
    if negative_correlation and set_weights is not None:
        raise NotApplicableError(
            "camera does not support `negative_correlation: true` for weighted sets. Remove it, or "
            "set `ignore_signs: true`."
        )
    extra = {}
    if correlation == "estimate":
        extra["correlation"] = _estimate_residual_correlation(fit, sets)
        set_correlations = np.clip(
            np.nan_to_num(extra["correlation"]), -1 if negative_correlation else 0, 1
        )
        df = min(fit.df, gene_count - 2)
    else:
        set_correlations = np.full(len(sets), correlation)
        df = gene_count - 2
    direction = None
    if ranks:
        statistic = _compute_rank_sum_statistic(fit.t, sets, set_correlations)
        tail = (
            compute_t_tails(statistic, df)
            if correlation == "estimate"
            else compute_normal_tails(statistic)
        )
    elif fit.design.n_tested == 1:
        statistic = _compute_t_statistic(fit.z, sets, set_correlations)
        tail = compute_t_tails(statistic, df)
    else:
        squares = [
            _compute_t_statistic(z, sets, set_correlations) ** 2
            for z in _compute_decorrelated_z(fit)
        ]
        statistic = np.mean(squares, axis=0)
        direction = np.zeros(len(sets))
        tail = compute_f_tail(statistic, len(squares), df)
    reason = "the genes' statistics leave no variation to test against"
    return SetResult(tail.p, statistic, direction, extra, reason, tail.log)


def _estimate_residual_correlation(fit: ModeratedFit, sets: GeneSets) -> Vector:
    """Return each set's mean pairwise correlation of signed residuals; NaN for a single gene."""
    genes, sets = sets.drop_unused_genes()
    if sets.weights is not None:
        sets = replace_unchecked(sets, weights=np.sign(sets.weights))
    effects = fit.compute_effects(genes)
    effects /= np.sqrt(np.maximum(fit.variance[genes], 1e-8))[:, None]
    sums = (sets.weighted_matrix @ effects)[:, fit.design.n_tested :]
    inflation = np.einsum("se,se->s", sums, sums) / (fit.df * sets.sizes)
    return (inflation - 1) / np.where(sets.sizes > 1, sets.sizes - 1, np.nan)


def _compute_t_statistic(z: Vector, sets: GeneSets, correlation: Vector) -> Vector:
    if sets.weights is not None:
        return _compute_slope_t_statistic(z, sets, sets.weights, correlation)
    other_counts = z.size - sets.sizes
    centred_z = z - z.mean()
    unscaled_variance = 1 / sets.sizes + 1 / other_counts
    difference = sets.sum(centred_z) * unscaled_variance
    within_squares = centred_z @ centred_z - difference**2 / unscaled_variance
    inflation = 1 + (sets.sizes - 1) * correlation
    return difference / np.sqrt(
        _estimate_residual_variance(within_squares, z) * (inflation / sets.sizes + 1 / other_counts)
    )


def _compute_slope_t_statistic(
    z: Vector, sets: GeneSets, weights: Vector, correlation: Vector
) -> Vector:
    """Return the t of the slope in the generalised least squares regression of z on the weights.

    With signs s, the m members have the correlation matrix (1 - rho) I + rho s s'. Its inverse is
    (I - k s s') / (1 - rho), where k = rho / (1 + (m - 1) rho).
    """
    correlation = np.minimum(correlation, _MAX_WEIGHTED_CORRELATION)
    shrinkage = correlation / (1 + (sets.sizes - 1) * correlation)
    centred_z = z - z.mean()
    signs = np.sign(weights)
    member_z = centred_z[sets.members]
    ones = np.ones(weights.size)

    def sum_by_set(values: Vector) -> Vector:
        return np.add.reduceat(values, sets.offsets[:-1])

    def compute_inner_product(left: Vector, right: Vector, total: float | None = None) -> Vector:
        """Return left' V⁻¹ right. `total` is the plain product over all genes, unless 0 outside."""
        plain_product = sum_by_set(left * right)
        signed_product = sum_by_set(left * signs) * sum_by_set(right * signs)
        member_product = (plain_product - shrinkage * signed_product) / (1 - correlation)
        return member_product if total is None else member_product + total - plain_product

    intercept_squares = compute_inner_product(ones, ones, z.size)
    weight_sum = compute_inner_product(ones, weights)
    z_sum = compute_inner_product(ones, member_z, 0.0)
    weight_squares = compute_inner_product(weights, weights) - weight_sum**2 / intercept_squares
    covariance = compute_inner_product(weights, member_z) - weight_sum * z_sum / intercept_squares
    z_squares = compute_inner_product(member_z, member_z, float(centred_z @ centred_z))
    residual_squares = z_squares - z_sum**2 / intercept_squares - covariance**2 / weight_squares
    return covariance / np.sqrt(_estimate_residual_variance(residual_squares, z) * weight_squares)


def _estimate_residual_variance(residual_squares: Vector, z: Vector) -> Vector:
    """Return the variance on G - 2 degrees of freedom, or NaN if it is only rounding error."""
    return np.where(residual_squares > 1e-12 * (z @ z), residual_squares, np.nan) / (z.size - 2)


def _compute_decorrelated_z(fit: ModeratedFit) -> Matrix:
    """Return z-scores (tested columns × genes), rotated to their principal axes.

    The rotation is needed because the effects may vary more along some columns than others.
    """
    t = fit.effects[:, : fit.design.n_tested].T / np.sqrt(fit.posterior_variance)
    norms = np.maximum(np.linalg.norm(t, axis=0), 1e-100)
    z = t * (convert_t_to_z(norms, fit.total_df) / norms)
    return np.linalg.eigh(np.cov(z))[1].T @ z


def _compute_rank_sum_statistic(t: Vector, sets: GeneSets, correlation: Vector) -> Vector:
    gene_count, member_counts = t.size, sets.sizes
    other_counts = gene_count - member_counts
    centred_ranks = compute_average_ranks(t[None])[0] - (gene_count + 1) / 2
    rank_sums = sets.sum(centred_ranks)
    # Covariances of two member/non-member comparisons that have in common both genes, the member,
    # neither gene, or the non-member.
    covariances = (
        np.pi / 2
        + (other_counts - 1) * np.pi / 6
        + (member_counts - 1) * (other_counts - 1) * np.arcsin(correlation / 2)
        + (member_counts - 1) * np.arcsin((correlation + 1) / 2)
    )
    tie_correction = centred_ranks @ centred_ranks / ((gene_count**3 - gene_count) / 12)
    variance = member_counts * other_counts / (2 * np.pi) * covariances * tie_correction
    corrected_sums = np.sign(rank_sums) * np.maximum(abs(rank_sums) - 0.5, 0)
    return corrected_sums / np.sqrt(np.where(variance > 0, variance, np.nan))
