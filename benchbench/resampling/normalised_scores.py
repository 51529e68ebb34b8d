"""GSEA's normalised enrichment scores and FDR, from batches of null scores (sets × resamples).

Each sign has a separate null distribution, and 0 counts as positive.
"""

from collections.abc import Iterable

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Matrix, Vector


class Normaliser:
    """Divide a score by the mean magnitude of its set's null scores of the same sign."""

    def __init__(self, n_sets: int) -> None:
        self._sums, self._counts = np.zeros((2, n_sets, 1)), np.zeros((2, n_sets, 1))

    def add(self, null: Matrix) -> None:
        negative_count = np.count_nonzero(null < 0, axis=1, keepdims=True)
        self._counts += null.shape[1] - negative_count, negative_count
        self._sums[0] += np.maximum(null, 0).sum(axis=1, keepdims=True)
        self._sums[1] -= np.minimum(null, 0).sum(axis=1, keepdims=True)

    def __call__(self, scores: Matrix) -> Matrix:
        """Return the normalised scores; NaN where no null score has the same sign."""
        positive_scale, negative_scale = self._counts / np.where(self._sums > 0, self._sums, np.nan)
        return np.where(
            scores == 0, 0.0, scores * np.where(scores < 0, negative_scale, positive_scale)
        )


def compute_false_discovery_rates(observed: Vector, null: Iterable[Matrix]) -> Vector:
    """Return each score's FDR: its tail fraction among null scores over that among observed ones.

    Fractions are taken among scores of the same sign, and averaged over the permutations that have
    such scores. The rates are capped at 1, and are not made monotone.
    """
    order = np.argsort(observed)[: np.count_nonzero(~np.isnan(observed))]
    thresholds = observed[order]
    sign_indices = (thresholds < 0).astype(np.intp)
    fractions, permutation_counts = np.zeros(thresholds.size), np.zeros(2)
    for batch in null:
        batch_fractions, batch_counts = _sum_tail_fractions(
            thresholds, np.sort(np.ascontiguousarray(batch.T))
        )
        fractions += batch_fractions
        permutation_counts += batch_counts
    expected = (
        fractions / np.where(permutation_counts > 0, permutation_counts, np.nan)[sign_indices]
    )
    rates = np.full(observed.size, np.nan)
    rates[order] = np.minimum(1, expected / _sum_tail_fractions(thresholds, thresholds[None, :])[0])
    return rates


@kernel
def _sum_tail_fractions(thresholds: Vector, rows: Matrix) -> tuple[Vector, Vector]:
    """Return each threshold's tail fraction summed over rows, and the row count for each sign.

    `thresholds` and each row must ascend, with any NaN last.
    """
    fractions, row_counts = np.zeros(thresholds.size), np.zeros(2)
    for row in rows:
        negative_count = positive_count = 0
        for score in row:
            negative_count += score < 0
            positive_count += score >= 0
        row_counts[0] += positive_count > 0
        row_counts[1] += negative_count > 0
        index = 0
        for i in range(thresholds.size):
            if thresholds[i] < 0:
                while index < row.size and row[index] <= thresholds[i]:
                    index += 1
                fractions[i] += index / max(negative_count, 1)
            else:
                while index < row.size and row[index] < thresholds[i]:
                    index += 1
                fractions[i] += (negative_count + positive_count - index) / max(positive_count, 1)
    return fractions, row_counts
