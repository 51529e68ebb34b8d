"""Per-set sums for rank-based scores, from dense or sparse samples × genes."""

from typing import TYPE_CHECKING

import numpy as np

from benchbench.kernels.order import compute_descending_order, compute_ranks_from_order
from benchbench.kernels.set_sums import sum_entries_by_set
from benchbench.kernels.sparse_order import compute_sparse_ranks, find_top_genes
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.gene_sets import GeneSets

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def compute_rank_sums(
    samples: Matrix | csr_array, sets: GeneSets, tie_fraction: float, min_rank: int = 1
) -> Matrix:
    """Return samples × sets sums of ascending ranks, each clipped below at `min_rank`."""
    if isinstance(samples, np.ndarray):
        ranks = compute_ranks_from_order(samples, compute_descending_order(samples), tie_fraction)
        return sets.sum((np.maximum(ranks, min_rank, out=ranks) if min_rank > 1 else ranks).T).T
    ranks, _, zero_ranks, _ = compute_sparse_ranks(samples, tie_fraction)
    np.maximum(ranks, min_rank, out=ranks)
    np.maximum(zero_ranks, min_rank, out=zero_ranks)
    ranks -= np.repeat(zero_ranks, np.diff(samples.indptr))
    sums = sum_entries_by_set(ranks, samples.indices, samples.indptr, sets)
    sums += np.outer(zero_ranks, sets.sizes)
    return sums


def sum_top_gene_weights(
    samples: Matrix | csr_array, sets: GeneSets, top_weights: Vector
) -> Matrix:
    """Return samples × sets sums in which a sample's i-th highest gene weighs `top_weights[i]`.

    Ties are broken by gene index.
    """
    n_samples, top_count = samples.shape[0], top_weights.size
    is_dense = isinstance(samples, np.ndarray)
    genes = (
        compute_descending_order(samples)[:, :top_count]
        if is_dense
        else find_top_genes(samples, top_count)
    )
    offsets = top_count * np.arange(n_samples + 1, dtype=np.int32)
    return sum_entries_by_set(np.tile(top_weights, n_samples), genes.flatten(), offsets, sets)
