"""Read a 10x Cell Ranger directory: matrix.mtx, features.tsv and barcodes.tsv."""

import io
from pathlib import Path

import numpy as np

from benchbench.io.content import (
    decode_text,
    get_format_suffix,
    read_bytes,
    read_normalized_text,
    wrap_parse_errors,
)
from benchbench.io.feature_types import find_non_gene_types
from benchbench.io.ids import clean_ids
from benchbench.io.protection import declare_inputs
from benchbench.io.tables.matrix import Expression
from benchbench.model.errors import InputError
from benchbench.model.sparse import SparseValues
from benchbench.utils.memory import check_memory

# An entry is stored as (row, column, value), and again when sorted by cell.
_BYTES_PER_ENTRY = 32


def is_mtx(path: Path) -> bool:
    return get_format_suffix(path) == ".mtx" or path.is_dir()


def find_mtx_files(path: Path) -> tuple[Path, Path, Path]:
    """Return the matrix, features and barcodes paths, given their directory or the matrix path.

    GEO prefixes each file name with the sample name, as in GSM1_matrix.mtx.gz.
    """
    if any((path / name).is_file() for name in ("zarr.json", ".zgroup")):
        raise InputError(
            f"{path} is a Zarr store, which is not supported. Convert it with "
            "`anndata.read_zarr(path).write_h5ad('cells.h5ad')`."
        )
    matrix = _find_unique_file(path, "*matrix.mtx") if path.is_dir() else path
    prefix = matrix.name.rpartition("matrix.mtx")[0]
    paths = (
        matrix,
        _find_unique_file(matrix.parent, f"{prefix}features.tsv", f"{prefix}genes.tsv"),
        _find_unique_file(matrix.parent, f"{prefix}barcodes.tsv"),
    )
    declare_inputs(*paths)
    return paths


def read_mtx(path: Path) -> Expression:
    from scipy.io import mminfo, mmread

    matrix, features, barcodes = find_mtx_files(path)
    genes, cells = _read_rows(features), _read_rows(barcodes)
    with wrap_parse_errors(matrix, "a Matrix Market file"):
        content = read_bytes(matrix)
        n_genes, n_cells, entry_count, *_ = mminfo(io.BytesIO(content))
        if (n_genes, n_cells) != (len(genes), len(cells)):
            raise InputError(
                f"{matrix} has {n_genes:,} rows and {n_cells:,} columns, but {features.name} lists "
                f"{len(genes):,} genes and {barcodes.name} {len(cells):,} cells."
            )
        check_memory(str(matrix), "reading this file", entry_count * _BYTES_PER_ENTRY)
        values = SparseValues.from_matrix(mmread(io.BytesIO(content), spmatrix=False))
    ids, symbols = (clean_ids([row[min(index, len(row) - 1)] for row in genes]) for index in (0, 1))
    names = clean_ids([row[0] for row in cells])
    types = np.array([row[2] if len(row) > 2 else "" for row in genes], dtype=object)
    return Expression(
        str(path), values, ids, names, other_ids={"symbol": symbols},
        non_gene_types=find_non_gene_types([("feature_type", types)]),
    )  # fmt: skip


def _read_rows(path: Path) -> list[list[str]]:
    return [
        line.split("\t")
        for line in decode_text(read_normalized_text(path), str(path)).strip().split("\n")
    ]


def _find_unique_file(directory: Path, *patterns: str) -> Path:
    def matches_name(file: Path) -> bool:
        file_name = file.name.removesuffix(".gz")
        return any(
            file_name.endswith(name[1:]) if name[0] == "*" else file_name == name
            for name in patterns
        )

    with wrap_parse_errors(directory, "a directory"):
        # A decompressed file and its compressed copy count as one match, the former.
        matches = {
            path.name.removesuffix(".gz"): path
            for path in sorted(directory.iterdir(), reverse=True)
            if matches_name(path)
        }
    if len(matches) != 1:
        raise InputError(
            f"{directory} has {len(matches) or 'no'} files named {' or '.join(patterns)}. A 10x "
            "directory has one each of matrix.mtx, features.tsv and barcodes.tsv, which may end in "
            ".gz. If it contains several samples, pass the path of one sample's matrix.mtx."
        )
    return next(iter(matches.values()))
