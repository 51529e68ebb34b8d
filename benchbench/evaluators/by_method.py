"""Helpers for group evaluators: split results by method or set, and collect estimates."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import pandas as pd
from annotated_types import Ge, Le
from pandas.util import hash_array

from benchbench.model.arrays import Indices, Vector
from benchbench.model.errors import InputError, format_examples
from benchbench.resampling.standard_errors import compute_clustered_mean

Resamples = Annotated[int, Ge(20), Le(100_000)]

_COLUMNS = ["method", "metric", "value", "se", "n"]


def iter_methods(results: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for method, rows in results.groupby("method", observed=True, sort=False):
        yield str(method), rows


def select_sets(results: pd.DataFrame, sets: tuple[str, ...]) -> pd.DataFrame:
    """Return the rows of `sets`, or all rows if `sets` is empty."""
    if not sets or results.empty:
        return results
    rows = results[results["set"].isin(sets)]
    if unknown_names := sorted(set(sets).difference(rows["set"].unique())):
        name = unknown_names[0]
        raise InputError(
            f"'sets' names {name!r}, which has no results: check its spelling and the size limits. "
            f"The sets have names like {format_examples(results['set'].unique(), 3)}."
        )
    return rows


def split_by_set(results: pd.DataFrame, sets: tuple[str, ...]) -> list[tuple[str, pd.DataFrame]]:
    """Return the name and rows of each set in the order of `sets`, which figures preserve.

    If `sets` is empty, return all sets sorted by name.
    """
    rows_by_set = {str(name): rows for name, rows in results.groupby("set", observed=True)}
    return [
        (name, rows_by_set[name])
        for name in dict.fromkeys(sets or rows_by_set)
        if name in rows_by_set
    ]


def draw_unit_weights(units: Indices, key: np.uint64) -> Vector:
    """Return one Bayesian bootstrap resample: an exponential weight with mean 1 for each unit.

    A weight is a hash of the unit and `key`. All methods therefore get the same weights, which
    pairs their differences, and a method's weights do not depend on the units of another method.
    """
    bits = hash_array(hash_array(units.astype(np.uint64)) ^ key)
    return -np.log(((bits >> np.uint64(12)) + 0.5) / 2**52)


def compute_bootstrap_se(resampled_values: Vector, unit_count: int) -> float:
    """Return the standard error from estimates resampled with `draw_unit_weights`.

    The variance of the Bayesian bootstrap is too small by the factor (n - 1) / (n + 1), where n is
    `unit_count`; this corrects for it.
    """
    return (
        float(resampled_values.std(ddof=1) * np.sqrt((unit_count + 1) / (unit_count - 1)))
        if unit_count > 1
        else np.nan
    )


class EstimateTable:
    """Accumulates the rows of the table that a group evaluator returns."""

    def __init__(self) -> None:
        self._rows: list[dict[str, Any]] = []

    def add(
        self, method: str, metric: str, value: float, se: float, n: int, **extra_columns: Any
    ) -> None:
        self._rows.append(
            dict(zip(_COLUMNS, (method, metric, value, se, n), strict=True)) | extra_columns
        )

    def add_mean(
        self,
        method: str,
        metric: str,
        values: Vector | Indices,
        units: Indices,
        **extra_columns: Any,
    ) -> None:
        self.add(
            method,
            metric,
            *compute_clustered_mean(values.astype(np.float64), units),
            **extra_columns,
        )

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self._rows) if self._rows else pd.DataFrame(columns=_COLUMNS)
