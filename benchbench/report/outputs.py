"""Write the tables, figures and report of a run directory from its stored results."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

import pandas as pd

from benchbench.engine.config.experiment import Outputs
from benchbench.engine.evaluate.eligibility import assess_eligibility
from benchbench.engine.evaluate.evaluation import EvaluationTables, evaluate_experiment
from benchbench.engine.plan.experiment_index import ExperimentIndex, concat_tables
from benchbench.engine.store.result_files import ResultStore
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.report.drawing import draw_figures, render_figure_files
from benchbench.report.metric_metadata import collect_declared_metrics, use_metric_metadata
from benchbench.report.pages.page import Findings, PageElement
from benchbench.report.pages.run_page import build_figure_elements, render_run_page
from benchbench.report.run_tables import RunTables
from benchbench.report.unavailable_plugins import (
    append_retained_rows,
    is_available,
    iter_retained_elements,
    list_retained_files,
    list_unavailable_evaluators,
)

# Paths that evaluators and figures write; they are replaced at each evaluation.
_OUTPUT_PREFIXES = ("tables/", "figures/", "report.html")


def write_outputs(
    run_directory: RunDirectory,
    store: ResultStore,
    experiments: Sequence[ExperimentIndex],
    outputs: Outputs,
    replaced: Collection[str] = (),
) -> None:
    """Evaluate the stored results and write all outputs.

    If an evaluator is unavailable, the stored metrics are retained, except those in `replaced`.
    """
    seed = run_directory.manifest["seed"]
    available_evaluators = {
        name: list(filter(is_available, evaluators))
        for name, evaluators in outputs.evaluators.items()
    }
    experiment_tables = [
        evaluate_experiment(experiment, available_evaluators[experiment.name], store, seed)
        for experiment in experiments
    ]
    tables = _combine_tables(experiments, experiment_tables)
    all_metrics = concat_tables([tables.metrics, *tables.details.values()])
    files = {
        "metrics.tsv": tables.metrics,
        "differences.tsv": tables.differences,
        **{f"tables/{name}.tsv": table for name, table in tables.details.items()},
        "tables/metrics.parquet": all_metrics,
        "tables/values.parquet": tables.values,
        "tables/differences.parquet": tables.differences,
    }
    metadata = collect_declared_metrics(outputs)
    if list_unavailable_evaluators(outputs):
        files = append_retained_rows(files, run_directory, replaced)
        metadata = run_directory.read_declared_metrics() | metadata
    other_files = [
        name for name in run_directory.manifest["files"] if not name.startswith(_OUTPUT_PREFIXES)
    ]
    # Write the tables first, so that they exist even if a figure fails.
    run_directory.write(files, keep=(*other_files, *list_retained_files(run_directory, outputs)))
    declared_metrics = [asdict(metric) for metric in metadata.values()]
    eligibility = assess_eligibility(
        experiments, store, run_directory.manifest.get("failed_checks", {})
    )
    run_directory.update_manifest(
        {
            "settings": tables.settings,
            "metrics": declared_metrics,
            "eligibility": {label: asdict(record) for label, record in eligibility.items()},
        }
    )
    write_figures_and_page(run_directory, outputs, RunTables.read(run_directory))


def write_figures_and_page(
    run_directory: RunDirectory, outputs: Outputs, tables: RunTables
) -> None:
    """Write the figures and report.html, and record the figures' findings in the manifest."""
    figure_elements: list[PageElement] = []
    leading_elements: list[PageElement] = []
    finding_texts: list[str] = []
    for entry, result in draw_figures(outputs, tables):
        run_directory.write(files := render_figure_files(entry, result, outputs.formats))
        with use_metric_metadata(tables.meanings):
            elements = build_figure_elements(run_directory, entry, result, list(files))
        if result.findings:
            leading_elements += [Findings(result.findings), *elements]
            finding_texts += [f"{finding.topic}. {finding.text}" for finding in result.findings]
        else:
            figure_elements += elements
    figure_elements += iter_retained_elements(run_directory, outputs)
    run_directory.update_manifest({"findings": finding_texts})
    with use_metric_metadata(tables.meanings):
        page = render_run_page(run_directory, outputs, tables, figure_elements, leading_elements)
    run_directory.write({"report.html": page})


def _combine_tables(
    experiments: Sequence[ExperimentIndex], experiment_tables: Sequence[EvaluationTables]
) -> EvaluationTables:
    """Concatenate the experiments' tables, adding the columns `experiment` and `coverage`."""
    raw_labels = (
        {"experiment": experiment.name, "coverage": experiment.coverage}
        for experiment in experiments
    )
    labels = [{key: value for key, value in label.items() if value} for label in raw_labels]
    label_columns = [
        name for name in ("experiment", "coverage") if any(name in label for label in labels)
    ]
    settings = list(
        dict.fromkeys(
            [*label_columns, *(name for part in experiment_tables for name in part.settings)]
        )
    )

    def concat_labelled(tables: Sequence[pd.DataFrame | None]) -> pd.DataFrame:
        """Concatenate one table per experiment; None marks an experiment without that table."""
        pairs = zip(tables, labels, strict=True)
        table = concat_tables([rows.assign(**label) for rows, label in pairs if rows is not None])
        leading_columns = [name for name in settings if name in table]
        return table[[*leading_columns, *table.columns.drop(leading_columns)]]

    details = {
        name: concat_labelled([part.details.get(name) for part in experiment_tables])
        for name in dict.fromkeys(name for part in experiment_tables for name in part.details)
    }
    return EvaluationTables(
        settings,
        concat_labelled([part.metrics for part in experiment_tables]),
        details,
        concat_labelled([part.values for part in experiment_tables]),
        concat_labelled([part.differences for part in experiment_tables]),
    )
