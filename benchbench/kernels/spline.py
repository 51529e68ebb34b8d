"""Maximise curves that are tabulated on a uniform grid, by cubic spline interpolation."""

from functools import cache

import numpy as np

from benchbench.model.arrays import Matrix, Vector


def find_spline_maximum(grid: Vector, curves: Matrix) -> Vector:
    """Return the argmax of each row's cubic spline, within one step of its grid maximum."""
    rows = np.arange(curves.shape[0])
    best_index = curves.argmax(axis=1)
    curves = curves - curves[rows, best_index, None]
    curvatures = curves @ _build_second_derivative_matrix(grid.size)
    position = best_index.astype(np.float64)
    height = np.zeros(rows.size)
    for left in (np.maximum(best_index - 1, 0), np.minimum(best_index, grid.size - 2)):
        start, curvature = curves[rows, left], curvatures[rows, left]
        third_derivative = curvatures[rows, left + 1] - curvature
        slope = curves[rows, left + 1] - start - curvature / 2 - third_derivative / 6
        with np.errstate(invalid="ignore", divide="ignore"):  # an interval may have no peak
            t = (
                2
                * slope
                / (np.sqrt(curvature * curvature - 2 * third_derivative * slope) - curvature)
            )
            peak = start + t * (slope + t * (curvature / 2 + t * third_derivative / 6))
        is_higher = (t > 0) & (t < 1) & (peak > height)
        position = np.where(is_higher, left + t, position)
        height = np.where(is_higher, peak, height)
    return np.asarray(grid[0] + position * (grid[1] - grid[0]))


@cache
def _build_second_derivative_matrix(n_points: int) -> Matrix:
    """Return the matrix that maps values to the spline's second derivatives.

    At each end, the third derivative is that of the cubic through the four outermost points
    (Forsythe, Malcolm and Moler 1977).
    """
    identity = np.eye(n_points)
    first, second, third = (np.diff(identity, order, axis=0) for order in (1, 2, 3))
    system = np.vstack([first[0], identity[1:-1] + second / 6, first[-1]])
    return np.linalg.solve(system, np.vstack([third[0], second, third[-1]])).T
