"""Steps that resample the samples: subsampling, bootstrap, group balancing and repetition."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Gt, Lt

from benchbench import register
from benchbench.model.arrays import Indices, as_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.sampling_units import (
    SamplingUnits,
    draw_systematic_sample,
    find_sampling_units,
)
from benchbench.protocols.variants import (
    Count,
    check_distinct_values,
    enumerate_variants,
    is_reference,
    list_reference_variants,
)

Size = Annotated[int, Ge(4)] | Annotated[float, Gt(0), Lt(1)]
Groups = Literal["proportional", "equal", "even"]


def _list_subsamples(
    sizes: tuple[Size, ...] = (0.5,), times: Count = 100, reference: bool = True
) -> list[Tags]:
    variants = [
        tags
        for size in sizes
        for tags in enumerate_variants("subsample", times, subsample_size=size)
    ]
    return variants + list_reference_variants(reference)


def _check_sizes(sizes: tuple[Size, ...]) -> None:
    check_distinct_values("sizes", sizes)


@register.protocol(variants=_list_subsamples, settings=["subsample_size"], check=_check_sizes)
def subsample(
    trial: Trial, variant: Tags, rng: np.random.Generator, groups: Groups = "proportional"
) -> Trial:
    """Draw samples without replacement, stratified by group and batch, keeping pairs together.

    sizes: the total numbers of samples to draw or, below 1, fractions of the samples.
    times: the number of subsamples of each size.
    reference: also run all samples, as the trial of role `full`.
    groups: `proportional`; `equal` for half from each group; `even` for proportional with each
        group's count rounded to an even number.
    """
    if is_reference(variant):
        return trial
    data, size = trial.data, variant["subsample_size"]
    units = find_sampling_units(data)
    if size > data.n_samples:
        raise InputError(
            f"subsample: `sizes` contains {size}, but the data has only {data.n_samples} "
            f"samples. For "
            "datasets of different sizes, use a fraction such as 0.5."
        )
    if data.design and groups != "proportional":
        _require_two_groups(data, f"subsample: `groups: {groups}`")
    if data.design is None or units.matched or not data.design.has_groups:
        unit_indices = draw_systematic_sample(
            units.shuffle_within_strata(rng), _count_units_to_draw(data, units, size), rng
        )
    else:
        unit_indices = _draw_from_groups(
            data.design, units, _allocate_group_counts(data.design, size, groups), rng
        )
    return replace(trial, data=data.take_samples(np.flatnonzero(units.mask_samples(unit_indices))))


def _require_two_groups(data: Dataset, context: str) -> Design:
    if data.design is None or not data.design.has_groups:
        raise InputError(f"{context} needs case and control groups, and this data has none.")
    return data.design


def _count_units_to_draw(data: Dataset, units: SamplingUnits, size: float) -> int:
    count = round(units.count * (size if size < 1 else size / data.n_samples))
    if size >= 1 and size % 2 and (np.bincount(units.unit_indices) == 2).all():
        raise InputError(
            f"subsample: `sizes` contains {size:g}, but paired samples need an even number."
        )
    if count < 2:
        kind = "blocks" if units.matched else "samples"
        raise InputError(
            f"subsample: `sizes` contains {size:g}, which leaves {count} of {units.count} {kind}; "
            "at least 2 are needed."
        )
    return count


def _allocate_group_counts(design: Design, size: float, groups: Groups) -> tuple[int, int]:
    """Return the numbers of controls and cases to draw."""
    sample_count = design.case.size
    step = 1 if groups == "proportional" else 2
    total = int(size) if size >= 1 else step * round(size * sample_count / step)
    if total % step:
        raise InputError(
            f"subsample: `sizes` contains {size:g}, but `groups: {groups}` needs even sizes."
        )
    if groups == "equal":
        case_count = total // 2
    else:
        case_count = step * round(total * design.n_cases / sample_count / step)
    control_count = total - case_count
    if not (2 <= case_count <= design.n_cases and 2 <= control_count <= design.n_controls):
        raise InputError(
            f"subsample: `sizes` contains {size:g}, which takes {case_count} of the "
            f"{design.n_cases} cases and "
            f"{control_count} of the {design.n_controls} controls. It must take at least 2 from "
            f"each "
            "group, and no more than the group has."
        )
    return control_count, case_count


def _draw_from_groups(
    design: Design, units: SamplingUnits, counts: tuple[int, int], rng: np.random.Generator
) -> Indices:
    by_group = np.split(units.shuffle_within_strata(rng), [design.n_controls])
    return np.concatenate(
        [
            draw_systematic_sample(indices, count, rng)
            for indices, count in zip(by_group, counts, strict=True)
        ]
    )


@register.protocol()
def equal_groups(trial: Trial, rng: np.random.Generator) -> Trial:
    """Drop random samples of the larger group until the groups are equal."""
    data = trial.data
    design = _require_two_groups(data, "equal_groups")
    units = find_sampling_units(data)
    if design.n_cases == design.n_controls:
        return trial
    if units.matched:
        raise InputError("equal_groups would separate matched samples. Remove the step.")
    group_size = min(design.n_cases, design.n_controls)
    unit_indices = _draw_from_groups(design, units, (group_size, group_size), rng)
    return replace(trial, data=data.take_samples(np.sort(unit_indices)))


def _list_bootstraps(times: Count = 100, reference: bool = True) -> list[Tags]:
    return enumerate_variants("bootstrap", times) + list_reference_variants(reference)


@register.protocol(variants=_list_bootstraps)
def bootstrap(trial: Trial, variant: Tags, rng: np.random.Generator) -> Trial:
    """Draw as many samples as there are, with replacement, within groups and keeping pairs.

    Duplicated samples are not independent, so p-values are too small: use it for the
    stability of rankings, never for error rates.

    times: the number of bootstrap samples.
    reference: also run the original data, as the trial of role `full`.
    """
    if is_reference(variant):
        return trial
    data = trial.data
    units = find_sampling_units(trial.data)
    strata = [np.flatnonzero(units.strata == stratum) for stratum in np.unique(units.strata)]
    unit_indices = np.concatenate([rng.choice(stratum, stratum.size) for stratum in strata])
    draw_indices, samples = np.nonzero(unit_indices[:, None] == units.unit_indices)
    # Kernels break ties by index, so the sample order must be independent of the groups.
    order = rng.permutation(samples.size)
    draw_indices = draw_indices[order]
    resampled_data = data.take_samples(samples[order])
    names = as_ids(
        f"{name}#{draw_index}"
        for name, draw_index in zip(resampled_data.samples, draw_indices, strict=True)
    )
    design = resampled_data.design
    if design and units.matched:  # a block that is drawn twice becomes two
        design = (
            Design(design.case, draw_indices)
            if design.nuisance is None
            else Design.from_columns(design.tested, design.nuisance, draw_indices)
        )
    return replace(trial, data=replace(resampled_data, samples=names, design=design))


def _list_repeats(times: Count = 100) -> list[Tags]:
    return enumerate_variants("repeat", times)


@register.protocol(variants=_list_repeats)
def repeat(trial: Trial) -> Trial:
    """Run the methods again on the same data, to measure their Monte Carlo variability.

    times: the number of repetitions.
    """
    return trial
