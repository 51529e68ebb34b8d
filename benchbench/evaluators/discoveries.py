"""Counts of significant sets, and their overlap between methods."""

from functools import reduce
from itertools import permutations
from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import MinLen

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods
from benchbench.evaluators.by_trial import Alpha, TrialRows, divide_or_nan, get_floats
from benchbench.model.arrays import Indices, Vector
from benchbench.model.errors import InputError, format_suggestion
from benchbench.model.metric import Metric


@register.evaluator(
    needs=["p_value", "fdr"],
    gives=[
        Metric("significant_share", "share of sets detected", is_share=True),
        Metric("significant_share_fdr", "share of sets detected after FDR control", is_share=True),
    ],
)
def significant_share(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Compute the fraction of all sets with p < alpha.

    `significant_share_fdr` is the fraction after Benjamini-Hochberg adjustment. Untested sets count
    as not significant, so use `type1_error` for an error rate.

    alpha: the threshold for both metrics.
    """
    counts = significant_count(results, alpha).div(TrialRows(results).sizes, axis=0)
    return counts.set_axis(["significant_share", "significant_share_fdr"], axis=1)


@register.evaluator(
    needs=["p_value", "fdr"],
    gives=[Metric("significant_count", "number of sets detected"), "significant_count_fdr"],
)
def significant_count(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Count the sets with p < alpha, and in `significant_count_fdr` those with FDR < alpha.

    alpha: the threshold for both metrics.
    """
    trials = TrialRows(results)
    return trials.to_frame(
        significant_count=trials.count(get_floats(results, "p_value") < alpha),
        significant_count_fdr=trials.count(get_floats(results, "fdr") < alpha),
    )


@register.evaluator(
    scope="group",
    needs=["set", "p_value"],
    gives=[
        Metric("detected", "number of sets detected"),
        ("shared", "other"),
        ("jaccard", "other"),
        ("shared_by_all", "other"),
    ],
)
def overlap(
    results: pd.DataFrame,
    alpha: Alpha = 0.05,
    among: tuple[Annotated[tuple[str, ...], MinLen(2)], ...] = (),
) -> pd.DataFrame:
    """Measure the overlap between the sets that methods detect.

    `detected` counts a method's sets with p < alpha. For each pair, rows with `other` give the
    count `shared`, and `jaccard`, which is shared / detected by either and has no value where
    neither detects a set. All are means over the trials that the methods have in common.

    alpha: the nominal level.
    among: lists of methods; `shared_by_all` counts the sets that all methods of a list detect.
    """
    trials = TrialRows(results)
    units = trials.units
    set_codes, sets = pd.factorize(results["set"], use_na_sentinel=False)
    keyed_results = results.assign(code=trials.codes, key=trials.codes * len(sets) + set_codes)
    rejected_keys: dict[str, Indices] = {}
    has_trial = {}
    for method, rows in iter_methods(keyed_results):
        rejected_keys[method] = rows["key"].to_numpy()[get_floats(rows, "p_value") < alpha]
        has_trial[method] = np.bincount(rows["code"], minlength=len(trials)) > 0

    def count_shared(*methods: str) -> Vector:
        keys = reduce(np.intersect1d, (rejected_keys[method] for method in methods))
        counts = np.bincount(keys // len(sets), minlength=len(trials))
        return np.where(np.all([has_trial[method] for method in methods], axis=0), counts, np.nan)

    estimates = EstimateTable()
    detected_counts = {method: count_shared(method) for method in rejected_keys}
    for method, counts in detected_counts.items():
        estimates.add_mean(method, "detected", counts, units)
    for method, other in permutations(rejected_keys, 2):
        intersection = count_shared(method, other)
        union = detected_counts[method] + detected_counts[other] - intersection
        estimates.add_mean(method, "shared", intersection, units, other=other)
        estimates.add_mean(
            method, "jaccard", divide_or_nan(intersection, union), units, other=other
        )
    for first, *rest in among:
        if unknown_names := sorted({first, *rest} - rejected_keys.keys()):
            name = unknown_names[0]
            raise InputError(
                f"'among' of overlap names {name!r}, which has no results. "
                f"{format_suggestion(name, rejected_keys)}"
            )
        counts = count_shared(first, *rest)
        estimates.add_mean(first, "shared_by_all", counts, units, other=", ".join(rest))
    return estimates.to_frame()
