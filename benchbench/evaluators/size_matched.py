"""Ranks of the true sets among sets of similar size, which removes any bias from set size."""

from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Ge

from benchbench import register
from benchbench.evaluators.by_trial import TrialRows, divide_or_nan, get_floats, rank_by_evidence
from benchbench.model.arrays import Vector
from benchbench.model.metric import Metric

Neighbours = Annotated[int, Ge(1)]


@register.evaluator(
    needs=["p_value", "statistic", "size", "target"],
    gives=[
        Metric(
            "matched_target_rank",
            "target's rank among sets of its size (%)",
            "lower",
            is_percent=True,
            neutral=50,
        )
    ],
)
def matched_target_rank(results: pd.DataFrame, neighbours: Neighbours = 15) -> pd.Series:
    """Compute the percentage of sets of similar size that rank above the study's target set.

    Lower is better, and chance is 50. A target is compared with the other sets of its size and with
    equal numbers of smaller and larger sets, so a ranking by size alone scores exactly 50. Ties in
    p are broken by the absolute statistic, and untested sets rank last.

    neighbours: the maximum number of smaller sets, and of larger sets, to compare with.
    """
    return _compute_matched_rank(results, np.nan_to_num(get_floats(results, "target")), neighbours)


@register.evaluator(
    needs=["p_value", "statistic", "size", "relevance"],
    gives=[
        Metric(
            "matched_relevance",
            "relevance among sets of one size (%)",
            "higher",
            is_percent=True,
            neutral=50,
        )
    ],
)
def matched_relevance(results: pd.DataFrame, neighbours: Neighbours = 15) -> pd.Series:
    """Compute the percentage of irrelevant sets of similar size that rank below a relevant set.

    Higher is better, and chance is 50. The relevant sets are weighted by their relevance, and each
    is compared as in `matched_target_rank`.

    neighbours: the maximum number of smaller sets, and of larger sets, to compare with.
    """
    return 100 - _compute_matched_rank(
        results, np.nan_to_num(get_floats(results, "relevance")), neighbours
    )


def _compute_matched_rank(results: pd.DataFrame, weights: Vector, neighbours: int) -> pd.Series:
    """Return the percentage of matched sets ranked higher, averaged over true sets by weight."""
    trials = TrialRows(results)
    ranks = rank_by_evidence(trials)
    sizes = get_floats(results, "size")
    higher_fraction = np.full(ranks.size, np.nan)
    size_order = np.lexsort((sizes, trials.codes))
    for rows in np.split(size_order, np.cumsum(trials.sizes)[:-1]):
        candidates = rows[weights[rows] <= 0]
        for row in rows[weights[rows] > 0]:
            start, stop = np.searchsorted(sizes[candidates], [sizes[row], sizes[row] + 1])
            half_width = min(neighbours, start, candidates.size - stop)
            if (matches := candidates[start - half_width : stop + half_width]).size:
                higher_fraction[row] = (1 + np.sign(ranks[row] - ranks[matches]).mean()) / 2
    weights = np.where(np.isnan(higher_fraction), 0, weights)
    return trials.to_series(
        100
        * divide_or_nan(trials.sum(weights * np.nan_to_num(higher_fraction)), trials.sum(weights))
    )
