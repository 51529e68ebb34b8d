"""Compute each method's status on each criterion, under each null hypothesis.

The status is stored in the column `standing`.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchbench.engine.config.experiment import SELF_CONTAINED_SUFFIX, TRIAL_COUNT_METRICS
from benchbench.engine.evaluate.calibration import (
    CALIBRATION_STATUSES,
    CalibrationScenarios,
    classify_calibration,
    classify_error_rates,
    iter_pooled_rates,
    matches_any_pattern,
)
from benchbench.engine.evaluate.eligibility import Eligibility
from benchbench.engine.evaluate.grouping import describe_settings, group_by_settings
from benchbench.engine.evaluate.ranking import RANKED_STATUSES, MethodComparison
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.model.arrays import Mask
from benchbench.model.results import DEFAULT_ALPHA

NULL_HYPOTHESES = ("competitive", "self-contained")
_DEFAULT_SCENARIOS = CalibrationScenarios()
_COLUMNS = [
    "null", "method", "kind", "calibration", "metric", "criterion", "value", "se", "n", "standing",
    "experiment", "data", "level", "decides", "is_pooled", "is_real", "separates", "is_rejected",
    "has_too_few_samples", "fails_check",
]  # fmt: skip


class PerformanceMeasure(NamedTuple):
    """A metric that the leaderboard reports.

    better: `higher`, `lower`, `level` for an error rate, or empty if the metric is not ranked.
    needs_calibration: whether only a method that controls its error rates can lead on it.
    alpha: the nominal level of an error rate.
    differences: the metric that holds its paired differences, if its evaluator returns them.
    experiments: glob patterns of the experiments that it is taken from.
    """

    metric: str
    better: str
    needs_calibration: bool = False
    alpha: float = DEFAULT_ALPHA
    differences: str = ""
    experiments: tuple[str, ...] = ("*",)


class ComparisonTables(NamedTuple):
    """Metrics and paired differences, with their setting columns and the methods by label."""

    metrics: pd.DataFrame
    differences: pd.DataFrame
    settings: list[str]
    methods: Mapping[str, MethodRecord]
    eligibility: Mapping[str, Eligibility] = {}


class _Criterion(NamedTuple):
    measure: PerformanceMeasure
    rows: pd.DataFrame
    differences: pd.DataFrame


def compute_leaderboard(
    tables: ComparisonTables,
    measures: Sequence[PerformanceMeasure],
    average: Sequence[str] = (),
    scenarios: CalibrationScenarios = _DEFAULT_SCENARIOS,
    nulls: Sequence[str] = NULL_HYPOTHESES,
    real: Sequence[str] = (),
) -> pd.DataFrame:
    """Return a row for each null hypothesis, method and criterion (a metric in one setting).

    Methods are sorted by calibration status and then by mean power, with controls last. `average`
    names the settings to average over. There is one leaderboard for each item of `nulls`; the empty
    string selects all methods. The ranked criteria of the experiments that match `real` come
    first, and the column `separates` says whether any two ranked methods differ on them.
    """
    criteria_by_null = {
        null: _add_pooled_rates(
            list(_build_leaderboard_rows(tables, null, measures, average, scenarios, real))
        )
        for null in nulls
    }
    n_tests = sum(
        rows["value"].count()
        for criteria in criteria_by_null.values()
        for measure, rows, _ in criteria
        if measure.better == "level"
    )
    sections = [
        _sort_leaderboard(_classify_methods(criteria, scenarios, n_tests), measures).assign(
            null=null
        )
        for null, criteria in criteria_by_null.items()
        if criteria
    ]
    if not sections:
        return pd.DataFrame(columns=_COLUMNS)
    return pd.concat(sections, ignore_index=True)[_COLUMNS]


def _add_pooled_rates(criteria: list[_Criterion]) -> list[_Criterion]:
    power_experiments = {
        rows["experiment"].iloc[0] for measure, rows, _ in criteria if measure.needs_calibration
    }
    extended_criteria = []
    for measure, group in groupby(criteria, lambda criterion: criterion.measure):
        members = list(group)
        pooled_rates = iter_pooled_rates([member.rows for member in members], power_experiments)
        extended_criteria += [_Criterion(measure, rows, pd.DataFrame()) for rows in pooled_rates]
        extended_criteria += members
    return extended_criteria


def _classify_methods(
    criteria: Sequence[_Criterion], scenarios: CalibrationScenarios, n_tests: int
) -> pd.DataFrame:
    """Fill in `standing`, `calibration` and `separates` for the criteria of one null hypothesis."""
    n_rates = sum((rows["decides"] & ~rows["is_pooled"]).any() for _, rows, _ in criteria)
    n_real_criteria = sum(rows["is_real"].any() for _, rows, _ in criteria)
    for measure, rows, _ in criteria:
        if measure.better == "level":
            rows["standing"] = classify_error_rates(rows, n_tests, max(n_rates, 1))
    calibration = classify_calibration(
        pd.concat([rows for _, rows, _ in criteria], ignore_index=True), scenarios
    )
    for measure, rows, differences in criteria:
        rows["calibration"] = [
            calibration[key] for key in zip(rows["method"], rows["data"], strict=True)
        ]
        if measure.better in ("higher", "lower"):
            comparison = MethodComparison(rows, differences, measure.better == "higher")
            rows["standing"] = comparison.rank_methods(measure.needs_calibration)
            if rows["is_real"].any():
                methods = rows.loc[rows["standing"].isin(RANKED_STATUSES), "method"].tolist()
                rows["separates"] = comparison.has_significant_difference(methods, n_real_criteria)
    return pd.concat([rows for _, rows, _ in criteria], ignore_index=True)


def _is_listed_under(method: MethodRecord, null: str) -> bool:
    """Return whether `method` appears on the leaderboard of `null`.

    A test on sample scores compares samples, not genes, so it is self-contained.
    """
    method_null = "self-contained" if method.null == "both" else method.null
    return method.control or null in ("", method_null)


def _build_leaderboard_rows(
    tables: ComparisonTables,
    null: str,
    measures: Sequence[PerformanceMeasure],
    average: Sequence[str],
    scenarios: CalibrationScenarios,
    real: Sequence[str],
) -> Iterator[_Criterion]:
    methods = {
        label: method for label, method in tables.methods.items() if _is_listed_under(method, null)
    }
    if null and all(method.control for method in methods.values()):
        return
    excluded_patterns = [
        name for other, patterns in scenarios.only.items() if other != null for name in patterns
    ]
    for measure in measures:
        selection = _select_measure(tables, measure, null, average)
        differences_by_setting = group_by_settings(selection.differences, selection.settings)
        for key, experiment, rows in _iter_criteria(selection._replace(methods=methods), measure):
            is_rate = measure.better == "level"
            is_selected = matches_any_pattern(experiment, measure.experiments)
            if not is_selected or (is_rate and matches_any_pattern(experiment, excluded_patterns)):
                continue
            if (
                not is_rate
                and (rows["standing"] == "not_applicable")[rows["kind"] != "control"].all()
            ):
                continue
            rows = rows.assign(
                experiment=experiment,
                data=" and ".join(scenarios.find_data_kinds(experiment)),
                level=measure.alpha if is_rate else np.nan,
                decides=is_rate and not matches_any_pattern(experiment, scenarios.advisory),
                is_pooled=False,
                is_real=not is_rate and matches_any_pattern(experiment, real),
                separates=False,
            )
            # If not even a control has a rate, the scenario has no set that is null.
            if is_rate and (rows["kind"] == "control").any() and (rows["n"] == 0).all():
                continue
            yield _Criterion(
                measure, rows, differences_by_setting.get(key, selection.differences[:0])
            )


def _select_measure(
    tables: ComparisonTables, measure: PerformanceMeasure, null: str, average: Sequence[str]
) -> ComparisonTables:
    """Select one metric under one null, with its missing-result counts and paired differences."""
    # Error rates are never averaged: a good setting could mask an inflated rate in another.
    averaged_settings = [
        name for name in average if name in tables.settings and measure.better != "level"
    ]

    def select_rows(table: pd.DataFrame, *names: str) -> pd.DataFrame:
        keys = [name for name in (*tables.settings, "method", "other", "metric") if name in table]
        rows = table[table["metric"].isin(names)]
        if null == "self-contained":
            self_contained_rows = table[
                table["metric"].isin([name + SELF_CONTAINED_SUFFIX for name in names])
            ]
            self_contained_rows = self_contained_rows.assign(
                metric=self_contained_rows["metric"].str.removesuffix(SELF_CONTAINED_SUFFIX)
            )
            rows = pd.concat([rows, self_contained_rows]) if len(self_contained_rows) else rows
            rows = rows[~rows.duplicated(keys, keep="last")]
        group_keys = [name for name in keys if name not in averaged_settings]
        return _average_estimates(rows, group_keys) if averaged_settings and len(rows) else rows

    differences = select_rows(tables.metrics, measure.differences or f"{measure.metric}_difference")
    if differences.empty:
        differences = select_rows(
            tables.differences.rename(columns={"difference": "value"}), measure.metric
        )
    settings = [name for name in tables.settings if name not in averaged_settings]
    metrics = select_rows(tables.metrics, measure.metric, *TRIAL_COUNT_METRICS)
    return tables._replace(metrics=metrics, differences=differences, settings=settings)


def _average_estimates(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Average independent estimates by `keys`. The mean is NaN if any estimate is missing."""
    groups = rows.assign(variance=rows["se"] ** 2).groupby(
        keys, sort=False, observed=True, dropna=False
    )
    size = groups.size()
    valid_counts = groups[["value", "variance"]].count()
    sums = groups[["value", "variance"]].sum().where(valid_counts.eq(size, axis=0))
    means = {"value": sums["value"] / size, "se": np.sqrt(sums["variance"]) / size}
    return pd.DataFrame(means | {"n": groups["n"].min()}).reset_index()


def _iter_criteria(
    selection: ComparisonTables, measure: PerformanceMeasure
) -> Iterator[tuple[tuple[str, ...], str, pd.DataFrame]]:
    """Yield the key, the experiment and a row per method for each setting.

    `standing` is filled in only for the methods with missing results.
    """
    metric = measure.metric
    settings = {
        key: setting_rows
        for key, setting_rows in group_by_settings(selection.metrics, selection.settings).items()
        if (setting_rows["metric"] == metric).any()
    }
    for key, setting_rows in settings.items():
        setting_values = dict(zip(selection.settings, key, strict=True)) | {"coverage": ""}
        # Name a setting only if it distinguishes the criteria of an experiment.
        sibling_keys = [
            other_key
            for other_key in settings
            if "experiment" not in setting_values or other_key[0] == key[0]
        ]
        label_settings = {
            name: text
            for index, (name, text) in enumerate(setting_values.items())
            if name == "experiment"
            or (text and len({other_key[index] for other_key in sibling_keys}) > 1)
        }
        table = (
            setting_rows[setting_rows["metric"] == metric]
            .astype({"method": object})
            .set_index("method")
        )
        table = table[["value", "se", "n"]].reindex(
            pd.Index(list(selection.methods), name="method")
        )
        experiment = setting_values.get("experiment", "")
        table = _mark_missing_results(
            table, setting_rows, measure, experiment, selection.eligibility
        )
        table = table.assign(
            kind=[_get_method_kind(method) for method in selection.methods.values()],
            metric=metric,
            criterion=", ".join(describe_settings(label_settings)),
        )
        yield key, experiment, table.reset_index()


def _mark_missing_results(
    table: pd.DataFrame,
    setting_rows: pd.DataFrame,
    measure: PerformanceMeasure,
    experiment: str,
    eligibility: Mapping[str, Eligibility],
) -> pd.DataFrame:
    """Add `standing` and the flags that bar a method to `table`, which is indexed by method."""

    def has_count(rows: pd.DataFrame, metric: str) -> Mask:
        return table.index.isin(rows.loc[rows["metric"] == metric, "method"])

    has_failed, is_skipped, has_too_few_samples, has_untested_trials = (
        has_count(setting_rows, metric) for metric in TRIAL_COUNT_METRICS
    )
    records = [eligibility.get(method, Eligibility()) for method in table.index]
    is_rejected = (is_skipped | has_too_few_samples) & np.array(
        [experiment in record.rejected_experiments for record in records], dtype=bool
    )
    is_rate = measure.better == "level"
    is_too_small = has_count(
        setting_rows[setting_rows["value"] == setting_rows["n"]], "too_few_samples_trials"
    )
    table = table.astype(float)
    if is_rate:
        table.loc[is_too_small] = np.nan
    elif measure.needs_calibration:
        table.loc[is_too_small & table["value"].isna(), ["value", "se"]] = 0.0
    is_empty = ~np.isfinite(table["value"])
    masks = {
        "failed": has_failed | is_rejected,
        "not_applicable": (is_skipped | has_too_few_samples) & is_empty,
        "partial": is_skipped,
        "no_result": is_empty | (is_rate & has_untested_trials),
    }
    return table.assign(
        n=table["n"].fillna(0).astype(int),
        standing=np.select(list(masks.values()), list(masks), "").astype(object),
        is_rejected=is_rejected,
        has_too_few_samples=has_too_few_samples & ~is_rejected,
        fails_check=[bool(record.failed_checks) for record in records],
    )


def _get_method_kind(method: MethodRecord) -> str:
    return "control" if method.control else "score" if method.null == "both" else "test"


def _sort_leaderboard(
    leaderboard: pd.DataFrame, measures: Sequence[PerformanceMeasure]
) -> pd.DataFrame:
    is_power = leaderboard["metric"].isin(
        [measure.metric for measure in measures if measure.needs_calibration]
    )
    if (is_power & leaderboard["is_real"]).any():
        is_power &= leaderboard["is_real"]
    power = leaderboard["value"].where(is_power)
    # Use power relative to the best, or a method that accepts only easier data would rank first.
    best_power = power.groupby([leaderboard["metric"], leaderboard["criterion"]]).transform("max")
    power = (power - best_power) / best_power.clip(lower=1)  # rescale counts, such as replication
    calibration_rank = leaderboard["calibration"].map(CALIBRATION_STATUSES.index)
    keys = pd.DataFrame(
        {
            "control": leaderboard["kind"] == "control",
            "calibration": calibration_rank.groupby(leaderboard["method"]).transform("min"),
            "power": -power.groupby(leaderboard["method"]).transform("mean"),
            "method": pd.factorize(leaderboard["method"])[0],
            "is_simulated": ~leaderboard["is_real"],
            "row": range(len(leaderboard)),
        }
    )
    return leaderboard.loc[keys.sort_values(list(keys)).index].reset_index(drop=True)


def summarise_error_and_power(leaderboard: pd.DataFrame, power: str) -> pd.DataFrame:
    """Return the worst error rate and the mean power for each null, data type and method.

    `error` is the highest rate that determines calibration, as a multiple of its nominal level. A
    method with a missing value of the metric `power` is omitted.
    """
    keys = ["null", "data", "method"]
    rates = leaderboard[leaderboard["decides"] & ~leaderboard["is_pooled"]].dropna(subset="value")
    rates = rates.assign(
        error=rates["value"] / rates["level"], error_se=rates["se"] / rates["level"]
    )
    worst_rates = rates.sort_values("error", kind="stable").drop_duplicates(keys, keep="last")
    means = _average_estimates(leaderboard[leaderboard["metric"] == power], keys).dropna(
        subset="value"
    )
    means = means.rename(columns={"value": "power", "se": "power_se"}).drop(columns="n")
    return worst_rates.drop(columns=["value", "se", "n"]).merge(means, on=keys)
