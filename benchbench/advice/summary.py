"""The text of the advice, for both the terminal and the HTML page."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from benchbench.advice.performance import (
    EFFECT_PATTERNS,
    NULL_SCENARIOS,
    MethodPerformance,
    TrialPlan,
)
from benchbench.advice.verdicts import (
    MIN_NULL_DATASETS,
    MIN_POWER,
    NULL_HYPOTHESES,
    MethodRecommendation,
    RecommendationCategory,
    has_more_power,
)
from benchbench.engine.evaluate.rules import Estimate
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.report.leaderboard.sentences import join_names

_HEADINGS = {
    "competitive": "Which sets changed more than the other genes?",
    "self-contained": "Which sets changed at all?",
}
_WIDTH = 96
_NULL_SET_DESCRIPTIONS = {
    "shuffle": "unchanged sets",
    "change_background": "null sets on a changed background",
    "scramble_sets": "random sets on the true labels",
}


@dataclass(frozen=True)
class Section:
    heading: str
    lead: str
    points: list[str]

    def __str__(self) -> str:
        lines = [self.heading]
        lines += textwrap.wrap(self.lead, _WIDTH, initial_indent="  ", subsequent_indent="  ")
        for point in self.points:
            lines += textwrap.wrap(point, _WIDTH, initial_indent="  - ", subsequent_indent="    ")
        return "\n".join(lines)


def build_recommendation_sections(recommendations: Sequence[MethodRecommendation]) -> list[Section]:
    """Return a section for each null hypothesis, then the invalid and inapplicable methods."""
    sections = [
        _build_recommendation_section(
            hypothesis,
            [item for item in recommendations if item.method.null_hypothesis == hypothesis],
        )
        for hypothesis in NULL_HYPOTHESES
    ]
    reasons = [
        _explain_avoidance(item)
        for item in recommendations
        if item.category in ("liberal", "failed")
    ]
    lead = "" if reasons else "No method was shown to reject too many null sets."
    sections.append(Section("Avoid on this data", lead, reasons))
    if inapplicable_methods := _select_methods(recommendations, "inapplicable"):
        lead = ""
        if liberal_methods := _select_methods(recommendations, "liberal"):
            lead = f"Do not switch to {_join_labels(liberal_methods, 'or')}: see above."
        reasons = list(map(_explain_inapplicability, inapplicable_methods))
        sections.append(Section("Cannot work on this data", lead, reasons))
    return sections


def build_limitations_section(
    recommendations: Sequence[MethodRecommendation], plan: TrialPlan
) -> Section:
    larger_effects = {
        f"{item.method.effect_size:g} for {item.method.null_hypothesis} tests"
        for item in recommendations
        if item.method.effect_size > plan.effect_size
    }
    increase = (
        f" No valid test found that, so it was raised to {join_names(sorted(larger_effects))}."
    )
    points = [
        "The trials cannot show whether something that is not in the design, such as a batch or "
        "the depth of sequencing, differs between the samples that you compare.",
        f"With {plan.permutations:,} permutations in a null trial, the smallest p-values of the "
        "methods that resample are not checked.",
        f"Power is for a spiked-in change of {plan.effect_size:g} standard deviations in half of a "
        "set's genes (or twice that in an eighth)."
        f"{increase if larger_effects else ''} It compares methods; it is not the power of "
        "your study.",
    ]
    for method in _select_methods(recommendations, "best", "specialist", "weaker"):
        if method.tested_set_count < plan.set_count - 0.5:
            points.append(
                f"{method.label} tests only {method.tested_set_count:,.0f} of the "
                f"{plan.set_count:,} sets."
            )
    recommended_methods = _select_methods(recommendations, "best", "specialist")
    if undirected_labels := [
        method.label for method in recommended_methods if not method.is_directional
    ]:
        points.append(
            f"{', '.join(undirected_labels)}: a changed set is not said to be up or down."
        )
    if not plan.subsample_count:
        points.append("Stability was not measured: the study is too small to halve.")
    return Section("What this does not show", "", points)


def describe_trials(recommendations: Sequence[MethodRecommendation], plan: TrialPlan) -> str:
    is_rotated = any(item.method.is_rotated for item in recommendations)
    resampling = "shuffles or rotations (random traits that stand in for the labels)"
    return (
        f"{plan.design_description}; {plan.gene_count:,} genes; {plan.set_count:,} sets. "
        f"With the real effect "
        f"removed, false positives were counted on {resampling if is_rotated else 'shuffles'}, "
        f"first as "
        "they are and then on a changed background, where a fifth of the genes change at random. "
        "The methods were also run on random sets on the true labels. For power, known "
        "changes were "
        f"spiked-in in a few sets of {plan.spike_in_count * len(EFFECT_PATTERNS):,} further "
        f"trials. A set is rejected "
        "if p < 0.05, so a valid method rejects at most 5% of null sets. Power counts only the "
        "sets with FDR < 0.05 in your collection. Brackets hold 95% intervals."
    )


def summarise_discoveries(results: pd.DataFrame) -> list[str]:
    return [
        f"{method}: {(rows['fdr'] < DEFAULT_ALPHA).sum():,} of {rows['p_value'].count():,} sets "
        f"have an FDR "
        f"under 0.05, and {(rows['p_value'] < DEFAULT_ALPHA).sum():,} have p < 0.05."
        for method, rows in results.groupby("method", sort=False)
    ]


def format_percent(proportion: float, digits: int = 1) -> str:
    return "NA" if math.isnan(proportion) else f"{proportion:.{digits}%}"


def _build_recommendation_section(
    hypothesis: str, recommendations: Sequence[MethodRecommendation]
) -> Section:
    best_methods = _select_methods(recommendations, "best") or _select_methods(
        recommendations, "specialist"
    )
    if not best_methods:
        lead = f"No recommendation: {_explain_no_recommendation(recommendations)}"
    elif len(best_methods) == 1:
        lead = f"Use {best_methods[0].label}."
    else:
        lead = (
            f"Use {_join_labels(best_methods, 'or')}: they tie in power. Pick one before you "
            f"see its "
            f"results."
        )
    points = [
        f"{method.label} rejected {_format_interval(method.type1_error)} of unchanged sets, and "
        f"found "
        f"{_format_interval(method.power, 0)} of spiked-in ones at FDR < 0.05."
        for method in best_methods
    ]
    return Section(
        f"{_HEADINGS[hypothesis]} ({hypothesis})",
        lead,
        [*points, *_describe_alternatives(recommendations, best_methods)],
    )


def _describe_alternatives(
    recommendations: Sequence[MethodRecommendation], best_methods: Sequence[MethodPerformance]
) -> Iterator[str]:
    valid_methods = _select_methods(recommendations, "best", "specialist", "weaker")
    if best_methods:
        for pattern, name in EFFECT_PATTERNS.items():
            ranking = sorted(
                valid_methods, key=lambda method: -method.estimate_power(pattern).value
            )
            weakest = next(method for method in reversed(ranking) if method in best_methods)
            if better_methods := [
                method for method in ranking if has_more_power(method, weakest, [pattern])
            ]:
                percentages = [
                    format_percent(method.estimate_power(pattern).value, 0)
                    for method in [*better_methods, weakest]
                ]
                yield (
                    f"If you expect changes that are {name}, {_join_labels(better_methods, 'or')} "
                    f"finds more: "
                    f"{', '.join(percentages[:-1])}, against {percentages[-1]} for {weakest.label}."
                )
    if weaker_methods := [method for method in valid_methods if method not in best_methods]:
        powers = ", ".join(
            f"{method.label} ({format_percent(method.power.value, 0)})" for method in weaker_methods
        )
        yield f"Also valid, with less power on average: {powers}."
    if powerless := _select_methods(recommendations, "powerless"):
        yield f"Valid, but with almost no power after the FDR: {_join_labels(powerless, 'and')}."
    for method in _select_methods(recommendations, "unselective"):
        yield (
            f"{method.label} is valid, but on the true labels it also discovers "
            f"{format_percent(method.random_discovery_rate, 0)} of random sets, so its "
            "discoveries do not single out any set."
        )
    for item in recommendations:
        if item.category == "unproven":
            yield (
                f"{item.method.label} was shown neither to keep to 5% nor to exceed it: it "
                f"{_describe_violation(item)}. It found "
                f"{format_percent(item.method.power.value, 0)} of spiked-in sets."
            )


def _explain_no_recommendation(recommendations: Sequence[MethodRecommendation]) -> str:
    if not recommendations:
        return "none of the methods tried asks this question."
    if _select_methods(recommendations, "unselective"):
        return (
            "so many genes change that most random sets have changed too. The study shows a broad "
            "response, but this question cannot tell which sets stand out: use a competitive test."
        )
    if powerless := _select_methods(recommendations, "powerless"):
        return _explain_low_power(max(powerless, key=lambda method: method.nominal_power))
    if unproven := _select_methods(recommendations, "unproven"):
        remedy = "More shuffles (--shuffles) may settle it."
        if all(method.type1_error.n < MIN_NULL_DATASETS for method in unproven):
            remedy = "The samples are too few to tell."
        return f"no method was shown to keep to 5% false positives. {remedy}"
    return "every method tried for this question is to be avoided here, or cannot work."


def _explain_low_power(method: MethodPerformance) -> str:
    text = (
        "the valid methods have almost no power after the FDR correction, so this study can "
        "discover only changes that are much stronger than the spiked-in ones. An empty list of "
        "discoveries would not show that nothing changed."
    )
    if not method.nominal_power > 2 * MIN_POWER:
        return f"{text} More samples are needed."
    return (
        f"{text} It can test a few sets chosen in advance, or rank sets for a further experiment: "
        f"{method.label} gave p < 0.05 to {format_percent(method.nominal_power, 0)} of spiked-in "
        "sets."
    )


def _explain_avoidance(recommendation: MethodRecommendation) -> str:
    method = recommendation.method
    if recommendation.category == "failed":
        return f"{method.label} {method.failure_message or 'tested no set.'}"
    cause = " It takes the genes of a set to be independent."
    is_cause = method.assumes_independence and recommendation.violations[0][0] != "scramble_sets"
    return (
        f"{method.label} {_describe_violation(recommendation)}, where 5% is allowed."
        + cause * is_cause
    )


def _explain_inapplicability(method: MethodPerformance) -> str:
    reason = method.inapplicable_reason
    return reason if reason.startswith(f"{method.label} ") else f"{method.label}: {reason}"


def _describe_violation(recommendation: MethodRecommendation) -> str:
    """Describe the highest offending type I error or, if there is none, the highest FDR."""
    null, metric = min(recommendation.violations, key=lambda key: key[1] != "type1_error")
    rate = _format_interval(recommendation.method.rates[null, metric])
    if metric == "type1_error":
        return f"rejected {rate} of {_NULL_SET_DESCRIPTIONS[null]}"
    return f"had a false discovery rate of {rate} ({NULL_SCENARIOS[null]})"


def _select_methods(
    recommendations: Sequence[MethodRecommendation], *categories: RecommendationCategory
) -> list[MethodPerformance]:
    return [item.method for item in recommendations if item.category in categories]


def _join_labels(methods: Sequence[MethodPerformance], conjunction: str) -> str:
    return join_names((method.label for method in methods), len(methods), conjunction)


def _format_interval(proportion: Estimate, digits: int = 1) -> str:
    low, high = (f"{100 * limit:.{digits}f}" for limit in proportion.compute_interval())
    return f"{format_percent(proportion.value, digits)} [{low}, {high}]"
