"""Detect matrices whose genes were centred or scaled, as by `scanpy.pp.scale`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from math import ceil

import numpy as np

from benchbench.io.read_options import format_setting
from benchbench.io.study.features import drop_non_gene_features
from benchbench.io.study.read_depth import is_single_cell_matrix
from benchbench.io.tables.matrix import Expression
from benchbench.model.arrays import Matrix
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.sparse import SparseValues

_INSPECTED_GENE_COUNT, _INSPECTED_SAMPLE_COUNT = 300, 2000
_MIN_CELL_COUNT = 100


def check_other_matrices(
    expression: Expression,
    other_loaders: Mapping[str, Callable[[], Expression]],
    layer: str | None,
    has_scaling_columns: bool,
) -> Expression:
    """Compare an AnnData's selected matrix with its other matrices.

    Return `expression`, with `cell_count_layer` set if another matrix shows that the samples are
    cells. Raise `InputError` if `layer` is None and `X` is scaled.
    """
    if not other_loaders:
        return expression
    genes = drop_non_gene_features(expression, Audit())
    has_negatives = bool(genes.value_range[0] < 0)
    if has_negatives or not genes.is_sparse:
        expression = replace(expression, cell_count_layer=_find_cell_matrix(other_loaders))
    if layer is not None:
        return expression
    # Scaling without centring keeps the zeros. Detecting it takes another pass over a large file.
    is_inspected = has_negatives or (
        (has_scaling_columns or genes.samples.size <= _INSPECTED_SAMPLE_COUNT)
        and (expression.cell_count_layer or genes.is_sparse)
    )
    if (has_negatives and expression.cell_count_layer) or (
        is_inspected and _is_standardized(genes.values)
    ):
        low, high = genes.value_range
        raise InputError(
            f"{expression.label}: `X` has scaled values or residuals, from {low:.3g} to "
            f"{high:.3g}, which do not show how highly a gene is expressed. Set "
            f"{format_setting('layer')} to the matrix of counts or log values (one of "
            f"{format_examples(map(repr, other_loaders))}), or to 'X' to use the scaled values."
        )
    return expression


def _find_cell_matrix(loaders: Mapping[str, Callable[[], Expression]]) -> str:
    """Return the name of the first matrix that has the sparsity of single cells, or ''."""
    for name, load in loaders.items():
        with suppress(InputError):  # a matrix that was not selected need not be readable
            genes = drop_non_gene_features(load(), Audit())
            if genes.value_range[1] > 1 and is_single_cell_matrix(genes.values):  # not a mask
                return name
    return ""


def _is_standardized(values: Matrix | SparseValues) -> bool:
    """Return whether the typical gene has a mean of 0 or a standard deviation of 1."""
    rows = _subsample_variable_genes(values)
    # Clipping and subsampling distort the moments of rarely detected genes.
    if not (rows := rows[np.mean(rows > rows.min(axis=1, keepdims=True), axis=1) >= 0.05]).size:
        return False
    if (rows % 1 == 0).all():
        return False
    deviations = rows.std(axis=1, ddof=1)
    is_centred = np.median(abs(rows.mean(axis=1)) / deviations) < 0.05
    return bool(is_centred or np.median(abs(deviations - 1)) < 0.03)


def is_scaled_cell_matrix(values: Matrix | SparseValues) -> bool:
    """Return whether most values equal their gene's negative minimum, as scaled zero counts do."""
    if isinstance(values, SparseValues) and values.source.summary.min_value >= 0:
        return False
    if values.shape[1] < _MIN_CELL_COUNT or not (rows := _subsample_variable_genes(values)).size:
        return False
    minima = rows.min(axis=1, keepdims=True)
    # A minimum that most genes share is instead the log of a pseudocount.
    is_gene_specific = np.unique(minima).size > minima.size / 10
    return bool(is_gene_specific and np.mean((rows == minima) & (minima < 0)) > 0.6)


def _subsample_variable_genes(values: Matrix | SparseValues) -> Matrix:
    genes, samples = (
        np.arange(0, size, ceil(size / limit) or 1)
        for size, limit in zip(
            values.shape, (_INSPECTED_GENE_COUNT, _INSPECTED_SAMPLE_COUNT), strict=True
        )
    )
    if isinstance(values, np.ndarray):
        rows = values[np.ix_(genes, samples)]
    else:
        rows = values.take_genes(genes).take_samples(samples).dense
    return rows[np.isfinite(rows).all(axis=1) & (rows.min(axis=1) < rows.max(axis=1))]
