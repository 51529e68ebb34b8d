"""Select rows of a run's tables for figures and findings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from benchbench.engine.evaluate.rules import compute_interval_half_width
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.utils.formatting import format_setting

_NON_KEY_COLUMNS = ("value", "se", "n", "published", "coverage")

Names = str | tuple[str, ...]


def to_name_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) and names else list(names)


def filter_rows(
    table: pd.DataFrame, where: Mapping[str, Any], settings: Sequence[str]
) -> pd.DataFrame:
    """Return the rows that match `where`, which maps a column to a value or a list of values.

    A column that an evaluator added (one not in `settings`) does not filter other metrics' rows.
    """
    for column, requested in where.items():
        if column in table:
            texts = {
                format_setting(requested),
                *map(format_setting, np.ravel(np.array(requested, object))),
            }
            matches = [
                value for value in table[column].dropna().unique() if format_setting(value) in texts
            ]
            is_exempt = table[column].isna() & (column not in settings)
            table = table[table[column].isin(matches) | is_exempt]
    return table


def select_metrics(metrics: pd.DataFrame, names: Names) -> pd.DataFrame:
    """Return the rows of the metrics `names`, in that order, without the all-NA columns."""
    rows = pd.concat([metrics[metrics["metric"] == name] for name in to_name_list(names)])
    empty_columns = [name for name in rows.columns.drop(["method", "metric", "value", "se", "n"])
              if rows[name].isna().all()]  # fmt: skip
    return rows.drop(columns=empty_columns).reset_index(drop=True)


def find_varying_columns(table: pd.DataFrame, exclude: Iterable[str] = ()) -> list[str]:
    """Return the key columns of a metrics table that have more than one value."""
    excluded_columns = {*_NON_KEY_COLUMNS, *exclude}
    return [
        name
        for name in table
        if name not in excluded_columns and table[name].nunique(dropna=False) > 1
    ]


def add_interval(rows: pd.DataFrame, spread: str = "interval") -> pd.DataFrame:
    """Add the columns `low` and `high`: a 95% interval, or the value ± one `se` or `sd`."""
    n = rows["n"].to_numpy(float)
    factors = {
        "interval": compute_interval_half_width(1, n),
        "se": 1,
        "sd": np.sqrt(n),
        "none": np.nan,
    }
    half_width = rows["se"] * factors[spread]
    bounds = pd.DataFrame({"low": rows["value"] - half_width, "high": rows["value"] + half_width})
    for name in rows["metric"].unique():
        if (metadata := get_metric_metadata(name)).is_share or metadata.is_percent:
            bounds = bounds.mask(
                rows["metric"] == name, bounds.clip(0, 1 if metadata.is_share else 100), axis=0
            )
    return rows.assign(**bounds)
