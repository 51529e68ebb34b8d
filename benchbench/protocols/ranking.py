"""The step `rank_genes`, which replaces a matrix by a ranking."""

from dataclasses import replace
from typing import Literal

from benchbench import register
from benchbench.model.arrays import as_ids
from benchbench.model.errors import InputError
from benchbench.model.trial import Trial
from benchbench.protocols.group_effect import fit_moderated_effect


@register.protocol()
def rank_genes(
    trial: Trial, statistic: Literal["moderated_t", "log_fold_change"] = "moderated_t"
) -> Trial:
    """Replace the matrix by one statistic for each gene, for the methods that take a ranking.

    Counts are fitted with voom, and genes without any read are dropped.

    statistic: the gene-level statistic.
    """
    design = trial.data.design
    if design is None or design.n_tested != 1:
        raise InputError(
            f"rank_genes requires samples with two groups or a trait, but the data is "
            f"{trial.data.kind.description} with {design.n_tested if design else 0} tested columns."
        )
    is_fitted, fit = fit_moderated_effect(trial.data)
    trial = trial if is_fitted.all() else trial.take_genes(is_fitted)
    ranking = replace(
        trial.data,
        values=(fit.t if statistic == "moderated_t" else fit.coefficient).reshape(-1, 1),
        samples=as_ids([statistic]),
        scale="ranking",
        design=None,
        survival=None,
        sample_table=None,
        cells=False,
    )
    return replace(trial, data=ranking)
