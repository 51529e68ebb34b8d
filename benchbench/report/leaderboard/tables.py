"""Format a leaderboard as tables of text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.evaluate.leaderboard import PerformanceMeasure
from benchbench.report.leaderboard.sentences import DECISION_RULES, format_criterion, join_names
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.pages.page import SortableText

STATUS_SYMBOLS = {
    "leads": "★",
    "tied": "=",
    "too_high": "✗",
    "doubtful": "?",
    "barred": "†",
    "control_not_beaten": "!",
}
MISSING_RESULT_LABELS = {
    "not_applicable": "n/a",
    "failed": "failed",
    "no_result": "no result",
    "partial": "partial",
}

Row = Mapping[Any, Any]


def build_notes(average: Sequence[str], omitted_topics: Sequence[str]) -> list[str]:
    """Return the legend and the decision rules; `average` names the averaged settings."""
    return [
        "★ leads. = ties for the lead. ✗ is too high, and ? is doubtful. † cannot lead: it "
        "failed `check` or, for power, did not pass calibration. "
        "! is a control that the best method is not ahead of.",
        *DECISION_RULES,
        "n/a: the method does not apply to the data. Controls, and failed or partial results, "
        "are not ranked. Tests on sample scores are listed under the self-contained null.",
        "Intervals are 95%; the figure draws them under the numbers, on a scale for each column."
        + (
            f" Estimates are averaged over the settings of {join_names(average)}."
            if average
            else ""
        )
        + (
            f" The figure omits {join_names(omitted_topics)}; the tables have them."
            if omitted_topics
            else ""
        ),
    ]


def format_value(value: float, row: Row) -> str:
    """Format an estimate or interval bound with a precision that suits the metric of `row`."""
    if get_metric_metadata(row["metric"]).log:
        return f"{float(f'{value:.2g}'):g}"
    if row["level"] > 0:
        return f"{value:.{3 if row['level'] >= 0.01 or value >= 0.1 else 4}f}"
    return f"{value:z.{1 if abs(value) >= 2 else 2}f}"


def format_method(row: Row) -> str:
    remarks = [] if row["kind"] == "test" else [row["kind"]]
    if row["is_ours"]:
        remarks.append("ours")
    if row["fails_check"]:
        remarks.append("fails check")
    return row["method"] + (f" ({', '.join(remarks)})" if remarks else "")


def add_topics(leaderboard: pd.DataFrame, measures: Sequence[PerformanceMeasure]) -> pd.DataFrame:
    """Add the column `topic`, which splits the criteria into tables of a readable width."""
    topics = {
        measure.metric: "calibration" if measure.better == "level" else
        "power" if measure.needs_calibration else "other criteria"
        for measure in measures
    }  # fmt: skip
    return leaderboard.assign(
        topic=leaderboard["metric"].map(topics).mask(leaderboard["is_real"], "real data")
    )


def build_tables(leaderboard: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return a table for each null hypothesis, kind of data and topic, keyed by its title."""
    tables = {}
    leaderboard = leaderboard.sort_values("is_real", ascending=False, kind="stable")
    for (null, data_kind, topic), rows in group_by_settings(
        leaderboard, ["null", "data", "topic"]
    ).items():
        records: dict[str, dict[str, SortableText | str]] = {}
        has_several_metrics = rows["metric"].nunique() > 1
        for row in rows.to_dict("records"):
            first_fields = {"method": format_method(row), "calibration": row["calibration"]}
            names = [
                get_metric_metadata(row["metric"]).title * has_several_metrics,
                format_heading(row),
            ]
            heading = ", ".join(filter(None, names)) or get_metric_metadata(row["metric"]).title
            records.setdefault(row["method"], first_fields)[heading] = _format_field(row)
        subject = (
            topic if has_several_metrics else get_metric_metadata(rows["metric"].iloc[0]).title
        )
        if topic == "real data" and not has_several_metrics:
            subject += " on real data"
        title = f"{null.capitalize()} null{f', {data_kind}' if data_kind else ''}: {subject}"
        tables[title] = pd.DataFrame(records.values(), dtype=object)
    return tables


def format_heading(row: Row) -> str:
    """Return the criterion's name without the kind of data, which the table's title gives."""
    text = format_criterion(row["criterion"].removeprefix(f"{row['data']}_"))
    return text + (" (advisory)" if row["level"] > 0 and not row["decides"] else "")


def _format_field(row: Row) -> SortableText | str:
    missing_label = MISSING_RESULT_LABELS.get(row["standing"], "")
    if not math.isfinite(row["value"]):
        return missing_label
    value, low, high = (format_value(row[column], row) for column in ("value", "low", "high"))
    interval = f"({low} to {high})" if math.isfinite(row["low"]) else "(no interval)"
    parts = [value, STATUS_SYMBOLS.get(row["standing"], missing_label)]
    # With no-break spaces, a narrow column wraps only before the interval.
    text = "\N{NO-BREAK SPACE}".join(filter(None, parts))
    return SortableText(f"{text} {interval.replace(' ', chr(0xA0))}", row["value"])
