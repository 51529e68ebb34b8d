"""Build evaluated tables from synthetic values, without running a benchmark."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd

from benchbench.engine.config.experiment import Evaluator, FigureEntry
from benchbench.engine.evaluate.averages import compute_means, compute_paired_differences
from benchbench.engine.plan.experiment_index import MethodRecord, concat_tables
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin
from benchbench.report.drawing import draw_figure
from benchbench.report.rendering import render_figure
from benchbench.report.run_tables import RunTables


def make_run_tables(*groups, nulls=None, details=()):
    """Build tables from groups of the form `(settings, {method: {metric: per-trial values}})`."""
    metrics, values, differences = [], [], []
    for settings, methods in groups:
        tables = {
            label: pd.DataFrame(trial_values, dtype=float)
            for label, trial_values in methods.items()
        }
        units = pd.Series(np.arange(max(map(len, tables.values()))))
        metrics.append(compute_means(tables, units).assign(**settings))
        differences.append(compute_paired_differences(tables, units).assign(**settings))
        values += [
            table.melt(var_name="metric").dropna().assign(method=label, **settings)
            for label, table in tables.items()
        ]
    metrics = concat_tables([*metrics, *([pd.DataFrame(details)] if details else [])])
    records = {
        label: MethodRecord(
            label, label, label, (nulls or {}).get(label, "competitive"), label == "random", ""
        )
        for label in metrics["method"].unique()
    }
    settings = list(dict.fromkeys(name for group_settings, _ in groups for name in group_settings))
    return RunTables(metrics, concat_tables(values), concat_tables(differences), settings, records)


def make_evaluators(*names):
    return [Evaluator(configure_plugin(find_plugin("evaluator", name), {}), name) for name in names]


def make_figure_entry(kind, title="", where=None, **options):
    return FigureEntry(
        configure_plugin(find_plugin("figure", kind), options), kind, title, where or {}
    )


def draw_plugin_figure(kind, tables, **options):
    return draw_figure(make_figure_entry(kind, **options), tables)


def extract_svg_texts(figure):
    """Return every line of text in the figure's SVG."""
    root = ElementTree.fromstring(render_figure(figure, "svg"))
    return [
        "".join(element.itertext()) for element in root.iter("{http://www.w3.org/2000/svg}text")
    ]
