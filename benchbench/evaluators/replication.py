"""Evaluators of whether independent samples confirm the direction of a method's discoveries."""

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import iter_methods
from benchbench.evaluators.by_study import (
    Studies,
    build_set_matrix,
    match_trials,
    tabulate_estimates,
)
from benchbench.evaluators.by_trial import Alpha, TrialRows, get_floats
from benchbench.model.metric import Metric


@register.evaluator(
    scope="group",
    needs=["fdr", "direction", "held_out_direction"],
    gives=[
        Metric(
            "replication",
            "confirmed minus contradicted discoveries",
            "higher",
            rewards_error=True,
            neutral=0,
        ),
        Metric("confirmed_share", "share of discoveries confirmed", is_share=True),
        Metric("contradicted_share", "share of discoveries contradicted", is_share=True),
        Metric("any_discovery", "share of trials with a discovery", is_share=True),
        ("replication_difference", "other"),
    ],
)
def replication(results: pd.DataFrame, fdr: Alpha = 0.05) -> pd.DataFrame:
    """Count the discoveries that held-out samples confirm, minus those that they contradict.

    It reads the step `hold_out`. A discovery is neither if the method or the held-out samples give
    it no direction. `confirmed_share` and `contradicted_share` divide the mean counts by the mean
    number of discoveries, and `any_discovery` is the fraction of trials with a discovery. Studies
    have equal weights. Rows with `other` hold paired differences.

    fdr: a discovery has a Benjamini-Hochberg adjusted p-value below this.
    """
    studies = Studies(results)
    estimates = {}
    for method, rows in iter_methods(results):
        trials = TrialRows(rows)
        is_discovered = get_floats(rows, "fdr") < fdr
        agreement = get_floats(rows, "direction") * get_floats(rows, "held_out_direction")
        discoveries, confirmed, contradicted = (
            trials.count(is_discovered & mask).astype(np.float64)
            for mask in (is_discovered, agreement > 0, agreement < 0)
        )
        estimates[method] = {
            "replication": studies.estimate_mean(trials, confirmed - contradicted),
            "confirmed_share": studies.estimate_ratio(trials, confirmed, discoveries),
            "contradicted_share": studies.estimate_ratio(trials, contradicted, discoveries),
            "any_discovery": studies.estimate_mean(trials, np.minimum(discoveries, 1.0)),
        }
    return tabulate_estimates(estimates, ["replication"])


@register.evaluator(
    scope="group",
    needs=["set", "fdr", "direction", "observed_direction", "target_direction", "stimulus"],
    optional=["collection"],
    gives=[
        Metric(
            "cross_study_replication",
            "confirmed minus contradicted discoveries, in other studies",
            "higher",
            rewards_error=True,
            neutral=0,
        ),
        ("cross_study_replication_difference", "other"),
    ],
)
def cross_study_replication(results: pd.DataFrame, fdr: Alpha = 0.05) -> pd.DataFrame:
    """Compute `replication` against the other studies of the same stimulus and collection.

    It reads the step `describe_directions`. Contrasts are oriented by `target_direction`, so that
    an inhibitor confirms an activator by the opposite direction. A contrast with no such study, or
    with no direction, is omitted. Studies have equal weights, also as references.

    fdr: a discovery has a Benjamini-Hochberg adjusted p-value below this.
    """
    studies = Studies(results)
    estimates = {}
    for method, rows in iter_methods(results):
        trials = TrialRows(rows)
        orientations = np.sign(trials.sum(np.nan_to_num(get_floats(rows, "target_direction"))))
        reported, observed = (
            np.nan_to_num(build_set_matrix(trials, directions)) * orientations[:, None]
            for directions in (
                get_floats(rows, "direction") * (get_floats(rows, "fdr") < fdr),
                get_floats(rows, "observed_direction"),
            )
        )
        is_reference = (
            match_trials(trials, "stimulus", False)
            & match_trials(trials, "collection", True)
            & (trials.units[:, None] != trials.units)
            & (np.outer(orientations, orientations) != 0)
        )
        scores = np.where(is_reference, reported @ observed.T, np.nan)
        estimate = studies.estimate_against_references(
            trials, scores, np.arange(len(trials)), np.ones(len(trials))
        )
        estimates[method] = {"cross_study_replication": estimate}
    return tabulate_estimates(estimates, ["cross_study_replication"])
