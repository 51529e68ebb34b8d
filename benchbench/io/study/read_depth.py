"""Use read depth to find the expressed genes and to detect single-cell matrices."""

from math import ceil

import numpy as np

from benchbench.model.arrays import Mask, Matrix
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.model_matrix import compute_residuals
from benchbench.model.sparse import SparseValues, take_submatrix

MIN_READ_COUNT = 10
_SAMPLE_FRACTION_WITHOUT_DESIGN = 0.25
# Above this group size, only a fraction must express a gene (Chen, Lun and Smyth 2016).
_LARGE_GROUP_SIZE, _LARGE_GROUP_FRACTION = 10, 0.7
_MIN_CELL_COUNT, _INSPECTED_CELL_COUNT, _MAX_BULK_SAMPLE_COUNT = 20, 100, 1000


def compute_min_sample_count(design: Design | None, n_samples: int) -> int:
    """Return how many samples must express a gene: about the size of the smaller group."""
    if design is None:
        return ceil(_SAMPLE_FRACTION_WITHOUT_DESIGN * n_samples)
    if design.has_groups:
        group_size = float(min(design.n_cases, design.n_controls))
    else:
        # With two groups of m samples, each has a leverage of 1 / (2 m) on the contrast.
        tested_basis = np.linalg.qr(compute_residuals(design.tested, design.untested_basis))[0]
        group_size = max(2.0, 0.5 / np.square(tested_basis).sum(axis=1).max())
    return ceil(
        min(
            group_size, _LARGE_GROUP_SIZE + _LARGE_GROUP_FRACTION * (group_size - _LARGE_GROUP_SIZE)
        )
        - 1e-6
    )


def find_expressed_genes(data: Dataset) -> tuple[Mask, str]:
    """Return which genes have 10 reads at the shallow library size in enough samples, and the rule.

    Below that, a gene's log value and rank depend on sequencing depth. The design determines only
    the number of samples, so the filter is invariant to label permutations.
    """
    min_sample_count = compute_min_sample_count(data.design, data.n_samples)
    library_sizes = data.values.sum(axis=0)
    if not library_sizes.any():
        return np.zeros(data.n_genes, dtype=bool), "no reads at all"
    # The median of the smallest libraries, in case one group was sequenced less deeply.
    shallow_size = float(np.median(np.sort(library_sizes[library_sizes > 0])[:min_sample_count]))
    min_counts = np.where(
        library_sizes > 0, MIN_READ_COUNT * library_sizes / shallow_size * (1 - 1e-12), np.inf
    )
    rule = f"{MIN_READ_COUNT * 1e6 / shallow_size:,.3g} counts per million"
    rule += (
        f" ({MIN_READ_COUNT} reads in a shallow library) in {min_sample_count:,} or more samples"
    )
    return np.count_nonzero(data.values >= min_counts, axis=1) >= min_sample_count, rule


def is_single_cell_matrix(values: Matrix | SparseValues) -> bool:
    """Return whether the columns look like single cells: mostly zeros, and otherwise low counts.

    Deeply sequenced cells have high counts but even more zeros. After normalisation, the counts of
    1 still share the cell's minimum value. With 1,000 or more columns, low counts are sufficient.
    """
    if values.shape[1] < _MIN_CELL_COUNT:
        return False
    if isinstance(values, np.ndarray) and values[:: len(values) // 100 + 1].all():
        return False
    subsample = take_submatrix(
        values, None, np.arange(0, values.shape[1], ceil(values.shape[1] / _INSPECTED_CELL_COUNT))
    )
    max_density = 0.5 if values.shape[1] < _MAX_BULK_SAMPLE_COUNT else 0.9
    if isinstance(subsample, np.ndarray):
        entry_count = np.count_nonzero(subsample.any(axis=1)) * subsample.shape[1]
        if np.count_nonzero(subsample) > max_density * entry_count:
            return False
    from scipy.sparse import vstack

    cells = vstack(
        [chunk for _, chunk in SparseValues.from_matrix(subsample).iter_chunks()], format="csr"
    )
    entry_count = np.count_nonzero(np.bincount(cells.indices)) * cells.shape[0]
    if not cells.nnz or cells.nnz > max_density * entry_count or (cells.data < 0).any():
        return False
    if cells.nnz < entry_count / 4:
        return True
    if (cells.data % 1 == 0).all():
        return bool(np.count_nonzero(cells.data >= 5) < cells.nnz / 2)
    detected_counts = np.diff(cells.indptr)
    min_values = np.minimum.reduceat(cells.data, cells.indptr[:-1][detected_counts > 0])
    return bool(
        np.mean(cells.data == np.repeat(min_values, detected_counts[detected_counts > 0])) > 1 / 3
    )
