"""A dendrogram of methods by the overlap of their significant sets."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from benchbench import register
from benchbench.report.figure_result import FigureResult
from benchbench.report.panels import create_figure_grid
from benchbench.report.plot_elements import estimate_text_width, truncate_label
from benchbench.report.rows import Names, select_metrics
from benchbench.report.style import BLACK, Style


@register.figure(metrics=["metric"], columns=["rows", "columns"])
def dendrogram(
    metrics: pd.DataFrame,
    styles: Mapping[str, Style],
    *,
    metric: str = "jaccard",
    rows: Names = (),
    columns: Names = (),
    linkage: Literal["average", "complete", "single"] = "average",
) -> FigureResult:
    """Cluster the methods by the overlap of their significant sets, from the evaluator `overlap`.

    metric: a similarity in [0, 1] between `method` and `other`; the distance is 1 minus it.
    rows: the columns whose values define the rows of panels.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    linkage: the definition of the distance between two clusters.
    """
    table = select_metrics(metrics, metric)
    table = table if "other" in table else table.assign(other="")
    labels = [truncate_label(method) for method in table["method"].unique()]
    size = (2.6 + estimate_text_width(labels), max(0.2 * len(labels), 0.8))
    grid = create_figure_grid(table, ["method", "other"], rows, columns, size)
    for panel in grid.panels:
        names = list(panel.rows["method"].unique())
        pairs = panel.rows.astype({"method": object, "other": object})
        similarities = pairs.pivot(index="method", columns="other", values="value")
        _draw_tree(
            panel.axes, 1 - similarities.reindex(index=names, columns=names), linkage, styles
        )
        grid.set_axis_label(panel, "x", f"Distance: 1 − {metric}")
    grid.notes.insert(0, f"{linkage.capitalize()} linkage.")
    if table["value"].isna().any():
        grid.notes.append("A pair with no value, as when neither detects a set, is 1 apart.")
    return FigureResult(grid.figure, table, grid.notes)


def _draw_tree(
    axes: Axes, distances: pd.DataFrame, linkage: str, styles: Mapping[str, Style]
) -> None:
    from scipy.cluster import hierarchy

    order = list(distances.index)
    if len(order) > 1:
        condensed = distances.fillna(1).to_numpy(float)[np.triu_indices(len(order), 1)]
        tree = hierarchy.dendrogram(hierarchy.linkage(condensed.clip(0), linkage), no_plot=True)
        order = [order[leaf] for leaf in tree["leaves"]]
        for positions, heights in zip(tree["icoord"], tree["dcoord"], strict=True):
            # scipy puts the leaves at 5, 15, 25 and so on.
            axes.plot(heights, (np.array(positions) - 5) / 10, color=BLACK, linewidth=0.9)
    for position, method in enumerate(order):
        axes.plot(
            [0], [position], color=styles[method].colour, marker=styles[method].marker, zorder=3
        )
    axes.set_yticks(range(len(order)), [truncate_label(method) for method in order])
    axes.set(xlim=(-0.03, 1.02), ylim=(len(order) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
