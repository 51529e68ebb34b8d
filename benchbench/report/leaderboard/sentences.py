"""Summarise a leaderboard as sentences, for the findings of a report."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.evaluate.leaderboard import PerformanceMeasure
from benchbench.engine.evaluate.ranking import TOP_STATUSES
from benchbench.engine.evaluate.rules import (
    BRADLEY_LIBERAL_LIMIT,
    BRADLEY_MODERATE_LIMIT,
    FAMILYWISE_ALPHA,
)
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.pages.page import Finding
from benchbench.report.pages.summary import format_estimate

DECISION_RULES = [
    f"An error rate is too high if it is over {BRADLEY_MODERATE_LIMIT:g} times its level, and "
    "above that level beyond noise. Valid methods risk that at most once in "
    f"{1 / FAMILYWISE_ALPHA:,.0f} runs, all rates counted. A rate is doubtful if it is over twice "
    "its level after allowing for the number of rates, or significant and over "
    f"{BRADLEY_LIBERAL_LIMIT:g} times its level ({BRADLEY_MODERATE_LIMIT:g} times if pooled).",
    "A method ties for the lead unless a test of its difference from the best, paired where the "
    "metric allows, has p < 0.05 after Bonferroni's correction. A tie may only mean too few "
    "trials.",
]
_CALIBRATION_PROBLEMS = {
    "fails": "Too many false positives",
    "rejects": "Rejects a design that it accepts elsewhere",
    "doubtful": "A high error rate, on too few trials to be sure",
    "unknown": "Not known, for lack of results",
}
_MAX_CRITERIA = 4


def join_names(names: Iterable[str], max_count: int = 8, conjunction: str = "and") -> str:
    """Return `a, b and c`, ending in `n others` if there are more than `max_count` names."""
    items = list(names)
    if len(items) > max_count:
        items = [*items[: max_count - 1], f"{len(items) - max_count + 1} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def format_criterion(criterion: str) -> str:
    return re.sub(r"(\w+\.)?shift = ", "", criterion).replace("_", " ")


def iter_leaderboard_findings(
    leaderboard: pd.DataFrame, measures: Sequence[PerformanceMeasure]
) -> Iterator[Finding]:
    """Yield the findings for each null hypothesis.

    Real data comes first, then calibration, which determines the methods that are ranked on power.
    """
    rejecting_methods = set(leaderboard.loc[leaderboard["is_rejected"].astype(bool), "method"])
    is_real = leaderboard["is_real"].astype(bool)
    for (null,), rows in group_by_settings(leaderboard[is_real], ["null"]).items():
        title = f"{null.capitalize()} null, real data"
        for measure in measures:
            if len(measure_rows := rows[rows["metric"] == measure.metric]):
                topic = f"{title}, {get_metric_metadata(measure.metric).title}"
                yield Finding(_describe_leaders(measure_rows, measure), topic=topic)
        yield Finding(_describe_separation(rows), topic=f"{title}, differences between methods")
    for (null,), null_rows in group_by_settings(leaderboard[~is_real], ["null"]).items():
        title = f"{null.capitalize()} null, " if null else ""
        rates = null_rows[null_rows["decides"] & (null_rows["kind"] != "control")]
        for (data_kind,), rows in group_by_settings(rates, ["data"]).items():
            yield _describe_calibration(
                rows,
                rejecting_methods,
                f"{title}calibration" + (f" for {data_kind}" if data_kind else ""),
            )
        for measure in (measure for measure in measures if measure.better != "level"):
            if len(rows := null_rows[null_rows["metric"] == measure.metric]):
                metadata = get_metric_metadata(measure.metric)
                text = (
                    _describe_leaders(rows, measure) if measure.better else _describe_extremes(rows)
                )
                if metadata.rewards_error and rates.empty:
                    text += " Type-I error was not measured, and rejecting too often inflates this."
                yield Finding(text, topic=title + metadata.title if null else metadata.heading)


def _describe_separation(rows: pd.DataFrame) -> str:
    """List the criteria on which some ranked methods differ significantly."""
    criteria = rows.drop_duplicates(["metric", "criterion"])
    separating_criteria = group_by_settings(criteria[criteria["separates"]], ["metric"])
    sentences = [
        f"{get_metric_metadata(metric).heading}: "
        f"{'; '.join(map(format_criterion, metric_rows['criterion']))}."
        for (metric,), metric_rows in separating_criteria.items()
    ]
    lead = (
        f"{criteria['separates'].sum()} of the {len(criteria)} criteria separate the ranked "
        "methods, after Bonferroni's correction for all pairs and criteria."
    )
    return " ".join([lead, *sentences])


def _describe_calibration(rates: pd.DataFrame, rejecting_methods: set[str], topic: str) -> Finding:
    """List the methods by calibration status, with the worst rate of each that does not pass."""
    methods_by_status: dict[str, list[str]] = {}
    for (method,), method_rows in group_by_settings(rates, ["method"]).items():
        if (method_rows["standing"] == "not_applicable").all():
            continue
        status = method_rows["calibration"].iloc[0]
        high_rates = method_rows[
            method_rows["standing"] == ("too_high" if status == "fails" else "doubtful")
        ]
        if len(high_rates):
            worst_row = high_rates.loc[(high_rates["value"] / high_rates["level"]).idxmax()]
            suffix = f", and {len(high_rates) - 1} more" if len(high_rates) > 1 else ""
            method += (
                f" ({get_metric_metadata(worst_row['metric']).title} "
                f"{_format_row_estimate(worst_row)}{_format_criterion_suffix(worst_row)}{suffix})"
            )
        elif status == "fails" and method in rejecting_methods:
            status = "rejects"
        methods_by_status.setdefault(status, []).append(method)
    passing_methods = join_names(methods_by_status.get("passes", ["no method"]), len(rates))
    problems = [
        f"{text}: {join_names(methods_by_status[key], len(rates))}."
        for key, text in _CALIBRATION_PROBLEMS.items()
        if key in methods_by_status
    ]
    passing_rates = rates[rates["calibration"] == "passes"].dropna(subset="value")
    # Zero rejections in n trials give a standard error of 0, but are compatible with a rate of 3 /
    # n (the rule of three).
    upper_bounds = (
        passing_rates["high"]
        .where(
            passing_rates["value"] > 0,
            3 * passing_rates["level"] / DEFAULT_ALPHA / passing_rates["n"],
        )
        .fillna(1)
    )
    sentences = [f"Passed by {passing_methods}."]
    if (upper_bounds > 2 * passing_rates["level"]).any():
        sentences.append("More trials would be needed to rule out twice the level everywhere.")
    sentences += problems
    return Finding(" ".join(sentences), bool(problems), topic)


def _describe_leaders(rows: pd.DataFrame, measure: PerformanceMeasure) -> str:
    """Name the best methods on each criterion, or count their leads if there are many criteria."""
    if rows["se"].isna().all():
        return f"{_describe_extremes(rows)} With no standard error, the methods cannot be ranked."
    ranked_rows = rows[rows["standing"].isin([*TOP_STATUSES, "alone", "behind"])]
    if ranked_rows["method"].nunique() == 1 and (ranked_rows["standing"] == "alone").all():
        return (
            f"Only {ranked_rows['method'].iloc[0]} can be ranked here: "
            f"{_format_range(ranked_rows)}."
        )
    criteria = group_by_settings(rows, ["criterion"])
    if len(criteria) <= _MAX_CRITERIA:
        return " ".join(
            _describe_criterion_leaders(name, criterion_rows, measure.better)
            for (name,), criterion_rows in criteria.items()
        )
    counts: Mapping[str, Counter[str]] = {
        text: Counter(rows.loc[rows["standing"] == status, "method"])
        for status, text in [("leads", "Leading"), ("tied", "Tied for the lead")]
    }
    parts = [
        f"{text}: "
        f"{join_names(f'{method} in {count}' for method, count in method_counts.most_common())}."
        for text, method_counts in counts.items()
        if method_counts
    ]
    return " ".join(
        [f"There are {len(criteria)} settings.", *(parts or [_describe_extremes(rows)])]
    )


def _describe_criterion_leaders(criterion: str, rows: pd.DataFrame, better: str) -> str:
    top_rows = rows[rows["standing"].isin([*TOP_STATUSES, "alone"])]
    top_rows = top_rows.sort_values("value", ascending=better == "lower", kind="stable")
    verbs = {"leads": "leads", "tied": "tie", "alone": "alone can be ranked"}
    text = "none leads"
    if len(top_rows):
        text = (
            f"{join_names(top_rows['method'], 6)} {verbs[top_rows['standing'].iloc[0]]} "
            f"({_format_range(top_rows)})"
        )
    controls = rows.loc[rows["standing"] == "control_not_beaten", "method"]
    if len(controls):
        text += (
            f", not ahead of the control{'s' if len(controls) > 1 else ''} {join_names(controls)}"
        )
    return f"On {format_criterion(criterion)}: {text}." if criterion else f"{text}."


def _describe_extremes(rows: pd.DataFrame) -> str:
    rows = rows.dropna(subset="value").sort_values("value", kind="stable")
    if rows.empty:
        return "No method has a value."
    if rows["method"].nunique() == 1 or rows["value"].nunique() == 1:
        return f"{join_names(rows['method'].unique())}: {_format_range(rows)}."
    extremes = (
        f"{_format_row_estimate(row)} ({row['method']}{_format_criterion_suffix(row)})"
        for row in (rows.iloc[0], rows.iloc[-1])
    )
    return f"It runs from {' to '.join(extremes)}."


def _format_range(rows: pd.DataFrame) -> str:
    extremes = rows.loc[[rows["value"].idxmin(), rows["value"].idxmax()]]
    return " to ".join(dict.fromkeys(_format_row_estimate(row) for _, row in extremes.iterrows()))


def _format_row_estimate(row: pd.Series) -> str:
    return format_estimate(row["value"], row["se"])


def _format_criterion_suffix(row: pd.Series) -> str:
    return f" on {format_criterion(row['criterion'])}" if row["criterion"] else ""
