"""Write per-cell scores in chunks, so that they need not fit in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchbench.io.formats.h5ad import MISSING_ANNDATA_MESSAGE
from benchbench.io.writing.tables import stage_output_file
from benchbench.model.arrays import Ids, Matrix
from benchbench.model.errors import InputError

_SCORES_PER_ROW_GROUP = 1 << 23


def write_score_chunks(
    path: Path, chunks: Iterable[Matrix], sets: Ids, cells: Ids, table: pd.DataFrame | None
) -> None:
    """Write sets × cells chunks as h5ad, with `table` as `obs`, or otherwise as Parquet."""
    with stage_output_file(path) as temporary_path:
        if path.suffix.lower() == ".h5ad":
            _write_h5ad(temporary_path, chunks, sets, cells, table)
        else:
            _write_parquet(temporary_path, chunks, sets, cells)


def _write_parquet(path: Path, chunks: Iterable[Matrix], sets: Ids, cells: Ids) -> None:
    from pyarrow.parquet import ParquetWriter

    if "cell" in sets:
        raise InputError(
            "the set name `cell` collides with the first output column. Rename the set."
        )
    schema = pa.schema([("cell", pa.string()), *((name, pa.float64()) for name in sets)])
    # Scores compress poorly, and compressing them would take longer than computing them.
    writer_options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    with ParquetWriter(path, schema, **writer_options) as writer:
        offset = 0
        for scores in _iter_row_groups(chunks):
            names = pa.array(cells[offset : (offset := offset + scores.shape[1])], pa.string())
            writer.write_table(pa.Table.from_arrays([names, *scores], schema=schema))


def _iter_row_groups(chunks: Iterable[Matrix]) -> Iterator[Matrix]:
    """Concatenate chunks: with many small row groups, the Parquet footer would exhaust memory."""

    def concatenate_pending() -> Matrix:
        shape = len(pending[0]), sum(scores.shape[1] for scores in pending)
        return np.concatenate(pending, axis=1, out=np.empty(shape))

    pending: list[Matrix] = []
    for chunk in chunks:
        pending.append(chunk)
        if sum(scores.size for scores in pending) >= _SCORES_PER_ROW_GROUP:
            yield concatenate_pending()
            pending.clear()
    if pending:
        yield concatenate_pending()


def _write_h5ad(
    path: Path, chunks: Iterable[Matrix], sets: Ids, cells: Ids, table: pd.DataFrame | None
) -> None:
    try:
        import h5py
        from anndata.io import write_elem
    except ImportError:
        raise InputError(f"writing {MISSING_ANNDATA_MESSAGE}") from None

    obs = pd.DataFrame(index=pd.Index(cells, dtype=object))
    if table is not None:
        for name, column in table.items():
            # In HDF5, a slash separates groups, and no type holds both strings and numbers.
            if key := str(name).replace("/", "_"):
                is_numeric = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
                obs[key] = column.to_numpy() if is_numeric else _as_categories(column)
    with h5py.File(path, "w") as file:
        file.attrs.update({"encoding-type": "anndata", "encoding-version": "0.1.0"})
        write_elem(file, "obs", obs)
        write_elem(file, "var", pd.DataFrame(index=pd.Index(sets, dtype=object)))
        matrix = file.create_dataset("X", (cells.size, sets.size), np.float64)
        matrix.attrs.update({"encoding-type": "array", "encoding-version": "0.2.0"})
        offset = 0
        for scores in chunks:
            matrix[offset : (offset := offset + scores.shape[1])] = scores.T


def _as_categories(column: pd.Series) -> pd.Categorical:
    codes, levels = pd.factorize(column)
    string_codes, names = pd.factorize(np.array(list(map(str, levels)), dtype=object))
    return pd.Categorical.from_codes(
        np.append(string_codes, -1)[codes], pd.Index(names, dtype=object)
    )
