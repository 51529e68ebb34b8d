"""The set statistic `mean50`, which maps rows × genes to sets × rows."""

import numpy as np

from benchbench.kernels.threads import split_range
from benchbench.model.arrays import Matrix
from benchbench.model.gene_sets import GeneSets

_MEMBERS_PER_SORT = 1 << 13


class HalfMeans:
    """Compute the means of the ceil(m / 2) largest and smallest values in each set of size m."""

    def __init__(self, sets: GeneSets) -> None:
        self._set_count = len(sets)
        self._size_groups = []  # sets of equal size are sorted together
        for size in np.unique(sets.sizes):
            set_indices = np.flatnonzero(sets.sizes == size)
            for chunk in split_range(set_indices.size, max(1, _MEMBERS_PER_SORT // size)):
                members = sets.members[sets.offsets[set_indices[chunk], None] + np.arange(size)]
                self._size_groups.append((set_indices[chunk], members.astype(np.intp)))

    def __call__(self, rows: Matrix) -> tuple[Matrix, Matrix]:
        upper, lower = np.empty((2, self._set_count, len(rows)))
        for set_indices, members in self._size_groups:
            values = rows.take(members, axis=1)
            values.sort()
            half = (members.shape[1] + 1) // 2
            upper[set_indices] = np.einsum("rsm->sr", values[..., -half:]) / half
            lower[set_indices] = np.einsum("rsm->sr", values[..., :half]) / half
        return upper, lower
