"""Each gene's least squares effects under any model matrix, with or without weights."""

import numpy as np

from benchbench.kernels.compiled import reduction_kernel
from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Matrix, Vector, as_readonly
from benchbench.model.design import Design

_VALUES_PER_CHUNK = 1 << 17
_ROUNDING_TOLERANCE = 1e-13


def compute_general_effects(
    values: Matrix, design: Design, weights: Matrix | None
) -> tuple[Matrix, Vector]:
    """Return the effects, genes × (tested columns + residual df), and an unscaled sd per gene.

    The sd is that of the last tested coefficient. As in R, the basis is from the Householder QR of
    the weighted model matrix. A gene that the untested columns fit exactly has effects of exactly
    0.
    """
    columns = np.ascontiguousarray(design.matrix().T)
    untested_count = len(columns) - design.n_tested
    effects = np.empty((len(values), design.n_samples - untested_count))
    unscaled_sd = np.empty(len(values))
    basis, triangle = np.linalg.qr(columns.T)
    tested_basis = (basis * np.sign(np.diag(triangle)))[:, untested_count:]
    to_residual_basis = compute_residual_basis(columns.T)

    def fill_chunk(chunk: slice) -> None:
        # The model has an intercept, so this changes no effect, and a constant gene becomes 0.
        rows = values[chunk] - values[chunk, :1]
        if weights is None:
            residuals = rows - (rows @ basis) @ basis.T
            effects[chunk, : design.n_tested] = rows @ tested_basis
            effects[chunk, design.n_tested :] = (
                residuals[:, len(columns) :] - residuals[:, : len(columns)] @ to_residual_basis
            )
            unscaled_sd[chunk] = 1 / abs(triangle[-1, -1])
        else:
            sqrt_weights = as_readonly(np.sqrt(weights[chunk]))
            rows *= sqrt_weights
            _apply_householder_reflections(rows, sqrt_weights, columns, unscaled_sd[chunk])
            effects[chunk] = rows[:, untested_count:]
        effect_squares, total_squares = (
            np.einsum("gj,gj->g", matrix, matrix) for matrix in (effects[chunk], rows)
        )
        effects[chunk][effect_squares < _ROUNDING_TOLERANCE**2 * total_squares] = 0.0

    run_in_chunks(fill_chunk, len(values), max(1, _VALUES_PER_CHUNK // design.n_samples))
    return effects, unscaled_sd


def compute_residual_basis(matrix: Matrix) -> Matrix:
    """Return K such that the effects of unweighted residuals r are `r[q:] - r[:q] @ K`.

    The q Householder reflections subtract from r the linear combination of their vectors that makes
    its first q elements zero.
    """
    reflectors = np.triu(np.linalg.qr(matrix, mode="raw")[0], 1)
    np.fill_diagonal(reflectors, 1.0)
    column_count = len(reflectors)
    return np.linalg.solve(reflectors[:, :column_count], reflectors[:, column_count:])


@reduction_kernel
def _apply_householder_reflections(
    rows: Matrix, sqrt_weights: Matrix, columns: Matrix, unscaled_sd: Vector
) -> None:
    """Overwrite each gene's weighted values with its effects, signed like the coefficients."""
    column_count, n = columns.shape
    work = np.empty((column_count + 1, n))
    for gene in range(rows.shape[0]):
        for j in range(n):
            work[column_count, j] = rows[gene, j]
        for k in range(column_count):
            for j in range(n):
                work[k, j] = columns[k, j] * sqrt_weights[gene, j]
        norm = 1.0
        for k in range(column_count):
            start, stop = np.uint64(k), np.uint64(n)  # unsigned loops run in SIMD lanes
            squares = 0.0
            for i in range(start, stop):
                squares += work[k, i] * work[k, i]
            norm = np.sqrt(squares) if work[k, k] >= 0 else -np.sqrt(squares)
            work[k, k] += norm
            scale = 1 / (norm * work[k, k])
            for column in range(k + 1, column_count + 1):
                step = 0.0
                for i in range(start, stop):
                    step += work[k, i] * work[column, i]
                step *= scale
                for i in range(start, stop):
                    work[column, i] -= step * work[k, i]
            if norm > 0:
                work[column_count, k] = -work[column_count, k]
        unscaled_sd[gene] = 1 / abs(norm)
        for j in range(n):
            rows[gene, j] = work[column_count, j]
