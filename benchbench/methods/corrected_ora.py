"""Over-representation analysis, corrected for inter-gene correlation and selection bias."""

from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Lt
from scipy.special import betainc, betaincinv, ndtri, stdtr

from benchbench import register
from benchbench.genewise.selection_bias import collect_covariates, fit_selection_model
from benchbench.genewise.set_correlation import (
    REFERENCE_DF,
    SetScorer,
    fit_fallback_model,
    predict_vif,
)
from benchbench.methods.ora import build_enrichment_columns, select_genes
from benchbench.model.arrays import Vector
from benchbench.model.dataset import Dataset
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import MIN_P_VALUE, SetResult


@register.test(null="competitive", directional=False, designs="any")
def corrected_ora(
    significance: tuple[Vector, Vector],
    data: Dataset,
    sets: GeneSets,
    threshold: Annotated[float, Gt(0), Lt(1)] = 0.05,
    selection: Literal["bh", "nominal", "switching"] = "bh",
) -> SetResult:
    """Over-representation, corrected for co-expression, gene length and expression level.

    The null is that a set's genes are selected no more often than other genes of the same length
    and expression level. Co-expressed genes enter a list together, so the variance of the count is
    inflated by the correlation that the reference of `moderated_camera` predicts. The inputs and
    the statistic are those of `ora`. This is benchbench's own method, and docs/gene-lists.md
    defines it.

    It adds the columns `expected` and `fold_enrichment`, both adjusted for length and expression
    level, and `correlation`.

    threshold: a gene is selected if its p-value, adjusted as `selection` says, is below this.
    selection: `bh`, `nominal` or `switching`, as for `ora`.
    """
    is_selected = select_genes(*significance, threshold, selection)
    covariates = collect_covariates(data)
    probabilities = fit_selection_model(is_selected, covariates.values()).probabilities
    notes = [
        f"corrected_ora adjusts for {' and '.join(covariates)}"
        if covariates
        else "corrected_ora has no gene lengths or expression levels for these ids, so sets of "
        "long or highly expressed genes may be favoured. Set `lengths` to adjust for length"
    ]
    hits, expected = sets.matrix @ is_selected.astype(np.float64), sets.matrix @ probabilities
    correlation, df = _predict_correlation(data, sets, is_selected - probabilities, notes)
    p_value = _compute_tail(hits, sets.sizes.astype(np.float64), expected, correlation, df)
    return SetResult(
        np.where(sets.sizes < sets.n_genes, p_value, np.nan),
        hits,
        extra=build_enrichment_columns(hits, expected) | {"correlation": correlation},
        untested="it leaves no gene to compare with",
        by_gene={"selected": is_selected},
        notes=notes,
    )


def _predict_correlation(
    data: Dataset, sets: GeneSets, residuals: Vector, notes: list[str]
) -> tuple[Vector, float]:
    """Return each set's mean inter-gene correlation, and its degrees of freedom."""
    scorer = SetScorer(sets)
    vif, df = predict_vif(scorer, data.genes, data.fold, None, notes), REFERENCE_DF
    if vif is None:
        set_scores = scorer.compute_scores(residuals / (residuals.std() or 1))
        vif, df = fit_fallback_model(scorer, set_scores, notes)
    return (vif - 1) / np.maximum(sets.sizes - 1, 1), df


def _compute_tail(
    hits: Vector, sizes: Vector, expected: Vector, correlation: Vector, df: float
) -> Vector:
    """Return P(X >= `hits`) if a set's genes share a random shift of their probit of selection.

    The shift has the variance `correlation`. If that is 0, the result is the binomial tail.
    """
    with np.errstate(all="ignore"):
        rate, beta_shape = expected / sizes, (hits, sizes - hits + 1)
        binomial_z = -ndtri(betainc(*beta_shape, rate).clip(MIN_P_VALUE, 1 - 1e-15))
        median_rate = betaincinv(*beta_shape, 0.5)
        shift = ndtri(median_rate) - ndtri(rate)
        # Both terms of the ratio vanish at the median, where the delta method gives its limit.
        limit = 2 * np.pi * rate * (1 - rate) * np.exp(ndtri(rate) ** 2) / sizes
        variance = np.where(abs(binomial_z) > 1e-6, (shift / binomial_z) ** 2, limit) + correlation
        p_value = stdtr(df * (variance / correlation) ** 2, -shift / np.sqrt(variance))
    return np.where((hits > 0) & (rate < 1), p_value.clip(MIN_P_VALUE), 1.0)
