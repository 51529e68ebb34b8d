"""Robust locally weighted regression (Cleveland 1979), and linear interpolation of its fit."""

import numpy as np

from benchbench.kernels.compiled import kernel, reduction_kernel
from benchbench.model.arrays import Indices, Vector

_ROBUST_REFITS = 3
_ANCHOR_SPACING = 0.01
_LOOKUP_BINS = 2048


def fit_lowess(x: Vector, y: Vector, span: float) -> tuple[Vector, Vector]:
    """Smooth y on x, and return `(knots, heights)` for `interpolate_in_place`.

    As in R's `lowess`, local lines are fitted only at knots about 1% of the range of x apart.
    """
    order = np.argsort(x)
    x, y = x[order], y[order]
    anchors = _select_anchors(x)
    knots = x[anchors]
    n_neighbours = min(x.size, max(2, int(span * x.size + 1e-7)))
    heights = _fit_local_lines(x, y, np.ones(x.size), anchors, n_neighbours)
    for _ in range(_ROBUST_REFITS):
        residuals = np.abs(y - np.interp(x, knots, heights))
        cutoff = 6 * np.median(residuals)
        if cutoff <= 1e-7 * residuals.mean():
            break
        heights = _fit_local_lines(
            x, y, _compute_bisquare_weights(residuals / cutoff), anchors, n_neighbours
        )
    return knots, heights


def _compute_bisquare_weights(u: Vector) -> Vector:
    return np.where(u <= 0.001, 1.0, (u <= 0.999) * (1 - u * u) ** 2)


@kernel
def _select_anchors(x: Vector) -> Indices:
    """Return indices into sorted x: the last within `delta` of the previous one, or the next."""
    delta = _ANCHOR_SPACING * (x[-1] - x[0])
    anchors = np.zeros(x.size, dtype=np.int64)
    count = 1
    for i in range(1, x.size):
        anchor_x = x[anchors[count - 1]]
        if x[i] > anchor_x and (i == x.size - 1 or x[i + 1] > anchor_x + delta):
            anchors[count] = i
            count += 1
    return anchors[:count]


@reduction_kernel
def _fit_local_lines(
    x: Vector, y: Vector, robustness: Vector, anchors: Indices, n_neighbours: int
) -> Vector:
    heights = np.empty(anchors.size)
    min_variance = (0.001 * (x[-1] - x[0])) ** 2
    start = 0
    for k in range(anchors.size):
        centre = x[anchors[k]]
        while (
            start + n_neighbours < x.size and centre - x[start] > x[start + n_neighbours] - centre
        ):
            start += 1
        stop = start + n_neighbours
        radius = max(centre - x[start], x[stop - 1] - centre)
        while stop < x.size and x[stop] == centre:
            stop += 1
        scale = 1 / radius if radius > 0 else 0.0

        window_x, window_y, window_robustness = x[start:stop], y[start:stop], robustness[start:stop]
        total = sum_x = sum_xx = sum_y = sum_xy = 0.0
        for i in range(window_x.size):
            offset = window_x[i] - centre
            u = abs(offset) * scale
            cube = 1 - u * u * u
            tricube = 1.0 if u <= 0.001 else cube * cube * cube if u <= 0.999 else 0.0
            weight = tricube * window_robustness[i]
            total += weight
            sum_x += weight * offset
            sum_xx += weight * offset * offset
            sum_y += weight * window_y[i]
            sum_xy += weight * offset * window_y[i]

        if total <= 0:
            heights[k] = y[anchors[k]]
            continue
        mean_x, mean_y = sum_x / total, sum_y / total
        variance = sum_xx / total - mean_x * mean_x
        slope = (sum_xy / total - mean_x * mean_y) / variance if variance > min_variance else 0.0
        heights[k] = mean_y - slope * mean_x
    return heights


@kernel
def interpolate_in_place(knots: Vector, heights: Vector, points: Vector) -> None:
    """Replace `points` by the piecewise linear function's values, constant beyond the end knots.

    A table of equal-width bins locates each segment, which avoids the binary search of `np.interp`.
    """
    last_index = knots.size - 1
    slopes = np.zeros(knots.size)
    for k in range(last_index):
        slopes[k] = (heights[k + 1] - heights[k]) / (knots[k + 1] - knots[k])
    bins_per_unit = _LOOKUP_BINS / (knots[last_index] - knots[0]) if last_index else 0.0
    segments = np.empty(_LOOKUP_BINS + 1, dtype=np.int64)
    k = 0
    for bin_index in range(segments.size):
        while k < last_index and (knots[k + 1] - knots[0]) * bins_per_unit < bin_index:
            k += 1
        segments[bin_index] = k
    for i in range(points.size):
        point = min(max(points[i], knots[0]), knots[last_index])
        k = segments[int((point - knots[0]) * bins_per_unit)]
        while k < last_index and knots[k + 1] < point:
            k += 1
        points[i] = heights[k] + slopes[k] * (point - knots[k])
