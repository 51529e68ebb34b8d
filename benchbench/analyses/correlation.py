"""Correlate sample scores between two platforms, or with sequencing depth."""

from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from benchbench import register
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Ids, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError, format_examples
from benchbench.model.results import SampleScores
from benchbench.model.sparse import SparseValues


class Correlations(TypedDict):
    set: Ids
    spearman: Vector
    pearson: Vector


@register.analysis()
def correlate_platforms(
    scores: Matrix, names: Ids, data: Dataset, parts: Mapping[str, SampleScores]
) -> Correlations:
    """Each set's correlation, over the samples, between its scores on two platforms.

    The second platform is the dataset's only additional part, and samples are matched by name.
    Returns `spearman` and `pearson`, which are NaN for a set with a constant or missing score.
    """
    if len(parts) != 1:
        raise NotApplicableError(
            "correlate_platforms requires exactly 1 additional platform in `parts`, got "
            f"{len(parts)}."
        )
    ((name, platform),) = parts.items()
    common_samples, first_columns, second_columns = np.intersect1d(
        data.samples, platform.data.samples, return_indices=True
    )
    if common_samples.size < 3:
        raise NotApplicableError(
            "correlate_platforms requires at least 3 samples on both platforms, got "
            f"{common_samples.size}. Check the sample ids: the first platform has "
            f"{format_examples(data.samples, 3)}; {name} has "
            f"{format_examples(platform.data.samples, 3)}."
        )
    first_scores, second_scores = scores[:, first_columns], platform.scores[:, second_columns]
    pearson = _correlate_rows(first_scores, second_scores)
    spearman = _correlate_rows(
        *(compute_average_ranks(np.nan_to_num(values)) for values in (first_scores, second_scores))
    )
    spearman[np.isnan(pearson)] = np.nan
    return {"set": names, "spearman": spearman, "pearson": pearson}


@register.analysis()
def correlate_depth(scores: Matrix, names: Ids, data: Dataset) -> dict[str, Ids | Vector]:
    """Each set's rank correlation, `depth_spearman`, between its scores and the total counts."""
    if data.scale != "counts":
        raise NotApplicableError(
            f"correlate_depth needs counts, but the data's scale is {data.scale!r}."
        )
    depths = SparseValues.from_matrix(data.stored_matrix).compute_sample_totals()[None]
    ranks = [normalise_rows(compute_average_ranks(values)) for values in (scores, depths)]
    return {"set": names, "depth_spearman": ranks[0] @ ranks[1][0]}


def normalise_rows(rows: Matrix) -> Matrix:
    """Centre rows and scale them to unit norm, so that dot products are correlations.

    A constant row becomes NaN.
    """
    deviations = rows - rows.mean(axis=1, keepdims=True)
    norms = np.where(np.ptp(rows, axis=1) > 0, np.linalg.norm(deviations, axis=1), np.nan)
    return deviations / norms[:, None]


def _correlate_rows(first: Matrix, second: Matrix) -> Vector:
    return np.clip(np.einsum("ij,ij->i", normalise_rows(first), normalise_rows(second)), -1, 1)
