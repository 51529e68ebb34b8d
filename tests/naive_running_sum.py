"""A direct implementation of the running sum, as an oracle for the methods that use it."""

import numpy as np


def compute_naive_running_sum(order, position_weights, members):
    is_member = np.isin(order, members)
    cumulative_weights = np.cumsum(is_member * position_weights)
    return cumulative_weights / cumulative_weights[-1] - np.cumsum(~is_member) / np.sum(~is_member)


def compute_naive_enrichment_score(statistic, members):
    order = np.argsort(-statistic, kind="stable")
    if not statistic[members].any():
        return 0.0
    sums = compute_naive_running_sum(order, abs(statistic[order]), members)
    return sums.max() if sums.max() + sums.min() > 1e-12 else sums.min()
