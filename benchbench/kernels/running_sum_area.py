"""The area under the running sum (the ssGSEA score), in closed form."""

from typing import TYPE_CHECKING

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.kernels.order import compute_descending_order, compute_ranks_from_order
from benchbench.kernels.set_sums import sum_entries_by_set
from benchbench.kernels.sparse_order import compute_sparse_ranks, sort_gene_indices
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.gene_sets import GeneSets

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LANES = 64


def compute_running_sum_areas(
    samples: Matrix | csr_array, rank_weights: Vector, sets: GeneSets
) -> Matrix:
    """Return the running sum's total over all positions (samples × sets); NaN for a full set.

    A gene's weight is `rank_weights[floor(rank)]`. Its step contributes once for each position from
    its own to the last, so the area follows from three sums over the set: of that position count
    times the weight, of the weight, and of the position count.
    """
    if isinstance(samples, np.ndarray):
        order = compute_descending_order(samples)
        ranks = compute_ranks_from_order(samples, order)
        weighted_sum, total, position_sum = _compute_dense_sums(
            order, ranks, rank_weights, sets.members, sets.offsets
        )
    else:
        weighted_sum, total, position_sum = _compute_sparse_sums(
            sort_gene_indices(samples), rank_weights, sets
        )
    n_genes = sets.n_genes
    nonmember_counts = np.where(sets.sizes < n_genes, n_genes - sets.sizes, np.nan)
    with np.errstate(invalid="ignore"):  # an empty set
        return (
            weighted_sum / total - (n_genes * (n_genes + 1) // 2 - position_sum) / nonmember_counts
        )


def _compute_sparse_sums(
    chunk: csr_array, rank_weights: Vector, sets: GeneSets
) -> tuple[Matrix, Matrix, Matrix]:
    """Compute the three sums as if every member were 0, then correct for the stored entries."""
    ranks, positions, zero_ranks, positive_counts = compute_sparse_ranks(chunk)
    genes, offsets, lengths = chunk.indices, chunk.indptr, np.diff(chunk.indptr)
    zero_weights = rank_weights[zero_ranks.astype(np.intp)]
    excess_weights = rank_weights.take(ranks.astype(np.intp)) - np.repeat(zero_weights, lengths)
    remaining = sets.n_genes - positions.astype(np.float64)
    # A zero comes after the positive values, and after the zeros of earlier genes.
    after_positives = sets.n_genes - positive_counts
    remaining_if_zero = (
        np.repeat(after_positives - offsets[:-1], lengths) - genes + np.arange(chunk.nnz)
    )
    position_sum = sum_entries_by_set(remaining - remaining_if_zero, genes, offsets, sets)
    position_sum += np.outer(after_positives, sets.sizes) - sets.sum(np.arange(float(sets.n_genes)))
    prefix_counts = np.empty((sets.n_genes + 1, _LANES), dtype=np.int32)
    _add_earlier_entries(genes, offsets, sets.members, sets.offsets, prefix_counts, position_sum)
    weighted_sum = (
        sum_entries_by_set(excess_weights * remaining, genes, offsets, sets)
        + zero_weights[:, None] * position_sum
    )
    total = sum_entries_by_set(excess_weights, genes, offsets, sets) + np.outer(
        zero_weights, sets.sizes
    )
    return weighted_sum, total, position_sum


@kernel
def _add_earlier_entries(
    genes: Indices,
    starts: Indices,
    members: Indices,
    offsets: Indices,
    prefix_counts: Indices,
    sums: Matrix,
) -> None:
    """Add to `sums`, for each member, the sample's number of stored genes of lower index.

    `prefix_counts` is scratch space of shape (genes + 1, SIMD lanes), with one sample per lane.
    """
    width = prefix_counts.shape[1]
    flat_counts, lanes = prefix_counts.reshape(-1), np.empty(width, dtype=np.int64)
    for start in range(0, len(sums), width):
        sample_count = min(width, len(sums) - start)
        flat_counts[:] = 0
        for j in range(sample_count):
            for k in range(starts[start + j], starts[start + j + 1]):
                prefix_counts[np.uint32(genes[k] + 1), j] = 1
        lanes[:] = 0
        for gene in range(len(prefix_counts)):
            for j in range(width):
                lanes[j] += prefix_counts[gene, j]
                prefix_counts[gene, j] = lanes[j]
        for s in range(offsets.size - 1):
            lanes[:] = 0
            for k in range(offsets[s], offsets[s + 1]):
                row = np.uint32(members[np.uint64(k)])
                for j in range(width):
                    lanes[j] += prefix_counts[row, j]
            for j in range(sample_count):
                sums[start + j, s] += lanes[j]


@kernel
def _compute_dense_sums(
    order: Indices, ranks: Matrix, rank_weights: Vector, members: Indices, offsets: Indices
) -> Matrix:
    n_rows, n_genes = order.shape
    sums = np.empty((3, n_rows, offsets.size - 1))
    remaining = np.empty(n_genes, dtype=np.uint32)
    for row in range(n_rows):
        for i in range(n_genes):
            remaining[np.uint32(order[row, i])] = n_genes - i
        for s in range(offsets.size - 1):
            weighted_sum = total = 0.0
            position_sum = 0
            for k in range(offsets[s], offsets[s + 1]):
                gene = np.uint32(members[np.uint64(k)])
                weight = rank_weights[np.uint32(ranks[row, gene])]
                weighted_sum += weight * remaining[gene]
                total += weight
                position_sum += remaining[gene]
            sums[0, row, s], sums[1, row, s], sums[2, row, s] = weighted_sum, total, position_sum
    return sums
