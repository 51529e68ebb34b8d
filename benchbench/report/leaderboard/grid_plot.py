"""Plot the leaderboard as a grid with a row per method and a column per criterion."""

import textwrap
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.evaluate.ranking import TOP_STATUSES
from benchbench.report.leaderboard.tables import (
    MISSING_RESULT_LABELS,
    STATUS_SYMBOLS,
    format_heading,
    format_method,
    format_value,
)
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.plot_elements import NotebookFigure, estimate_text_width, truncate_label
from benchbench.report.style import BLACK, GREY

# Lengths in inches, which are also the data units of the axes.
_COLUMN_WIDTH, _ROW_HEIGHT, _METRIC_SPACING, _TITLE_HEIGHT = 0.56, 0.19, 0.08, 0.3
_DEFAULT_FILL = "#f4f5f6"
_FILLS = {"leads": "#8fc6e8", "tied": "#cfe6f5", "too_high": "#f6c9ab", "doubtful": "#fbe9c6"}
_CALIBRATION_SYMBOLS = {"fails": "✗", "doubtful": "?", "unknown": "?"}
_HEADER_ANGLE = 40
_MAX_COLUMNS = 24
# An estimate takes about 500 bytes of SVG, so this keeps the file under 1 MB.
_MAX_ESTIMATES = 1600


def select_plotted_rows(leaderboard: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Return the rows that fit in a figure, and descriptions of the criteria that are omitted."""
    topics = leaderboard["topic"]
    optional_rows = {
        "the error rates of single scenarios": (topics == "calibration")
        & ~leaderboard["is_pooled"],
        "simulated power": (topics == "power") & leaderboard["is_real"].any(),
        "the pooled error rates": leaderboard["is_pooled"],
    }
    is_plotted = pd.Series(True, leaderboard.index)
    omitted_topics = []
    for description, mask in optional_rows.items():
        if is_plotted.sum() > _MAX_ESTIMATES and mask.any() and (is_plotted & ~mask).any():
            is_plotted &= ~mask
            omitted_topics.append(description)
    return leaderboard[is_plotted], omitted_topics


def draw_grid_plot(leaderboard: pd.DataFrame) -> Figure:
    """Draw one section for each null hypothesis and kind of data.

    Real data comes first. A section with more than `_MAX_COLUMNS` criteria is split by topic.
    """
    left_margin = (
        estimate_text_width(
            [truncate_label(format_method(row)) for row in leaderboard.to_dict("records")]
        )
        + 0.25
    )
    figure = NotebookFigure(layout="constrained")
    axes = figure.add_subplot()
    axes.set_axis_off()
    width, height = 5.0, 0.0
    leaderboard = leaderboard.sort_values("is_real", ascending=False, kind="stable")
    groups = group_by_settings(leaderboard, ["is_real", "null", "data"])
    for (_, null, data_kind), rows in groups.items():
        is_wide = len(group_by_settings(rows, ["metric", "criterion"])) > _MAX_COLUMNS
        is_wide |= bool(rows["is_real"].any())
        for key, section in group_by_settings(rows, ["topic"] if is_wide else []).items():
            title = ", ".join(filter(None, [f"{null.capitalize()} null", data_kind, *key]))
            axes.text(0, height + 0.2, title, size=9, weight="bold")
            right, height = _draw_section(axes, section, left_margin, height + _TITLE_HEIGHT)
            width = max(width, right)
    axes.set(xlim=(0, width), ylim=(max(height, 0.5), 0))
    figure.set_size_inches(width + 0.12, max(height, 0.5) + 0.12)
    for text in axes.texts:
        text.set_in_layout(False)
    return figure


def _draw_section(
    axes: Axes, section: pd.DataFrame, left_margin: float, top: float
) -> tuple[float, float]:
    """Draw one section and return its right and bottom edges, in inches.

    Column headers are rotated so that none is clipped or overlaps another.
    """
    columns = group_by_settings(section, ["metric", "criterion"])
    headers = {key: format_heading(rows.iloc[0].to_dict()) for key, rows in columns.items()}
    titles = {
        key[0]: textwrap.wrap(
            get_metric_metadata(key[0]).heading,
            9 * sum(other_key[0] == key[0] for other_key in columns),
        )
        for key in columns
    }
    header_length = estimate_text_width(list(headers.values())) * 0.87
    separator_y = top + header_length * np.sin(np.radians(_HEADER_ANGLE)) + 0.1
    top = separator_y + 0.11 * max(map(len, titles.values())) + 0.08
    row_tops = {}
    for index, row in enumerate(section.drop_duplicates("method").to_dict("records")):
        row_tops[row["method"]] = top + index * _ROW_HEIGHT
        row_centre = top + (index + 0.5) * _ROW_HEIGHT
        axes.text(0, row_centre, truncate_label(format_method(row)), va="center", size=7.5)
        symbol = _CALIBRATION_SYMBOLS.get(row["calibration"], "")
        axes.text(left_margin - 0.05, row_centre, symbol, ha="right", va="center", color="#b34700")
    left = left_margin
    for metric, keys in groupby(columns, lambda key: key[0]):
        start = left
        for key in keys:
            rows = columns[key]
            axes.text(
                left + 0.2,
                separator_y - 0.04,
                headers[key],
                size=6.5,
                rotation=_HEADER_ANGLE,
                rotation_mode="anchor",
            )
            _draw_column(axes, rows, left, rows["method"].map(row_tops).to_numpy(float))
            left += _COLUMN_WIDTH
        axes.plot([start + 0.02, left - 0.02], [separator_y] * 2, color=BLACK, linewidth=0.6)
        title = "\n".join(titles[metric])
        axes.text(
            (start + left) / 2,
            separator_y + 0.04,
            title,
            ha="center",
            va="top",
            size=6.3,
            weight="bold",
        )
        left += _METRIC_SPACING
    return left + header_length * np.cos(np.radians(_HEADER_ANGLE)), top + len(
        row_tops
    ) * _ROW_HEIGHT + 0.1


def _draw_column(axes: Axes, rows: pd.DataFrame, left: float, row_tops: np.ndarray) -> None:
    """Draw one criterion's estimates, each above its interval on a scale shared by the column."""
    right = left + _COLUMN_WIDTH
    boxes = [
        [(left, y), (right, y), (right, y + _ROW_HEIGHT), (left, y + _ROW_HEIGHT)] for y in row_tops
    ]
    fills = [_FILLS.get(status, _DEFAULT_FILL) for status in rows["standing"]]
    axes.add_collection(PolyCollection(boxes, facecolors=fills, edgecolors="white", linewidths=0.8))
    for row, top in zip(rows.to_dict("records"), row_tops, strict=True):
        status = row["standing"]
        label = f"{format_value(row['value'], row)} {STATUS_SYMBOLS.get(status, '')}".strip()
        axes.text(
            left + _COLUMN_WIDTH / 2,
            top + 0.42 * _ROW_HEIGHT,
            MISSING_RESULT_LABELS.get(status, label),
            ha="center",
            va="center",
            size=6.8,
            color=GREY if status in (*MISSING_RESULT_LABELS, "barred") else BLACK,
            weight="bold" if status in TOP_STATUSES else "normal",
        )
    intervals = (
        rows[["low", "value", "high"]]
        .mask(rows["standing"].isin(MISSING_RESULT_LABELS), axis=0)
        .to_numpy(float)
    )
    if not (is_finite := np.isfinite(intervals).all(axis=1)).any():
        return
    intervals = intervals[is_finite]
    if get_metric_metadata(rows["metric"].iloc[0]).log and (intervals[:, 1] > 0).all():
        intervals = np.log(intervals.clip(min=intervals[:, 1].min() / 2))
    x_positions = np.interp(
        intervals, [intervals.min(), intervals.max()], [left + 0.04, right - 0.04]
    )
    bars = [
        [(low, y), (high, y)]
        for (low, _, high), y in zip(
            x_positions, row_tops[is_finite] + 0.83 * _ROW_HEIGHT, strict=True
        )
    ]
    axes.add_collection(LineCollection(bars, colors="#4a5560", linewidths=1.1, capstyle="round"))
