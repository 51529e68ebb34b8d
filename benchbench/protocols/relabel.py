"""Steps that reassign the outcome: label permutations, with or without spiked-in effects."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Gt

from benchbench import register
from benchbench.genewise.simulated_effects import Shift, find_enriched_sets, make_shift_pattern
from benchbench.model.arrays import Indices
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE, Tags, Trial
from benchbench.protocols.group_effect import add_fold_changes
from benchbench.protocols.null_datasets import (
    count_valid_permutations,
    draw_null_dataset,
    permute_design,
    remove_group_effect,
    rotate_design,
)
from benchbench.protocols.variants import (
    Count,
    Fraction,
    RngForTags,
    check_distinct_values,
    enumerate_variants,
    is_reference,
    list_reference_variants,
)

# A competitive test needs a background that is mostly unchanged.
_MAX_SPIKED_GENE_FRACTION = 0.2


def _list_shuffles(times: Count = 100, reference: bool = False) -> list[Tags]:
    # Descending, so that a study too small to rotate is rejected before the run starts.
    return enumerate_variants("shuffle", times)[::-1] + list_reference_variants(reference)


@register.protocol(variants=_list_shuffles)
def shuffle(
    trial: Trial,
    variant: Tags,
    rng: np.random.Generator,
    rng_for: RngForTags,
    remove_effect: bool = False,
    keep_blocks: bool = True,
    reuse: bool = False,
    rotate: bool = False,
) -> Trial:
    """Permute the outcome, so that no set is changed or enriched.

    Group labels are permuted within blocks. All permutations are distinct, and none equals the
    observed labels or their complement. When they are exhausted, and for any design beyond two
    groups, a rotation is used instead: a random trait orthogonal to the blocks and covariates.
    Survival times are permuted across all samples, together with their events.

    times: the number of permutations.
    reference: also run the observed labels, as the trial of role `full`.
    remove_effect: first remove the fitted group effect, which otherwise acts as correlation.
    keep_blocks: false discards the blocks.
    reuse: if there are fewer distinct permutations than `times`, repeat them instead of rotating.
    rotate: always use rotations. With `remove_effect`, only rotations are exact in a small study.
    """
    data = trial.data
    if is_reference(variant):
        return trial
    if data.design is None and data.survival is None:
        raise InputError("shuffle needs groups or survival times, and this data has neither.")
    if data.design is not None or remove_effect:
        design = data.require_design() if keep_blocks else data.require_design().drop_blocks()
        number = variant["shuffle"]
        permutation_count = count_valid_permutations(design)
        seed = _draw_step_seed(rng_for)
        if rotate or not permutation_count or (number > permutation_count and not reuse):
            design = rotate_design(design, remove_effect, rng)
        else:
            data = remove_group_effect(data, seed) if remove_effect else data
            design = permute_design(design, number, seed)
        data = data.with_outcome(design, data.survival)
    if data.survival is not None:
        data = replace(data, survival=data.survival.take(rng.permutation(data.n_samples)))
    truth = {**trial.truth, "enriched": np.zeros(len(trial.sets))}
    return replace(trial, data=data, truth=truth, effects=np.zeros(data.n_genes))


def _list_spike_ins(
    times: Count = 30, shifts: tuple[Shift, ...] = ("up", "both", "few")
) -> list[Tags]:
    return [tags for shift in shifts for tags in enumerate_variants("spike", times, shift=shift)]


def _check_shifts(shifts: tuple[Shift, ...]) -> None:
    check_distinct_values("shifts", shifts)


@register.protocol(
    variants=_list_spike_ins,
    settings=["shift"],
    check=_check_shifts,
    citation="Gerard (2020), BMC Bioinformatics 21:206",
)
def spike_in(
    trial: Trial,
    variant: Tags,
    rng: np.random.Generator,
    rng_for: RngForTags,
    null: bool,
    effect: Annotated[float, Gt(0)] = 0.5,
    de_fraction: Fraction = 0.5,
    sets: Count = 20,
    min_size: Count = DEFAULT_MIN_SIZE,
    max_size: Count = DEFAULT_MAX_SIZE,
    rotate: bool = False,
) -> Trial:
    """Remove the real group effect, permute the labels, and add a known effect to disjoint sets.

    Log values are shifted and counts are thinned. The spiked sets are enriched. Any other set is
    null, unless it shares enough spiked genes to be more changed than the background; its truth is
    then missing. In a signed set, a gene with a negative weight changes in the opposite direction.

    times: the number of trials for each shift.
    shifts: `up`; `both` for half up and half down; `few` for a quarter as many genes, by twice
        as much.
    effect: the change, in each gene's residual standard deviations on the log scale.
    de_fraction: the fraction of a spiked set's genes that change.
    sets: the maximum number of spiked sets per trial; they cover at most a fifth of the genes.
    min_size: the minimum size of a spiked set.
    max_size: the maximum size of a spiked set.
    rotate: rotate instead of permuting, as is always done for a design beyond two groups.
    """
    if trial.data.design is None:
        raise InputError("spike_in needs case and control groups or a design; this data has none.")
    data, residual_std = draw_null_dataset(trial.data, rotate, _draw_step_seed(rng_for), rng)
    effects, enriched = np.zeros(data.n_genes), np.zeros(len(trial.sets))
    if not null:
        if not trial.sets.is_size_between(min_size, max_size).any():
            raise InputError(
                f"spike_in: no set has between `min_size` ({min_size}) and `max_size` "
                f"({max_size}) measured genes."
            )
        spiked_indices, rows = draw_disjoint_sets(trial.sets, sets, min_size, max_size, rng)
        for members in rows:
            pattern = make_shift_pattern(members.size, de_fraction, variant["shift"])
            changed_rows = rng.permutation(members[residual_std[members] > 0])[: pattern.size]
            effects[changed_rows] = effect * rng.permutation(pattern)[: changed_rows.size]
        if (spiked_sets := trial.sets.take(np.array(spiked_indices))).weights is not None:
            effects[spiked_sets.members] *= np.sign(spiked_sets.weights)
        effects *= residual_std
        data = add_fold_changes(data, effects, rng)
        is_above_background = find_enriched_sets(trial.sets, effects)
        enriched[is_above_background] = np.nan
        enriched[spiked_indices] = is_above_background[spiked_indices]
    return replace(trial, data=data, truth={"enriched": enriched}, effects=effects)


def draw_disjoint_sets(
    sets: GeneSets, max_count: int, min_size: int, max_size: int, rng: np.random.Generator
) -> tuple[list[int], list[Indices]]:
    """Greedily select up to `max_count` disjoint sets in random order; return indices and rows."""
    eligible_indices = np.flatnonzero((sets.sizes >= min_size) & (sets.sizes <= max_size))
    is_used = np.zeros(sets.n_genes, dtype=bool)
    remaining_gene_count = _MAX_SPIKED_GENE_FRACTION * sets.n_genes
    set_indices: list[int] = []
    rows: list[Indices] = []
    for candidate in rng.permutation(eligible_indices).tolist():
        members = sets.members[sets.offsets[candidate] : sets.offsets[candidate + 1]]
        if set_indices and (members.size > remaining_gene_count or is_used[members].any()):
            continue
        is_used[members] = True
        remaining_gene_count -= members.size
        set_indices.append(candidate)
        rows.append(members)
        if len(set_indices) == max_count:
            break
    return set_indices, rows


def _draw_step_seed(rng_for: RngForTags) -> int:
    """Return a seed that is the same for every variant of the step."""
    return int(rng_for({}).integers(2**63))
