"""Box plots of a metric over trials."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from benchbench import register
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.model.arrays import Vector
from benchbench.report.figure_result import FigureResult
from benchbench.report.panels import (
    PUBLISHED_STYLE,
    Kinds,
    Limits,
    Reference,
    check_limits,
    create_figure_grid,
    group_methods,
)
from benchbench.report.plot_elements import estimate_text_width, truncate_label
from benchbench.report.rows import Names, select_metrics, to_name_list
from benchbench.report.style import BLACK, DASHES, GREY, Style

_BOX_STATISTICS = ["min", "low", "q1", "median", "q3", "high", "max"]
_MAX_VALUES_DRAWN = 60
_HALF_WIDTH = 0.32


@register.figure(
    metrics=["metric", "limits", "reference"],
    columns=["rows", "columns"],
    methods=["against", "kinds"],
    check=check_limits,
)
def box(
    metrics: pd.DataFrame,
    values: pd.DataFrame,
    differences: pd.DataFrame,
    methods: Mapping[str, MethodRecord],
    styles: Mapping[str, Style],
    *,
    metric: Names,
    rows: Names = (),
    columns: Names = (),
    sort: Literal["none", "median", "mean", "max", "tail"] = "none",
    descending: bool = False,
    kinds: Kinds = False,
    whiskers: Literal["tukey", "extremes"] = "tukey",
    against: str = "",
    reference: Reference = None,
    limits: Limits = None,
    log: bool = False,
    label: str = "",
) -> FigureResult:
    """Draw a box plot of each method's per-trial values, with a diamond at the mean.

    A metric with the column `quantile`, such as `detected_size`, is drawn from its quantiles.

    metric: a metric, or a list of metrics with a panel for each.
    rows: the columns whose values define the rows of panels, which may include `metric`.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    sort: the order within a panel; `tail` is the maximum minus the mean, and `none` the order
        of the config.
    descending: sort from the largest to the smallest.
    kinds: separate competitive tests, self-contained tests, scores and controls; or custom
        groups, as in `{fast: [ora, camera], slow: [gsea]}`.
    whiskers: to the last value within 1.5 interquartile ranges (`tukey`), or to the `extremes`.
    against: a method; the p-value of the paired t-test against it is printed above each other box.
    reference: draw a dashed line at this value, or at one value per metric.
    limits: the limits of the value axis, or one pair per metric.
    log: use a logarithmic value axis.
    label: the label of the value axis.
    """
    table = select_metrics(metrics, metric)
    labels = [truncate_label(method) for method in table["method"].unique()]
    box_spacing = 0.48 if against or len(labels) < 6 else 0.32 if len(labels) < 16 else 0.24
    is_rotated = estimate_text_width(labels) > box_spacing
    size = (
        max(box_spacing * len(labels), 1.6),
        2.1 + is_rotated * 0.7 * estimate_text_width(labels),
    )
    # Extremes beyond the whiskers are not drawn, so they must not count as out of range.
    omits_extremes = whiskers == "tukey" and "quantile" in table
    plotted_rows = table[~table["quantile"].isin([0, 1])] if omits_extremes else table
    grid = create_figure_grid(plotted_rows, ["method", "quantile"], rows, columns, size)
    keys = [*grid.keys, "metric", "method"]
    trials = group_by_settings(values[values["metric"].isin(to_name_list(metric))], keys)
    p_values = _get_paired_p_values(differences, against, keys)
    summaries = {}
    for key, method_rows in group_by_settings(table, keys).items():
        if key in trials:
            summaries[key] = _summarize_values(trials[key]["value"].to_numpy(), whiskers, log)
        else:
            summaries[key] = _summarize_quantiles(method_rows, whiskers)
        summaries[key] |= {"p_value": p_values.get(key, np.nan)} if against else {}
        if "published" in method_rows and "quantile" not in method_rows:
            summaries[key]["published"] = method_rows["published"].iloc[0]
    for panel in grid.panels:
        panel_key = (*panel.key.values(), panel.metrics[0])
        boxes = pd.DataFrame(
            [summaries[*panel_key, method] for method in panel.rows["method"].unique()]
        )
        boxes.index = pd.Index(panel.rows["method"].unique())
        order = boxes.assign(none=0, tail=boxes["max"] - boxes["mean"])[sort]
        groups = group_methods(-order if descending else order, methods, kinds)
        boxes = boxes.loc[[method for _, members in groups for method in members]]
        _draw_boxes(panel.axes, boxes, styles)
        _annotate_boxes(panel.axes, boxes, groups, against, box_spacing)
        rotation: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        names = [truncate_label(method) for method in boxes.index]
        panel.axes.set_xticks(range(len(boxes)), names, **(rotation if is_rotated else {}))
        panel.axes.set_xlim(-0.6, len(boxes) - 0.4)
    grid.format_value_axes("y", label, limits, reference, log)
    grid.add_legend([])
    numbers = pd.DataFrame(
        [dict(zip(keys, key, strict=True)) | summary for key, summary in summaries.items()]
    ).drop(columns="dots", errors="ignore")
    notes = [_format_caption("quantile" in table, whiskers, against), *grid.notes]
    if log and len(numbers) and (numbers["min"] <= 0).any():
        notes.append("Values of 0 or less lie beyond the axis.")
    return FigureResult(grid.figure, numbers, notes)


def _summarize_values(values: Vector, whiskers: str, log: bool) -> dict[str, Any]:
    """Return the box statistics, the mean and the points to draw, from per-trial values."""
    finite_values = np.sort(values[np.isfinite(values)])
    if not finite_values.size:
        return _summarize_quantiles(pd.DataFrame(), whiskers)
    q1, median, q3 = np.quantile(finite_values, [0.25, 0.5, 0.75])
    is_inlier = np.ones(finite_values.size, dtype=bool)
    if whiskers == "tukey" and log and q1 > 0:
        is_inlier = (finite_values >= q1 * (q1 / q3) ** 1.5) & (
            finite_values <= q3 * (q3 / q1) ** 1.5
        )
    elif whiskers == "tukey":
        is_inlier = (finite_values >= q1 - 1.5 * (q3 - q1)) & (
            finite_values <= q3 + 1.5 * (q3 - q1)
        )
    low = min(finite_values[is_inlier][0], q1)
    high = max(finite_values[is_inlier][-1], q3)
    statistics = [finite_values[0], low, q1, median, q3, high, finite_values[-1]]
    dots = (
        finite_values
        if finite_values.size <= _MAX_VALUES_DRAWN
        else np.unique(finite_values[~is_inlier])
    )
    dots = dots[np.unique(np.linspace(0, dots.size - 1, min(dots.size, 200)).astype(int))]
    summary = {"trials": finite_values.size, "mean": finite_values.mean(), "dots": dots}
    return summary | dict(zip(_BOX_STATISTICS, statistics, strict=True))


def _summarize_quantiles(rows: pd.DataFrame, whiskers: str) -> dict[str, Any]:
    """Return box statistics from stored quantiles, or only the mean if there are none."""
    quantiles = (
        dict(zip(rows["quantile"], rows["value"], strict=True)) if "quantile" in rows else {}
    )
    tail = 0.05 if whiskers == "tukey" else 0
    statistics = [
        quantiles.get(probability, np.nan)
        for probability in (0, tail, 0.25, 0.5, 0.75, 1 - tail, 1)
    ]
    mean = rows["value"].iloc[0] if len(rows) == 1 else np.nan
    summary = {"trials": np.nan, "mean": mean, "dots": np.empty(0)}
    return summary | dict(zip(_BOX_STATISTICS, statistics, strict=True))


def _get_paired_p_values(
    differences: pd.DataFrame, against: str, keys: list[str]
) -> dict[tuple[str, ...], float]:
    reversed_pairs = differences[differences["method"] == against]
    pairs = [
        differences[differences["other"] == against],
        reversed_pairs.assign(method=reversed_pairs["other"]),
    ]
    return {
        key: rows["p_value"].iloc[0]
        for part in pairs
        for key, rows in group_by_settings(part, keys).items()
    }


def _draw_boxes(axes: Axes, boxes: pd.DataFrame, styles: Mapping[str, Style]) -> None:
    """Draw all boxes as a few collections; `Axes.boxplot` would create seven artists per box."""
    positions = np.arange(len(boxes))
    colours = np.array([to_rgba(styles[method].colour) for method in boxes.index])
    low, q1, median, q3, high = (boxes[name].to_numpy(float) for name in _BOX_STATISTICS[1:-1])
    left, right = positions - _HALF_WIDTH, positions + _HALF_WIDTH
    corners = np.array([[left, q1], [right, q1], [right, q3], [left, q3]]).transpose(2, 0, 1)
    has_box = np.isfinite(median)
    fills = colours[has_box] * [1, 1, 1, 0.28]
    axes.add_collection(
        PolyCollection(list(corners[has_box]), fc=fills, ec=colours[has_box], linewidths=0.9)
    )
    for start, stop in [(low, q1), (q3, high)]:
        axes.vlines(positions, start, stop, colors=list(colours), linewidth=0.9)
    axes.hlines(median, left, right, colors=list(colours), linewidth=1.8, zorder=2.5)
    box_indices = np.repeat(positions, [values.size for values in boxes["dots"]])
    # A golden-ratio sequence gives even, deterministic jitter.
    jitter = (np.arange(box_indices.size) * 0.618034 % 1 - 0.5) * _HALF_WIDTH * 1.2
    dots = np.concatenate(boxes["dots"].to_list())
    axes.scatter(box_indices + jitter, dots, s=4, c=colours[box_indices], linewidths=0, alpha=0.7)
    axes.plot(
        positions,
        boxes["mean"],
        "D",
        markerfacecolor="white",
        color=BLACK,
        markersize=3.8,
        zorder=3,
    )
    if "published" in boxes:
        axes.plot(positions, boxes["published"], marker="o", color=BLACK, **PUBLISHED_STYLE)


def _annotate_boxes(
    axes: Axes,
    boxes: pd.DataFrame,
    groups: list[tuple[str, list[str]]],
    against: str,
    box_spacing: float,
) -> None:
    text_style: dict[str, Any] = {"ha": "center", "fontsize": 6.5, "color": GREY}
    placement: dict[str, Any] = {
        "xycoords": axes.get_xaxis_transform(),
        "textcoords": "offset points",
    }
    for position, (method, row) in enumerate(boxes.iterrows()):
        if np.isnan(row["mean"]) and np.isnan(row["median"]):
            axes.annotate(
                "no result",
                (position, 0),
                (0, 5),
                rotation=90,
                va="bottom",
                **text_style,
                **placement,
            )
        if against and method != against:
            text = _format_p_value(row["p_value"])
            axes.annotate(text, (position, 1), (0, 3), **text_style, **placement).set_color(BLACK)
    height = 10 if against else 0
    start = 0
    labelled_groups = groups if len(groups) > 1 else []
    line_count = 1 + any(
        estimate_text_width([kind]) > 1.2 * box_spacing * len(members)
        for kind, members in labelled_groups
    )
    for index, (kind, members) in enumerate(labelled_groups):
        if start:
            axes.axvline(start - 0.5, color=GREY, linestyle=DASHES[2], linewidth=0.7)
        middle, offset = start + (len(members) - 1) / 2, height + 3 + 8 * (index % line_count)
        axes.annotate(kind, (middle, 1), (0, offset), fontstyle="italic", **text_style, **placement)
        start += len(members)
    axes.set_title(axes.get_title(), pad=6 + height + (9 * line_count if labelled_groups else 0))


def _format_p_value(p_value: float) -> str:
    if p_value < 1e-3:
        return "<1e-16" if p_value < 1e-16 else f"{p_value:.0e}"
    return "NA" if np.isnan(p_value) else f"{p_value:.2g}"


def _format_caption(by_quantile: bool, whiskers: str, against: str) -> str:
    whisker_ends = (
        "the 5% and 95% points" if by_quantile else "the last value within 1.5 box lengths"
    )
    parts = [
        "Boxes: quartiles.",
        f"Whiskers: to {'the extremes' if whiskers == 'extremes' else whisker_ends}.",
        "" if by_quantile else "Diamonds: means.",
        f"Above: p of the paired t-test against {against}, unadjusted." if against else "",
    ]
    return " ".join(filter(None, parts))
