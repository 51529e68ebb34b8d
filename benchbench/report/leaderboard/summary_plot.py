"""Plot each method's worst type I error against its mean power."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.evaluate.leaderboard import summarise_error_and_power
from benchbench.engine.evaluate.rules import BRADLEY_MODERATE_LIMIT
from benchbench.report.figure_result import FigureResult
from benchbench.report.plot_elements import NotebookFigure, truncate_label
from benchbench.report.style import GREY, LIGHT_GREY

_CALIBRATION_STYLES = {
    "passes": ("#0072b2", "o", "calibrated"),
    "doubtful": ("#b07800", "s", "doubtful"),
    "unknown": (GREY, "D", "not known"),
    "fails": ("#d55e00", "X", "too many false positives"),
}
_COLUMNS = [
    "null", "data", "method", "calibration", "metric", "criterion",
    "error", "error_se", "power", "power_se",
]  # fmt: skip
_MIN_ERROR_RATIO = 0.5
_NOTES = [
    f"The worst error is a method's highest error rate divided by its nominal level: 1 is "
    f"exact, and the dashed line is at {BRADLEY_MODERATE_LIMIT:g}. Ratios below "
    f"{_MIN_ERROR_RATIO:g} are drawn at {_MIN_ERROR_RATIO:g}.",
    "The highest of many noisy rates lies above 1 even for a valid method, so the colour gives the "
    "verdict. Bars are one standard error.",
]


def draw_summary_plot(leaderboard: pd.DataFrame, power: str) -> FigureResult:
    """Draw one panel for each null hypothesis and kind of data, for the metric `power`."""
    points = summarise_error_and_power(leaderboard[leaderboard["kind"] != "control"], power)
    nulls, data_kinds = (sorted(set(points[column])) or [""] for column in ("null", "data"))
    figure = NotebookFigure((4.6 * len(data_kinds), 3.3 * len(nulls) + 0.3), layout="constrained")
    panels = figure.subplots(len(nulls), len(data_kinds), sharex=True, squeeze=False)
    for (null, data_kind), rows in group_by_settings(points, ["null", "data"]).items():
        axes = panels[nulls.index(null), data_kinds.index(data_kind)]
        axes.set_title(
            f"{null.capitalize()} tests" + (f" on {data_kind}" if data_kind else ""), weight="bold"
        )
        axes.set(xscale="log", xlim=(0.8 * _MIN_ERROR_RATIO, 1.5 * max(points["error"].max(), 5)))
        _draw_panel(axes, rows)
    for axes in panels[-1]:
        axes.set_xlabel("Worst error, in multiples of the level")
    for axes in panels[:, 0]:
        axes.set_ylabel("Mean power")
    handles = {
        collection.get_label(): collection
        for axes in panels.flat
        for collection in axes.collections
    }
    if legend_entries := {
        name: handles[name] for _, _, name in _CALIBRATION_STYLES.values() if name in handles
    }:
        panels[0, 0].legend(legend_entries.values(), legend_entries, loc="lower right")
    return FigureResult(figure, points[_COLUMNS], _NOTES)


def _draw_panel(axes: Axes, rows: pd.DataFrame) -> None:
    """Draw the methods, with labels at the right in order of power so that none overlap."""
    rows = rows.assign(error=rows["error"].clip(lower=_MIN_ERROR_RATIO)).sort_values("power")
    axes.set_ylim(0, y_max := min(1.0, 1.1 * rows["power"].max() + 0.01))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.axvline(BRADLEY_MODERATE_LIMIT, color=GREY, linestyle=(0, (4, 2)), linewidth=0.7)
    error_bars = {"xerr": rows["error_se"], "yerr": rows["power_se"]}
    axes.errorbar(
        rows["error"], rows["power"], **error_bars, fmt="none", ecolor=GREY, elinewidth=0.5
    )
    label_spacing = y_max * min(0.045, 1 / len(rows))
    offsets = label_spacing * np.arange(len(rows))
    label_heights = (
        np.minimum(np.maximum.accumulate(rows["power"].to_numpy() - offsets), y_max - offsets[-1])
        + offsets
    )
    for row, label_height in zip(rows.to_dict("records"), label_heights, strict=True):
        colour, marker, name = _CALIBRATION_STYLES[row["calibration"]]
        style: dict[str, Any] = {"color": colour, "marker": marker, "label": name, "linewidths": 0}
        axes.scatter(row["error"], row["power"], s=22, zorder=3, **style)
        axes.annotate(
            truncate_label(row["method"]) + (" (ours)" if row["is_ours"] else ""),
            (row["error"], row["power"]),
            (1.03, label_height),
            textcoords=("axes fraction", "data"),
            va="center",
            size=7,
            color=colour,
            zorder=1,
            arrowprops={
                "arrowstyle": "-",
                "color": LIGHT_GREY,
                "linewidth": 0.7,
                "relpos": (0, 0.5),
            },
        )
