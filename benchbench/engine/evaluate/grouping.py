"""Group the rows of evaluated tables by their settings, and name the groups."""

from collections.abc import Mapping, Sequence

import pandas as pd

from benchbench.utils.formatting import format_setting


def group_by_settings(
    table: pd.DataFrame, columns: Sequence[str]
) -> dict[tuple[str, ...], pd.DataFrame]:
    """Group rows by the formatted values of `columns`, in order of appearance.

    A column that `table` lacks contributes an empty string to each key.
    """
    existing_columns = [name for name in dict.fromkeys(columns) if name in table]
    if not existing_columns:
        return {("",) * len(columns): table} if len(table) else {}
    groups = {}
    for _, rows in table.groupby(existing_columns, sort=False, observed=True, dropna=False):
        key = tuple(format_setting(rows[name].iloc[0]) if name in table else "" for name in columns)
        groups[key] = rows
    return groups


def describe_settings(key: Mapping[str, str]) -> list[str]:
    """Format settings as `samples = 20`, omitting the name where the value is self-explanatory."""
    unlabelled_names = ("experiment", "method", "set", "dataset", "part")
    return [
        text if name in unlabelled_names else f"{name} = {text}"
        for name, text in key.items()
        if text
    ]
