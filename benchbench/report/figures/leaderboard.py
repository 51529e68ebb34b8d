"""The leaderboard figure plugin."""

from collections.abc import Mapping
from typing import Annotated, Literal

import pandas as pd
from annotated_types import Interval

from benchbench import register
from benchbench.engine.evaluate.calibration import CalibrationScenarios
from benchbench.engine.evaluate.eligibility import Eligibility
from benchbench.engine.evaluate.leaderboard import (
    ComparisonTables,
    PerformanceMeasure,
    compute_leaderboard,
)
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.report.figure_result import FigureResult
from benchbench.report.leaderboard import sentences, tables
from benchbench.report.leaderboard.eligibility import iter_eligibility_findings
from benchbench.report.leaderboard.grid_plot import draw_grid_plot, select_plotted_rows
from benchbench.report.leaderboard.summary_plot import draw_summary_plot
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.rows import Names, add_interval, to_name_list

_DEFAULT_OTHER_METRICS = (
    "stability", "relevance", "target_rank", "matched_relevance", "matched_target_rank", "runtime",
)  # fmt: skip
_COLUMNS = [
    "null", "method", "kind", "calibration", "metric", "criterion",
    "value", "se", "n", "low", "high", "standing",
]  # fmt: skip

Alpha = Annotated[float, Interval(gt=0, lt=1)]


@register.figure(metrics=["calibration", "power", "others"], columns=["average"])
def leaderboard(
    metrics: pd.DataFrame,
    differences: pd.DataFrame,
    settings: list[str],
    methods: Mapping[str, MethodRecord],
    eligibility: Mapping[str, Eligibility],
    *,
    calibration: Names | dict[str, Alpha] = "type1_error",
    power: Names = "power_at_equal_error",
    others: dict[str, Literal["higher", "lower"]] | None = None,
    average: Names = (),
    level: Alpha = DEFAULT_ALPHA,
    data: dict[str, Names] | None = None,
    only: dict[Literal["competitive", "self-contained"], Names] | None = None,
    required: Names = (),
    advisory: Names = (),
    real: Names = (),
    ours: Names = (),
    summary: bool = False,
) -> FigureResult:
    """Rank every method on every criterion, with leaders and ties, for each null hypothesis.

    A criterion is a metric in one setting of one experiment. There is no overall score. In
    options that name experiments, `*` is a wildcard.

    calibration: the error rates that a method must control in every setting; or a mapping from
        each to its alpha, as in `{type1_error: 0.05, tail_error: 0.001}`.
    power: the metrics on which only a calibrated method can lead.
    others: further metrics, as in `{auc: higher}`. By default, those that the run has of
        `stability`, `runtime`, and `relevance` and `target_rank`, plain or matched.
    average: settings to average over, such as `samples`. Their trials must be independent, as
        those of a generator's grid are. Error rates are never averaged.
    level: the `alpha` of the error rates.
    data: a mapping from each kind of data to its experiments, as in `{counts: "counts_*"}`.
        Calibration is assessed separately for each kind, also on its pooled error rates. An
        experiment that is listed under several kinds needs calibration on all of them.
    only: for a null hypothesis, the experiments whose error rates apply only to it.
    required: experiments that a method must not skip even for a design that it never accepts.
    advisory: experiments whose error rates are shown but do not affect calibration.
    real: experiments on real data. Their criteria come first, and the findings say which of them
        separate the methods.
    ours: methods by the authors of the benchmark, which are marked as such.
    summary: draw only each method's worst error rate against its mean power.
    """
    alphas = (
        calibration
        if isinstance(calibration, dict)
        else dict.fromkeys(to_name_list(calibration), level)
    )
    directions = (
        {metric: get_metric_metadata(metric).better for metric in _DEFAULT_OTHER_METRICS}
        if others is None
        else others
    )
    measures = [
        *(PerformanceMeasure(metric, "level", alpha=alpha) for metric, alpha in alphas.items()),
        *(
            PerformanceMeasure(metric, "higher", needs_calibration=True)
            for metric in to_name_list(power)
        ),
        *(
            PerformanceMeasure(metric, direction, get_metric_metadata(metric).rewards_error)
            for metric, direction in directions.items()
        ),
    ]
    scenarios = CalibrationScenarios(
        {kind: to_name_list(names) for kind, names in (data or {}).items()},
        {null: to_name_list(names) for null, names in (only or {}).items()},
        to_name_list(required),
        to_name_list(advisory),
    )
    evaluated_methods = {
        label: record for label, record in methods.items() if label in set(metrics["method"])
    }
    table = compute_leaderboard(
        ComparisonTables(metrics, differences, settings, evaluated_methods, eligibility),
        measures,
        to_name_list(average),
        scenarios,
        real=to_name_list(real),
    )
    table = tables.add_topics(add_interval(table), measures)
    table.loc[
        table["metric"].map(lambda metric: get_metric_metadata(metric).log) & (table["low"] < 0),
        "low",
    ] = 0
    table["is_ours"] = table["method"].isin(to_name_list(ours))
    if summary:
        return draw_summary_plot(table, to_name_list(power)[0])
    plotted_rows, omitted_topics = select_plotted_rows(table)
    return FigureResult(
        draw_grid_plot(plotted_rows),
        table[_COLUMNS],
        tables.build_notes(to_name_list(average), omitted_topics),
        tables.build_tables(table),
        [
            *sentences.iter_leaderboard_findings(table, measures),
            *iter_eligibility_findings(table, eligibility, to_name_list(power)),
        ],
    )
