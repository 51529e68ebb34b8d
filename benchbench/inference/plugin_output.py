"""Validate and convert plugin output. Errors give the plugin's file and line."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from benchbench.model.arrays import Ids, Mask, Matrix
from benchbench.model.errors import PluginError, format_examples
from benchbench.model.results import InvalidResultError, SetResult, as_numbers
from benchbench.plugins.plugin import Plugin


@contextmanager
def validate_plugin_output(plugin: Plugin, set_names: Ids) -> Iterator[None]:
    """Convert an `InvalidResultError` to a `PluginError` that names the plugin and the set."""
    try:
        yield
    except InvalidResultError as error:
        has_set_name = error.set_index is not None and error.set_index < set_names.size
        set_suffix = f", for {set_names[error.set_index]}" if has_set_name else ""
        raise PluginError(
            f"{plugin.location}: {plugin.name} returned {error.description}{set_suffix}."
        ) from None


def as_matrix(output: Any, rows: Ids, columns: Ids | int) -> Matrix:
    """Convert to rows × samples, or rows × permuted labels. A DataFrame is aligned by name."""
    if isinstance(output, pd.DataFrame):
        output = _align_rows(output, rows)
        if not isinstance(columns, int) and set(output.columns) == set(columns):
            output = output[columns]
    matrix = as_numbers(output)
    shape = (rows.size, columns if isinstance(columns, int) else columns.size)
    if matrix.shape != shape:
        column_name = "labelings" if isinstance(columns, int) else "samples"
        raise InvalidResultError(f"the shape {matrix.shape}, where sets × {column_name} is {shape}")
    return matrix


def as_set_result(output: Any, names: Ids) -> SetResult:
    """Convert a `SetResult`, an array of p-values, or a Series, dict or table indexed by set."""
    if isinstance(output, Mapping):
        output = pd.DataFrame(output) if "p_value" in output else pd.Series(output)
    if isinstance(output, pd.Series):
        output = output.to_frame("p_value")
    if isinstance(output, pd.DataFrame):
        output = _from_table(output, names)
    result = output if isinstance(output, SetResult) else SetResult(output)
    if result.p_value.shape != names.shape:
        raise InvalidResultError(f"p-values of shape {result.p_value.shape} for {names.size} sets")
    return result


def expand_to_all_sets(values: Any, keep_mask: Mask) -> Any:
    """Return one row per set, with NaN or an empty string where `keep_mask` is False."""
    if len(values) == keep_mask.size:
        return values
    is_text = values.dtype.kind in "OU"
    shape = (keep_mask.size, *values.shape[1:])
    all_rows = np.full(shape, "", dtype=object) if is_text else np.full(shape, np.nan)
    all_rows[keep_mask] = values
    return all_rows


def _from_table(table: pd.DataFrame, names: Ids) -> SetResult:
    if "p_value" not in table:
        raise InvalidResultError(
            f"a table with no column p_value, only {format_examples(table.columns)}"
        )
    table = _align_rows(table.set_index("set") if "set" in table else table, names)
    columns = {str(name): values.to_numpy() for name, values in table.items()}
    direction = columns.pop("direction", None)
    if direction is not None and any(isinstance(value, str) for value in direction):
        signs = {"up": 1.0, "down": -1.0}
        direction = np.array([signs.get(str(value).lower(), np.nan) for value in direction])
    return SetResult(columns.pop("p_value"), columns.pop("statistic", None), direction, columns)


def _align_rows(table: pd.DataFrame, names: Ids) -> pd.DataFrame:
    if isinstance(table.index, pd.RangeIndex) and len(table):
        return table
    if not table.index.is_unique:
        raise InvalidResultError(
            f"a set twice: {format_examples(table.index[table.index.duplicated()])}"
        )
    if len(unknown_names := table.index.difference(pd.Index(names), sort=False)):
        raise InvalidResultError(f"unknown sets: {format_examples(unknown_names)}")
    return table.reindex(names)
