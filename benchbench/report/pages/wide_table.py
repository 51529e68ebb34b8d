"""Pivot estimates into a wide table of text."""

import math
from typing import Any

import pandas as pd

from benchbench.engine.evaluate.grouping import describe_settings
from benchbench.report.pages.page import SortableText
from benchbench.report.pages.summary import format_estimate
from benchbench.utils.formatting import format_setting


def pivot_estimates(
    rows: pd.DataFrame, row_keys: list[str], column_keys: list[str], show_errors: bool = True
) -> pd.DataFrame:
    """Pivot `rows` to a table of text, with `row_keys` down and `column_keys` across."""
    records: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in rows.to_dict("records"):
        key = tuple(format_setting(row[name]) for name in row_keys)
        record = records.setdefault(key, {name: _format_label(row[name]) for name in row_keys})
        parts = [
            row[name]
            if name == "metric"
            else "".join(describe_settings({name: format_setting(row[name])}))
            for name in column_keys
        ]
        heading = ", ".join(filter(None, parts)) or "value"
        text = format_estimate(row["value"], row["se"])
        text = text if show_errors else text.partition(" ±")[0]
        if not math.isnan(published := row.get("published", math.nan)):
            text += f" [{published:g}]"
        record[f"{heading} " if heading in row_keys else heading] = SortableText(text, row["value"])
    return pd.DataFrame(list(records.values()), dtype=object).fillna("")


def _format_label(value: Any) -> SortableText | str:
    text = format_setting(value)
    return SortableText(text, value) if text and pd.api.types.is_number(value) else text
