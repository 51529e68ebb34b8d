"""Draw a run's figures from its tables and render them as files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from benchbench.engine.config.experiment import FigureEntry, Outputs
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.model.errors import PluginError, format_examples
from benchbench.plugins.errors import wrap_plugin_errors
from benchbench.report.default_figures import choose_default_figures
from benchbench.report.figure_result import FigureResult
from benchbench.report.metric_metadata import use_metric_metadata
from benchbench.report.pages.typeset import render_latex, render_markdown
from benchbench.report.rendering import finalize_layout, render_figure, use_style
from benchbench.report.rows import select_metrics
from benchbench.report.run_tables import RunTables
from benchbench.report.style import assign_method_styles
from benchbench.report.unavailable_plugins import is_available

_MISSING_RESULT_LABELS = {"failed_trials": "Failed", "not_applicable_trials": "Not applicable"}


def draw_figures(outputs: Outputs, tables: RunTables) -> Iterator[tuple[FigureEntry, FigureResult]]:
    """Yield each available figure of `outputs`, or the default figures if it lists none."""
    with use_metric_metadata(tables.meanings):
        entries = list(outputs.figures or choose_default_figures(outputs.evaluators, tables))
    for entry in filter(is_available, entries):
        yield entry, draw_figure(entry, tables)


def draw_figure(entry: FigureEntry, tables: RunTables) -> FigureResult:
    """Call a figure plugin, add the title and notes on missing results, and lay out the figure."""
    from matplotlib.figure import Figure

    selection = tables.select(entry.where)
    inputs = vars(selection) | {"styles": assign_method_styles(tables.methods)}
    plugin = entry.configured.plugin
    metric = entry.configured.options.get("metric")
    plotted_rows = selection.metrics
    if isinstance(metric, str | tuple) and metric:
        plotted_rows = select_metrics(plotted_rows, metric)
    with use_style(), use_metric_metadata(tables.meanings), wrap_plugin_errors(plugin):
        result = entry.configured.call(inputs)
        if isinstance(result, Figure):
            result = FigureResult(result, plotted_rows)
        if not isinstance(result, FigureResult):
            raise PluginError(
                f"{plugin.location}: {plugin.name} must return a matplotlib Figure, got "
                f"{type(result).__name__}."
            )
        result = replace(
            result,
            notes=[*result.notes, *iter_missing_result_notes(selection.metrics, plotted_rows)],
        )
        if tables.published_note and "published" in result.numbers:
            result = replace(result, notes=[*result.notes, tables.published_note])
        if result.figure is not None:
            finalize_layout(result.figure, entry.title, " ".join(result.notes))
    return result


def render_figure_files(
    entry: FigureEntry, result: FigureResult, formats: Sequence[str]
) -> dict[str, bytes | str | pd.DataFrame]:
    """Return the contents of a figure's files, keyed by path relative to the run directory."""
    files: dict[str, bytes | str | pd.DataFrame] = {}
    if result.figure is not None:
        files |= {suffix: render_figure(result.figure, suffix) for suffix in formats}
    if result.tables:
        files["md"] = render_markdown(result, entry.title)
        files["tex"] = render_latex(result, entry.title)
    files["tsv"] = result.numbers
    return {f"figures/{entry.name}.{suffix}": content for suffix, content in files.items()}


def iter_missing_result_notes(metrics: pd.DataFrame, plotted_rows: pd.DataFrame) -> Iterator[str]:
    """Yield sentences on the datasets, trials and sets that `plotted_rows` lack."""
    if "experiment" in plotted_rows:
        metrics = metrics[metrics["experiment"].isin(plotted_rows["experiment"])]
    metrics = metrics[metrics["method"].isin(plotted_rows["method"])]
    groups = group_by_settings(metrics, ["experiment", "coverage"])
    for name, coverage in groups:
        if coverage:
            yield f"{name}: {coverage}." if len(groups) > 1 else f"On {coverage}."
    for metric, heading in _MISSING_RESULT_LABELS.items():
        counts = group_by_settings(metrics[metrics["metric"] == metric], ["method"])
        if texts := [f"{key[0]} on {rows['value'].sum():,.0f}" for key, rows in counts.items()]:
            yield f"{heading}, and left out: {format_examples(texts, 8)} of the trials."
    if len(
        methods := metrics.loc[metrics["metric"] == "too_few_samples_trials", "method"].unique()
    ):
        yield f"{format_examples(methods, 8)}: a trial with too few samples has no discovery."
    if len(methods := metrics.loc[metrics["metric"] == "untested_sets", "method"].unique()):
        yield f"Some sets were not tested by {format_examples(methods, 8)}."
