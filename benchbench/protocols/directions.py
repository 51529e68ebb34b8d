"""Steps that record or reverse the direction of each set, for the replication evaluators."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Gt, Lt

from benchbench import register
from benchbench.genewise.linear_model import fit_linear_model
from benchbench.genewise.tails import compute_t_tails
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.contrast import get_cached_log_values, require_single_contrast
from benchbench.protocols.small_groups import GroupSizes, check_group_sizes, draw_small_groups
from benchbench.protocols.variants import Count, enumerate_levels

Alpha = Annotated[float, Gt(0), Lt(1)]

_ROUNDING_TOLERANCE = 1e-9


@register.protocol()
def swap_labels(trial: Trial, rng: np.random.Generator) -> Trial:
    """Swap case and control with probability one half, so that a fixed direction scores chance.

    A ranking or a contrast is negated instead. The true effects and every truth column whose name
    ends in `_direction` change sign. Put it last, so that each trial gets its own draw.
    """
    data = _reverse_dataset(trial.data)
    if rng.random() < 0.5:
        return trial
    return replace(
        trial,
        data=data,
        truth={
            name: -column if name.endswith("_direction") else column
            for name, column in trial.truth.items()
        },
        effects=None if trial.effects is None else -trial.effects,
        parts={
            name: _reverse_dataset(part) if part.design else part
            for name, part in trial.parts.items()
        },
    )


def _reverse_dataset(data: Dataset) -> Dataset:
    if data.scale == "ranking":
        return replace(data, values=-data.values)
    design = require_single_contrast(data, "swap_labels")
    if design.nuisance is None:
        return data.with_outcome(Design(~design.case, design.blocks), data.survival)
    tested = design.has_groups - design.tested
    return data.with_outcome(
        Design.from_columns(tested, design.nuisance, design.blocks), data.survival
    )


def _list_hold_outs(per_group: GroupSizes = (3, 5), times: Count = 10) -> list[Tags]:
    return enumerate_levels("hold_out", times, "per_group", per_group)


@register.protocol(variants=_list_hold_outs, settings=["per_group"], check=check_group_sizes)
def hold_out(
    trial: Trial, variant: Tags, rng: np.random.Generator, alpha: Alpha = DEFAULT_ALPHA
) -> Trial:
    """Keep a few samples of each group, and take each set's direction from all other samples.

    The truth column `held_out_direction` is computed as in `describe_directions`, and is read by
    the evaluator `replication`. Matched blocks, such as pairs, stay whole.

    per_group: the number of samples in each group, or a list of numbers. At least as many must
        remain held out.
    times: the number of trials for each number.
    alpha: a set has a direction if its p-value in the held-out samples is below this.
    """
    data, per_group = trial.data, variant["per_group"]
    keep_mask = draw_small_groups(data, per_group, "hold_out", rng)
    design = data.require_design()
    held_out = np.flatnonzero(~keep_mask)
    if np.bincount(design.case[held_out], minlength=2).min() < per_group:
        raise InputError(
            f"hold_out: `per_group` {per_group} needs at least {2 * per_group} samples in each "
            f"group, got {design.n_cases} cases and {design.n_controls} controls. Lower it, or "
            "remove the study from `datasets`."
        )
    values = get_cached_log_values(data)[:, held_out]
    directions = compute_set_directions(values, design.take(held_out), trial.sets, alpha)
    return replace(
        trial,
        data=data.take_samples(np.flatnonzero(keep_mask)),
        truth={**trial.truth, "held_out_direction": directions},
    )


@register.protocol()
def describe_directions(trial: Trial, alpha: Alpha = DEFAULT_ALPHA) -> Trial:
    """Record each set's `observed_direction`, for the evaluator `cross_study_replication`.

    A gene scores 1 in the samples where it is above its mean, adjusted for blocks and covariates,
    and -1 where it is below. A set scores the mean of its genes minus the mean of all genes. The
    direction is the sign of the set's t statistic across samples, or 0 if that is not significant.

    alpha: a set has a direction if its p-value is below this.
    """
    design = require_single_contrast(trial.data, "describe_directions")
    values = get_cached_log_values(trial.data)
    directions = compute_set_directions(values, design, trial.sets, alpha)
    return replace(trial, truth={**trial.truth, "observed_direction": directions})


def compute_set_directions(values: Matrix, design: Design, sets: GeneSets, alpha: float) -> Vector:
    """Return 1, -1 or 0 for each set, as defined in `describe_directions`."""
    basis = design.untested_basis
    residuals = values - (values @ basis) @ basis.T
    signs = np.sign(residuals) * (abs(residuals) > _ROUNDING_TOLERANCE)
    fit = fit_linear_model(sets.weighted_matrix @ (signs - signs.mean(axis=0)), design)
    t = fit.group_effect / np.sqrt(np.maximum(fit.variance, _ROUNDING_TOLERANCE))
    return np.where(compute_t_tails(t, fit.df)[0] < alpha, np.sign(t), 0.0)
