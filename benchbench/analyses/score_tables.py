"""Analyses that store scores, or their group differences, for plotting."""

from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np

from benchbench import register
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.model.arrays import Ids, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError, format_examples
from benchbench.model.results import SampleScores, SetResult


class Scores(TypedDict):
    set: Ids
    part: Ids
    sample: Ids
    is_case: Vector
    sample_group: Ids
    score: Vector


@register.analysis()
def keep_scores(
    scores: Matrix,
    names: Ids,
    data: Dataset,
    parts: Mapping[str, SampleScores],
    sets: tuple[str, ...] = (),
) -> Scores:
    """The scores themselves, a row for each set and sample.

    `part` is `main` or the name of an additional part, and `is_case` is NaN without two groups.
    `sample_group` is the sample table's column `group`, or else `case` or `control`. The rows of
    every trial are stored, so name the sets unless the run is small.

    sets: the sets to keep; by default, all.
    """
    if unknown_names := sorted(set(sets).difference(names)):
        name = unknown_names[0]
        raise NotApplicableError(
            f"`sets` names {name!r}, but no such set was scored. Check its spelling, `min_size` "
            f"and `max_size`. The scored sets include {format_examples(names, 3)}."
        )
    keep_mask = np.isin(names, sets) if sets else np.ones(names.size, dtype=bool)
    scores_by_part = {"main": SampleScores(scores, names, data), **parts}
    datasets = [part_scores.data for part_scores in scores_by_part.values()]
    part = np.repeat(
        np.array(list(scores_by_part), dtype=object), [dataset.n_samples for dataset in datasets]
    )
    is_case = [
        dataset.design.case
        if dataset.design and dataset.design.has_groups
        else np.full(dataset.n_samples, np.nan)
        for dataset in datasets
    ]
    set_count = int(keep_mask.sum())
    return {
        "set": np.repeat(names[keep_mask], part.size),
        "part": np.tile(part, set_count),
        "sample": np.tile(np.concatenate([dataset.samples for dataset in datasets]), set_count),
        "is_case": np.tile(np.concatenate(is_case, dtype=np.float64), set_count),
        "sample_group": np.tile(
            np.concatenate(list(map(_get_group_names, datasets, is_case, strict=True))), set_count
        ),
        "score": np.hstack(
            [part_scores.scores[keep_mask] for part_scores in scores_by_part.values()]
        ).ravel(),
    }


def _get_group_names(data: Dataset, is_case: Any) -> Ids:
    if data.sample_table is not None and "group" in data.sample_table:
        return data.sample_table["group"].astype(str).to_numpy(object)
    return np.select([is_case == 1, is_case == 0], ["case", "control"], "all").astype(object)


@register.analysis(citation="Smyth 2004, Stat Appl Genet Mol Biol 3:3")
def mean_difference(scores: Matrix, design: Design) -> SetResult:
    """The moderated t-test, with case minus control as its statistic: the axes of a volcano plot.

    For genes on a log scale the statistic is the log fold change.
    """
    fit = fit_moderated_model(scores, design)
    return SetResult(fit.p_value, fit.coefficient)
