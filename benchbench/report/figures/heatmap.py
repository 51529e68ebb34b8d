"""A heat map of sample scores."""

import pandas as pd

from benchbench import register
from benchbench.report.figure_result import FigureResult
from benchbench.report.panels import create_figure_grid
from benchbench.report.plot_elements import draw_heat_map, estimate_text_width, truncate_label
from benchbench.report.rows import Names, select_metrics

_MAX_SETS = 60


@register.figure(metrics=["metric"], columns=["rows", "columns"])
def heatmap(
    metrics: pd.DataFrame, *, metric: str = "score", rows: Names = (), columns: Names = ()
) -> FigureResult:
    """Draw a heat map of sets by samples, ordered by group, from the evaluator `scores_by_group`.

    metric: a metric with a value per `set` and `sample`. Red is positive and blue negative.
    rows: the columns whose values define the rows of panels.
    columns: likewise for the columns of panels. Any other column that varies also gets panels.
    """
    table = select_metrics(metrics, metric)
    table = table.assign(
        **{name: "" for name in ("set", "sample", "sample_group") if name not in table}
    )
    sets = list(table["set"].unique())
    labels = [truncate_label(name) for name in sets[:_MAX_SETS]]
    size = (5.0 + estimate_text_width(labels), 0.5 + max(0.16 * len(labels), 1.2))
    grid = create_figure_grid(table, ["set", "sample", "sample_group"], rows, columns, size)
    for panel in grid.panels:
        scores = panel.rows.astype({"set": str, "sample": str, "sample_group": str})
        matrix = scores.pivot(index="set", columns=["sample_group", "sample"], values="value")
        matrix = matrix.sort_index(axis=1).reindex(sets[:_MAX_SETS])
        groups = list(matrix.columns.get_level_values("sample_group"))
        draw_heat_map(panel.axes, matrix, groups, scores["value"].abs().max(), metric)
        grid.set_axis_label(panel, "x", "Samples, by group")
    if len(sets) > _MAX_SETS:
        grid.notes.append(f"The first {_MAX_SETS} of {len(sets):,} sets; the table has all.")
    return FigureResult(grid.figure, table, grid.notes)
