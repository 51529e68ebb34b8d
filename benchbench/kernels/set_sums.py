"""Sums over each set's genes, for a dense matrix or a sparse chunk of samples."""

from typing import TYPE_CHECKING

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.gene_sets import GeneSets

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_NO_WEIGHTS = np.empty(0)
# Memberships are copied in fixed-width groups: a variable-length loop would cause a branch
# misprediction for each gene.
_COPY_WIDTH = 8
_BUFFER_SIZE = 2048


def compute_weighted_sums(expression: Matrix | csc_array, sets: GeneSets) -> Matrix:
    """Return the sets × samples weighted sums of genes × samples."""
    if isinstance(expression, np.ndarray):
        return sets.weighted_matrix @ expression
    return sum_entries_by_set(expression.data, expression.indices, expression.indptr, sets, True).T


def sum_entries_by_set(
    values: Vector, genes: Indices, offsets: Indices, sets: GeneSets, weighted: bool = False
) -> Matrix:
    """Return samples × sets sums, from the data, indices and indptr of CSR samples × genes."""
    set_indices, starts = sets.by_gene
    weights = sets.weights_by_gene if weighted and sets.weights is not None else _NO_WEIGHTS
    sums = np.zeros((offsets.size - 1, len(sets)))
    _accumulate_entries(values, genes, offsets, set_indices, starts, weights, sums)
    return sums


@kernel
def _accumulate_entries(
    values: Vector,
    genes: Indices,
    offsets: Indices,
    set_indices: Indices,
    starts: Indices,
    weights: Vector,
    sums: Matrix,
) -> None:
    capacity = _BUFFER_SIZE + sums.shape[1] + _COPY_WIDTH
    memberships, terms = np.empty(capacity, dtype=np.uint32), np.empty(capacity)
    for row in range(sums.shape[0]):
        row_sums, k, stop = sums[row], np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        while k < stop:
            buffered_count = 0
            while k < stop and buffered_count < _BUFFER_SIZE:
                gene, value = np.uint32(genes[k]), values[k]
                start = starts[gene]
                count = starts[np.uint32(gene + 1)] - start
                for i in range(_COPY_WIDTH):
                    memberships[np.uint64(buffered_count + i)] = start + i
                for i in range(_COPY_WIDTH):
                    terms[np.uint64(buffered_count + i)] = value
                for i in range(_COPY_WIDTH, count):
                    memberships[np.uint64(buffered_count + i)] = start + i
                    terms[np.uint64(buffered_count + i)] = value
                buffered_count += count
                k += np.uint64(1)
            if weights.size:
                for i in range(buffered_count):
                    terms[i] *= weights[memberships[i]]
            for i in range(buffered_count):
                row_sums[np.uint32(set_indices[memberships[i]])] += terms[i]
