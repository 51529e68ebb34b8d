"""Match a paper's published values to the rows of a metrics table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from benchbench.model.arrays import Mask


def add_published_values(
    metrics: pd.DataFrame, published: Sequence[Mapping[str, Any]]
) -> tuple[pd.DataFrame, str]:
    """Return `metrics` with the column `published`, and a note that describes that column.

    A row takes the first published value whose conditions match only that row.
    """
    metrics = metrics.reset_index(drop=True)
    column = pd.Series(np.nan, metrics.index)
    summaries = set()
    for entry in published:
        conditions = {key: value for key, value in entry["where"].items() if key != "summary"}
        rows = select_rows(metrics, conditions).index if conditions.keys() <= {*metrics} else []
        if len(rows) == 1 and np.isnan(column[rows[0]]):
            column[rows[0]] = entry["value"]
            summaries.add(entry["where"].get("summary", "mean"))
    if not summaries:
        return metrics, ""
    note = "The published values are medians." if summaries == {"median"} else ""
    if "coverage" in metrics:
        note += " The paper's values are over all of its datasets."
    return metrics.assign(published=column), note.strip()


def select_rows(table: pd.DataFrame, conditions: Mapping[str, Any]) -> pd.DataFrame:
    """Return the rows that meet all `conditions`. A list matches any of its values."""
    mask = np.ones(len(table), dtype=bool)
    for key, value in conditions.items():
        mask &= match_value(table[key], value)
    return table[mask]


def match_value(column: pd.Series, value: Any) -> Mask:
    """Return a mask of the elements that equal `value`, or any value of a list; None matches NA."""
    values = value if isinstance(value, list) else [value]
    if pd.api.types.is_numeric_dtype(column):
        numbers = pd.to_numeric(pd.Series(values, dtype=object), errors="coerce").dropna()
        mask = column.astype(float).isin(numbers.astype(float))
    else:
        mask = column.isin(
            [str(item).lower() if isinstance(item, bool) else str(item) for item in values]
        )
    return (mask | column.isna() if None in values else mask).to_numpy(bool)
