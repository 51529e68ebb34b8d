"""Random splits of the samples into two halves that each contain cases and controls."""

import numpy as np
from numpy.typing import NDArray

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError

_MIXED, _FIRST_GROUP, _OTHER_GROUP = range(3)


class HalfSplitter:
    """Split whole blocks or, in a design with fewer than two blocks, individual samples.

    The case-only, control-only and mixed blocks are each divided as evenly as possible. The strata
    come from the permuted labels, since using the observed labels would invalidate a permutation
    test.
    """

    def __init__(self, design: Design) -> None:
        if design.blocks is None or design.n_blocks == 1:
            self._units: Indices = np.arange(design.case.size)
        else:
            self._units = design.blocks.astype(np.int64)
        self._sizes = np.bincount(self._units)
        case_counts = np.bincount(self._units, design.case)
        case_unit_count = np.sum(case_counts == self._sizes)
        control_unit_count = np.sum(case_counts == 0)
        if (
            self._sizes.size - case_unit_count - control_unit_count < 2
            and min(case_unit_count, control_unit_count) < 2
        ):
            raise NotApplicableError(
                f"{design.n_cases} cases and {design.n_controls} controls: the samples cannot "
                f"be split into halves that each contain both groups. This needs two samples in "
                f"each group or, with `block`, two blocks that contain both groups."
            )

    def draw_splits(self, labels: Matrix, rng: np.random.Generator) -> NDArray[np.int8]:
        """Return samples × (2 × batch); columns `2 i` and `2 i + 1` split column `i` of `labels`.

        A half has 1 for its cases, -1 for its controls and 0 for the samples of the other half.
        """
        uniforms = rng.random((labels.shape[1], self._sizes.size))
        return _split_samples(
            np.ascontiguousarray(labels.T > 0), self._units, self._sizes, uniforms
        )


@kernel
def _split_samples(
    labels: NDArray[np.bool_], units: Indices, sizes: Indices, uniforms: Matrix
) -> NDArray[np.int8]:
    groups = np.zeros((units.size, 2 * len(labels)), dtype=np.int8)
    case_counts, strata = np.empty(sizes.size, dtype=np.int64), np.empty(sizes.size, dtype=np.int64)
    half = np.empty(sizes.size, dtype=np.int64)
    remaining, quota = np.empty(3, dtype=np.int64), np.empty(3, dtype=np.int64)
    for b in range(len(labels)):
        case_counts[:] = 0
        for j in range(units.size):
            case_counts[units[j]] += labels[b, j]
        # Strata are relative to the first unit, so swapping the groups gives the same split.
        remaining[:] = 0
        first_unit = -1
        for unit in range(sizes.size):
            if 0 < case_counts[unit] < sizes[unit]:
                strata[unit] = _MIXED
            else:
                first_unit = unit if first_unit < 0 else first_unit
                is_first_group = (case_counts[unit] > 0) == (case_counts[first_unit] > 0)
                strata[unit] = _FIRST_GROUP if is_first_group else _OTHER_GROUP
            remaining[strata[unit]] += 1
        for stratum in range(3):
            quota[stratum] = (remaining[stratum] + (stratum == _FIRST_GROUP)) // 2
        for unit in range(sizes.size):
            stratum = strata[unit]
            half[unit] = uniforms[b, unit] * remaining[stratum] < quota[stratum]
            quota[stratum] -= half[unit]
            remaining[stratum] -= 1
        for j in range(units.size):
            groups[j, 2 * b + half[units[j]]] = 2 * labels[b, j] - 1
    return groups
