"""Steps that hold out samples as the trial's part `test`."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Lt

from benchbench import register
from benchbench.model.arrays import Mask
from benchbench.model.errors import InputError
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.sampling_units import draw_systematic_sample, find_sampling_units
from benchbench.protocols.variants import Count, RngForTags, enumerate_variants

Folds = Annotated[int, Ge(2)]


def _list_splits(times: Count = 100) -> list[Tags]:
    return enumerate_variants("split", times)


@register.protocol(variants=_list_splits)
def train_test(
    trial: Trial, rng: np.random.Generator, test_share: Annotated[float, Gt(0), Lt(1)] = 0.3
) -> Trial:
    """Split the samples at random into a training and a test part, which are scored separately.

    The split is stratified by group or, without groups, by event. Pairs stay together.

    times: the number of splits.
    test_share: the fraction of samples held out.
    """
    units = find_sampling_units(trial.data)
    test_unit_count = max(1, round(test_share * units.count))
    test_mask = units.mask_samples(
        draw_systematic_sample(units.shuffle_within_strata(rng), test_unit_count, rng)
    )
    return _split_trial(trial, test_mask, f"train_test: `test_share: {test_share:g}`")


def _list_folds(folds: Folds, times: Count = 1) -> list[Tags]:
    return [
        tags for split in _list_splits(times) for tags in enumerate_variants("fold", folds, **split)
    ]


@register.protocol(variants=_list_folds)
def k_fold(trial: Trial, variant: Tags, rng_for: RngForTags, folds: Folds = 5) -> Trial:
    """Cross-validation: each fold is the test part once, and the others are the training part.

    Folds are stratified by group or, without groups, by event. Pairs stay together.

    folds: the number of folds.
    times: the number of repetitions of the cross-validation.
    """
    units = find_sampling_units(trial.data)
    unit_order = units.shuffle_within_strata(rng_for({"split": variant["split"]}))
    # Validate every fold, so that an invalid `folds` already fails in the first trial.
    test_masks = [units.mask_samples(unit_order[fold::folds]) for fold in range(folds)]
    context = f"k_fold: `folds: {folds}`"
    for test_mask in test_masks:
        _check_parts(trial, test_mask, context)
    return _split_trial(trial, test_masks[variant["fold"] - 1], context)


def _split_trial(trial: Trial, test_mask: Mask, context: str) -> Trial:
    _check_parts(trial, test_mask, context)
    train, test = (
        trial.data.take_samples(np.flatnonzero(part)) for part in (~test_mask, test_mask)
    )
    return replace(trial, data=train, parts={**trial.parts, "test": test})


def _check_parts(trial: Trial, test_mask: Mask, context: str) -> None:
    design = trial.data.design
    for name, part in (("test", test_mask), ("training", ~test_mask)):
        size = np.count_nonzero(part)
        if size < 2 or (design and not np.ptp(design.tested[part], axis=0).all()):
            raise InputError(
                f"{context} leaves a {name} part with {size} of the {part.size} samples. Each part "
                "needs at least 2, and a sample of each group."
            )
