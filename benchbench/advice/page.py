"""Render the advice as an HTML page."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from benchbench import __version__
from benchbench.advice import summary
from benchbench.advice.performance import EFFECT_PATTERNS, NULL_SCENARIOS, MethodPerformance
from benchbench.advice.result import Advice
from benchbench.advice.verdicts import NULL_HYPOTHESES, MethodRecommendation, RecommendationCategory
from benchbench.engine.config.experiment import FigureEntry
from benchbench.engine.evaluate.rules import Estimate
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.io.writing.tables import tabulate_audit
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin
from benchbench.report.drawing import draw_figure
from benchbench.report.pages.page import (
    Facts,
    Finding,
    Findings,
    PageElement,
    Picture,
    SortableText,
    Table,
    Text,
    render_page,
)
from benchbench.report.pages.study_page import iter_audit_elements, iter_result_elements
from benchbench.report.rendering import render_figure, render_without_notes
from benchbench.report.run_tables import RunTables

_REASONS: dict[RecommendationCategory, str] = {
    "best": "no valid method has more power",
    "specialist": "twice the power on one kind of effect",
    "weaker": "less power",
    "unselective": "discovers most random sets too",
    "powerless": "almost no power after the FDR",
    "unproven": "not proven either way",
    "liberal": "too many false positives",
    "failed": "results are missing",
    "inapplicable": "cannot work on this data",
}


def render_advice_page(advice: Advice) -> str:
    summary_inputs = advice.recommendations, advice.trials
    advice_sections = summary.build_recommendation_sections(advice.recommendations)
    limitations = summary.build_limitations_section(*summary_inputs)
    facts = {"benchbench": __version__, "seed": advice.seed}
    sections: dict[str, Sequence[PageElement]] = {
        "Advice": [
            _build_findings(section, index >= len(NULL_HYPOTHESES))
            for index, section in enumerate(advice_sections)
        ],
        "Evidence": [*_build_tables(advice), *_draw_figures(advice)],
        "Your results": [*_build_results(advice)],
        limitations.heading: [Findings([Finding(point) for point in limitations.points])],
        "Failures": [Table(advice.failures, file="failures.tsv")] if advice.failed_calls else [],
        "What was read": [
            *iter_audit_elements(advice.audit),
            Facts(facts | {"permutations in a trial": advice.trials.permutations}),
        ],
    }
    lead = [summary.describe_trials(*summary_inputs)]
    files = advice.tables | {"audit.tsv": tabulate_audit(advice.audit)}
    return render_page("Which method can I trust on this data?", lead, sections, files)


def _build_findings(section: summary.Section, is_warning: bool = False) -> Findings:
    lead = [Finding(section.lead)] if section.lead else []
    return Findings(
        [*lead, *(Finding(point, is_warning) for point in section.points)], section.heading
    )


def _build_tables(advice: Advice) -> Iterator[PageElement]:
    for hypothesis in NULL_HYPOTHESES:
        recommendations = [
            item for item in advice.recommendations if item.method.null_hypothesis == hypothesis
        ]
        name = f"{hypothesis.capitalize()} tests"
        if recommendations:
            yield Table(
                pd.DataFrame(map(_build_verdict_row, recommendations)), name, file="advice.tsv"
            )
        if rows := [
            _build_error_row(item.method)
            for item in recommendations
            if item.category != "inapplicable"
        ]:
            yield Table(pd.DataFrame(rows), f"{name}: false positives", file="errors.tsv")
    yield Text(
        "Estimates ± standard errors. Power is the fraction of spiked-in sets with FDR < 0.05, "
        "averaged over the three kinds of effect; an inflated type I error also inflates it. "
        "Stability is the correlation between the rankings from two random halves of the "
        "samples, "
        "and has no part in the verdict. Under each null scenario is the fraction of null "
        "sets "
        "that were rejected. The worst FDR is the highest false discovery rate in any "
        "scenario, "
        "for discoveries at FDR < 0.05.",
        "note",
    )


def _build_verdict_row(recommendation: MethodRecommendation) -> dict[str, object]:
    method = recommendation.method
    return {
        "method": method.label,
        "verdict": recommendation.verdict,
        "why": _REASONS[recommendation.category],
        "power": _format_estimate(method.power),
        "stability": round(method.stability, 2),
    }


def _build_error_row(method: MethodPerformance) -> dict[str, object]:
    fdr = [method.rates[null, "observed_fdr"] for null in method.null_error_rates]
    return {
        "method": method.label,
        **{
            NULL_SCENARIOS[null]: _format_estimate(method.rates[null, "type1_error"])
            for null in method.null_error_rates
        },
        "worst FDR": _format_estimate(max(fdr, key=lambda rate: rate.value)),
    }


def _format_estimate(proportion: Estimate) -> SortableText:
    text = (
        "NA" if pd.isna(proportion.value) else f"{100 * proportion.value:.1f} ± {proportion.se:.1%}"
    )
    return SortableText(text, proportion.value)


def _draw_figures(advice: Advice) -> Iterator[Picture]:
    methods = [item.method for item in advice.recommendations if item.category != "inapplicable"]
    if not methods:
        return
    errors = [
        _build_estimate_row(method, "type1_error", rate, rate.n) | {"trials": NULL_SCENARIOS[null]}
        for method in methods
        for (null, metric), rate in method.rates.items()
        if metric == "type1_error"
    ]
    yield _draw_figure(
        "False positives, by the kind of trial. The dashed line is 5%", methods, errors,
        reference=DEFAULT_ALPHA, label="Fraction of null sets rejected",
    )  # fmt: skip
    powers = [
        _build_estimate_row(
            method, "power", method.estimate_power(pattern), len(method.detection_rates)
        )
        | {"effect": name}
        for pattern, name in EFFECT_PATTERNS.items()
        for method in methods
    ]
    yield _draw_figure(
        "Power, by the kind of effect", methods, powers, label="Spiked-in sets with FDR < 0.05"
    )


def _build_estimate_row(
    method: MethodPerformance, metric: str, estimate: Estimate, n: int
) -> dict[str, object]:
    value, se = estimate.value, estimate.se
    return {"method": method.label, "metric": metric, "value": value, "se": se, "n": n}


def _draw_figure(
    title: str, methods: Sequence[MethodPerformance], rows: list[dict[str, object]], **options: Any
) -> Picture:
    metric = str(rows[0]["metric"])
    records = {
        method.label: MethodRecord(
            method.label, "", method.label, method.null_hypothesis, False, ""
        )
        for method in methods
    }
    tables = RunTables(pd.DataFrame(rows), pd.DataFrame(), pd.DataFrame(), [], records)
    figure = configure_plugin(
        find_plugin("figure", "points"), {"metric": metric, "kinds": True, **options}
    )
    result = draw_figure(FigureEntry(figure, metric), tables)
    assert result.figure is not None
    files = {f"{metric}.svg": render_figure(result.figure, "svg")}
    return Picture(title, files, title, " ".join(result.notes), render_without_notes(result.figure))


def _build_results(advice: Advice) -> Iterator[PageElement]:
    if advice.results.empty:
        yield Text("No method is recommended, so none was run on the true labels.")
        return
    yield Text("The recommended methods on the true labels. The choice did not look at these.")
    for result in advice.found.values():
        yield from iter_result_elements(result, "results.tsv", detail_count=5)
