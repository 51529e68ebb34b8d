"""Point estimates with their intervals."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.report.figure_result import FigureResult
from benchbench.report.panels import (
    PUBLISHED_STYLE,
    SPREAD_LABELS,
    Kinds,
    Limits,
    Panel,
    Reference,
    Spread,
    check_limits,
    create_figure_grid,
    group_methods,
)
from benchbench.report.plot_elements import estimate_text_width, truncate_label
from benchbench.report.rows import Names, add_interval, select_metrics
from benchbench.report.style import GREY, Style


@register.figure(
    metrics=["metric", "limits", "reference"],
    columns=["rows", "columns"],
    methods=["kinds"],
    check=check_limits,
)
def points(
    metrics: pd.DataFrame,
    methods: Mapping[str, MethodRecord],
    styles: Mapping[str, Style],
    *,
    metric: Names,
    rows: Names = (),
    columns: Names = (),
    sort: Literal["none", "ascending", "descending"] = "none",
    kinds: Kinds = False,
    spread: Spread = "interval",
    reference: Reference = None,
    limits: Limits = None,
    log: bool = False,
    label: str = "",
) -> FigureResult:
    """Plot each method's estimate and interval, with one row per method.

    metric: a metric, or a list of metrics with a panel for each.
    rows: the columns whose values define the rows of panels, which may include `metric`.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    sort: the order from the top, by the first metric's mean over the panels; `none` is the order
        of the config.
    kinds: separate competitive tests, self-contained tests, scores and controls; or custom
        groups, as in `{fast: [ora, camera], slow: [gsea]}`.
    spread: a 95% `interval`, one standard error (`se`) or standard deviation (`sd`), or `none`.
    reference: draw a dashed line at this value, or at one value per metric.
    limits: the limits of the value axis, or one pair per metric.
    log: use a logarithmic value axis.
    label: the label of the value axis.
    """
    table = select_metrics(metrics, metric)
    first_metric_values = table["value"].where(table["metric"].isin(table["metric"].head(1)))
    means = first_metric_values.groupby(table["method"], sort=False, observed=True).mean()
    keys = {"none": means.fillna(0) * 0, "ascending": means, "descending": -means}[sort]
    groups = group_methods(keys, methods, kinds)
    # The name of each kind occupies a row.
    lines = [
        line
        for kind, labels in groups
        for line in ([(kind, False)] if len(groups) > 1 else [])
        + [(method, True) for method in labels]
    ]
    names = [truncate_label(text) for text, _ in lines]
    size = (2.2, max(0.17 * len(lines), 0.6))
    grid = create_figure_grid(
        table, ["method"], rows, columns, size, (estimate_text_width(names) + 0.3, 0.45)
    )
    positions = {text: position for position, (text, is_method) in enumerate(lines) if is_method}
    for panel in grid.panels:
        _draw_estimates(panel, positions, styles, spread)
        panel.axes.set_ylim(len(lines) - 0.4, -0.6)
        panel.axes.tick_params(axis="y", length=0)
        if grid.find_neighbour(panel, "y") is not None:
            panel.axes.set_yticks([])
            continue
        panel.axes.set_yticks(range(len(lines)), names)
        for tick, (_, is_method) in zip(panel.axes.get_yticklabels(), lines, strict=True):
            if not is_method:
                tick.set(color=GREY, fontstyle="italic")
    grid.format_value_axes("x", label, limits, reference, log)
    grid.add_legend([])
    if spread != "none" and table["se"].notna().any():
        grid.notes.insert(0, f"Bars: {SPREAD_LABELS[spread]}.")
    return FigureResult(grid.figure, add_interval(table, spread), grid.notes)


def _draw_estimates(
    panel: Panel, positions: Mapping[str, int], styles: Mapping[str, Style], spread: Spread
) -> None:
    axes = panel.axes
    for row in add_interval(panel.rows, spread).to_dict("records"):
        position, (colour, marker) = positions[row["method"]], styles[row["method"]]
        if np.isfinite(row["value"]):
            interval = [row["low"], row["value"], row["high"]]
            axes.plot(
                interval, [position] * 3, color=colour, marker=marker, markevery=[1], zorder=3
            )
        else:
            text = "no result" if np.isnan(row["value"]) else "infinite"
            transform = axes.get_yaxis_transform()
            axes.text(
                0.03, position, text, transform=transform, va="center", color=GREY, fontsize=7
            )
        if "published" in row:
            axes.plot(
                [row["published"]], [position], color=colour, marker=marker, **PUBLISHED_STYLE
            )
