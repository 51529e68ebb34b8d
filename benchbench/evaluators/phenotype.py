"""Evaluators of how highly a method ranks the sets known to be relevant to a study's disease."""

from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Ge, Le

from benchbench import register
from benchbench.evaluators.by_trial import (
    Alpha,
    TrialRows,
    compute_rank_bounds,
    divide_or_nan,
    get_floats,
    get_sortable_p_values,
    rank_by_evidence,
)
from benchbench.kernels.threads import split_range
from benchbench.model.arrays import Indices, Vector, invert_permutation
from benchbench.model.metric import Metric

_GEISTLINGER = "Geistlinger et al. (2021), Brief Bioinform 22:545"
_PERMUTATION_BATCH_SIZE = 100


@register.evaluator(
    needs=["p_value", "relevance"],
    citation=_GEISTLINGER,
    gives=[
        Metric("relevance", "relevance (% of the optimum)", "higher", is_percent=True),
        "relevance_score",
        "relevance_optimum",
    ],
)
def relevance(results: pd.DataFrame) -> pd.DataFrame:
    """Score the ranks of the disease's relevant sets, as a percentage of the optimum.

    Each of N sets has the weight 1 - #{sets with p at or below its own} / N, so ties take their
    worst rank and an untested set has weight 0. `relevance_score` sums weight × relevance,
    `relevance_optimum` is that sum with the sets sorted by relevance, and `relevance` is 100 ×
    score / optimum. A study with no relevant set has no value.
    """
    trials = TrialRows(results)
    set_relevance = _get_relevance(results)
    weights = 1 - (_rank_by_relevance(trials, set_relevance) + 1) / trials.sizes[trials.codes]
    optimum = trials.sum(weights * set_relevance)
    score = _compute_relevance_score(trials, set_relevance)
    return trials.to_frame(
        relevance=100 * divide_or_nan(score, optimum),
        relevance_score=score,
        relevance_optimum=np.where(np.isnan(score), np.nan, optimum),
    )


@register.evaluator(
    needs=["p_value", "relevance"],
    citation=_GEISTLINGER,
    gives=[Metric("relevance_p", "p-value of the relevance", "lower", log=True)],
)
def relevance_p(
    results: pd.DataFrame, permutations: Annotated[int, Ge(1), Le(1_000_000)] = 1000
) -> pd.Series:
    """Estimate the probability that a random ranking of the sets has as high a relevance score.

    p = (b + 1) / (B + 1), where b of B random rankings score at least as high. The rankings depend
    only on the number of sets, so they are the same for all methods. They ignore overlap between
    sets, which makes p too small; for a null that preserves overlap, run `relevance` on label
    permutations.

    permutations: B.
    """
    from scipy.sparse import csr_array

    trials = TrialRows(results)
    set_relevance = _get_relevance(results)
    score = _compute_relevance_score(trials, set_relevance)
    relevance_by_rank = csr_array(
        (set_relevance, (trials.codes, _rank_by_relevance(trials, set_relevance)))
    )
    relevance_by_rank.eliminate_zeros()
    exceedances = np.zeros(len(trials))
    for size in np.unique(trials.sizes).tolist():
        indices = np.flatnonzero(trials.sizes == size)
        scores = relevance_by_rank[indices][:, :size]
        rng = np.random.default_rng(size)
        for batch in split_range(permutations, _PERMUTATION_BATCH_SIZE):
            weights = np.tile(np.arange(size) / size, (batch.stop - batch.start, 1))
            random_scores = scores @ rng.permuted(weights, axis=1).T
            # The tolerance covers rounding differences between equal sums in different orders.
            exceedances[indices] += (random_scores >= score[indices, None] * (1 - 1e-12)).sum(
                axis=1
            )
    return trials.to_series(
        np.where(np.isnan(score), np.nan, (exceedances + 1) / (permutations + 1))
    )


@register.evaluator(
    needs=["p_value", "statistic", "target"],
    citation="Tarca et al. (2012), BMC Bioinformatics 13:136",
    gives=[
        Metric("target_rank", "rank of the target set (%)", "lower", is_percent=True, neutral=50),
        Metric(
            "target_detected",
            "share of targets detected",
            "higher",
            is_share=True,
            rewards_error=True,
        ),
    ],
)
def target_rank(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Compute the rank of the study's target set, as a percentage of all sets. Lower is better.

    Ties in p are broken by the absolute statistic, and remaining ties get their mean rank. An
    untested target ranks last, and several targets are averaged. `target_detected` is the fraction
    of targets with p < alpha. A study with no target among its sets has no value.

    alpha: the nominal level.
    """
    trials = TrialRows(results)
    is_target = get_floats(results, "target") == 1
    p_value = get_sortable_p_values(results)
    percent = 100 * rank_by_evidence(trials) / trials.sizes[trials.codes]
    percent[np.isinf(p_value)] = 100
    return trials.to_frame(
        target_rank=trials.average(np.where(is_target, percent, np.nan)),
        target_detected=trials.compute_fraction(p_value < alpha, among=is_target),
    )


def _get_relevance(results: pd.DataFrame) -> Vector:
    return np.nan_to_num(get_floats(results, "relevance"))


def _rank_by_relevance(trials: TrialRows, set_relevance: Vector) -> Indices:
    """Return each row's 0-based rank within its trial, by decreasing relevance."""
    ranks = invert_permutation(np.lexsort((-set_relevance, trials.codes)))
    return ranks - (np.cumsum(trials.sizes) - trials.sizes)[trials.codes]


def _compute_relevance_score(trials: TrialRows, set_relevance: Vector) -> Vector:
    max_ranks = compute_rank_bounds(trials.codes, get_sortable_p_values(trials.results))[1]
    score = trials.sum((1 - max_ranks / trials.sizes[trials.codes]) * set_relevance)
    return np.where(trials.count(set_relevance > 0) > 0, score, np.nan)
