"""Histograms from the densities that evaluators compute."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.model.errors import InputError
from benchbench.report.figure_result import FigureResult
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.panels import (
    SPREAD_LABELS,
    Limits,
    Range,
    Reference,
    Spread,
    build_missing_value_notes,
    build_series_styles,
    check_limits,
    create_figure_grid,
)
from benchbench.report.rows import Names, add_interval, select_metrics
from benchbench.report.style import Style


def _check_options(limits: Limits = None, log: bool = False, x_limits: Range | None = None) -> None:
    check_limits(limits, log)
    check_limits(x_limits)


@register.figure(
    metrics=["metric", "limits", "reference"],
    columns=["x", "rows", "columns", "colour", "dash"],
    check=_check_options,
)
def histogram(
    metrics: pd.DataFrame,
    styles: Mapping[str, Style],
    *,
    metric: Names,
    x: str = "bin",
    rows: Names = (),
    columns: Names = (),
    colour: str = "method",
    dash: str = "",
    shape: Literal["steps", "curve"] = "steps",
    spread: Spread = "se",
    reference: Reference = None,
    limits: Limits = None,
    x_limits: Range | None = None,
    log: bool = False,
    label: str = "",
    x_label: str = "",
) -> FigureResult:
    """Draw a histogram of a metric with equal-width bins, such as `p_value_density`.

    Methods are overlaid, or drawn in separate panels with `columns: method`.

    metric: a metric, or a list of metrics with a panel for each.
    x: the column of bin centres.
    rows: the columns whose values define the rows of panels, which may include `metric` and
    `method`.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    colour: the column whose levels are overlaid.
    dash: the column that sets the line style of an outline.
    shape: `steps`, or a `curve` through the bin centres.
    spread: a 95% `interval`, one standard error (`se`) or standard deviation (`sd`), or `none`.
    reference: draw a dashed line at this height, or at one height per metric.
    limits: the limits of the vertical axis, or one pair per metric.
    x_limits: the limits of the horizontal axis.
    log: use a logarithmic vertical axis.
    label: the label of the vertical axis.
    x_label: the label of the horizontal axis.
    """
    table = select_metrics(metrics, metric)
    table = table if x in table else table.assign(**{x: np.nan})
    if not pd.api.types.is_numeric_dtype(table[x]):
        raise InputError(f"a histogram's `x` must name a numeric column, but {x!r} contains text.")
    grid = create_figure_grid(table, [x, colour, dash], rows, columns, (2.3, 1.6))
    line_styles, legend = build_series_styles(table, colour, dash, styles)
    for panel in grid.panels:
        series = group_by_settings(panel.rows.dropna(subset=x), [colour, dash])
        for index, (key, series_rows) in enumerate(series.items()):
            bars = add_interval(series_rows.sort_values(x), spread)
            positions = bars[x].to_numpy(float)
            heights = bars[["value", "low", "high"]].to_numpy(float)
            if shape == "steps":
                half_width = np.diff(positions).min() / 2 if positions.size > 1 else 0.5
                positions = (positions[:, None] + [-half_width, half_width]).ravel()
                heights = heights.repeat(2, axis=0)
            value, low, high = heights.T
            style: dict[str, Any] = line_styles[key] | ({"marker": ""} if len(series) == 1 else {})
            marker_spacing = (2 * index % max(positions.size // 5, 1), max(positions.size // 5, 1))
            panel.axes.plot(
                positions, value, markevery=marker_spacing, markersize=3.5, linewidth=1, **style
            )
            fill_style: dict[str, Any] = {"color": style["color"], "linewidth": 0}
            panel.axes.fill_between(positions, 0, value, alpha=0.2 / len(series), **fill_style)
            panel.axes.fill_between(positions, low.clip(0), high, alpha=0.25, **fill_style)
        if x_limits:
            panel.axes.set_xlim(x_limits)
        panel.axes.locator_params("x", nbins=5)
        name = panel.metrics[0]
        panel_below = grid.find_neighbour(panel, "x")
        if panel_below is None or panel_below.metrics != panel.metrics:
            default_label = (
                get_metric_metadata(name.partition("_density")[0]).heading if x == "bin" else x
            )
            grid.set_axis_label(panel, "x", x_label or default_label)
    grid.format_value_axes("y", label or ("Density" if x == "bin" else ""), limits, reference, log)
    grid.add_legend([] if colour in grid.keys and not dash else legend)
    if spread != "none" and table["se"].notna().any():
        grid.notes.insert(0, f"Bands: {SPREAD_LABELS[spread]}.")
    return FigureResult(
        grid.figure, add_interval(table, spread), grid.notes + build_missing_value_notes(table)
    )
