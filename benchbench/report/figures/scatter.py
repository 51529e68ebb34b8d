"""Scatter plots of one metric against another."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.model.errors import InputError, format_suggestion
from benchbench.report.figure_result import FigureResult
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.panels import (
    Range,
    build_series_styles,
    check_limits,
    create_figure_grid,
    format_log_axis,
)
from benchbench.report.rows import Names, filter_rows, select_metrics
from benchbench.report.style import Style
from benchbench.utils.formatting import format_setting

Between = dict[str, tuple[str | float, str | float]]

_MAX_VECTOR_POINTS = 1000
_ESTIMATE_COLUMNS = ("metric", "value", "se", "n", "published")


def _check_options(
    x: str, y: str, between: Between | None = None, limits: Range | None = None, log: bool = False
) -> None:
    check_limits(limits, log)
    if len(between or ()) > 1 or (x == y and not between):
        raise InputError(
            f"`x` and `y` must differ unless `between` is set, and `between` takes one column "
            f"with two values, as in `between: {{part: [main, rnaseq]}}`; "
            f"got x={x!r}, y={y!r} and between={between!r}."
        )


@register.figure(
    metrics=["x", "y"], columns=["between", "rows", "columns", "colour"], check=_check_options
)
def scatter(
    metrics: pd.DataFrame,
    styles: Mapping[str, Style],
    *,
    x: str,
    y: str,
    between: Between | None = None,
    rows: Names = (),
    columns: Names = (),
    colour: str = "method",
    volcano: bool = False,
    correlation: bool = False,
    limits: Range | None = None,
    log: bool = False,
    log_x: bool = False,
    label: str = "",
    x_label: str = "",
) -> FigureResult:
    """Plot one metric against another, with a point per sample, or else per set or per method.

    x: the metric on the horizontal axis.
    y: the metric on the vertical axis.
    between: a column and its values for x and for y, as in `{part: [main, rnaseq]}`.
    rows: the columns whose values define the rows of panels.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    colour: the column that sets a point's colour and marker.
    volcano: plot −log10 of y.
    correlation: print the Pearson and Spearman correlations in each panel.
    limits: the limits of the vertical axis.
    log: use a logarithmic vertical axis.
    log_x: use a logarithmic horizontal axis.
    label: the label of the vertical axis.
    x_label: the label of the horizontal axis.
    """
    axis_tables, titles = [], []
    for axis_index, metric in enumerate((x, y)):
        metric_rows = select_metrics(metrics, metric)
        title = get_metric_metadata(metric).heading
        for column, levels in (between or {}).items():
            metric_rows = _select_level(metric_rows, column, levels[axis_index])
            title += f", {format_setting(levels[axis_index])}"
        axis_tables.append(metric_rows)
        titles.append(title)
    keys = [
        name for name in axis_tables[0] if name in axis_tables[1] and name not in _ESTIMATE_COLUMNS
    ]
    x_table = axis_tables[0].drop(columns=["metric", "n", "published"], errors="ignore")
    table = axis_tables[1].merge(
        x_table.rename(columns={"value": "x", "se": "x_se"}), "outer", on=keys
    )
    numbers = table.drop(columns="metric").rename(columns={"value": "y", "se": "y_se"})
    table = table.assign(metric=y)
    if volcano:
        min_value = np.finfo(float).tiny
        table = table.assign(metric="", value=-np.log10(table["value"].clip(min_value)), se=np.nan)
        titles[1] = f"−log10 {get_metric_metadata(y).title}"
    point_column = next((name for name in ("sample", "set") if name in table), "method")
    # Attributes of a sample, such as its group, do not define panels.
    within = [point_column, colour, "x", "x_se", *(["is_case"] if point_column == "sample" else [])]
    grid = create_figure_grid(table, within, rows, columns, (2.3, 2.2))
    line_styles, legend = build_series_styles(table, colour, "", styles)
    for panel in grid.panels:
        is_dense = len(panel.rows) > _MAX_VECTOR_POINTS
        for key, series_rows in group_by_settings(panel.rows, [colour, ""]).items():
            style: dict[str, Any] = line_styles[key] | {"linestyle": "none", "markeredgewidth": 0}
            if point_column == "method":
                panel.axes.errorbar(
                    series_rows["x"],
                    series_rows["value"],
                    series_rows["se"],
                    series_rows["x_se"],
                    lw=0.7,
                    **style,
                )
            else:
                style |= {"markersize": 2.2 if is_dense else 4.5, "rasterized": is_dense}
                panel.axes.plot(series_rows["x"], series_rows["value"], alpha=0.8, **style)
        if correlation:
            pair = panel.rows[["x", "value"]]
            r, rho = (pair.corr(kind).iloc[0, 1] for kind in ("pearson", "spearman"))
            text = f"Pearson {r:.2f}, Spearman {rho:.2f}"
            panel.axes.set_title(f"{panel.axes.get_title()}\n{text}".strip())
        if log_x and (panel.rows["x"] > 0).any():
            panel.axes.set_xscale("log")
            format_log_axis(panel.axes, "x")
        grid.set_axis_label(panel, "x", x_label or titles[0])
    grid.format_value_axes("y", label or titles[1], limits, None, log)
    grid.add_legend([(name, style | {"linestyle": "none"}) for name, style in legend])
    if point_column == "method" and table["se"].notna().any():
        grid.notes.insert(0, "Bars: one standard error.")
    if missing_count := int(table[["x", "value"]].isna().any(axis=1).sum()):
        grid.notes.append(f"Not drawn, for lack of a value: {missing_count:,} of the points.")
    return FigureResult(grid.figure, numbers, grid.notes)


def _select_level(rows: pd.DataFrame, column: str, level: str | float) -> pd.DataFrame:
    if column not in rows:
        return rows
    matches = filter_rows(rows, {column: level}, [column])
    if matches.empty:
        hint = format_suggestion(level, map(format_setting, rows[column].unique()))
        raise InputError(f"`between` names the {column} {level!r}, which has no results. {hint}")
    return matches.drop(columns=column)
