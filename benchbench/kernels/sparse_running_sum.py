"""The GSEA running sum along one fixed ranking, computed from the members' positions alone.

`steps` has a row for each position of the ranking: the gene's weight, the start and stop of its run
of tied genes, and a tie-break term. A run is a single step, so the sum is evaluated only between
runs. Positions are uint32 and ascend within a set. Set sizes range from 1 to the gene count - 1.
"""

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix, Vector

_WEIGHT, _START, _STOP, _TIE_BREAK = range(4)
# Heights are rounded to multiples of this, so that rounding error does not break their ties.
HEIGHT_UNIT = 2.0**-36


def build_steps(sorted_statistics: Vector, pool_ties: bool = True) -> Matrix:
    """Build `steps` from descending statistics. Without `pool_ties`, every run has length 1."""
    keys = -sorted_statistics if pool_ties else np.arange(sorted_statistics.size)
    bounds = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
    runs = np.column_stack([bounds[:-1], bounds[1:]]).repeat(np.diff(bounds), axis=0)
    weights = abs(sorted_statistics) / (abs(sorted_statistics).max() or 1.0)
    tie_breaks = np.log1p(np.arange(weights.size)) * (-HEIGHT_UNIT / 2 / np.log1p(weights.size))
    return np.column_stack([weights, runs, tie_breaks])


def reverse_steps(steps: Matrix) -> Matrix:
    """Return the steps of the negated ranking, whose peaks are the troughs of this one."""
    weights, starts, stops, _ = steps[::-1].T
    return np.column_stack([weights, len(steps) - stops, len(steps) - starts, steps[:, _TIE_BREAK]])


def compute_min_log_probabilities(heights: Vector, size: int, steps: Matrix) -> Vector:
    """Return lower bounds on the log probability that a random set reaches each attainable height.

    A set of size m with non-zero weight that lies within the top K of G genes has a peak of at
    least 1 - (K - m) / (G - m). A peak above 1/2 exceeds the depth of the trough.
    """
    from scipy.special import gammaln

    def compute_log_set_count(genes: Vector | int) -> Vector:
        return gammaln(genes + 1) - gammaln(size + 1) - gammaln(np.maximum(genes - size + 1, 0))

    max_position = size + (1 - np.maximum(heights, 0.5 + HEIGHT_UNIT)) * (len(steps) - size)
    top_count = steps[max_position.astype(np.int64), _START].astype(np.int64)
    zero_weight_count = np.flatnonzero(steps[:, _WEIGHT] == 0).searchsorted(top_count)
    log_within = np.maximum(compute_log_set_count(top_count), 0)
    with np.errstate(divide="ignore"):
        log_weighted = log_within + np.log1p(
            -np.exp(compute_log_set_count(zero_weight_count) - log_within)
        )
    return np.maximum(log_weighted, 0) - compute_log_set_count(len(steps))


def add_tie_breaks(heights: Vector, sets: Indices, steps: Matrix) -> Vector:
    """Lower each height by less than HEIGHT_UNIT / 2, and least for sets near the top.

    With many tied genes the heights form plateaus, on which this term gives the chains a gradient.
    """
    return heights + _compute_tie_breaks(sets, steps)


def sample_positions(n_genes: int, count: int, size: int, rng: np.random.Generator) -> Indices:
    """Sample `count` rows of `size` positions without replacement; any prefix is a random set."""
    return _sample_without_replacement(n_genes, rng.random((count, size)))


def compute_nested_heights(draws: Indices, sizes: Indices, steps: Matrix) -> Matrix:
    """Return the upper and lower heights of the prefixes of `draws`, as 2 × sizes × draws.

    A positive height is the magnitude of the enrichment score, which lies on that side. Otherwise
    the height is that side's extremum minus the other side's, in magnitude.

    `sizes` must ascend. Each draw is sorted once, then filtered from each size to the next smaller.
    """
    keys = (draws.astype(np.int64) << 32) | np.arange(draws.shape[1])
    keys.sort(axis=1)
    return _compute_nested_heights(keys, sizes, steps)


@kernel
def compute_peaks(positions: Indices, offsets: Indices, steps: Matrix) -> tuple[Vector, Indices]:
    """Return the peak and leading-edge size of each set `positions[offsets[s]:offsets[s + 1]]`."""
    peaks, leading_counts = np.empty(offsets.size - 1), np.empty(offsets.size - 1, dtype=np.int64)
    for s in range(peaks.size):
        members = positions[offsets[s] : offsets[s + 1]]
        peaks[s], _, leading_counts[s] = _compute_extrema(
            members, steps, _sum_member_steps(members, steps)[0]
        )
    return peaks, leading_counts


@kernel
def run_markov_chains(
    seeds: Indices,
    seed_keys: Matrix,
    threshold: Vector,
    steps: Matrix,
    bins: Indices,
    density: Vector,
    chain_length: int,
    n_moves: int,
    n_swaps: int,
    rng: np.random.Generator,
) -> tuple[Indices, Matrix, Vector]:
    """Run Markov chains that are uniform over the sets whose key exceeds `threshold`.

    A set's key is its height after `add_tie_breaks`, then a standard exponential variate that
    orders equal heights. Each seed yields `chain_length` sets, `n_moves` moves apart. A move makes
    `n_swaps` attempts to replace a random member by a position in a random row (start, stop) of
    `bins`. This
    proposal favours sets by the product of `density` over their positions, which the
    Metropolis-Hastings ratio corrects.

    Return the sets and their keys, grouped by chain, and each chain's acceptance rate.
    """
    n_chains, size = seeds.shape
    sets = np.empty((n_chains * chain_length, size), dtype=np.uint32)
    keys, acceptance_rates = np.empty((n_chains * chain_length, 2)), np.zeros(n_chains)
    is_member = np.zeros(len(steps), dtype=np.bool_)
    state, proposal = np.empty(size, dtype=np.uint32), np.empty(size, dtype=np.uint32)
    sorted_proposal, scratch = np.empty(size, dtype=np.uint32), np.empty(2 * size, dtype=np.uint32)
    slots = np.empty(n_swaps, dtype=np.uint32)
    for chain in range(n_chains):
        for i in range(size):
            state[i] = proposal[i] = seeds[chain, i]
            is_member[state[i]] = True
        height, tie_key = seed_keys[chain, 0], seed_keys[chain, 1]
        for row in range(chain * chain_length, (chain + 1) * chain_length):
            for _ in range(n_moves):
                ratio = 1.0
                for j in range(n_swaps):
                    # One variate has enough bits for the slot, the bin and the position in it.
                    variate = rng.random() * size
                    slot = slots[j] = np.uint32(variate)
                    variate = (variate - slot) * len(bins)
                    k = np.uint32(variate)
                    old_position, start, stop = proposal[slot], bins[k, 0], bins[k, 1]
                    new_position = np.uint32(start + np.uint32((variate - k) * (stop - start)))
                    if not is_member[new_position]:
                        is_member[old_position], is_member[new_position] = False, True
                        proposal[slot] = new_position
                        ratio *= density[old_position] / density[new_position]
                if rng.random() < ratio:
                    _sort_changed(state, proposal, scratch, sorted_proposal)
                    total, tie_break = _sum_member_steps(sorted_proposal, steps)
                    peak, depth, _ = _compute_extrema(sorted_proposal, steps, total)
                    new_height = _compute_height(peak, depth) + tie_break
                    if new_height > threshold[0] or (
                        new_height == threshold[0] and tie_key > threshold[1]
                    ):
                        height = new_height
                        acceptance_rates[chain] += 1 / (chain_length * n_moves)
                        for i in range(size):
                            state[i] = proposal[i] = sorted_proposal[i]
                        continue
                for j in range(n_swaps):
                    is_member[proposal[slots[j]]] = False
                for j in range(n_swaps):
                    proposal[slots[j]] = state[slots[j]]
                    is_member[state[slots[j]]] = True
            tie_key = (threshold[1] if height == threshold[0] else 0.0) - np.log(1 - rng.random())
            keys[row, 0], keys[row, 1] = height, tie_key
            for i in range(size):
                sets[row, i] = state[i]
        for i in range(size):
            is_member[state[i]] = False
    return sets, keys, acceptance_rates


@kernel
def _sort_changed(state: Indices, proposal: Indices, scratch: Indices, output: Indices) -> None:
    """Sort `proposal` into `output`, given that it differs from the sorted `state` in few slots."""
    # Unsigned indices avoid numba's check for negative indices.
    size, one = np.uint64(state.size), np.uint64(1)
    n_changed = n_unchanged = np.uint64(0)
    for i in range(state.size):
        scratch[size + n_changed] = output[n_unchanged] = proposal[i]
        n_changed += np.uint64(proposal[i] != state[i])
        n_unchanged += np.uint64(proposal[i] == state[i])
    # Ranking by counting is branch-free, and faster than a sort for so few values.
    for i in range(n_changed):
        position, rank = scratch[size + i], np.uint32(0)
        for j in range(n_changed):
            rank = np.uint32(rank + (scratch[size + j] < position))
        scratch[rank] = position
    while n_changed:
        n_changed -= one
        position = scratch[n_changed]
        while n_unchanged and output[n_unchanged - one] > position:
            output[n_unchanged + n_changed] = output[n_unchanged - one]
            n_unchanged -= one
        output[n_unchanged + n_changed] = position


@kernel
def _sum_member_steps(positions: Indices, steps: Matrix) -> tuple[float, float]:
    """Return a set's total weight and its mean tie-break term."""
    total = tie_break = 0.0
    for i in range(positions.size):
        total += steps[positions[i], _WEIGHT]
        tie_break += steps[positions[i], _TIE_BREAK]
    return total, tie_break / positions.size


@kernel
def _compute_tie_breaks(sets: Indices, steps: Matrix) -> Vector:
    tie_breaks = np.empty(len(sets))
    for s in range(tie_breaks.size):
        tie_breaks[s] = _sum_member_steps(sets[s], steps)[1]
    return tie_breaks


@kernel
def _compute_extrema(positions: Indices, steps: Matrix, total: float) -> tuple[float, float, int]:
    """Return the peak, the depth of the trough, and the number of members up to the peak.

    `total` is the members' total weight. Each member is treated as the first of its run for the
    trough, and as the last for the peak. For any other member of the run, that gives a less extreme
    value, so the extrema are unaffected.
    """
    if total == 0:
        return 0.0, 0.0, 0
    up_step, down_step = 1 / total, 1 / (len(steps) - positions.size)
    cumulative_weight = peak = depth = member_count = 0.0
    leading_count = 0
    for i in range(positions.size):
        position = positions[i]
        prior_depth = (
            steps[position, _START] - member_count
        ) * down_step - cumulative_weight * up_step
        cumulative_weight += steps[position, _WEIGHT]
        member_count += 1
        value = cumulative_weight * up_step - (steps[position, _STOP] - member_count) * down_step
        leading_count = i + 1 if value > peak else leading_count
        depth, peak = prior_depth if prior_depth > depth else depth, value if value > peak else peak
    return peak, depth, leading_count


@kernel
def _compute_height(peak: float, depth: float) -> float:
    difference = np.rint((peak - depth) / HEIGHT_UNIT)
    return float((np.rint(peak / HEIGHT_UNIT) if difference > 0 else difference) * HEIGHT_UNIT)


@kernel
def _sample_without_replacement(n_genes: int, uniforms: Matrix) -> Indices:
    draws = np.empty(uniforms.shape, dtype=np.uint32)
    pool = np.arange(n_genes)
    for row in range(uniforms.shape[0]):
        for i in range(uniforms.shape[1]):
            j = i + int(uniforms[row, i] * (n_genes - i))
            pool[i], pool[j] = pool[j], pool[i]
            draws[row, i] = pool[i]
    return draws


@kernel
def _compute_nested_heights(draws: Indices, sizes: Indices, steps: Matrix) -> Matrix:
    n_draws, max_size = draws.shape
    heights = np.empty((2, sizes.size, n_draws))
    positions = np.empty(max_size, dtype=np.uint32)
    draw_indices = np.empty(max_size, dtype=np.uint32)
    totals = np.empty(max_size)
    for row in range(n_draws):
        for i in range(max_size):
            positions[i], draw_indices[i] = draws[row, i] >> 32, draws[row, i] & 0xFFFFFFFF
            totals[draw_indices[i]] = steps[positions[i], _WEIGHT]
        for i in range(1, max_size):
            totals[i] += totals[i - 1]
        previous_size = max_size
        for k in range(sizes.size - 1, -1, -1):
            size, kept_count = sizes[k], np.uint64(0)
            for i in range(previous_size):
                draw_index = draw_indices[i]
                positions[kept_count], draw_indices[kept_count] = positions[i], draw_index
                kept_count += np.uint64(draw_index < size)
            previous_size = size
            peak, depth, _ = _compute_extrema(positions[:size], steps, totals[size - 1])
            heights[0, k, row] = _compute_height(peak, depth)
            heights[1, k, row] = _compute_height(depth, peak)
    return heights
