"""Shared by figure plugins: a grid of panels, their value axes and a legend."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchbench.engine.evaluate.grouping import describe_settings, group_by_settings
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.model.errors import InputError, format_examples
from benchbench.report.metric_metadata import METHOD_KINDS, get_method_kind, get_metric_metadata
from benchbench.report.plot_elements import (
    CHARACTER_WIDTH,
    NotebookFigure,
    estimate_text_width,
    truncate_label,
)
from benchbench.report.rows import Names, find_varying_columns, to_name_list
from benchbench.report.style import BLACK, DASHES, GREY, Style, assign_level_styles

Range = tuple[float, float]
Limits = Range | dict[str, Range] | None
Reference = float | dict[str, float] | None
Kinds = bool | dict[str, tuple[str, ...]]
Spread = Literal["interval", "se", "sd", "none"]

MAX_PANELS = 36
SPREAD_LABELS = {
    "interval": "95% intervals",
    "se": "one standard error",
    "sd": "one standard deviation between units",
}
PUBLISHED_STYLE: dict[str, Any] = {
    "linestyle": "none", "markerfacecolor": "none", "markersize": 7.5, "markeredgewidth": 0.9,
    "zorder": 4,
}  # fmt: skip


def check_limits(limits: Limits = None, log: bool = False) -> None:
    for pair in limits.values() if isinstance(limits, dict) else [limits]:
        if pair is not None and (pair[0] >= pair[1] or (log and pair[0] <= 0)):
            raise InputError(
                f"`limits` must be [low, high] with low < high, and above 0 on a log axis; got "
                f"{list(pair)}."
            )


def build_missing_value_notes(table: pd.DataFrame) -> list[str]:
    methods = table.loc[table["value"].isna(), "method"].unique()
    return [f"Some values are missing for {format_examples(methods, 8)}."] if len(methods) else []


def format_log_axis(axes: Axes, axis_name: str) -> None:
    """Set the ticks of the log axis `axis_name` (x or y). Call it after setting the limits.

    matplotlib's default labels need mathtext, which is disabled.
    """
    axis = getattr(axes, f"{axis_name}axis")
    low, high = sorted(axis.get_view_interval())
    steps = (1.0,) if high > 150 * low else (1.0, 2.0, 5.0)
    is_wide = high > 6 * low
    axis.set_major_locator(ticker.LogLocator(subs=steps) if is_wide else ticker.MaxNLocator(5))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axis.set_minor_locator(ticker.NullLocator())


@dataclass(frozen=True, eq=False)
class Panel:
    """One panel: `key` maps each facet column to its value, and `position` is (row, column)."""

    axes: Axes
    rows: pd.DataFrame
    key: dict[str, str]
    position: tuple[int, int]

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(self.rows["metric"].unique())


@dataclass(eq=False)
class FigureGrid:
    """A figure with a panel for each combination of `keys`, and the `notes` to print below it."""

    figure: Figure
    keys: list[str]
    size: Range
    panels: list[Panel] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def find_neighbour(self, panel: Panel, axis_name: str) -> Panel | None:
        """Return the panel that can share this axis's labels: to the left for y, below for x."""
        row, column = panel.position
        position = (row, column - 1) if axis_name == "y" else (row + 1, column)
        return next((other for other in self.panels if other.position == position), None)

    def set_axis_label(self, panel: Panel, axis_name: str, text: str) -> None:
        width = max(int(self.size[axis_name == "y"] / CHARACTER_WIDTH), 12)
        getattr(panel.axes, f"set_{axis_name}label")(textwrap.fill(text, width))

    def format_value_axes(
        self, axis_name: str, label: str, limits: Limits, reference: Reference, log: bool
    ) -> None:
        """Set the limits, scale, reference line and label, after drawing.

        A metric's panels share limits.
        """
        for metrics in dict.fromkeys(panel.metrics for panel in self.panels):
            panels = [panel for panel in self.panels if panel.metrics == metrics]
            reference_value, metric_limits = (
                _get_metric_option(option, metrics[0]) for option in (reference, limits)
            )
            metadata = get_metric_metadata(metrics[0])
            low, high = metric_limits or _compute_limits(
                panels, axis_name, reference_value, log, metadata.is_share
            )
            self._add_out_of_range_note(panels, low, high)
            for panel in panels:
                axes = panel.axes
                if log:
                    axes.set(**{f"{axis_name}scale": "log"})
                axes.set(**{f"{axis_name}lim": (low, high)})
                axis: Literal["x", "y"] = "y" if axis_name == "y" else "x"
                if log:
                    format_log_axis(axes, axis_name)
                else:
                    axes.locator_params(axis, nbins=5, steps=[1, 2, 2.5, 5, 10])
                axes.grid(axis=axis)
                if reference_value is not None:
                    draw_line = axes.axhline if axis_name == "y" else axes.axvline
                    draw_line(
                        reference_value, color=GREY, linestyle=DASHES[2], linewidth=0.8, zorder=1
                    )
                if self.find_neighbour(panel, axis_name) in panels:
                    axes.tick_params(axis, label1On=False)
                else:
                    self.set_axis_label(
                        panel, axis_name, label or (metadata.heading if len(metrics) == 1 else "")
                    )

    def add_legend(self, entries: Sequence[tuple[str, dict[str, Any]]]) -> None:
        """Add a legend; each entry is a label and the properties of its `Line2D`."""
        if any("published" in panel.rows for panel in self.panels):
            entries = [*entries, ("published", {**PUBLISHED_STYLE, "marker": "o", "color": BLACK})]
        if not entries:
            return
        labels = [truncate_label(label) for label, _ in entries]
        width, height = self.figure.get_size_inches()
        column_count = ceil(len(labels) / max(int(height / 0.19), 1))
        handles = [Line2D([], [], **style) for _, style in entries]
        self.figure.legend(handles, labels, loc="outside right center", ncols=column_count)
        self.figure.set_size_inches(
            width + column_count * (estimate_text_width(labels) + 0.55), height
        )

    def _add_out_of_range_note(self, panels: Sequence[Panel], low: float, high: float) -> None:
        values = pd.concat([panel.rows["value"] for panel in panels])
        if hidden_count := int(((values < low) | (values > high)).sum()):
            title = get_metric_metadata(panels[0].metrics[0]).title
            self.notes.append(f"Beyond the axis: {hidden_count:,} of the estimates of {title}.")


def create_figure_grid(
    table: pd.DataFrame,
    within: Sequence[str],
    rows: Names,
    columns: Names,
    size: Range,
    margins: Range = (0.6, 0.45),
) -> FigureGrid:
    """Create a panel for each combination of the facet columns.

    Every column that varies and is not in `within` becomes a facet, so that no values are pooled.
    `size` is the size of one panel and `margins` the space for the outer labels, both in inches.
    """
    row_keys, column_keys = to_name_list(rows), to_name_list(columns)
    other_keys = find_varying_columns(table, [*within, *row_keys, *column_keys])
    if column_keys:
        row_keys += other_keys
    else:
        column_keys = other_keys
    groups = group_by_settings(table, [*row_keys, *column_keys])
    panel_keys = list(groups)[:MAX_PANELS]
    positions = _compute_panel_positions(panel_keys, len(row_keys), size[0])
    shape = [max((position[axis] for position in positions), default=0) + 1 for axis in (0, 1)]
    width = max(shape[1] * (size[0] + 0.15) + margins[0], 3.4)
    figure = NotebookFigure((width, shape[0] * (size[1] + 0.25) + margins[1]), layout="constrained")
    grid = FigureGrid(figure, [*row_keys, *column_keys], size)
    if len(groups) > len(panel_keys):
        grid.notes.append(
            f"The first {len(panel_keys)} of {len(groups):,} panels; the table has all."
        )
    if not groups:
        figure.text(0.5, 0.5, "No results", ha="center", color=GREY)
    grid_spec = figure.add_gridspec(*shape)
    for texts, position in zip(panel_keys, positions, strict=True):
        key = dict(zip(grid.keys, texts, strict=True))
        axes = figure.add_subplot(grid_spec[position])
        parts = describe_settings({name: text for name, text in key.items() if name != "metric"})
        axes.set_title(_wrap_title(parts, int(size[0] / CHARACTER_WIDTH)))
        grid.panels.append(Panel(axes, groups[texts], key, position))
    return grid


def build_series_styles(
    table: pd.DataFrame, colour: str, dash: str, styles: Mapping[str, Style]
) -> tuple[dict[tuple[str, ...], dict[str, Any]], list[tuple[str, dict[str, Any]]]]:
    """Return the line properties of each (`colour`, `dash`) pair, and the legend entries."""
    hues, strokes = (
        [key[0] for key in group_by_settings(table, [name])] for name in (colour, dash)
    )
    hue_styles = styles if colour == "method" else assign_level_styles(hues)
    hue_properties = {
        hue: {"color": hue_styles[hue].colour, "marker": hue_styles[hue].marker} for hue in hues
    }
    stroke_properties = {
        stroke: {"linestyle": DASHES[index % len(DASHES)]} for index, stroke in enumerate(strokes)
    }
    line_styles: dict[tuple[str, ...], dict[str, Any]] = {
        (hue, stroke): hue_properties[hue] | stroke_properties[stroke]
        for hue in hues
        for stroke in strokes
    }

    def format_label(column: str, level: str) -> str:
        return (
            get_metric_metadata(level).heading
            if column == "metric"
            else describe_settings({column: level})[0]
        )

    legend: list[tuple[str, dict[str, Any]]] = []
    legend += [(format_label(colour, hue), hue_properties[hue]) for hue in hues if hue]
    legend += [
        (format_label(dash, stroke), {"color": BLACK, **stroke_properties[stroke]})
        for stroke in strokes
        if stroke
    ]
    return line_styles, legend


def group_methods(
    keys: pd.Series, methods: Mapping[str, MethodRecord], kinds: Kinds
) -> list[tuple[str, list[str]]]:
    """Return the method labels of each kind, sorted by `keys`, which is indexed by label."""
    order = list(keys.sort_values(kind="stable").index)
    if not kinds:
        return [("", order)]
    if isinstance(kinds, dict):
        kind_by_label = {label: name for name, labels in kinds.items() for label in labels}
    else:
        kind_by_label = {label: get_method_kind(methods[label]) for label in order}
    names = [*(kinds if isinstance(kinds, dict) else METHOD_KINDS), ""]
    groups = [
        (name, [label for label in order if kind_by_label.get(label, "") == name]) for name in names
    ]
    return [(name, labels) for name, labels in groups if labels]


def _compute_panel_positions(
    keys: Sequence[tuple[str, ...]], row_key_count: int, width: float
) -> list[tuple[int, int]]:
    """Return each panel's (row, column), wrapping if a full grid would be mostly empty."""
    if row_key_count:
        rows = list(dict.fromkeys(key[:row_key_count] for key in keys))
        columns = list(dict.fromkeys(key[row_key_count:] for key in keys))
        if len(rows) * len(columns) <= 2 * len(keys):
            return [
                (rows.index(key[:row_key_count]), columns.index(key[row_key_count:]))
                for key in keys
            ]
    max_columns = max(int(9 / width), 1)
    last_level_count = len({key[-1:] for key in keys})
    column_count = (
        last_level_count
        if 1 < last_level_count <= max_columns
        else ceil(len(keys) / max(ceil(len(keys) / max_columns), 1))
    )
    return [divmod(index, column_count) for index in range(len(keys))]


def _wrap_title(parts: Sequence[str], width: int) -> str:
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) + 2 <= width:
            lines[-1] += f", {part}"
        else:
            lines += textwrap.wrap(part, width, max_lines=3)
    return "\n".join(lines)


def _get_metric_option(option: Any, metric: str) -> Any:
    return option.get(metric) if isinstance(option, dict) else option


def _compute_limits(
    panels: Sequence[Panel],
    axis_name: str,
    reference_value: float | None,
    log: bool,
    is_fraction: bool,
) -> Range:
    boxes = [panel.axes.dataLim for panel in panels]
    bounds = [bound for box in boxes for bound in getattr(box, f"interval{axis_name}")]
    bounds += [getattr(box, f"minpos{axis_name}") for box in boxes if log]
    values = np.array([*bounds, np.nan if reference_value is None else reference_value])
    values = values[np.isfinite(values) & ((values > 0) | (not log))]
    if not values.size:
        return (0.1, 10.0) if log else (0.0, 1.0)
    low, high = np.log([values.min(), values.max()]) if log else (values.min(), values.max())
    if is_fraction and not log:
        low = 0.0
        high = 1.0 if high > 0.75 or high <= 0 else high
    padding = 0.04 * (high - low) or 0.1 * abs(high) or 0.5
    return (
        (np.exp(low - padding), np.exp(high + padding)) if log else (low - padding, high + padding)
    )
