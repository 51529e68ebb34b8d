"""Apply a single-sample scoring function to chunks of samples."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Matrix

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_VALUES_PER_CHUNK = 1 << 16
# A chunk narrower than a cache line would make a wide matrix be read several times.
_MIN_CHUNK_SAMPLES = 8


def score_by_sample(
    score: Callable[[Any], Matrix], values: Matrix | csc_array, n_sets: int
) -> Matrix:
    """Return sets × samples scores. `score` maps a chunk of samples × genes to samples × sets.

    Sparse `values` are already a single chunk.
    """
    if not isinstance(values, np.ndarray):
        return score(values.T).T
    n_genes, n_samples = values.shape
    scores = np.empty((n_sets, n_samples))

    def fill_chunk(samples: slice) -> None:
        scores[:, samples] = score(np.ascontiguousarray(values[:, samples].T)).T

    run_in_chunks(
        fill_chunk, n_samples, max(_MIN_CHUNK_SAMPLES, _VALUES_PER_CHUNK // max(n_genes, 1))
    )
    return scores
