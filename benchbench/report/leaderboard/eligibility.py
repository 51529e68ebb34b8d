"""Findings on `check`, on rejected data, and on the limits of permutation p-values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from benchbench.engine.evaluate.eligibility import Eligibility
from benchbench.report.leaderboard.sentences import format_criterion, join_names
from benchbench.report.pages.page import Finding


def iter_eligibility_findings(
    leaderboard: pd.DataFrame, eligibility: Mapping[str, Eligibility], power_metrics: Sequence[str]
) -> Iterator[Finding]:
    rows = leaderboard[leaderboard["kind"] != "control"]
    records = {name: eligibility[name] for name in rows["method"].unique() if name in eligibility}
    if checked_count := sum(record.failed_checks is not None for record in records.values()):
        failures = [
            f"{method} ({', '.join(record.failed_checks)})"
            for method, record in records.items()
            if record.failed_checks
        ]
        text = (
            f"Passed by {checked_count - len(failures)} of {checked_count} methods; see checks.tsv."
        )
        if failures:
            text += f" These failed, and cannot lead: {join_names(failures, len(failures))}."
        yield Finding(text, bool(failures), "Checks")
    if rejections := _list_by_experiment(rows[rows["is_rejected"].astype(bool)]):
        text = "Rejecting a design that a method accepts elsewhere fails calibration."
        yield Finding(f"{text} {rejections}", True, "Rejected data")
    power_rows = rows[rows["metric"].isin(power_metrics)]
    if rejections := _list_by_experiment(
        power_rows[power_rows["has_too_few_samples"].astype(bool)]
    ):
        text = "A method has zero power on the trials whose samples are too few for it."
        yield Finding(f"{text} {rejections}", topic="Too few samples")
    if limits := _describe_p_value_limits(set(power_rows["experiment"]), records):
        text = (
            "The permutations limit the smallest p-value, so power after the FDR is impossible "
            "unless several sets reach it together."
        )
        yield Finding(f"{text} {limits}", True, "Minimum p-value")


def _list_by_experiment(rows: pd.DataFrame) -> str:
    return " ".join(
        f"On {format_criterion(str(experiment)) or 'this data'}: {join_names(methods.unique())}."
        for experiment, methods in rows.groupby("experiment", sort=False)["method"]
    )


def _describe_p_value_limits(experiments: set[str], records: Mapping[str, Eligibility]) -> str:
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for method, record in records.items():
        for experiment in experiments & record.min_discoveries.keys():
            counts[experiment][method] = record.min_discoveries[experiment]
    return " ".join(
        f"On {format_criterion(experiment) or 'this data'}, {join_names(by_method)}: at least "
        f"{min(by_method.values()):,} sets."
        for experiment, by_method in sorted(counts.items())
    )
