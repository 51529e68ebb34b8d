"""Stable sort orders and ranks along the rows of a matrix, at the speed of `numpy.sort`.

`numpy.sort` uses SIMD and is several times faster than any argsort. The leading bits of each value
and its index are therefore packed into one integer key. After the keys are sorted, the few values
that differ only in their trailing bits are sorted again.
"""

import numpy as np
from numpy.typing import NDArray

from benchbench.kernels.compiled import kernel
from benchbench.kernels.threads import split_range
from benchbench.model.arrays import Indices, Matrix, as_readonly

_Keys = NDArray[np.int64]

_VALUES_PER_CHUNK = 1 << 15
_MAGNITUDE_MASK = (1 << 63) - 1


def compute_descending_order(rows: Matrix) -> Indices:
    """Return the int32 indices that sort each row in descending order. The sort is stable.

    Infinities are allowed, NaN is not, and -0.0 equals 0.0.
    """
    bits = _as_rows(rows).view(np.int64)
    row_count, length = bits.shape
    index_mask = (1 << length.bit_length()) - 1
    order = np.empty(bits.shape, dtype=np.int32)
    chunk_size = max(1, _VALUES_PER_CHUNK // max(length, 1))
    scratch = np.empty((min(chunk_size, row_count), length), dtype=np.int64)
    for chunk in split_range(row_count, chunk_size):
        keys = scratch[: chunk.stop - chunk.start]
        _pack_keys(bits[chunk], index_mask, keys)
        keys.sort(axis=1)
        _unpack_keys(keys, bits[chunk], index_mask, order[chunk])
    return order


def compute_descending_integer_order(rows: Matrix, bound: int) -> Indices:
    """Return the descending order by counting sort, for integers in [-bound, bound] (unchecked)."""
    if bound > 4 * rows.shape[1]:
        return compute_descending_order(rows)
    order = np.empty(rows.shape, dtype=np.int32)
    _fill_counting_order(_as_rows(rows), bound, order)
    return order


def compute_average_ranks(rows: Matrix) -> Matrix:
    """Return each row's ascending ranks, starting at 1, with ties averaged."""
    return compute_ranks_from_order(rows, compute_descending_order(rows))


def compute_ranks_from_order(rows: Matrix, order: Indices, tie_fraction: float = 0.5) -> Matrix:
    """Return ascending ranks, given the `order` from `compute_descending_order`.

    `tie_fraction` sets the rank of tied values, from 0.0 (their minimum) to 1.0 (their maximum).
    """
    ranks = np.empty(order.shape)
    _fill_ranks(_as_rows(rows), order, tie_fraction, ranks)
    return ranks


def _as_rows(rows: Matrix) -> Matrix:
    """Convert to a single array type, so that each kernel compiles once."""
    return as_readonly(np.ascontiguousarray(rows, dtype=np.float64))


@kernel
def _compute_descending_key(bits: int) -> int:
    """Return an integer that decreases as the double with these bits increases; 0 for ±0.0."""
    magnitude = bits & _MAGNITUDE_MASK
    return magnitude if bits < 0 else -magnitude


@kernel
def _pack_keys(bits: _Keys, index_mask: int, keys: _Keys) -> None:
    for row in range(bits.shape[0]):
        for i in range(bits.shape[1]):
            keys[row, i] = (_compute_descending_key(bits[row, i]) & ~index_mask) | i


@kernel
def _unpack_keys(keys: _Keys, bits: _Keys, index_mask: int, order: Indices) -> None:
    length = keys.shape[1]
    for row in range(keys.shape[0]):
        row_keys = keys[row]
        tie_count = 0
        for i in range(length - 1):
            tie_count += (row_keys[i] & ~index_mask) == (row_keys[i + 1] & ~index_mask)
        start = 0
        while tie_count:
            stop = start + 1
            leading_bits = row_keys[start] & ~index_mask
            while stop < length and row_keys[stop] & ~index_mask == leading_bits:
                stop += 1
            if stop > start + 1:
                _sort_by_trailing_bits(row_keys[start:stop], bits[row], index_mask)
                tie_count -= stop - start - 1
            start = stop
        for i in range(length):
            order[row, i] = row_keys[i] & index_mask


@kernel
def _sort_by_trailing_bits(run: _Keys, bits: _Keys, index_mask: int) -> None:
    """Sort keys with equal leading bits by Shell sort, since numba's sort is slow to compile."""
    is_sorted = True
    previous_key = 0
    for i in range(run.size):
        index = run[i] & index_mask
        run[i] = ((_compute_descending_key(bits[index]) & index_mask) << 32) | index
        is_sorted &= run[i] >= previous_key
        previous_key = run[i]
    gap = run.size
    while not is_sorted:
        gap = gap // 3 + 1
        for i in range(gap, run.size):
            key, j = run[i], i
            while j >= gap and run[j - gap] > key:
                run[j] = run[j - gap]
                j -= gap
            run[j] = key
        is_sorted = gap == 1


@kernel
def _fill_ranks(rows: Matrix, order: Indices, tie_fraction: float, ranks: Matrix) -> None:
    length = rows.shape[1]
    for row in range(rows.shape[0]):
        values, indices, row_ranks = rows[row], order[row], ranks[row]
        start = 0
        while start < length:
            first_index = np.uint32(indices[start])
            stop = start + 1
            while stop < length and values[np.uint32(indices[stop])] == values[first_index]:
                stop += 1
            rank = length - stop + 1 + tie_fraction * (stop - start - 1)
            row_ranks[first_index] = rank
            for i in range(start + 1, stop):
                row_ranks[indices[i]] = rank
            start = stop


@kernel
def _fill_counting_order(rows: Matrix, bound: int, order: Indices) -> None:
    next_position = np.empty(2 * bound + 1, dtype=np.uint32)
    bins = np.empty(rows.shape[1], dtype=np.uint32)
    for row in range(rows.shape[0]):
        for i in range(bins.size):
            bins[i] = bound - np.int32(rows[row, i])
        for b in range(next_position.size):
            next_position[b] = 0
        for i in range(bins.size):
            next_position[bins[i]] += 1
        offset = 0
        for b in range(next_position.size):
            count = next_position[b]
            next_position[b] = offset
            offset += count
        for i in range(bins.size):
            order[row, next_position[bins[i]]] = i
            next_position[bins[i]] += 1
