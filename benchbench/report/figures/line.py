"""Line plots of a metric against a setting."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from benchbench import register
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.model.arrays import Vector
from benchbench.report.figure_result import FigureResult
from benchbench.report.panels import (
    PUBLISHED_STYLE,
    SPREAD_LABELS,
    Limits,
    Reference,
    Spread,
    build_missing_value_notes,
    build_series_styles,
    check_limits,
    create_figure_grid,
    format_log_axis,
)
from benchbench.report.plot_elements import estimate_text_width
from benchbench.report.rows import Names, add_interval, select_metrics
from benchbench.report.style import Style
from benchbench.utils.formatting import format_setting

_MAX_MARKERS = 12
_PANEL_SIZE = (2.3, 1.9)


@register.figure(
    metrics=["metric", "limits", "reference"],
    columns=["x", "rows", "columns", "colour", "dash"],
    check=check_limits,
)
def line(
    metrics: pd.DataFrame,
    styles: Mapping[str, Style],
    *,
    metric: Names,
    x: str,
    rows: Names = (),
    columns: Names = (),
    colour: str = "method",
    dash: str = "",
    spread: Spread = "interval",
    band: bool = False,
    reference: Reference = None,
    limits: Limits = None,
    log: bool = False,
    log_x: bool = False,
    label: str = "",
    x_label: str = "",
) -> FigureResult:
    """Plot a metric against a setting or an evaluator's column such as `b`, with a line per method.

    metric: a metric, or a list of metrics with a panel for each.
    x: the column on the horizontal axis.
    rows: the columns whose values define the rows of panels, which may include `metric` and
    `method`.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    colour: the column that sets a line's colour and marker.
    dash: the column that sets the line style.
    spread: a 95% `interval`, one standard error (`se`) or standard deviation (`sd`), or `none`.
    band: draw the spread as a band, which is always done for more than 12 points.
    reference: draw a dashed line at this value, or at one value per metric, as in
        `{type1_error: 0.05}`.
    limits: the limits of the value axis, or one pair per metric.
    log: use a logarithmic value axis.
    log_x: use a logarithmic horizontal axis.
    label: the label of the value axis.
    x_label: the label of the horizontal axis.
    """
    table = select_metrics(metrics, metric)
    table = table if x in table else table.assign(**{x: np.nan})
    grid = create_figure_grid(table, [x, colour, dash], rows, columns, _PANEL_SIZE)
    line_styles, legend = build_series_styles(table, colour, dash, styles)
    levels = table[x].dropna().unique()
    is_number = pd.api.types.is_numeric_dtype(table[x])
    levels = np.sort(np.asarray(levels, dtype=float)) if is_number else np.asarray(levels)
    ticks = levels if is_number else np.arange(levels.size, dtype=float)
    log_x = log_x and is_number and bool((ticks > 0).all())
    band = band or levels.size > _MAX_MARKERS
    names = [format_setting(level) for level in levels]
    for panel in grid.panels:
        series = group_by_settings(panel.rows, [colour, dash])
        for index, (key, series_rows) in enumerate(series.items()):
            estimates = add_interval(series_rows[series_rows[x].notna()], spread)
            positions = ticks[pd.Index(levels).get_indexer(estimates[x].astype(levels.dtype))]
            order = np.argsort(positions)
            # Dodge the series so that their error bars do not overlap.
            shift = 0 if band or spread == "none" else (index + 0.5) / len(series) - 0.5
            shifted_positions = _shift_positions(
                positions[order], ticks, shift * min(len(series), 5) / 100, log_x
            )
            _draw_series(
                panel.axes, shifted_positions, estimates.iloc[order], line_styles[key], band
            )
        if log_x:
            panel.axes.set_xscale("log")
        if ticks.size > 1:
            panel.axes.set_xlim(
                *_shift_positions(ticks[[0, -1]], ticks, np.array([-0.07, 0.07]), log_x)
            )
        if log_x:
            format_log_axis(panel.axes, "x")
        _set_level_ticks(panel.axes, ticks, names, is_number, log_x)
        if grid.find_neighbour(panel, "x") is None:
            grid.set_axis_label(panel, "x", x_label or x)
    grid.format_value_axes("y", label, limits, reference, log)
    grid.add_legend(legend)
    if spread != "none" and table["se"].notna().any():
        grid.notes.insert(0, f"{'Bands' if band else 'Bars'}: {SPREAD_LABELS[spread]}.")
    return FigureResult(
        grid.figure, add_interval(table, spread), grid.notes + build_missing_value_notes(table)
    )


def _draw_series(
    axes: Axes, positions: Vector, rows: pd.DataFrame, style: dict[str, Any], band: bool
) -> None:
    value, low, high = (rows[name].to_numpy(float) for name in ("value", "low", "high"))
    if band:
        axes.fill_between(positions, low, high, color=style["color"], alpha=0.18, linewidth=0)
    else:
        breaks = np.full(positions.size, np.nan)
        bars = np.column_stack([low, high, breaks]).ravel()
        axes.plot(np.repeat(positions, 3), bars, color=style["color"], linewidth=0.7)
    marker_spacing = max(positions.size // 8, 1) if positions.size > _MAX_MARKERS else 1
    axes.plot(positions, value, markevery=marker_spacing, zorder=3, **style)
    if "published" in rows:
        axes.plot(positions, rows["published"].to_numpy(float), **(style | PUBLISHED_STYLE))


def _shift_positions(
    positions: Vector, ticks: Vector, fraction: float | Vector, log: bool
) -> Vector:
    """Shift `positions` by a `fraction` of the range of `ticks`."""
    if ticks.size < 2:
        return positions
    if log:
        return positions * (ticks[-1] / ticks[0]) ** fraction
    return positions + (ticks[-1] - ticks[0]) * fraction


def _set_level_ticks(
    axes: Axes, ticks: Vector, names: list[str], is_number: bool, log: bool
) -> None:
    """Put a tick at each level, unless the levels are numbers whose labels would overlap."""
    scaled_ticks = np.log(ticks) if log else ticks
    min_spacing = (
        _PANEL_SIZE[0] * np.diff(scaled_ticks).min() / np.ptp(scaled_ticks)
        if ticks.size > 1
        else _PANEL_SIZE[0]
    )
    labels_fit = estimate_text_width(names) < 0.8 * min_spacing
    if labels_fit:
        axes.set_xticks(ticks, names)
    elif not is_number:
        axes.set_xticks(ticks, names, rotation=45, ha="right", rotation_mode="anchor")
