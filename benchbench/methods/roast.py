"""ROAST: a self-contained test by rotation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.special import ndtri

from benchbench import register
from benchbench.genewise.moderated import ModeratedFit
from benchbench.kernels.half_means import HalfMeans
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult
from benchbench.resampling.p_values import ALL_ROWS, Rows, make_resample_budget
from benchbench.resampling.rotation import Summary, get_tested_effects, run_rotation_test

_MEDIAN_ABSOLUTE_Z = ndtri(0.75)


@register.test(
    null="self-contained", designs="any", citation="Wu et al. (2010), Bioinformatics 26:2176"
)
def roast(
    fit: ModeratedFit,
    sets: GeneSets,
    set_weights: Vector | None,
    permutations: int,
    adaptive: bool,
    rng: np.random.Generator,
    statistic: Literal["mean", "floormean", "mean50", "msq"] = "mean",
    alternative: Literal["two-sided", "mixed"] = "two-sided",
) -> SetResult:
    """A summary of the set's moderated z-scores, against random rotations of the linear model.

    The null is that no gene in the set differs between the groups. Rotations preserve the
    correlation between genes and work with as few as three samples; `permutations` is their number
    B, and the smallest p-value is 1 / (B + 1). The default tests for a shift in one direction, so
    equal changes up and down cancel. A set's weights multiply its genes' z (for `msq`, their
    squares). A term of several columns gets the mixed test, on the norm of each gene's effects.

    statistic: `mean` of z; `floormean`, the mean with z floored at 0 (mixed: at 0.67); `mean50`,
        the mean of the more extreme half; `msq`, the mean square, which a few genes can dominate.
    alternative: `two-sided` takes the larger of the statistics for up and for down; `mixed` uses
        |z|, and has no direction.
    """
    n_tested = fit.design.n_tested
    is_mixed = alternative == "mixed" or n_tested > 1
    genes, sets = sets.drop_unused_genes()
    effects = fit.compute_effects(genes)
    effects /= fit.rotation_scale[genes, None]

    def build_summary(rows: Rows) -> Summary:
        member_genes, subset = sets.take(rows).drop_unused_genes()
        summarise = _build_weighted_summary(statistic, is_mixed, subset)
        return member_genes, lambda scaled_effects: summarise(
            _compute_bailey_z(scaled_effects, fit.df + fit.prior_df)
        )

    def build_absolute_summary(rows: Rows) -> Summary:
        member_genes, summary = build_summary(rows)
        return member_genes, lambda scaled_effects: abs(summary(scaled_effects))

    observed = build_summary(ALL_ROWS)[1](get_tested_effects(effects, n_tested))[:, 0]
    resample_budget = make_resample_budget(permutations, adaptive, len(sets), "upper")
    result = run_rotation_test(
        build_absolute_summary, abs(observed), effects, n_tested, resample_budget, rng
    )
    direction = np.zeros(len(sets)) if is_mixed else observed
    return replace(result, statistic=observed, direction=direction, untested="no rotations")


def _build_weighted_summary(
    statistic: str, is_mixed: bool, sets: GeneSets
) -> Callable[[Matrix], Matrix]:
    if (weights := sets.weights) is None:
        return (
            _build_mixed_summary(statistic, sets, _MEDIAN_ABSOLUTE_Z)
            if is_mixed
            else _build_signed_summary(statistic, sets)
        )
    if statistic == "msq":
        weights = np.copysign(np.sqrt(abs(weights)), weights)
    genes, sets = sets.expand_memberships()
    floors = abs(weights)[:, None] * _MEDIAN_ABSOLUTE_Z
    summarise = (
        _build_mixed_summary(statistic, sets, floors)
        if is_mixed
        else _build_signed_summary(statistic, sets)
    )
    return lambda z: summarise(z[:, genes] * weights)


def _compute_bailey_z(scaled_effects: Matrix, df: float) -> Matrix:
    """Return Bailey's (1980) normal score of the t for effects on the rotation scale."""
    df, nu = float(df), float(min(df, 10_000))
    z = np.square(scaled_effects)
    # Use slightly less than 1 / df, so that a gene with no residual keeps a positive variance.
    variance = z * (-(1 - 450 * float(np.finfo(z.dtype).eps)) / df * (nu + 1 / 12))
    variance += nu + 1 / 12
    z /= variance
    np.log1p(z, out=z)
    z *= (nu + 19 / 12) * ((nu + 1 / 8) / (nu + 9 / 8)) ** 2
    np.sqrt(z, out=z)
    return np.copysign(z, scaled_effects, out=z)


def _build_signed_summary(statistic: str, sets: GeneSets) -> Callable[[Matrix], Matrix]:
    """Return a function for the larger of the up and down statistics, negated if down."""
    if statistic == "mean":
        return lambda z: sets.mean(z.T)
    if statistic == "mean50":
        half_means = HalfMeans(sets)
        return lambda z: _select_larger_magnitude(*half_means(z))

    def summarise_by_sign(z: Matrix) -> Matrix:
        if statistic == "msq":
            z *= abs(z)
        return _select_larger_magnitude(
            sets.mean(np.maximum(z.T, 0)), sets.mean(np.minimum(z.T, 0))
        )

    return summarise_by_sign


def _select_larger_magnitude(up: Matrix, down: Matrix) -> Matrix:
    return np.where(up >= -down, up, down)


def _build_mixed_summary(
    statistic: str, sets: GeneSets, floor: Matrix | float
) -> Callable[[Matrix], Matrix]:
    if statistic == "mean50":
        half_means = HalfMeans(sets)
        return lambda z: half_means(abs(z))[0]
    if statistic == "floormean":
        return lambda z: sets.mean(np.maximum(abs(z.T), floor))
    return lambda z: sets.mean(z.T**2 if statistic == "msq" else abs(z.T))
