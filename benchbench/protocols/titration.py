"""Steps that weaken a real effect, to measure power curves with a real ground truth."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from benchbench import register
from benchbench.model.arrays import Indices, Mask, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.model_matrix import compute_residuals, find_independent_columns
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.contrast import get_cached_log_values, require_single_contrast
from benchbench.protocols.gene_matching import match_genes_by_expression
from benchbench.protocols.group_effect import add_fold_changes, thin_counts
from benchbench.protocols.sampling_units import find_sampling_units
from benchbench.protocols.small_groups import GroupSizes, check_group_sizes, draw_small_groups
from benchbench.protocols.variants import (
    Count,
    Fraction,
    check_distinct_values,
    enumerate_levels,
)

Proportion = Annotated[float, Ge(0), Le(1)]
Proportions = Proportion | tuple[Proportion, ...]


def _check_fractions(fraction: Proportions) -> None:
    check_distinct_values("fraction", np.atleast_1d(fraction).tolist())


def _list_shrinkages(fraction: Proportions = (0.1, 0.25, 0.5), times: Count = 5) -> list[Tags]:
    return enumerate_levels("shrinkage", times, "effect_fraction", fraction)


@register.protocol(variants=_list_shrinkages, settings=["effect_fraction"], check=_check_fractions)
def shrink_effect(trial: Trial, variant: Tags, rng: np.random.Generator, null: bool) -> Trial:
    """Scale every gene's real effect by a fraction, and keep the noise at its full size.

    Scaling a fitted effect also scales its noise. The missing noise is restored from the residual
    of one sample or matched block, which has the study's co-expression and is then dropped. Log
    values are shifted and counts are thinned. The target is enriched and changed, and the truth of
    other sets is missing. With fraction 0, as in a null replicate, every set is null.

    fraction: the fraction of the log fold changes to keep, or a list of fractions.
    times: the number of trials for each fraction.
    """
    design = require_single_contrast(trial.data, "shrink_effect")
    fraction = 0.0 if null else variant["effect_fraction"]
    samples = _drop_sampling_unit(trial.data, design, rng)
    data = trial.data.take_samples(samples)
    weights = _compute_change_weights(design, samples, fraction, rng)
    data = add_fold_changes(data, get_cached_log_values(trial.data) @ weights, rng)
    if fraction == 0:
        truth = {**trial.truth, "enriched": np.zeros(len(trial.sets))}
        return replace(trial, data=data, truth=truth, effects=np.zeros(data.n_genes))
    if "target" in trial.truth:
        is_true = np.where(trial.truth["target"] == 1, 1.0, np.nan)
        truth = {**trial.truth, "enriched": is_true, "changed": is_true}
        return replace(trial, data=data, truth=truth, effects=None)
    effects = None if trial.effects is None else fraction * trial.effects
    return replace(trial, data=data, effects=effects)


def _drop_sampling_unit(data: Dataset, design: Design, rng: np.random.Generator) -> Indices:
    """Return the samples without one random unit, from the larger group if the groups differ.

    The unit must contribute a residual degree of freedom, and leave at least one.
    """
    units = find_sampling_units(data)
    matrix = design.matrix()
    is_minority = np.zeros(design.n_samples, dtype=bool)
    if design.has_groups and design.n_cases != design.n_controls:
        is_minority = design.case == (design.n_cases < design.n_controls)
    minority_counts = np.bincount(units.unit_indices, is_minority)
    for unit in np.lexsort((rng.random(units.count), minority_counts)):
        keep_mask: Mask = units.unit_indices != unit
        is_independent = find_independent_columns(matrix[keep_mask])
        if is_independent[-1] and 0 < keep_mask.sum() - is_independent.sum() < design.residual_df:
            return np.flatnonzero(keep_mask)
    raise InputError(
        f"shrink_effect uses up one sample or block as noise, so it needs at least 2 residual "
        f"degrees of freedom; these {design.n_samples} samples have {design.residual_df}. Remove "
        "the study from `datasets`."
    )


def _compute_change_weights(
    design: Design, samples: Indices, fraction: float, rng: np.random.Generator
) -> Vector:
    """Return the sample weights that give the new fold change minus that fitted in `samples`.

    The new fold change is `fraction` times the full fit, plus a residual contrast that is
    orthogonal to the residuals of `samples`. Its variance equals that of a fit to `samples`.
    """
    reduced_design = design.take(samples)
    reduced_weights = np.zeros(design.n_samples)
    reduced_weights[samples] = _compute_coefficient_weights(reduced_design)
    signal_weights = fraction * _compute_coefficient_weights(design)
    noise = compute_residuals(rng.standard_normal(design.n_samples), design.matrix())
    noise[samples] -= compute_residuals(noise[samples], reduced_design.matrix())
    missing_variance = max(float((reduced_weights**2 - signal_weights**2).sum()), 0.0)
    noise_weights: Vector = noise * np.sqrt(missing_variance / (noise @ noise))
    return signal_weights + noise_weights - reduced_weights


def _compute_coefficient_weights(design: Design) -> Vector:
    """Return the weights of the samples in the least-squares estimate of the tested coefficient."""
    residuals = compute_residuals(design.tested[:, 0], design.untested_basis)
    return residuals / float(residuals @ residuals)


def _list_thinnings(
    fraction: Fraction | tuple[Fraction, ...] = (0.01, 0.1), times: Count = 5
) -> list[Tags]:
    return enumerate_levels("thinning", times, "read_fraction", fraction)


@register.protocol(
    variants=_list_thinnings,
    settings=["read_fraction"],
    check=_check_fractions,
    citation="Gerard (2020), BMC Bioinformatics 21:206",
)
def thin_reads(trial: Trial, variant: Tags, rng: np.random.Generator) -> Trial:
    """Keep each read with one probability, as if the study had been sequenced less deeply.

    fraction: the probability of keeping a read, or a list of probabilities.
    times: the number of trials for each fraction.
    """
    data = trial.data
    if data.scale != "counts":
        raise InputError(
            f"thin_reads requires counts, but the data has {data.scale} values. Select the count "
            "studies with `datasets`, or use shrink_effect."
        )
    counts = thin_counts(data.values, np.array(variant["read_fraction"]), rng)
    return replace(trial, data=replace(data, values=counts))


def _list_group_sizes(per_group: GroupSizes = (2, 3), times: Count = 5) -> list[Tags]:
    return enumerate_levels("draw", times, "per_group", per_group)


@register.protocol(variants=_list_group_sizes, settings=["per_group"], check=check_group_sizes)
def keep_samples(trial: Trial, variant: Tags, rng: np.random.Generator) -> Trial:
    """Keep a random few samples of each group. A group that has fewer is kept whole.

    Matched blocks, such as pairs, stay whole. With batches, both groups are drawn from the same
    batches.

    per_group: the number of samples in each group, or a list of numbers.
    times: the number of trials for each number.
    """
    keep_mask = draw_small_groups(trial.data, variant["per_group"], "keep_samples", rng)
    return replace(trial, data=trial.data.take_samples(np.flatnonzero(keep_mask)))


def _list_corruptions(fraction: Proportions = (0.5, 0.75), times: Count = 5) -> list[Tags]:
    return enumerate_levels("corruption", times, "corrupt_fraction", fraction)


@register.protocol(
    variants=_list_corruptions, settings=["corrupt_fraction"], check=_check_fractions
)
def corrupt_sets(trial: Trial, variant: Tags, rng: np.random.Generator) -> Trial:
    """Add annotation noise: replace set members by random genes of similar mean expression.

    A replaced gene has the same substitute in every set, so the sets keep their sizes, overlaps
    and signs, and the target is treated like any other set.

    fraction: the fraction of genes to replace, or a list of fractions.
    times: the number of trials for each fraction.
    """
    data, sets = trial.data, trial.sets
    genes = rng.permutation(data.n_genes)[: round(variant["corrupt_fraction"] * data.n_genes)]
    substitutes = np.arange(data.n_genes)
    substitutes[genes] = genes[match_genes_by_expression(data.take_genes(genes), rng)]
    new_sets = GeneSets.from_pairs(
        sets.names, sets.set_indices, substitutes[sets.members], data.n_genes, sets.weights
    )
    truth = dict(trial.truth)
    if "enriched" in truth and (truth["enriched"] != 0).any():
        # A null set may have received changed genes.
        truth["enriched"] = np.where(truth["enriched"] == 1, 1.0, np.nan)
    return replace(trial, sets=new_sets, truth=truth)
