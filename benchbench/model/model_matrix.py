"""Linear algebra on the model matrices (samples × columns) of a `Design`."""

from collections.abc import Sequence

import numpy as np

from benchbench.model.arrays import Mask, Matrix
from benchbench.model.errors import InputError, format_examples

NESTED_SAMPLES_HINT = (
    "If each subject has several samples in one group, they are repeated measures, not independent "
    "replicates: aggregate them into one column per subject (sum counts, average log values), and "
    "test those columns."
)

_RANK_TOLERANCE = 1e-7


def compute_residuals(columns: Matrix, predictors: Matrix) -> Matrix:
    """Return the least-squares residuals of `columns` on the full-rank matrix `predictors`."""
    basis = np.linalg.qr(predictors)[0]
    return columns - basis @ (basis.T @ columns)


def find_independent_columns(matrix: Matrix) -> Mask:
    """Return whether each column is linearly independent of the preceding ones."""
    basis = np.zeros(matrix.shape[::-1])
    for index, column in enumerate(matrix.T):
        previous_basis = basis[:index]
        residual = column - previous_basis.T @ (previous_basis @ column)
        residual -= previous_basis.T @ (previous_basis @ residual)  # reorthogonalise
        if (norm := np.linalg.norm(residual)) > _RANK_TOLERANCE * np.linalg.norm(column):
            basis[index] = residual / norm
    return np.asarray(basis.any(axis=1))


def split_by_contrast(
    matrix: Matrix, contrast: Matrix, names: Sequence[str] | None
) -> tuple[Matrix, Matrix]:
    """Reparametrise as `(nuisance, tested)`, where the tested coefficients are the contrasts."""
    _check_full_rank(matrix, names or [f"column {j + 1}" for j in range(matrix.shape[1])])
    contrast = contrast[:, find_independent_columns(contrast)]
    if not (contrast_count := contrast.shape[1]):
        raise InputError(
            "`contrast` gives every column a weight of 0. Set at least one non-zero weight."
        )
    is_involved = np.asarray(contrast.any(axis=1))
    if np.count_nonzero(is_involved) == contrast_count:
        return matrix[:, ~is_involved], matrix[:, is_involved] @ np.linalg.inv(
            contrast[is_involved].T
        )
    rotation, triangular = np.linalg.qr(contrast, mode="complete")
    rotated_matrix = matrix @ rotation
    rotated_matrix[abs(rotated_matrix) < 1e-14 * abs(rotated_matrix).max(axis=0)] = 0.0
    return rotated_matrix[:, contrast_count:], rotated_matrix[:, :contrast_count] @ np.linalg.inv(
        triangular[:contrast_count].T
    )


def _check_full_rank(matrix: Matrix, names: Sequence[str]) -> None:
    is_independent = find_independent_columns(matrix)
    if is_independent.all():
        return
    basis_indices = np.flatnonzero(is_independent)
    dependencies = []
    for index in np.flatnonzero(~is_independent).tolist():
        column = matrix[:, index]
        weights = np.linalg.lstsq(matrix[:, basis_indices], column, rcond=None)[0]
        contributions = abs(weights) * np.linalg.norm(matrix[:, basis_indices], axis=0)
        sources = format_examples(
            (names[j] for j in basis_indices[contributions > 1e-6 * np.linalg.norm(column)]), 8
        )
        dependency = f"is a combination of {sources}" if column.any() else "is 0 in every sample"
        dependencies.append(f"{names[index]} {dependency}")
    raise InputError(
        f"the design is not of full rank, so its effects are confounded: "
        f"{'; '.join(dependencies[:4])}{'; and more' if len(dependencies) > 4 else ''}. "
        f"{NESTED_SAMPLES_HINT} Otherwise remove a redundant term from `design`."
    )
