"""The step `change_background`, which changes genes independently of set membership."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Gt

from benchbench import register
from benchbench.genewise.simulated_effects import draw_rows, round_down_fraction
from benchbench.model.errors import InputError
from benchbench.model.trial import Trial
from benchbench.protocols.group_effect import add_fold_changes
from benchbench.protocols.null_datasets import compute_residual_std
from benchbench.protocols.relabel import draw_disjoint_sets
from benchbench.protocols.variants import Fraction


@register.protocol()
def change_background(
    trial: Trial,
    rng: np.random.Generator,
    share: Fraction = 0.1,
    effect: Annotated[float, Gt(0)] = 1.0,
    shift: Literal["up", "both"] = "both",
    spared_sets: Annotated[int, Ge(0)] = 0,
) -> Trial:
    """Add effects to randomly drawn genes, to mimic the background changes of a real study.

    No set becomes enriched, so a competitive test must not reject more sets than before. The step
    also applies to null replicates, which makes them the competitive null of the other trials.
    Genes that already have an effect keep it, and a generator's `spared_sets` stay unchanged.

    share: the fraction of all genes to change.
    effect: the change, in each gene's residual standard deviations on the log scale.
    shift: `up`; `both` for half up and half down.
    spared_sets: leave up to this many random sets unchanged, as nulls for self-contained tests.
        They then differ from the other genes, so keep it at 0 to evaluate competitive tests.
    """
    if trial.effects is None:
        raise InputError(
            "change_background needs data whose true changes are known. Use a generator, or put "
            "`shuffle` or `spike_in` before it."
        )
    gene_count = trial.data.n_genes
    rows = rng.permutation(draw_rows(rng, 0, gene_count, round_down_fraction(share, gene_count)))
    changes = np.zeros(gene_count)
    changes[rows] = effect * np.resize([1.0, -1.0] if shift == "both" else [1.0], rows.size)
    changes *= compute_residual_std(trial.data) * (trial.effects == 0)
    if "spared" in trial.truth:
        changes[trial.sets.take(trial.truth["spared"] == 1).members] = 0
    if spared_sets:
        for members in draw_disjoint_sets(trial.sets, spared_sets, 1, gene_count, rng)[1]:
            changes[members] = 0
    data = add_fold_changes(trial.data, changes, rng)
    return replace(trial, data=data, effects=trial.effects + changes)
