"""Evaluators that return one row per gene set."""

from collections.abc import Mapping
from itertools import permutations
from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Ge

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods, select_sets
from benchbench.evaluators.by_trial import Alpha, TrialRows, get_floats
from benchbench.model.arrays import Vector
from benchbench.model.metric import Metric


@register.evaluator(
    scope="group",
    needs=["set", "p_value"],
    gives=[
        Metric("significant_by_set", "share of trials detected", columns=("set",), is_share=True),
        ("tested_by_set", "set"),
        ("significant_by_set_difference", "set", "other"),
    ],
)
def significant_by_set(
    results: pd.DataFrame, alpha: Alpha = 0.05, sets: tuple[str, ...] = (), paired: bool = False
) -> pd.DataFrame:
    """Compute the fraction of trials with p < alpha for each set: its power or its type-I error.

    A trial that leaves the set untested counts as not significant. `tested_by_set` is the fraction
    of trials that test it.

    alpha: the nominal level.
    sets: the sets to report; by default, all.
    paired: also report each method minus each `other`, on the trials common to both.
    """
    rows = select_sets(results, sets)
    p_value = get_floats(rows, "p_value")
    columns = {"significant_by_set": p_value < alpha, "tested_by_set": ~np.isnan(p_value)}
    table = _average_by_set(rows, {name: mask.astype(np.float64) for name, mask in columns.items()})
    if not paired:
        return table
    rejections = rows[["trial", "unit", "set", "method"]].assign(
        is_rejected=(p_value < alpha).astype(float)
    )
    tables = [table]
    for (_, method_rows), (other, other_rows) in permutations(iter_methods(rejections), 2):
        pairs = method_rows.merge(other_rows[["trial", "set", "is_rejected"]], on=["trial", "set"])
        difference = get_floats(pairs, "is_rejected_x") - get_floats(pairs, "is_rejected_y")
        tables.append(
            _average_by_set(pairs, {"significant_by_set_difference": difference}).assign(
                other=other
            )
        )
    return pd.concat(tables, ignore_index=True)


@register.evaluator(
    scope="group",
    needs=["set", "p_value", "statistic"],
    gives=[Metric("p_value", "p-value", columns=("set",), log=True), ("statistic", "set")],
)
def set_table(
    results: pd.DataFrame, sets: tuple[str, ...] = (), top: Annotated[int, Ge(1)] | None = None
) -> pd.DataFrame:
    """Report each set's `p_value` and `statistic`, averaged over trials.

    sets: the sets to report; by default, all.
    top: report only this many sets for each method, those of lowest mean p-value.
    """
    rows = select_sets(results, sets)
    table = _average_by_set(
        rows, {name: get_floats(rows, name) for name in ("p_value", "statistic")}
    )
    if top is None or table.empty:
        return table
    p_values = table[table["metric"] == "p_value"].sort_values("value", kind="stable")
    return p_values.groupby("method").head(top)[["method", "set"]].merge(table)


@register.evaluator(
    scope="group",
    needs=["set", "spearman", "pearson"],
    gives=[("spearman", "set"), ("pearson", "set")],
)
def correlation_by_set(results: pd.DataFrame, sets: tuple[str, ...] = ()) -> pd.DataFrame:
    """Report each set's `spearman` and `pearson` correlation between two platforms.

    It reads the analysis `correlate_platforms`.

    sets: the sets to report; by default, all.
    """
    rows = select_sets(results, sets)
    return _average_by_set(rows, {name: get_floats(rows, name) for name in ("spearman", "pearson")})


@register.evaluator(
    scope="group",
    needs=["set", "part", "sample", "is_case", "score"],
    gives=[("score", "set", "part", "sample", "is_case")],
)
def score_table(results: pd.DataFrame) -> pd.DataFrame:
    """Report the `score` of each set and sample, with `part` and `is_case`, for scatter plots.

    Scores are averaged over trials. It reads the analysis `keep_scores`.
    """
    return _average_scores(results, ["set", "part", "sample", "is_case"])


@register.evaluator(
    scope="group",
    needs=["set", "sample", "sample_group", "score"],
    gives=[("score", "set", "sample", "sample_group")],
)
def scores_by_group(results: pd.DataFrame) -> pd.DataFrame:
    """Report scores as `score_table` does, with each sample's `sample_group`, for a heat map."""
    return _average_scores(results, ["set", "sample", "sample_group"])


def _average_scores(results: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = results[results["score"].notna()].groupby(["method", *by], observed=True, dropna=False)
    table = groups["score"].agg(value="mean", se="sem", n="size").reset_index()
    return table.assign(metric="score")


def _average_by_set(results: pd.DataFrame, columns: Mapping[str, Vector]) -> pd.DataFrame:
    estimates = EstimateTable()
    for method, rows in iter_methods(results.assign(**columns)):
        trials = TrialRows(rows)
        units = trials.units[trials.codes]
        values = {name: get_floats(rows, name) for name in columns}
        for name, indices in rows.groupby("set", observed=True).indices.items():
            for metric, metric_values in values.items():
                estimates.add_mean(method, metric, metric_values[indices], units[indices], set=name)
    return estimates.to_frame()
