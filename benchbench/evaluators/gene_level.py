"""Evaluators of gene-level differential expression."""

from typing import Annotated

import pandas as pd
from annotated_types import Ge

from benchbench import register
from benchbench.evaluators.by_trial import Alpha, TrialRows, get_floats

_CORRELATIONS = ["fold_change_correlation", "log_p_correlation"]


@register.evaluator(needs=["statistic", "fdr"], gives=["de_genes", "de_genes_large"])
def de_genes(
    results: pd.DataFrame, fdr: Alpha = 0.05, log_fold_change: Annotated[float, Ge(0)] = 1.0
) -> pd.DataFrame:
    """Compute the fraction of genes that are differentially expressed.

    It reads the score `gene` with the analysis `mean_difference`.

    fdr: a gene counts if its Benjamini-Hochberg adjusted p-value is below this.
    log_fold_change: for `de_genes_large`, its absolute log fold change must also exceed this.
    """
    trials = TrialRows(results)
    is_rejected = get_floats(results, "fdr") < fdr
    is_large = abs(get_floats(results, "statistic")) > log_fold_change
    return trials.to_frame(
        de_genes=trials.count(is_rejected) / trials.sizes,
        de_genes_large=trials.count(is_rejected & is_large) / trials.sizes,
    )


@register.evaluator(needs=_CORRELATIONS, gives=_CORRELATIONS)
def effect_correlation(results: pd.DataFrame) -> pd.DataFrame:
    """Report `fold_change_correlation` and `log_p_correlation` of `correlate_effects`."""
    trials = TrialRows(results)
    return trials.to_frame(**{name: trials.get_constant(name) for name in _CORRELATIONS})
