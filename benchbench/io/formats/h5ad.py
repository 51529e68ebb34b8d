"""Read AnnData objects, .h5ad files and Cell Ranger's .h5 files, which store samples × genes."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.content import wrap_parse_errors
from benchbench.io.feature_types import find_non_gene_types
from benchbench.io.ids import clean_ids
from benchbench.io.protection import declare_inputs
from benchbench.io.read_options import format_setting
from benchbench.io.study.scaling import check_other_matrices
from benchbench.io.tables.layouts import get_column_role
from benchbench.io.tables.matrix import Expression
from benchbench.model.arrays import Ids, Matrix
from benchbench.model.errors import InputError, format_examples, format_suggestion
from benchbench.model.sparse import SampleRows, SparseValues
from benchbench.utils.memory import check_matrix_memory, check_memory

MISSING_ANNDATA_MESSAGE = (
    ".h5ad or .h5 needs the package anndata. Run `pip install anndata`; if that fails on h5py, use "
    "Python 3.14."
)
HDF5_SUFFIXES = (".h5ad", ".h5", ".hdf5", ".h5mu", ".h5seurat", ".loom")
_MATRIX_KEYS = {"X": "X", "raw": "raw/X"}
_FEATURE_KEYS = {"id": "features/id", "symbol": "features/name", "type": "features/feature_type"}
_FEATURE_KEYS_BEFORE_V3 = {"id": "genes", "symbol": "gene_names"}
_MAX_EAGER_READ_BYTES = 1 << 26  # per array
_SPARSITY_PROBE_ROWS = 20


def from_anndata(data: Any, layer: str | None, label: str = "the AnnData") -> Expression:
    if hasattr(data, "mod"):
        raise InputError(f"{label} is a MuData. Pass its gene expression, such as `mdata['rna']`.")
    if not (isinstance(data.obs, pd.DataFrame) and isinstance(data.var, pd.DataFrame)):
        raise InputError(
            f"{label} is lazy (Dask and xarray), which is not supported. Pass the path of its "
            ".h5ad file, which is read in chunks, or `adata.to_memory()`."
        )
    if filename := getattr(data, "filename", None):
        declare_inputs(Path(filename))
    matrices = {"X": data.X, "raw": None if data.raw is None else data.raw.X, **data.layers}
    matrices = {name: matrix for name, matrix in matrices.items() if name and matrix is not None}

    def read_genes(name: str) -> pd.DataFrame:
        return data.raw.var if name == "raw" and name not in data.layers else data.var

    return _select_matrix(matrices, layer, read_genes, data.obs, label)


def read_hdf5(path: Path, layer: str | None) -> Expression:
    """Read an AnnData or a Cell Ranger matrix. The file stays open while a matrix refers to it."""
    try:
        import h5py
        from anndata.io import read_elem, read_h5ad
    except ImportError:
        raise InputError(f"{path}: reading {MISSING_ANNDATA_MESSAGE}") from None

    declare_inputs(path)
    label = str(path)
    with wrap_parse_errors(path, "HDF5"), warnings.catch_warnings(), ExitStack() as exit_stack:
        warnings.simplefilter("ignore")
        file = exit_stack.enter_context(h5py.File(path, "r"))
        if "obs" not in file or "mod" in file:
            expression = _read_cell_ranger(file, layer, label)
        elif "encoding-type" not in file.attrs:  # one of the layouts before anndata 0.8
            check_memory(label, "reading this file", 2 * _count_declared_bytes(file))
            return from_anndata(read_h5ad(path), layer, label)
        else:

            def read_table(key: str) -> pd.DataFrame:
                check_memory(label, "reading this file", 2 * _count_declared_bytes(file[key]))
                return read_elem(file[key])

            layers = dict(file.get("layers", {}))
            matrices = {name: file[key] for name, key in _MATRIX_KEYS.items() if key in file}
            expression = _select_matrix(
                matrices | layers,
                layer,
                lambda name: read_table(
                    "raw/var" if name == "raw" and name not in layers else "var"
                ),
                read_table("obs"),
                label,
            )
        exit_stack.pop_all()  # h5py closes the file once nothing refers to it
        return expression


def _read_cell_ranger(file: Any, layer: str | None, label: str) -> Expression:
    """Read the group `matrix` or, before Cell Ranger 3, the group of one genome."""
    groups = [name for name in file if f"{name}/indptr" in file and f"{name}/barcodes" in file]
    if not groups:
        raise InputError(
            f"{label} is an HDF5 file with the groups {format_examples(file)}, but neither an "
            "AnnData nor a 10x Cell Ranger feature-barcode matrix. Convert a MuData, Loom or "
            "Seurat file's gene expression to .h5ad."
        )
    name = layer or (groups[0] if len(groups) == 1 else None)
    if name not in groups:
        raise InputError(
            f"{label} has the Cell Ranger matrices {format_examples(groups)}. Set "
            f"{format_setting('layer')} to one of them; got {layer!r}."
        )
    group = file[name]

    def read_strings(key: str) -> Ids:
        check_memory(label, "reading this file", 8 * _count_declared_bytes(group[key]))
        return group[key].asstr("utf-8")[:]

    keys = _FEATURE_KEYS if "features" in group else _FEATURE_KEYS_BEFORE_V3
    genes = pd.DataFrame({column: read_strings(key) for column, key in keys.items()})
    cells = pd.DataFrame(index=read_strings("barcodes"))
    # A CSC matrix of genes × cells has the arrays of a CSR matrix of cells × genes.
    _check_shape(tuple(group["shape"][:][::-1].tolist()), genes, cells, label)
    values = _wrap_sparse(_read_csr_rows(group, (len(cells), len(genes))), label)
    return _build_expression(values, genes.set_index("id"), cells, label)


def _count_declared_bytes(node: Any) -> int:
    if hasattr(node, "dtype"):
        return node.size * max(8, node.dtype.itemsize)
    return sum(_count_declared_bytes(child) for child in node.values())


def _select_matrix(
    matrices: Mapping[str, Any],
    layer: str | None,
    read_genes: Callable[[str], pd.DataFrame],
    samples: pd.DataFrame,
    label: str,
) -> Expression:
    """Return the matrix `layer` of an AnnData. `read_genes` returns the `var` of a matrix."""
    if (selected := layer or "X") not in matrices:
        raise InputError(
            f"{label} has no matrix {selected!r} for {format_setting('layer')}. "
            + format_suggestion(layer, matrices)
        )

    def load_matrix(name: str) -> Expression:
        matrix = matrices[name]
        genes = read_genes(name)
        matrix = getattr(matrix, "group", matrix)  # a backed AnnData's sparse matrix
        shape = matrix.shape if hasattr(matrix, "shape") else matrix.attrs["shape"]
        _check_shape(tuple(map(int, shape)), genes, samples, label)
        values = _load_values(matrix, (len(samples), len(genes)), label)
        expression = replace(_build_expression(values, genes, samples, label), sample_table=samples)
        if name == "raw" and expression.non_gene_types is None:
            return _copy_feature_types(expression, read_genes("X"))
        return expression

    others = {name: partial(load_matrix, name) for name in matrices if name != selected}
    has_scaling_columns = "std" in read_genes(selected)  # as `scanpy.pp.scale` adds
    return check_other_matrices(load_matrix(selected), others, layer, has_scaling_columns)


def _copy_feature_types(expression: Expression, genes: pd.DataFrame) -> Expression:
    """Add the feature types in `genes` by id, since `raw.var` often lacks the columns of `var`."""
    if (types := find_non_gene_types(genes.items())) is None:
        return expression
    ids = clean_ids(genes.index)
    if not np.array_equal(ids, expression.genes):
        types = pd.Series(types).groupby(ids).min().reindex(expression.genes, fill_value="")
    return replace(expression, non_gene_types=np.asarray(types, dtype=object))


def _check_shape(
    shape: tuple[int, ...], genes: pd.DataFrame, samples: pd.DataFrame, label: str
) -> None:
    if shape != (len(samples), len(genes)):
        raise InputError(
            f"{label}: a matrix of shape {shape} has {len(samples):,} sample names and "
            f"{len(genes):,} gene ids."
        )
    if not all(shape):
        raise InputError(f"{label} has {len(genes):,} genes and {len(samples):,} samples.")


def _build_expression(
    values: Matrix | SparseValues, genes: pd.DataFrame, samples: pd.DataFrame, label: str
) -> Expression:
    return Expression(
        label,
        values,
        clean_ids(genes.index),
        clean_ids(samples.index),
        other_ids={
            name: clean_ids(genes[name]) for name in genes if get_column_role(str(name)) == "id"
        },
        non_gene_types=find_non_gene_types(genes.items()),
    )


def _load_values(matrix: Any, shape: tuple[int, int], label: str) -> Matrix | SparseValues:
    """Return genes × samples values. Mostly-zero matrices are not copied, but read in chunks."""
    if hasattr(matrix, "dask"):
        raise InputError(
            f"{label} holds a lazy Dask array, which is not supported. Pass `adata.to_memory()`, "
            "or write it to an .h5ad file, which is read in chunks."
        )
    if hasattr(matrix, "file"):  # an HDF5 dataset or group
        declare_inputs(Path(matrix.file.filename))
    if not hasattr(matrix, "shape"):
        if matrix.attrs["encoding-type"] == "csr_matrix":
            return _wrap_sparse(_read_csr_rows(matrix, shape), label)
        from anndata.io import read_elem

        description = "a matrix that is stored gene by gene (CSC), unlike one stored as CSR,"
        check_memory(label, description, 2 * _count_declared_bytes(matrix))
        matrix = read_elem(matrix)
    if hasattr(matrix, "tocsr"):
        return _wrap_sparse(matrix, label)
    if np.mean(np.asarray(matrix[:_SPARSITY_PROBE_ROWS]) == 0) > 0.5:
        return _wrap_sparse(SampleRows(shape, _read_if_small(matrix)), label)
    check_matrix_memory(label, *shape[::-1])
    return np.asarray(matrix, dtype=np.float64).T


def _read_if_small(array: Any) -> Any:
    return array[:] if _count_declared_bytes(array) <= _MAX_EAGER_READ_BYTES else array


def _read_csr_rows(group: Any, shape: tuple[int, int]) -> SampleRows:
    offsets = group["indptr"][: shape[0] + 1].astype(np.int64)
    return SampleRows(
        shape, _read_if_small(group["data"]), _read_if_small(group["indices"]), offsets
    )


def _wrap_sparse(rows: Any, label: str) -> SparseValues:
    """Wrap `SampleRows` or a scipy matrix of samples × genes."""
    try:
        if isinstance(rows, SampleRows):
            values = SparseValues.from_sample_rows(rows)
        else:
            values = SparseValues.from_matrix(rows.T)
        values.source.summary  # noqa: B018  (validate now, so that errors name this file)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    return values
