"""Findings for a run without a leaderboard figure, from each evaluator's main metric."""

from collections.abc import Iterator, Mapping, Sequence

from benchbench.engine.config.experiment import Evaluator
from benchbench.engine.evaluate.leaderboard import (
    NULL_HYPOTHESES,
    ComparisonTables,
    PerformanceMeasure,
    compute_leaderboard,
)
from benchbench.report.default_figures import find_main_metrics, get_nominal_alpha
from benchbench.report.leaderboard import sentences
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.pages.page import Finding
from benchbench.report.rows import add_interval, select_metrics
from benchbench.report.run_tables import RunTables


def compute_findings(
    evaluators: Mapping[str, Sequence[Evaluator]], tables: RunTables
) -> list[Finding]:
    """Rank the methods and summarise the result. `evaluators` is keyed by experiment name."""
    rates = [
        PerformanceMeasure(name, "level", alpha=alpha, experiments=(experiment,))
        for experiment, experiment_evaluators in evaluators.items()
        for evaluator in experiment_evaluators
        for name, metric in evaluator.metrics.items()
        if metric.better == "level" and (alpha := get_nominal_alpha(evaluator)) is not None
    ]
    other_measures = list(
        dict.fromkeys(_iter_measures(evaluators, tables, is_calibrated=bool(rates)))
    )
    # Tests of different null hypotheses reject different sets, so their fractions are ranked
    # separately.
    fractions = [
        measure
        for measure in other_measures
        if measure.better and get_metric_metadata(measure.metric).is_share
    ]
    comparison = ComparisonTables(
        tables.metrics, tables.differences, tables.settings, tables.methods
    )
    findings: list[Finding] = []
    for measures, nulls in [
        ([*rates, *fractions], NULL_HYPOTHESES),
        ([measure for measure in other_measures if measure not in fractions], [""]),
    ]:
        findings += sentences.iter_leaderboard_findings(
            add_interval(compute_leaderboard(comparison, measures, nulls=nulls)), measures
        )
    return findings


def _iter_measures(
    evaluators: Mapping[str, Sequence[Evaluator]], tables: RunTables, is_calibrated: bool
) -> Iterator[PerformanceMeasure]:
    """Yield each evaluator's first metric that has one value per method and setting."""
    summary_columns = {*tables.settings, "method", "metric", "value", "se", "n", "published"}
    for experiment, experiment_evaluators in evaluators.items():
        metrics = tables.select({"experiment": experiment} if experiment else {}).metrics
        for main_metric, evaluator in find_main_metrics(experiment_evaluators, metrics).items():
            rows = {
                name: select_metrics(metrics, name) for name in [main_metric, *evaluator.metrics]
            }
            for name in [
                name
                for name, metric_rows in rows.items()
                if len(metric_rows) and {*metric_rows} <= summary_columns
            ][:1]:
                metric = evaluator.metrics.get(name) or get_metric_metadata(name)
                if metric.better != "level":
                    difference_metric = evaluator.get_metric_name(f"{metric.name}_difference")
                    needs_calibration = metric.rewards_error and is_calibrated
                    yield PerformanceMeasure(
                        name, metric.better, needs_calibration, differences=difference_metric
                    )
