"""Ranks and sort positions in a sparse chunk of samples × genes, by counting distinct values.

The results equal those of `kernels.order` on the dense chunk. A chunk must have no explicit zeros
and no duplicate entries.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Vector

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class SparseRanks(NamedTuple):
    """Ranks of the stored entries and of the implicit zeros.

    ranks: per entry, ascending from 1.
    positions: per entry, its index in the descending order, with ties in storage order.
    zero_ranks: per sample, the rank of its zeros.
    positive_counts: per sample, the number of genes that sort before the zeros.
    """

    ranks: Vector
    positions: Indices
    zero_ranks: Vector
    positive_counts: Indices


def compute_sparse_ranks(chunk: csr_array, tie_fraction: float = 0.5) -> SparseRanks:
    """Rank each sample. `tie_fraction` is as in `order.compute_ranks_from_order`."""
    n_samples, n_genes = chunk.shape
    result = SparseRanks(
        np.empty(chunk.nnz),
        np.empty(chunk.nnz, np.int32),
        np.empty(n_samples),
        np.empty(n_samples, np.int32),
    )
    _fill_sparse_ranks(
        chunk.data, chunk.data.view(np.uint64), chunk.indptr, n_genes, tie_fraction, *result
    )
    return result


def sort_gene_indices(chunk: csr_array) -> csr_array:
    """Return a copy with sorted indices, many times faster than scipy's `sort_indices`."""
    values, genes = np.empty_like(chunk.data), np.empty_like(chunk.indices)
    _sort_genes(chunk.data, chunk.indices, chunk.indptr, chunk.shape[1], values, genes)
    return type(chunk)((values, genes, chunk.indptr), shape=chunk.shape)


def find_top_genes(chunk: csr_array, top: int) -> Indices:
    """Return the first `top` columns of the dense chunk's descending order."""
    chunk = sort_gene_indices(chunk)
    _, positions, _, positive_counts = compute_sparse_ranks(chunk)
    order = np.empty((chunk.shape[0], top + 1), dtype=np.int32)
    _fill_top_genes(chunk.indices, chunk.indptr, positions, positive_counts, chunk.shape[1], order)
    return order[:, :top]


@kernel
def _count_set_bits(word: np.uint64) -> np.uint64:
    """Count the set bits. LLVM compiles this pattern to one popcount instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@kernel
def _sort_genes(
    values: Vector,
    genes: Indices,
    offsets: Indices,
    n_genes: int,
    new_values: Vector,
    new_genes: Indices,
) -> None:
    """Sort with a bitmap of the stored genes: a gene's position is the count of lower set bits."""
    words = np.zeros(n_genes // 64 + 1, np.uint64)
    word_offsets = np.empty(n_genes // 64 + 1, np.uint64)
    one, six, bit_mask = np.uint64(1), np.uint64(6), np.uint64(63)
    for row in range(offsets.size - 1):
        start, stop = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        for k in range(start, stop):
            gene = np.uint64(genes[k])
            words[gene >> six] |= one << (gene & bit_mask)
        position = start
        for w in range(words.size):
            word_offsets[w] = position
            position += _count_set_bits(words[w])
        for k in range(start, stop):
            gene = np.uint64(genes[k])
            position = word_offsets[gene >> six] + _count_set_bits(
                words[gene >> six] & ((one << (gene & bit_mask)) - one)
            )
            new_values[position], new_genes[position] = values[k], genes[k]
        words.fill(0)


@kernel
def _fill_sparse_ranks(
    values: Vector,
    bits: Indices,
    offsets: Indices,
    n_genes: int,
    tie_fraction: float,
    ranks: Vector,
    positions: Indices,
    zero_ranks: Vector,
    positive_counts: Indices,
) -> None:
    max_length = 1
    for row in range(offsets.size - 1):
        max_length = max(max_length, offsets[row + 1] - offsets[row])
    hash_bits = 4
    while 1 << hash_bits < 2 * max_length:
        hash_bits += 1
    # A hash table of the sample's distinct values. No entry is 0, so 0 marks a free slot.
    keys = np.zeros(1 << hash_bits, dtype=np.uint64)
    counts = np.zeros(1 << hash_bits, dtype=np.int32)
    shift, mask = np.uint64(64 - hash_bits), np.uint64((1 << hash_bits) - 1)
    slot_ranks, slot_offsets = np.empty(1 << hash_bits), np.empty(1 << hash_bits, dtype=np.int32)
    slots, used_slots = np.empty(max_length, dtype=np.uint32), np.empty(max_length, dtype=np.uint32)
    negated_values = np.empty(max_length)
    for row in range(offsets.size - 1):
        start, length, distinct_count = offsets[row], offsets[row + 1] - offsets[row], 0
        for i in range(length):
            k = np.uint64(start + i)
            slot = (bits[k] * _HASH_MULTIPLIER) >> shift
            while keys[slot] != bits[k]:
                if keys[slot]:
                    slot = (slot + np.uint64(1)) & mask
                else:
                    keys[slot] = bits[k]
                    used_slots[distinct_count] = slot
                    negated_values[distinct_count] = -values[k]
                    distinct_count += 1
            slots[i], positions[k] = slot, counts[slot]
            counts[slot] += 1
        zero_count, offset, n_positive = n_genes - length, 0, 0
        for value_index in np.argsort(negated_values[:distinct_count]):
            used_slot = used_slots[value_index]
            tie_count, is_negative = counts[used_slot], negated_values[value_index] > 0
            slot_offsets[used_slot] = offset + zero_count * is_negative
            slot_ranks[used_slot] = (
                n_genes - slot_offsets[used_slot] - tie_count + 1 + tie_fraction * (tie_count - 1)
            )
            offset += tie_count
            n_positive += 0 if is_negative else tie_count
            keys[used_slot], counts[used_slot] = 0, 0
        positive_counts[row] = n_positive
        zero_ranks[row] = (
            length - n_positive + 1 + tie_fraction * (zero_count - 1) if zero_count else 1
        )
        for i in range(length):
            k = np.uint64(start + i)
            ranks[k] = slot_ranks[slots[i]]
            positions[k] += slot_offsets[slots[i]]


@kernel
def _fill_top_genes(
    genes: Indices,
    offsets: Indices,
    positions: Indices,
    positive_counts: Indices,
    n_genes: int,
    order: Indices,
) -> None:
    """Fill `order` with the top genes. Its last column is scratch space for all other genes."""
    top = order.shape[1] - 1
    for row in range(order.shape[0]):
        k, stop = offsets[row], offsets[row + 1]
        position, gene = positive_counts[row], 0
        while position < top and gene < n_genes:
            is_stored = k < stop and genes[k] == gene
            order[row, position] = gene
            position += not is_stored
            k += is_stored
            gene += 1
        for i in range(offsets[row], stop):
            order[row, np.uint32(min(positions[i], top))] = genes[i]
