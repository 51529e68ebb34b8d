"""Steps for single-cell data that use a column of the cell metadata."""

from dataclasses import replace
from math import comb
from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Ge, Le

from benchbench import register
from benchbench.model.arrays import Ids, Indices
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError, format_suggestion
from benchbench.model.sparse import SparseValues
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.variants import RngForTags, enumerate_variants

_MAX_SPLITS = 1000


@register.protocol()
def keep_cells(trial: Trial, *, column: str, level: str) -> Trial:
    """Keep the cells of one level of a column, such as one cell type.

    column: a column of the cell metadata.
    level: the value of `column` to keep.
    """
    codes, levels = _encode_column(trial.data, column)
    if level not in levels:
        raise InputError(f"no cell has {level!r} in {column!r}. {format_suggestion(level, levels)}")
    return replace(trial, data=trial.data.take_samples(np.flatnonzero(levels[codes] == level)))


def _list_splits(times: Annotated[int, Ge(1), Le(_MAX_SPLITS)] = 30) -> list[Tags]:
    return enumerate_variants("split", times)[::-1]


@register.protocol(variants=_list_splits)
def split_donors(trial: Trial, variant: Tags, rng_for: RngForTags, column: str = "donor") -> Trial:
    """Randomly assign donors, with all their cells, to two groups, so that every set is null.

    times: the number of splits. All are distinct, also after swapping the groups.
    column: the column that identifies a cell's donor.
    """
    codes, donors = _encode_column(trial.data, column)
    if donors.size < 2:
        raise InputError(
            f"split_donors needs at least 2 donors, but `column` {column!r} has one value."
        )
    case_count = donors.size // 2
    is_even = donors.size % 2 == 0
    if (split_number := variant["split"]) > (
        split_count := comb(donors.size, case_count) // (1 + is_even)
    ):
        raise InputError(
            f"{donors.size} donors allow only {split_count} distinct splits. Set `times` to at "
            f"most {split_count}."
        )
    rng = rng_for({})
    seen_splits = set[bytes]()
    while len(seen_splits) < split_number:
        case = rng.permutation(donors.size) < case_count
        seen_splits.add((case == case[0]).tobytes())
    data = trial.data.with_outcome(Design(case[codes]), None)
    truth = {**trial.truth, "enriched": np.zeros(len(trial.sets))}
    return replace(trial, data=data, truth=truth, effects=np.zeros(data.n_genes))


def _list_replicate_units(compare: bool = False) -> list[Tags]:
    units = ["cells", "samples"] if compare else ["samples"]
    return [{"replicates_are": unit} for unit in units]


@register.protocol(variants=_list_replicate_units, settings=["replicates_are"])
def pseudobulk(trial: Trial, variant: Tags, column: str = "donor") -> Trial:
    """Sum the counts of each sample's cells, so that the samples are the replicates.

    column: the column that identifies a cell's sample.
    compare: also run the unaggregated cells. The tag `replicates_are` distinguishes the two.
    """
    data, design = trial.data, trial.data.design
    if variant["replicates_are"] == "cells":
        return trial
    if data.scale != "counts":
        raise InputError(f"pseudobulk requires raw counts, but the data has {data.scale} values.")
    codes, samples = _encode_column(data, column)
    first_indices = np.unique(codes, return_index=True)[1]
    if design is not None and (design.matrix() != design.matrix()[first_indices[codes]]).any():
        raise InputError(
            f"cells with the same value of {column!r} differ in their group or design. Set "
            f"`column` to a column that identifies samples."
        )
    sums = SparseValues.from_matrix(data.stored_matrix).sum_by_group(codes, samples.size)
    pseudobulk_data = replace(
        data.take_samples(first_indices),
        values=sums,
        samples=samples,
        sample_table=None,
        cells=False,
    )
    return replace(trial, data=pseudobulk_data)


def _encode_column(data: Dataset, column: str) -> tuple[Indices, Ids]:
    """Return a column's integer codes and levels, in order of first occurrence.

    In a run, that order does not depend on the level names.
    """
    table = pd.DataFrame() if data.sample_table is None else data.sample_table
    if column not in table:
        raise InputError(
            f"the cell metadata has no column {column!r}. {format_suggestion(column, table)}"
        )
    codes, levels = pd.factorize(table[column])
    if (codes < 0).any() or "" in levels:
        raise InputError(f"some cells have no value in {column!r}.")
    return codes, np.array(list(map(str, levels)), dtype=object)
