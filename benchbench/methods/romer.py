"""ROMER: a competitive test on gene ranks, by rotation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.special import expit, logit, stdtrit

from benchbench import register
from benchbench.genewise.moderated import ModeratedFit
from benchbench.kernels.half_means import HalfMeans
from benchbench.kernels.order import compute_average_ranks
from benchbench.kernels.threads import split_range
from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult
from benchbench.resampling.p_values import ALL_ROWS, Rows, make_resample_budget
from benchbench.resampling.rotation import Summary, get_tested_effects, run_rotation_test

_VALUES_PER_CHUNK = 1 << 15


@register.test(
    null="competitive",
    counts="log_cpm",
    designs="any",
    citation="Majewski et al. (2010), Blood 116:731",
)
def romer(
    fit: ModeratedFit,
    sets: GeneSets,
    permutations: int,
    adaptive: bool,
    rng: np.random.Generator,
    statistic: Literal["mean", "floormean", "mean50"] = "mean",
    alternative: Literal["two-sided", "mixed"] = "two-sided",
) -> SetResult:
    """The mean rank of the set's moderated t among all genes, against random rotations.

    The null is that the set's genes rank no higher than those of a set with no change. Rotations
    preserve the correlation between genes; `permutations` is their number B. Group effects that are
    probably non-null are shrunk before they are rotated, so that they do not widen the null. limma
    has no two-sided test: this one doubles the smaller of `p_up` and `p_down`, so its smallest
    p-value is 2 / (B + 1), and it reports the statistic for up. Equal changes up and down cancel in
    it. A term of several columns gets the mixed test, on the ranks of F.

    statistic: `mean` rank; `floormean`, where all t of the other sign (mixed: all |t| under 1) tie
        for the lowest rank; `mean50`, the mean of the higher half of the set's ranks.
    alternative: `two-sided`; or `mixed`, which ranks |t| and has no direction.
    """
    n_tested = fit.design.n_tested
    set_count = len(sets)
    is_mixed = alternative == "mixed" or n_tested > 1
    effects = fit.effects
    effects /= fit.rotation_scale[:, None]  # on this scale, effects and t have the same ranks

    def build_summary(rows: Rows) -> Summary:
        if is_mixed:
            unit_t_effect = (1 + 1 / (fit.df + fit.prior_df)) ** -0.5
            return ALL_ROWS, _build_mixed_summary(statistic, sets.take(rows), unit_t_effect)
        if isinstance(rows, slice):
            return ALL_ROWS, _build_directional_summary(statistic, sets)
        summarise = _build_directional_summary(statistic, sets.take(rows % set_count))
        summary_rows = np.arange(rows.size) + rows.size * (rows // set_count)
        return ALL_ROWS, lambda rotated_effects: summarise(rotated_effects)[summary_rows]

    observed = build_summary(ALL_ROWS)[1](get_tested_effects(effects, n_tested))[:, 0]
    effects[:, :n_tested] *= _compute_shrinkage_factors(fit)[:, None]
    resample_budget = make_resample_budget(permutations, adaptive, observed.size, "upper")
    result = run_rotation_test(build_summary, observed, effects, n_tested, resample_budget, rng)
    if is_mixed:
        return replace(result, direction=np.zeros(set_count), untested="no rotations")
    p_up, p_down = np.split(result.p_value, 2)
    smaller_p_rows = np.arange(set_count) + set_count * (p_down < p_up)
    return SetResult(
        np.minimum(1, 2 * np.minimum(p_up, p_down)),
        observed[:set_count],
        direction=p_down - p_up,
        extra={"p_up": p_up, "p_down": p_down}
        | {k: v[smaller_p_rows] for k, v in result.extra.items()},
        untested="no rotations",
        at_floor=None if result.at_floor is None else result.at_floor[smaller_p_rows],
    )


def _build_directional_summary(statistic: str, sets: GeneSets) -> Callable[[Matrix], Matrix]:
    """Return a function for the up statistics of all sets, followed by the down statistics.

    One ranking serves both directions, since rank(-t) = G + 1 - rank(t).
    """
    rank_total = sets.n_genes + 1
    genes, sets = sets.drop_unused_genes()
    half_means = HalfMeans(sets) if statistic == "mean50" else None

    def summarise(effects: Matrix) -> Matrix:
        ranks = _rank_genes(genes, effects)
        if statistic == "floormean":
            up = _average_floored_ranks(ranks, effects <= 0)
            down = _average_floored_ranks(rank_total - ranks, effects >= 0)
            return np.vstack([sets.mean(up.T), sets.mean(down.T)])
        upper, lower = half_means(ranks) if half_means else [sets.mean(ranks.T)] * 2
        return np.vstack([upper, rank_total - lower])

    return summarise


def _build_mixed_summary(
    statistic: str, sets: GeneSets, unit_t_effect: float
) -> Callable[[Matrix], Matrix]:
    genes, sets = sets.drop_unused_genes()
    half_means = HalfMeans(sets) if statistic == "mean50" else None

    def summarise(effects: Matrix) -> Matrix:
        magnitudes = abs(effects)
        ranks = _rank_genes(genes, magnitudes)
        if statistic == "floormean":
            ranks = _average_floored_ranks(ranks, magnitudes <= unit_t_effect)
        return half_means(ranks)[0] if half_means else sets.mean(ranks.T)

    return summarise


def _rank_genes(genes: Indices, rows: Matrix) -> Matrix:
    """Return the ranks of `genes` among all genes, in chunks of rows that fit in the CPU cache."""
    ranks = np.empty((len(rows), genes.size))
    for chunk in split_range(len(rows), max(1, _VALUES_PER_CHUNK // rows.shape[1])):
        ranks[chunk] = compute_average_ranks(rows[chunk]).take(genes, axis=1)
    return ranks


def _average_floored_ranks(ranks: Matrix, is_floored: Mask) -> Matrix:
    """Replace the ranks of each row's floored values, which are its lowest, by their mean."""
    floored_counts = np.array([[np.count_nonzero(row)] for row in is_floored])
    tied_ranks = (floored_counts + 1) / 2
    return tied_ranks + (ranks > floored_counts) * (ranks - tied_ranks)


def _compute_shrinkage_factors(fit: ModeratedFit) -> Vector:
    """Return the factors that shrink group effects to noise, by the mixture of Smyth (2004)."""
    df, gene_count = fit.df + fit.prior_df, fit.t.size
    order = np.argsort(-abs(fit.t))
    ranks = np.arange(1, gene_count + 1)
    local_fdr = np.minimum(1, gene_count * fit.p_value[order] / ranks)
    changed_fraction = 1 - 2 * (ranks @ local_fdr) / (gene_count * (gene_count + 1))
    if changed_fraction <= 0:
        return np.ones(gene_count)

    top_genes = order[: int(np.ceil(changed_fraction * gene_count / 2))]
    p = fit.p_value[top_genes]
    top_fraction = max(top_genes.size / gene_count, float(changed_fraction))
    p_if_changed = (
        (ranks[: top_genes.size] - 0.5) / gene_count - (1 - top_fraction) * p
    ) / top_fraction
    quantile = stdtrit(fit.total_df, np.maximum(p_if_changed, p) / 2)
    excess = np.where(p_if_changed > p, (fit.t[top_genes] / quantile) ** 2 - 1, 0)
    estimates = fit.unscaled_sd[top_genes] ** 2 * excess
    effect_variance = np.clip(estimates, 0.01 / fit.prior_variance, 16 / fit.prior_variance).mean()

    variance_ratio = effect_variance / fit.unscaled_sd**2
    squares = fit.t**2
    if fit.prior_df > 1e6:
        log_likelihood_ratio = squares * variance_ratio / (1 + variance_ratio) / 2
    else:
        log_likelihood_ratio = (
            (df + 1) / 2 * np.log((squares + df) / (squares / (1 + variance_ratio) + df))
        )
    changed_probability = expit(
        logit(changed_fraction) - np.log1p(variance_ratio) / 2 + log_likelihood_ratio
    )
    return 1 / np.sqrt(1 + variance_ratio * changed_probability)
