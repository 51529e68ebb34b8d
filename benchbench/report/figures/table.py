"""A table of estimates for publication."""

import math

import pandas as pd

from benchbench import register
from benchbench.model.errors import InputError, format_suggestion
from benchbench.report.figure_result import FigureResult
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.pages.page import SortableText
from benchbench.report.pages.wide_table import pivot_estimates
from benchbench.report.rows import Names, find_varying_columns, select_metrics, to_name_list


@register.figure(metrics=["metric"], columns=["rows", "columns"])
def table(
    metrics: pd.DataFrame,
    *,
    metric: Names,
    rows: Names = (),
    columns: Names = "method",
    sort: str = "",
    errors: bool = True,
) -> FigureResult:
    """Write a table of estimates as Markdown, LaTeX and TSV.

    metric: a metric, or a list of metrics.
    rows: the columns whose values define the table's rows. Any other column that varies is added.
    columns: the columns whose values define the table's columns, such as `metric` or `method`.
    sort: the heading of the column to sort the rows by, in ascending order.
    errors: show each estimate's standard error.
    """
    estimates = select_metrics(metrics, metric)
    column_keys = [name for name in to_name_list(columns) if name in estimates]
    row_keys = [name for name in to_name_list(rows) if name in estimates]
    row_keys += find_varying_columns(estimates, [*row_keys, *column_keys])
    text_table = pivot_estimates(estimates, row_keys, column_keys, errors)
    if sort and len(text_table):
        if sort not in text_table:
            raise InputError(
                f"`sort`: the table has no column {sort!r}. "
                f"{format_suggestion(sort, text_table.columns)}"
            )
        text_table = text_table.sort_values(
            sort, key=lambda column: column.map(_get_sort_key), kind="stable"
        )
    subject = get_metric_metadata(metric).heading if isinstance(metric, str) else "Estimates"
    notes = [
        subject + (" ± one standard error." if errors and estimates["se"].notna().any() else ".")
    ]
    if "published" in estimates:
        notes.append("Published values are in brackets.")
    return FigureResult(None, estimates, notes, {"": text_table})


def _get_sort_key(field: SortableText | str) -> tuple[float, str]:
    is_number = isinstance(field, SortableText) and not math.isnan(field.number)
    return (float(field[1]), "") if is_number else (math.inf, str(field))
