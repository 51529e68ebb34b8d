"""The running sum of GSEA and related methods, for all sets in one pass over the ranking.

Along a ranking of G genes, the sum for a set of size m increases at each member by that gene's
fraction of the members' total weight, and decreases by 1 / (G - m) at every other gene. It stays at
0 if all members have weight 0, and is NaN for an empty set or a set of all genes.
"""

from typing import NamedTuple

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix, Vector, as_readonly
from benchbench.model.gene_sets import GeneSets

# Columns of a set's state, which fits in one cache line.
_UP, _DOWN, _CUMULATIVE, _PEAK, _TROUGH = range(5)
# A peak and a trough this close in magnitude are tied, so rounding does not decide the sign.
EXTREMA_TIE_TOLERANCE = 1e-12


class RunningSumExtrema(NamedTuple):
    """The maximum (>= 0) and minimum (<= 0) of each running sum, as rankings × sets."""

    peak: Matrix
    trough: Matrix

    def get_enrichment_scores(self) -> Matrix:
        """Return the extremum of larger magnitude; in a tie, the trough."""
        return np.where(self.peak > EXTREMA_TIE_TOLERANCE - self.trough, self.peak, self.trough)


def compute_running_sum(order: Indices, statistics: Matrix, sets: GeneSets) -> RunningSumExtrema:
    """Return the extrema along each row of `order`; gene `g` weighs `abs(statistics[row, g])`."""
    return _compute_extrema(order, statistics, False, sets)


def compute_running_sum_by_position(
    order: Indices, weights: Vector, sets: GeneSets
) -> RunningSumExtrema:
    """Return the extrema along each row of `order`; position `i` weighs `abs(weights[i])`."""
    return _compute_extrema(order, weights[None, :], True, sets)


def _compute_extrema(
    order: Indices, weights: Matrix, by_position: bool, sets: GeneSets
) -> RunningSumExtrema:
    shape = (order.shape[0], len(sets))
    extrema = RunningSumExtrema(np.empty(shape), np.empty(shape))
    weights = as_readonly(np.ascontiguousarray(weights, dtype=np.float64))
    _fill_extrema(order, weights, by_position, sets.members, sets.offsets, *sets.by_gene, *extrema)
    return extrema


@kernel
def _fill_extrema(
    order: Indices,
    weights: Matrix,
    by_position: bool,
    members: Indices,
    offsets: Indices,
    sets_of_gene: Indices,
    starts: Indices,
    peak: Matrix,
    trough: Matrix,
) -> None:
    # Unsigned indices avoid numba's check for negative indices.
    n_genes, n_sets = order.shape[1], offsets.size - 1
    is_member = np.empty(n_genes, dtype=np.uint8)
    for g in range(n_genes):
        is_member[g] = starts[g + 1] > starts[g]
    positions = np.empty(n_genes, dtype=np.uint32)
    gene_weights = np.empty(n_genes)
    state = np.empty((n_sets, 5))
    for row in range(order.shape[0]):
        genes = order[row]
        member_count = 0
        for i in range(n_genes):
            positions[np.uint32(member_count)] = i
            member_count += is_member[np.uint32(genes[i])]
        for i in range(member_count):
            gene = np.uint32(genes[positions[i]])
            gene_weights[gene] = abs(
                weights[0, positions[i]] if by_position else weights[row, gene]
            )

        for s in range(n_sets):
            total = 0.0
            for k in range(offsets[s], offsets[s + 1]):
                total += gene_weights[np.uint32(members[np.uint64(k)])]
            nonmember_count = n_genes - (offsets[s + 1] - offsets[s])
            state[s, _UP] = 1.0 / total if total > 0 else 0.0
            state[s, _DOWN] = 1.0 / nonmember_count if total > 0 else 0.0
            state[s, _CUMULATIVE] = state[s, _PEAK] = state[s, _TROUGH] = 0.0

        # Every preceding gene counts as a step down, so a member also cancels its own step.
        for i in range(member_count):
            gene = np.uint32(genes[positions[i]])
            weight, position = gene_weights[gene], float(positions[i])
            for k in range(starts[gene], starts[gene + 1]):
                t = np.uint32(sets_of_gene[np.uint64(k)])
                down, step = state[t, _DOWN], weight * state[t, _UP]
                value = state[t, _CUMULATIVE] - position * down
                state[t, _CUMULATIVE] += step + down
                state[t, _TROUGH] = min(state[t, _TROUGH], value)
                state[t, _PEAK] = max(state[t, _PEAK], value + step)

        for s in range(n_sets):
            is_defined = 0 < offsets[s + 1] - offsets[s] < n_genes
            peak[row, s] = state[s, _PEAK] if is_defined else np.nan
            trough[row, s] = state[s, _TROUGH] if is_defined else np.nan
