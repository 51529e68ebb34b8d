"""Means and variances of genes and of samples, for dense and sparse matrices."""

import numpy as np

from benchbench.kernels.compiled import kernel, reduction_kernel
from benchbench.model.arrays import Indices, Matrix, Vector, as_readonly
from benchbench.model.sparse import SparseValues

_MIN_SD = 1e-10


def compute_gene_sds(values: Matrix) -> Vector:
    """Return each row's standard deviation; 0 if it is below 1e-10 or there is only one sample."""
    return _compute_row_sds(as_readonly(values))


def compute_sparse_gene_moments(values: SparseValues) -> tuple[Vector, Vector]:
    """Return each gene's mean, and its standard deviation as in `compute_gene_sds`."""
    n_genes, n_samples = values.shape
    moments = np.zeros((n_genes, 3))
    for _, chunk in values.iter_chunks():
        _update_moments(chunk.data, chunk.indices, moments)
    entry_counts, means, squares = moments.T
    squares += means**2 * entry_counts * (n_samples - entry_counts) / n_samples
    sds = np.sqrt(squares / max(n_samples - 1, 1))
    return means * entry_counts / n_samples, np.where(sds >= _MIN_SD, sds, 0.0)


@reduction_kernel
def compute_sparse_sample_moments(
    values: Vector, offsets: Indices, n_genes: int
) -> tuple[Vector, Vector]:
    """Return each sample's mean and centred sum of squares (exactly 0 if it is constant)."""
    means, squares = np.empty(offsets.size - 1), np.empty(offsets.size - 1)
    for row in range(means.size):
        entries = values[offsets[row] : offsets[row + 1]]
        total = entry_squares = 0.0
        unequal_count = 0 if entries.size in (0, n_genes) else 1
        for i in range(entries.size):
            total += entries[i]
            unequal_count += entries[i] != entries[0]
        mean = total / n_genes
        for i in range(entries.size):
            entry_squares += (entries[i] - mean) ** 2
        means[row] = mean
        squares[row] = entry_squares + (n_genes - entries.size) * mean**2 if unequal_count else 0.0
    return means, squares


@kernel
def _update_moments(values: Vector, genes: Indices, moments: Matrix) -> None:
    """Update each gene's count, mean and sum of squares of stored values (Welford's algorithm)."""
    for k in range(values.size):
        g = np.uint32(genes[k])
        delta = values[k] - moments[g, 1]
        moments[g, 0] += 1
        moments[g, 1] += delta / moments[g, 0]
        moments[g, 2] += delta * (values[k] - moments[g, 1])


@kernel
def _compute_row_sds(values: Matrix) -> Vector:
    n_genes, n_samples = values.shape
    sds = np.empty(n_genes)
    for g in range(n_genes):
        # Subtracting the first sample makes a constant gene exactly 0 at any magnitude.
        origin, mean, squares = values[g, 0], 0.0, 0.0
        for j in range(n_samples):
            mean += values[g, j] - origin
        mean /= n_samples
        for j in range(n_samples):
            squares += (values[g, j] - origin - mean) ** 2
        sd = np.sqrt(squares / (n_samples - 1))
        sds[g] = sd if sd >= _MIN_SD else 0.0
    return sds
