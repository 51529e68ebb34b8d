"""A canonical order of samples that is computed from their values."""

import numpy as np
from numpy.typing import NDArray

from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.sparse import SparseValues

_VALUES_PER_CHUNK = 1 << 17
# Coarse enough to absorb rounding errors. Irrational, so that no ratio of integer counts falls on
# a rounding boundary.
_QUANTISATION_LEVELS = np.pi * 1e7


def compute_sample_order(data: Dataset) -> Indices:
    """Return a pseudo-random order that is independent of the samples' names and input order.

    The sort key is a hash of each sample's squared distance from the mean sample. Sorting by the
    distance itself would cluster the groups, and bias methods that break ties by position. Samples
    at equal distance are ordered by a hash of a projection whose weights depend on the gene ids.
    The reordered matrix therefore depends on neither the outcomes nor the order of the genes.
    """
    from pandas.util import hash_array

    gene_weights = hash_array(data.genes, categorize=False) / 2.0**64 - 0.5
    distances, projections = _summarise_samples(data.stored_matrix, gene_weights)
    value_keys = _compute_rounded_hashes(projections), _compute_rounded_hashes(distances)
    # Identical samples differ only in their outcomes. Sorting by outcome removes the input order,
    # and the shuffle then removes the association between outcome and position.
    order = np.lexsort((*_list_outcome_columns(data), *value_keys))
    shuffle_keys = np.random.default_rng(int(value_keys[1].sum())).random(data.n_samples)
    return order[np.lexsort((shuffle_keys, *(key[order] for key in value_keys)))]


def _summarise_samples(
    values: Matrix | SparseValues, gene_weights: Vector
) -> tuple[Vector, Vector]:
    """Return each sample's sum of squares and weighted sum, after centring the genes."""
    gene_count, sample_count = values.shape
    distances, projections = np.zeros((2, sample_count))
    if isinstance(values, SparseValues):
        means = values.sum_by_group(np.zeros(sample_count, np.int64), 1)[:, 0] / sample_count
        for samples, chunk in values.iter_chunks():
            chunk = chunk.astype(np.float64)
            distances[samples] = chunk.power(2).sum(axis=1) - 2 * (chunk @ means) + means @ means
            projections[samples] = chunk @ gene_weights - means @ gene_weights
        return distances, projections
    chunk_size = max(1, _VALUES_PER_CHUNK // max(sample_count, 1))
    for start in range(0, gene_count, chunk_size):
        rows = values[start : start + chunk_size]
        centred_rows = rows - rows.mean(axis=1, keepdims=True)
        distances += np.einsum("gj,gj->j", centred_rows, centred_rows)
        projections += gene_weights[start : start + chunk_size] @ centred_rows
    return distances, projections


def _compute_rounded_hashes(summaries: Vector) -> NDArray[np.uint64]:
    from pandas.util import hash_array

    relative_summaries = summaries / (np.linalg.norm(summaries) or 1.0)
    return hash_array(np.rint(relative_summaries * _QUANTISATION_LEVELS).astype(np.int64))


def _list_outcome_columns(data: Dataset) -> list[Vector]:
    columns: list[Vector] = []
    if (design := data.design) is not None:
        columns += [*design.tested.T, *(() if design.nuisance is None else design.nuisance.T)]
        if design.blocks is not None:
            columns.append(design.blocks.astype(np.float64))
    if data.survival is not None:
        columns += [data.survival.time, data.survival.event.astype(np.float64)]
    return columns
