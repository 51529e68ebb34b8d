"""Tail probabilities of the enrichment score of a random set, by multilevel splitting.

A rare event is factored into a sequence of likely conditional events (Korotkevich et al. 2021,
bioRxiv 060012). Each stage selects the highest tenth of a population of random sets, and Markov
chains started from them generate the next population, above that threshold. The probability of a
score is the product of the selected fractions. As in subset simulation (Au and Beck 2001), every
state of a chain is used.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

import numpy as np

from benchbench.kernels.sparse_running_sum import (
    HEIGHT_UNIT,
    add_tie_breaks,
    compute_min_log_probabilities,
    run_markov_chains,
)
from benchbench.model.arrays import Indices, Mask, Matrix, Vector

_CHAIN_COUNT, _CHAIN_LENGTH = 100, 10
POPULATION_SIZE = _CHAIN_COUNT * _CHAIN_LENGTH
# A probability is estimated once this many sets reach the score: a relative standard error of 22%
# for independent sets.
MIN_EXCEEDANCES = 20
# Each stage divides the probability by ten. The limit bounds the run time.
_MAX_STAGES = 350
# Chains mix more slowly in the far tail, so the moves between states increase up to this.
_MAX_MOVES = 16
# The target acceptance rate, and a limit on the swaps per move, which bounds its sorting cost.
_TARGET_ACCEPTANCE, _MAX_SWAPS = 0.2, 32
_BINS_PER_HALF, _PROPOSAL_ROWS = 32, 4096
# The number of earlier stages over which sets with a common ancestor count as correlated.
_GENERATIONS = 8


class TailEstimates(NamedTuple):
    """Per score: log p, the variance of log p, and the mean null score of the same sign."""

    log_p: Vector
    variance: Vector
    null_mean: Vector


class _Stage(NamedTuple):
    """A population's heights, grouped by chain, and the log probability of exceeding its threshold.

    ancestry: for each earlier stage, latest first, the index of the chain that seeded each chain of
        the next stage, and each chain's contribution to the error of `log_probability`.
    """

    heights: Vector
    log_probability: float = 0.0
    variance: float = 0.0
    ancestry: tuple[tuple[Indices, Vector], ...] = ()

    def estimate_probability(self, is_selected: Mask) -> tuple[float, float, Vector]:
        """Return the selected sets' log probability, its variance, and each chain's error term.

        The states of a chain are correlated with each other and with chains of common ancestry, so
        errors are summed by ancestor before they are squared (Olsson and Douc 2019).
        """
        counts = is_selected.reshape(_CHAIN_COUNT if self.ancestry else POPULATION_SIZE, -1).sum(
            axis=1
        )
        count = int(counts.sum())
        errors = (counts - count / counts.size) / max(count, 1)
        new_errors = errors
        old_errors = np.zeros(errors.size)
        for parents, earlier_errors in self.ancestry:
            new_errors = np.bincount(parents, new_errors, earlier_errors.size)
            old_errors = np.bincount(parents, old_errors, earlier_errors.size) + earlier_errors
        independent_variance = 1 / (count + 1) - 1 / (POPULATION_SIZE + 1)
        variance = self.variance + max(
            float(new_errors @ (new_errors + 2 * old_errors)), independent_variance
        )
        return self.log_probability + log((count + 1) / (POPULATION_SIZE + 1)), variance, errors


def estimate_tails_by_splitting(
    scores: Vector, sets: Indices, heights: Vector, steps: Matrix, rng: np.random.Generator
) -> TailEstimates:
    """Estimate P(score >= s | score > 0) for a random set, at each positive s in `scores`.

    A score that is not reached by the last stage gets an upper bound, with a variance of NaN.
    Splitting underestimates the probability if it misses a mode that is disconnected from the sets
    of the earlier stages. That requires a ranking with a few large, well-separated clusters of
    values.

    sets, heights: the initial population, of independent random sets of the tested size.
    """
    # P(score > 0) is an additional target, and may itself be small.
    targets = np.maximum(np.append(0, scores - 2 * HEIGHT_UNIT), HEIGHT_UNIT / 2)
    log_probability, variance = np.full((2, targets.size), np.nan)
    min_log_probability = compute_min_log_probabilities(targets, sets.shape[1], steps)
    null_mean = np.nan
    for stage_index, stage in enumerate(_iter_stages(sets, heights, steps, rng)):
        for t in np.flatnonzero(np.isnan(log_probability)):
            is_reached = stage.heights >= targets[t]
            is_last = stage.log_probability < min_log_probability[t] or stage_index == _MAX_STAGES
            if is_last or np.count_nonzero(is_reached) >= MIN_EXCEEDANCES:
                log_probability[t], variance[t], _ = stage.estimate_probability(is_reached)
                if stage_index == _MAX_STAGES and not is_reached.any():
                    variance[t] = np.nan
                if t == 0 and is_reached.any():
                    null_mean = stage.heights[is_reached].mean()
        if not np.isnan(log_probability).any():
            break
    log_probability = np.maximum(log_probability, min_log_probability)
    log_p = np.minimum(log_probability[1:] - log_probability[0], 0)
    variance = np.maximum(variance[1:] - variance[0], -np.expm1(log_p) / POPULATION_SIZE)
    return TailEstimates(log_p, variance, np.full(log_p.size, null_mean))


def _iter_stages(
    sets: Indices, heights: Vector, steps: Matrix, rng: np.random.Generator
) -> Iterator[_Stage]:
    yield (stage := _Stage(heights))
    sets = np.ascontiguousarray(sets)
    keys = np.column_stack(
        [add_tie_breaks(heights, sets, steps), rng.standard_exponential(POPULATION_SIZE)]
    )
    max_swaps = min(sets.shape[1], _MAX_SWAPS)
    n_swaps = float(max_swaps)
    edges = _compute_bin_edges(len(steps))
    for stage_index in range(_MAX_STAGES):
        # Complex numbers sort lexicographically: by real part, then by imaginary part.
        order = np.argpartition(keys.view(np.complex128)[:, 0], -_CHAIN_COUNT - 1)
        threshold = keys[order[-_CHAIN_COUNT - 1]]
        seed_indices = np.sort(order[-_CHAIN_COUNT:])
        log_probability, variance, errors = stage.estimate_probability(
            np.bincount(seed_indices, minlength=POPULATION_SIZE) > 0
        )
        ancestry = ((seed_indices // (POPULATION_SIZE // errors.size), errors), *stage.ancestry)

        # Fitting the proposal to the sets that it moves would bias the estimate, so each half uses
        # the other's. Related chains are adjacent, and so mostly in the same half.
        seeds = np.sort(sets[seed_indices], axis=1).reshape(2, _CHAIN_COUNT // 2, -1)
        n_moves = min((stage_index + 3) // 2, _MAX_MOVES)
        chain_settings = _CHAIN_LENGTH, n_moves, round(n_swaps)
        halves = [
            run_markov_chains(
                half_seeds,
                half_keys,
                threshold,
                steps,
                *_fit_proposal(other_seeds, edges),
                *chain_settings,
                rng,
            )
            for half_seeds, half_keys, other_seeds in zip(
                seeds, keys[seed_indices].reshape(2, -1, 2), seeds[::-1], strict=True
            )
        ]
        sets, keys, acceptance_rates = map(np.concatenate, zip(*halves, strict=True))
        n_swaps = min(
            max(n_swaps * exp(4 * (acceptance_rates.mean() - _TARGET_ACCEPTANCE)), 1), max_swaps
        )
        yield (stage := _Stage(keys[:, 0], log_probability, variance, ancestry[:_GENERATIONS]))


@lru_cache(maxsize=1)
def _compute_bin_edges(n_genes: int) -> Indices:
    """Return bin edges that are densest at both ends, where the weights change fastest."""
    half_edges = np.geomspace(1, n_genes / 2, _BINS_PER_HALF).astype(np.int64)
    return np.unique(np.r_[0, half_edges, n_genes - half_edges, n_genes])


def _fit_proposal(sets: Indices, edges: Indices) -> tuple[Indices, Vector]:
    """Return bins repeated in proportion to their member counts, and the density by position.

    In the far tail, a uniform proposal is almost always rejected, and the chains do not mix.
    """
    widths = np.diff(edges)
    counts = np.diff(np.sort(sets, axis=None).searchsorted(edges.astype(sets.dtype)))
    repeats = 1 + counts * _PROPOSAL_ROWS // sets.size
    bins = np.column_stack([edges[:-1], edges[1:]]).astype(np.uint32)
    return bins.repeat(repeats, axis=0), (repeats / widths).repeat(widths)
