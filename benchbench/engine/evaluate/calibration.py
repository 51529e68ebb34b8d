"""Classify a leaderboard's error rates, and each method's calibration on each kind of data."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from benchbench.engine.evaluate.rules import (
    Estimate,
    is_inflated,
    is_pooled_rate_possibly_inflated,
    is_possibly_inflated,
    pool_estimates,
)

# From best to worst.
CALIBRATION_STATUSES = ("passes", "doubtful", "unknown", "fails")
_SKIPPED_STATUSES = ("not_applicable", "partial")


@dataclass(frozen=True)
class CalibrationScenarios:
    """How experiments, selected by glob patterns such as `counts_*`, determine calibration.

    data: the experiments of each kind of data. A method is calibrated separately for each kind.
        An experiment may belong to several; one that is listed under none belongs to all.
    only: by null hypothesis, the experiments whose error rates apply to that hypothesis alone.
    required: experiments that a method must complete, if it accepts their kind of data at all.
    advisory: experiments whose error rates are reported but do not affect calibration.
    """

    data: Mapping[str, Sequence[str]] = field(default_factory=dict)
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    required: Sequence[str] = ()
    advisory: Sequence[str] = ()

    def find_data_kinds(self, experiment: str) -> list[str]:
        return [
            kind
            for kind, patterns in self.data.items()
            if matches_any_pattern(experiment, patterns)
        ]


def matches_any_pattern(experiment: str, patterns: Sequence[str]) -> bool:
    return any(pattern == experiment or fnmatchcase(experiment, pattern) for pattern in patterns)


def to_estimates(rows: pd.DataFrame) -> list[Estimate]:
    return list(map(Estimate, rows["value"], rows["se"], rows["n"], strict=True))


def iter_pooled_rates(
    criteria: Sequence[pd.DataFrame], power_experiments: Collection[str]
) -> Iterator[pd.DataFrame]:
    """Yield the mean of one metric's deciding rates, for each kind of data that has several.

    Each item of `criteria` has the same methods in the same order. The rates of
    `power_experiments` are pooled separately, so that a conservative rate elsewhere cannot offset
    an inflated one on the trials that measure power.
    """
    pools: dict[tuple[str, bool], list[pd.DataFrame]] = defaultdict(list)
    for rows in criteria:
        first_row = rows.iloc[0]
        if first_row["decides"] and first_row["data"]:
            pools[first_row["data"], first_row["experiment"] in power_experiments].append(rows)
    for (data_kind, measures_power), members in pools.items():
        if len(members) < 2:
            continue
        values, errors, counts = (
            np.array([rows[name].where(rows["standing"] != "not_applicable") for rows in members])
            for name in ("value", "se", "n")
        )
        value, se, n = pool_estimates(values, errors, counts)
        yield members[0].assign(
            value=value,
            se=se,
            n=n,
            criterion=f"{data_kind}_pooled" + ("_power_trials" if measures_power else ""),
            standing=np.where(n > 0, "", "not_applicable").astype(object),
            is_pooled=True,
            is_rejected=False,
        )


def classify_error_rates(rows: pd.DataFrame, n_tests: int, n_rates: int) -> list[str]:
    """Return the status of each row. `n_tests` counts all rates, and `n_rates` one method's."""

    def classify_rate(rate: Estimate, alpha: float, is_pooled: bool, missing_status: str) -> str:
        if is_inflated(rate, alpha, n_tests):
            return "too_high"
        is_doubtful = (
            is_pooled_rate_possibly_inflated(rate, alpha)
            if is_pooled
            else is_possibly_inflated(rate, alpha, n_rates)
        )
        return "doubtful" if is_doubtful else missing_status or "holds"

    columns = (rows[name] for name in ("level", "is_pooled", "standing"))
    return list(map(classify_rate, to_estimates(rows), *columns, strict=True))


def classify_calibration(
    leaderboard: pd.DataFrame, scenarios: CalibrationScenarios
) -> dict[tuple[str, str], str]:
    """Return the calibration status of each pair of `method` and `data` in `leaderboard`.

    Data of several kinds has the worst status of those kinds. Data of no kind is judged on all
    error rates together.
    """
    experiments = dict(zip(leaderboard["experiment"], leaderboard["data"], strict=True))
    kinds_by_data = {data: scenarios.find_data_kinds(name) for name, data in experiments.items()}
    required_experiments = [
        name for name in experiments if matches_any_pattern(name, scenarios.required)
    ]
    methods, statuses = leaderboard["method"], leaderboard["standing"]
    accepts_data = (statuses != "not_applicable").groupby([methods, leaderboard["data"]])
    skips_required = (
        statuses.isin(_SKIPPED_STATUSES)
        & accepts_data.transform("any")
        & leaderboard["experiment"].isin(required_experiments)
    )
    statuses = statuses.mask(skips_required, "no_result").mask(
        leaderboard["is_rejected"], "rejected"
    )
    evidence = leaderboard.assign(standing=statuses)[
        leaderboard["decides"] | leaderboard["is_rejected"]
    ]
    statuses_by_kind: dict[tuple[str, str], set[str]] = defaultdict(set)
    for method, data, status in evidence[["method", "data", "standing"]].drop_duplicates().values:
        for kind in ["", *(kinds_by_data[data] or scenarios.data)]:
            statuses_by_kind[method, kind].add(status)
    return {
        (method, data): max(
            (_classify_method(statuses_by_kind[method, kind]) for kind in kinds or [""]),
            key=CALIBRATION_STATUSES.index,
        )
        for method in methods.unique()
        for data, kinds in kinds_by_data.items()
    }


def _classify_method(statuses: set[str]) -> str:
    if statuses & {"too_high", "rejected"}:
        return "fails"
    if "doubtful" in statuses:
        return "doubtful"
    return "passes" if "holds" in statuses and not statuses & {"failed", "no_result"} else "unknown"
