"""Choose figures for a config that lists none: one for each evaluator's main metric."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from benchbench.engine.config.experiment import (
    MISSING_RESULT_METRICS,
    SELF_CONTAINED_SUFFIX,
    Evaluator,
    FigureEntry,
)
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin
from benchbench.report.metric_metadata import get_method_kind, get_metric_metadata
from benchbench.report.rows import find_varying_columns, select_metrics
from benchbench.report.run_tables import RunTables

MAX_FIGURES = 16
_MAX_LINES = 12
_MAX_SETS = 6

Evaluators = Mapping[str, Sequence[Evaluator]]


def choose_default_figures(evaluators: Evaluators, tables: RunTables) -> list[FigureEntry]:
    """Return at most `MAX_FIGURES` entries. `evaluators` is keyed by experiment name."""
    return list(islice(_iter_figure_entries(evaluators, tables), MAX_FIGURES))


def find_main_metrics(
    evaluators: Sequence[Evaluator], metrics: pd.DataFrame
) -> dict[str, Evaluator]:
    """Map the name of each evaluator's main metric to the evaluator.

    The main metric is the first declared one with results. For an evaluator that declares none, it
    is the metric named by its label, or else a metric that no evaluator declares.
    """
    metric_names = list(metrics["metric"].unique())
    declared_names = {
        *MISSING_RESULT_METRICS,
        *(name for evaluator in evaluators for name in [evaluator.label, *evaluator.metrics]),
    }
    undeclared_names = (
        name
        for name in metric_names
        if name not in declared_names and SELF_CONTAINED_SUFFIX not in name
    )
    main_metrics = {}
    for evaluator in evaluators:
        candidates = [
            name for name in [*evaluator.metrics, evaluator.label] if name in metric_names
        ]
        if (
            name := candidates[0]
            if candidates
            else ""
            if evaluator.metrics
            else next(undeclared_names, "")
        ):
            main_metrics[name] = evaluator
    return main_metrics


def get_nominal_alpha(evaluator: Evaluator) -> float | None:
    options = evaluator.configured.options
    return options.get("alpha", options.get("fdr"))


def _iter_figure_entries(evaluators: Evaluators, tables: RunTables) -> Iterator[FigureEntry]:
    for experiment, experiment_evaluators in evaluators.items():
        where = {"experiment": experiment} if experiment else {}
        experiment_tables = tables.select(where)
        for metric, evaluator in find_main_metrics(
            experiment_evaluators, experiment_tables.metrics
        ).items():
            if choice := _choose_figure(metric, evaluator, experiment_tables):
                name = f"{experiment}-{evaluator.label}" if experiment else evaluator.label
                figure = configure_plugin(
                    find_plugin("figure", choice[0]), {"metric": metric, **choice[1]}
                )
                yield FigureEntry(figure, name, experiment, where)


def _choose_figure(
    metric: str, evaluator: Evaluator, tables: RunTables
) -> tuple[str, dict[str, Any]] | None:
    """Return a figure plugin's name and options, or None if there are too many panels to draw."""
    rows = select_metrics(tables.metrics, metric)
    keys = find_varying_columns(rows, ["method"])
    metadata = get_metric_metadata(
        evaluator.metrics[metric].name if metric in evaluator.metrics else metric
    )
    if any(rows[key].nunique() > _MAX_SETS for key in keys if key in ("set", "sample", "other")):
        return None
    if "bin" in rows:
        return "histogram", {"columns": "method"} if rows["method"].nunique() > 3 else {}
    options = {
        "reference": get_nominal_alpha(evaluator)
        if metadata.better == "level"
        else metadata.neutral,
        "log": metadata.log and not (rows["value"] <= 0).any(),
    }
    labels = rows["method"].unique()
    numeric_keys = [key for key in keys if pd.api.types.is_numeric_dtype(rows[key])]
    is_crowded = len(labels) > _MAX_LINES and len(group_by_settings(rows, keys)) <= _MAX_LINES
    if numeric_keys and not is_crowded:
        x = max(numeric_keys, key=lambda key: rows[key].nunique())
        levels = rows[x].dropna()
        has_wide_range = levels.nunique() <= _MAX_LINES and levels.max() >= 20 * levels.min() > 0
        return "line", options | {"x": x, "log_x": bool(has_wide_range)}
    options["kinds"] = (
        len(labels) > 5 and len({get_method_kind(tables.methods[label]) for label in labels}) > 1
    )
    values = tables.values.loc[tables.values["metric"] == metric, "value"]
    # An error rate is assessed by its mean, and a box plot needs enough distinct values.
    is_rate = metadata.is_share and metadata.better != ""
    if not is_rate and rows["n"].max() >= 5 and values.nunique() >= 10:
        return "box", options | {"sort": "median", "descending": metadata.better != "lower"}
    order = {"higher": "descending", "lower": "ascending"}.get(metadata.better, "none")
    return "points", options | {"sort": order}
