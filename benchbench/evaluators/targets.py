"""Evaluators of the true sets of real studies: their discovery, and their specificity."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import iter_methods
from benchbench.evaluators.by_study import (
    JackknifeEstimate,
    Studies,
    build_set_matrix,
    match_trials,
    tabulate_estimates,
)
from benchbench.evaluators.by_trial import (
    Alpha,
    TrialRows,
    compute_rank_bounds,
    get_floats,
    get_sortable_p_values,
    rank_by_evidence,
)
from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.metric import Metric

_POWER_METRICS = [
    Metric(name, title, "higher", is_share=True, rewards_error=True)
    for name, title in {
        "target_power": "power to find the target in its direction",
        "target_power_any_direction": "power to find the target",
    }.items()
]
_PAIRED_METRICS = ["target_power", "target_power_any_direction", "target_first"]


def _get_floats_or_zeros(results: pd.DataFrame, column: str) -> Vector:
    if column not in results:
        return np.zeros(len(results))
    return np.nan_to_num(get_floats(results, column))


@register.evaluator(
    scope="group",
    needs=["p_value", "fdr", "statistic", "direction", "target"],
    optional=["target_direction"],
    gives=[
        *_POWER_METRICS,
        Metric("target_first", "share of contrasts with a target first", "higher", is_share=True),
        Metric("other_discoveries", "number of other sets discovered"),
        *((f"{name}_difference", "other") for name in _PAIRED_METRICS),
    ],
)
def target_power(results: pd.DataFrame, fdr: Alpha = 0.05) -> pd.DataFrame:
    """Compute the fraction of target sets that are discovered in the right direction.

    A discovery without a direction counts only in `target_power_any_direction`, unless the target
    has no known direction. `target_first` is the fraction of trials in which a target has the
    first rank, as in `target_rank`, with ties shared. `other_discoveries` counts the other
    discoveries, which are not known to be false. Studies have equal weights, and trials without a
    target are omitted. Rows with `other` hold paired differences.

    fdr: a discovery has a Benjamini-Hochberg adjusted p-value below this.
    """
    studies = Studies(results)
    estimates = {}
    for method, rows in iter_methods(results):
        trials = TrialRows(rows)
        is_target = get_floats(rows, "target") == 1
        is_discovered = get_floats(rows, "fdr") < fdr
        expected_direction = _get_floats_or_zeros(rows, "target_direction")
        is_correct = (expected_direction == 0) | (
            expected_direction == get_floats(rows, "direction")
        )
        is_first = compute_rank_bounds(trials.codes, rank_by_evidence(trials))[0] == 0
        is_tested = ~np.isnan(get_floats(rows, "p_value"))
        values = {
            "target_power": trials.compute_fraction(is_discovered & is_correct, is_target),
            "target_power_any_direction": trials.compute_fraction(is_discovered, is_target),
            "target_first": trials.compute_fraction(is_target & is_tested, is_first),
            "other_discoveries": trials.count(is_discovered & ~is_target),
        }
        has_target = trials.count(is_target) > 0
        estimates[method] = {
            metric: studies.estimate_mean(trials, np.where(has_target, column, np.nan))
            for metric, column in values.items()
        }
    return tabulate_estimates(estimates, _PAIRED_METRICS)


def _define_specificity(name: str, title: str) -> list[Metric | tuple[str, ...]]:
    metric = Metric(name, title, "higher", is_percent=True, neutral=50)
    return [metric, (f"{name}_difference", "other")]


@register.evaluator(
    scope="group",
    needs=["set", "size", "p_value", "target"],
    optional=["related", "relevance", "collection", "disease"],
    gives=_define_specificity("target_specificity", "specificity of the target's rank (%)"),
)
def target_specificity(results: pd.DataFrame) -> pd.DataFrame:
    """Compare a target's rank in its own contrast with its ranks in reference contrasts.

    The score is 50 plus half of the gain in percentile rank, so a fixed ranking scores 50 whatever
    it knows about the sets. A reference has the same collection and another disease, and the set
    is neither its target, nor related, nor relevant to it. If some references have the same set
    sizes, as on one array platform, only those are used. Ranks are by p-value alone, among the sets
    that two contrasts share; ties count as one half, and untested sets rank last. Studies have
    equal weights, also as references. Rows with `other` hold paired differences.
    """
    return _tabulate_specificity(results, "target")


@register.evaluator(
    scope="group",
    needs=["set", "size", "p_value", "target", "role"],
    optional=["related", "relevance", "collection", "disease"],
    roles=["full"],
    gives=_define_specificity("net_target_specificity", "specificity beyond shuffled labels (%)"),
)
def net_target_specificity(results: pd.DataFrame) -> pd.DataFrame:
    """Compute `target_specificity` on the observed labels, minus its gain on shuffled labels.

    The genes that a study measures say something about its biology, which a method can exploit
    without reading any expression value. Such a method ranks the sets identically after a
    shuffle, and so scores 50. Use the step `shuffle` with `reference` and `remove_effect`.
    """
    studies = Studies(results)
    metric = "net_target_specificity"
    estimates = {}
    for method, rows in iter_methods(results):
        is_observed = rows["role"] == "full"
        if is_observed.any() and not is_observed.all():
            observed, shuffled = (
                _estimate_specificity(studies, TrialRows(rows[mask]), "target")
                for mask in (is_observed, ~is_observed)
            )
            gain = observed - shuffled
            estimates[method] = {metric: replace(gain, value=50 + gain.value)}
    return tabulate_estimates(estimates, [metric])


@register.evaluator(
    scope="group",
    needs=["set", "size", "p_value", "relevance"],
    optional=["related", "target", "collection", "disease"],
    gives=_define_specificity("relevance_specificity", "specificity of the relevant sets (%)"),
)
def relevance_specificity(results: pd.DataFrame) -> pd.DataFrame:
    """Compute `target_specificity` for the relevant sets, weighted by their relevance.

    A set that is relevant to every study has no reference, and is omitted.
    """
    return _tabulate_specificity(results, "relevance")


def _tabulate_specificity(results: pd.DataFrame, column: str) -> pd.DataFrame:
    studies = Studies(results)
    metric = f"{column}_specificity"
    estimates = {
        method: {metric: _estimate_specificity(studies, TrialRows(rows), column)}
        for method, rows in iter_methods(results)
    }
    return tabulate_estimates(estimates, [metric])


def _estimate_specificity(studies: Studies, trials: TrialRows, column: str) -> JackknifeEstimate:
    rows = trials.results
    weights = build_set_matrix(trials, get_floats(rows, column))
    trial_codes, set_codes = np.nonzero(weights > 0)
    is_expected = np.any(
        [_get_floats_or_zeros(rows, name) > 0 for name in ("target", "related", "relevance")],
        axis=0,
    )
    is_comparable = match_trials(trials, "collection", True) & ~match_trials(
        trials, "disease", False
    )
    is_unrelated = build_set_matrix(trials, is_expected) == 0
    is_reference = is_comparable[trial_codes] & is_unrelated[:, set_codes].T
    is_reference = _select_same_platform(trials, is_reference, trial_codes)
    p_values = build_set_matrix(trials, get_sortable_p_values(rows))
    scores = np.where(is_reference, _compare_ranks(p_values, trial_codes, set_codes), np.nan)
    return studies.estimate_against_references(
        trials, scores, trial_codes, weights[trial_codes, set_codes]
    )


def _select_same_platform(trials: TrialRows, is_reference: Mask, trial_codes: Indices) -> Mask:
    """Restrict each row's references to trials with the same set sizes, if there are any.

    The platform determines the sizes and is confounded with the disease, so a ranking by size
    would otherwise differ systematically between a contrast and its references.
    """
    sizes = np.nan_to_num(build_set_matrix(trials, get_floats(trials.results, "size")))
    platforms = np.unique(sizes, axis=0, return_inverse=True)[1]
    is_matched = is_reference & (platforms[trial_codes, None] == platforms)
    return np.where(is_matched.any(axis=1, keepdims=True), is_matched, is_reference)


def _compare_ranks(p_values: Matrix, trial_codes: Indices, set_codes: Indices) -> Matrix:
    """Return 50 plus half of a set's gain in percentile rank, in its trial over each trial.

    Ranks count only the sets that both trials have: otherwise the number of sets in a trial would
    break the ties of a fixed ranking. The result has shape (len(set_codes), n_trials).
    """
    is_present = ~np.isnan(p_values)
    patterns, pattern_codes = np.unique(is_present, axis=0, return_inverse=True)
    trial_ranks, reference_ranks = np.empty((2, set_codes.size, len(p_values)), dtype=np.int32)
    counts = np.zeros((len(patterns), p_values.shape[1] + 1), dtype=np.int32)
    row_patterns = pattern_codes[trial_codes]
    for trial, trial_p_values in enumerate(p_values):
        order = np.argsort(trial_p_values)  # absent sets are NaN, and sort last
        np.cumsum(patterns[:, order], axis=1, out=counts[:, 1:])
        start, stop = (
            np.searchsorted(trial_p_values[order], trial_p_values, side)[set_codes]
            for side in ("left", "right")
        )
        # The sum of the two counts is twice the mid-rank, less 1.
        reference_ranks[:, trial] = counts[row_patterns, start] + counts[row_patterns, stop]
        in_trial = trial_codes == trial
        pattern_ranks = counts[:, start[in_trial]] + counts[:, stop[in_trial]]
        trial_ranks[in_trial] = pattern_ranks[pattern_codes].T
    shared_counts = (patterns.astype(np.float64) @ patterns.T)[row_patterns][:, pattern_codes]
    # The sign alone would reward the small shifts that each study's gene filter causes in a prior.
    scores: Matrix = 50 + 25 * (reference_ranks - trial_ranks) / np.maximum(shared_counts - 1, 1)
    return scores
