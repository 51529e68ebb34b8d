"""A sparse matrix, in memory or on disk, that is read in chunks of samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench.model.arrays import Indices, Mask, Matrix, Vector, as_readonly
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.utils.memory import BYTES_PER_MATRIX_VALUE, describe_memory_shortage

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_CPU_CACHE_VALUE_COUNT = 1 << 15
_ENTRIES_PER_CHUNK = 1 << 19
_MAX_SAMPLES_PER_CHUNK = 2048


@dataclass(frozen=True)
class MatrixSummary:
    """Statistics of the stored values. `min_value` and `max_value` are NaN if any value is.

    has_canonical_format: there are no explicit zeros, and each sample's gene indices are sorted
        and unique.
    """

    min_value: float
    max_value: float
    is_integer: bool
    has_canonical_format: bool


@dataclass(frozen=True, eq=False)
class SampleRows:
    """The stored samples × genes matrix, as numpy arrays or HDF5 datasets.

    `data`, `indices` and `indptr` form a CSR matrix. If `indices` is None, `data` is dense.
    """

    shape: tuple[int, int]
    data: Any
    indices: Any = None
    indptr: Any = None

    @property
    def samples_per_chunk(self) -> int:
        entries = self.data.size / max(self.shape[0], 1)
        return int(np.clip(_ENTRIES_PER_CHUNK / max(entries, 1), 1, _MAX_SAMPLES_PER_CHUNK))

    def read_entries(self, start: int, stop: int) -> tuple[Any, Indices, Indices]:
        """Return the CSR arrays of a range of samples. They are unvalidated, and may be views."""
        if self.indices is None:
            rows = np.asarray(self.data[start:stop])
            offsets = np.append(0, np.count_nonzero(rows, axis=1).cumsum())
            flat_indices = np.flatnonzero(rows)
            return rows.ravel()[flat_indices], flat_indices % self.shape[1], offsets
        first, last = int(self.indptr[start]), int(self.indptr[stop])
        return (
            self.data[first:last],
            self.indices[first:last],
            self.indptr[start : stop + 1] - first,
        )

    @cached_property
    def summary(self) -> MatrixSummary:
        """The summary. Also validates the indices: scipy and the kernels do not check bounds."""
        (n_samples, n_genes), step, indptr = self.shape, self.samples_per_chunk, self.indptr
        if indptr is not None and not (
            indptr.shape == (n_samples + 1,)
            and indptr[0] == 0
            and (indptr[1:] >= indptr[:-1]).all()
            and indptr[-1] <= min(self.data.size, self.indices.size)
        ):
            raise InputError(
                f"the sparse matrix is damaged: `indptr` must be {n_samples + 1} non-decreasing "
                f"offsets, from 0 to at most {self.data.size}."
            )
        if self.data.dtype.kind not in "biuf":
            raise InputError(f"a matrix must contain real numbers, got dtype {self.data.dtype}.")
        min_value = max_value = 0.0
        is_integer = has_canonical_format = True
        for start in range(0, n_samples, step):
            values, genes, offsets = self.read_entries(start, min(start + step, n_samples))
            if not values.size:
                continue
            if genes.min() < 0 or genes.max() >= n_genes:
                raise InputError(
                    f"the sparse matrix is damaged: `indices` must be from 0 to {n_genes - 1}, "
                    f"got {genes.min()} to {genes.max()}."
                )
            chunk_min, chunk_max = float(values.min()), float(values.max())
            min_value = np.minimum(min_value, chunk_min)
            max_value = np.maximum(max_value, chunk_max)
            is_integer = is_integer and (
                values.dtype.kind != "f" or (np.rint(values) == values).all()
            )
            is_increasing = np.ones(genes.size + 1, dtype=bool)
            np.greater(genes[1:], genes[:-1], out=is_increasing[1:-1])
            is_increasing[offsets] = True
            has_canonical_format = has_canonical_format and bool(
                is_increasing.all() and (chunk_min > 0 or values.all())
            )
        return MatrixSummary(min_value, max_value, bool(is_integer), has_canonical_format)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the values, because a worker on another machine cannot open the file."""
        return SampleRows, (self.shape, *self.read_entries(0, self.shape[0]))


@dataclass(frozen=True, eq=False)
class _RowMapping:
    """A chunk transform that maps genes to new rows, summing collisions. Row -1 drops a gene."""

    rows: Indices
    count: int

    @cached_property
    def _has_duplicates(self) -> bool:
        return bool(np.bincount(self.rows + 1)[1:].max(initial=0) > 1)

    def __call__(self, chunk: csr_array) -> csr_array:
        from scipy.sparse import csr_array

        genes = self.rows.take(chunk.indices)
        values = chunk.data
        if has_dropped_genes := genes.min(initial=0) < 0:
            values[genes < 0] = 0.0
            np.maximum(genes, 0, out=genes)
        chunk = csr_array((values, genes, chunk.indptr), shape=(chunk.shape[0], self.count))
        if has_dropped_genes:
            chunk.eliminate_zeros()
        if self._has_duplicates:
            chunk.sum_duplicates()
        return chunk


@dataclass(frozen=True, eq=False)
class SparseValues:
    """A lazy genes × samples matrix. Subsetting or reordering changes indices and copies no values.

    A chunk is a float64 CSR matrix of a few samples × all genes. It has no explicit zeros or
    duplicate entries, but its gene indices may be unsorted.

    positions: the row of each sample in `source`.
    steps: transforms applied to each chunk after reading. They may modify the chunk in place.
    """

    source: SampleRows
    n_genes: int
    positions: Indices
    steps: tuple[Callable[[csr_array], csr_array], ...] = ()

    @classmethod
    def from_matrix(cls, values: Any) -> SparseValues:
        """Wrap a genes × samples numpy or scipy matrix. Arrays and CSC matrices are not copied."""
        if isinstance(values, SparseValues):
            return values
        if isinstance(values, np.ndarray):
            return cls.from_sample_rows(SampleRows(values.T.shape, values.T))
        if values.format == "csr":  # validate first: `tocsc` does not check bounds
            SampleRows(values.shape, values.data, values.indices, values.indptr).summary  # noqa: B018
        columns = values.tocsc()
        layout = columns.data, columns.indices, columns.indptr
        return cls.from_sample_rows(SampleRows(columns.shape[::-1], *layout))

    @classmethod
    def from_sample_rows(cls, source: SampleRows) -> SparseValues:
        return cls(source, source.shape[1], np.arange(source.shape[0]))

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_genes, self.positions.size

    def take_samples(self, samples: Indices) -> SparseValues:
        return replace(self, positions=self.positions[samples])

    def take_genes(self, genes: Indices | Mask) -> SparseValues:
        old_rows = np.arange(self.n_genes)[genes]
        rows = np.full(self.n_genes, -1)
        rows[old_rows] = np.arange(old_rows.size)
        return self.map_rows(rows, old_rows.size)

    def map_rows(self, rows: Indices, count: int) -> SparseValues:
        """Map gene `g` to row `rows[g]`, or drop it if that is -1. Genes in one row are summed."""
        steps = self.steps
        if steps and isinstance(last := steps[-1], _RowMapping):
            rows, steps = np.append(rows, -1)[last.rows], steps[:-1]
        return replace(
            self, n_genes=count, steps=(*steps, _RowMapping(rows.astype(np.int32), count))
        )

    def with_transform(self, step: Callable[[csr_array], csr_array]) -> SparseValues:
        """Append a transform that treats each sample independently and preserves zeros."""
        return replace(self, steps=(*self.steps, step))

    def split_samples(self, max_chunk_size: int = _MAX_SAMPLES_PER_CHUNK) -> list[Indices]:
        """Return the sample indices of each chunk, in storage order."""
        order = np.argsort(self.positions, kind="stable")
        chunk_indices = self.positions[order] // min(max_chunk_size, self.source.samples_per_chunk)
        return np.split(order, np.flatnonzero(np.diff(chunk_indices)) + 1) if order.size else []

    def read_chunk(self, samples: Indices) -> csr_array:
        from scipy.sparse import csr_array

        positions = self.positions[samples]
        has_canonical_format = self.source.summary.has_canonical_format
        start = int(positions.min())
        stop = int(positions.max()) + 1
        values, genes, offsets = self.source.read_entries(start, stop)
        chunk = csr_array(
            (values.astype(np.float64), genes.astype(np.int32), offsets.astype(np.int32)),
            shape=(stop - start, self.source.shape[1]),
        )
        if not np.array_equal(positions, np.arange(start, stop)):
            chunk = chunk[positions - start]
        if not has_canonical_format:
            chunk.sum_duplicates()
            chunk.eliminate_zeros()
        for step in self.steps:
            chunk = step(chunk)
        return chunk

    def iter_chunks(self) -> Iterator[tuple[Indices, csr_array]]:
        return ((samples, self.read_chunk(samples)) for samples in self.split_samples())

    def compute_sample_totals(self) -> Vector:
        totals = np.empty(self.shape[1])
        for samples, chunk in self.iter_chunks():
            totals[samples] = chunk.sum(axis=1)
        return totals

    def sum_by_group(self, groups: Indices, count: int) -> Matrix:
        """Return genes × groups sums. `groups` is each sample's group, from 0 to `count` - 1."""
        sums = np.zeros((count, self.n_genes))
        for samples, chunk in self.iter_chunks():
            starts = np.repeat(
                groups[samples].astype(np.intp) * self.n_genes, np.diff(chunk.indptr)
            )
            np.add.at(sums.reshape(-1), starts + chunk.indices, chunk.data)
        return np.ascontiguousarray(sums.T)

    def describe_memory_shortage(self) -> str:
        """Return why the dense matrix does not fit in memory, or an empty string if it fits."""
        required_bytes = self.n_genes * self.shape[1] * BYTES_PER_MATRIX_VALUE
        if "dense" in vars(self) or not (shortage := describe_memory_shortage(required_bytes)):
            return ""
        return (
            f"needs all {self.n_genes:,} × {self.shape[1]:,} values as a dense matrix. "
            f"That {shortage}"
        )

    @cached_property
    def dense(self) -> Matrix:
        if reason := self.describe_memory_shortage():
            raise NotApplicableError(f"this step {reason} Keep fewer genes or samples.")
        values = np.empty(self.shape)
        for samples, chunk in self.iter_chunks():
            values[:, samples] = chunk.toarray().T
        return as_readonly(values)


def take_submatrix(
    values: Matrix | SparseValues,
    genes: Indices | Mask | None = None,
    samples: Indices | None = None,
) -> Matrix | SparseValues:
    """Return the rows `genes` and the columns `samples`. None selects all."""
    if isinstance(values, SparseValues):
        values = values if genes is None else values.take_genes(genes)
        return values if samples is None else values.take_samples(samples)
    if genes is None:
        return values if samples is None else values.take(samples, axis=1)
    rows = np.flatnonzero(genes) if np.asarray(genes).dtype == bool else genes
    if samples is None:
        return values.take(rows, axis=0)
    # Copy a few rows at a time, so that the intermediate array stays in the CPU cache.
    submatrix = np.empty((len(rows), len(samples)))
    step = _CPU_CACHE_VALUE_COUNT // values.shape[1] + 1
    for start in range(0, len(rows), step):
        row_slice = slice(start, start + step)
        # With the default `mode="raise"`, `take` would buffer `out`.
        values.take(rows[row_slice], axis=0).take(
            samples, axis=1, out=submatrix[row_slice], mode="wrap"
        )
    return submatrix
