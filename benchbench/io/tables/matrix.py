"""Classify the columns of a table as gene ids, samples or annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from benchbench.io.feature_types import find_non_gene_types
from benchbench.io.ids import as_text, clean_ids
from benchbench.io.read_options import DecimalMark
from benchbench.io.tables.columns import (
    Column,
    as_numbers,
    check_quotes,
    detect_number_marks,
    find_first_non_number,
    is_blank,
    is_mostly_numeric,
)
from benchbench.io.tables.layouts import get_column_role, is_annotation
from benchbench.io.tables.text_table import TextTable
from benchbench.model.arrays import Ids, Indices, Mask, Vector, as_id_index
from benchbench.model.errors import InputError
from benchbench.model.sparse import SparseValues, take_submatrix
from benchbench.utils.memory import check_matrix_memory

# No gene table has this many rows, whereas many Entrez ids are larger.
_ROW_NUMBER_LIMIT = 1_000_000
_UNNAMED_HEADERS = ("", "Unnamed: 0", "...1")  # as written, and as pandas and readr read it back


@dataclass(frozen=True, eq=False)
class Expression:
    """An expression matrix before validation: values may be missing, and ids duplicated or empty.

    values: a genes × samples array or `SparseValues`.
    text_column_errors: for each non-numeric column, the error to raise if it is used as a sample.
    malformed_samples: the non-numeric columns that appear to be samples.
    sample_table: sample annotations from the same file; a DataFrame is in the matrix's order.
    other_ids: additional gene id columns.
    is_linear: the file's layout implies that the values are TPM or FPKM.
    non_gene_types: each row's feature type, such as `Antibody Capture`, or '' for a gene.
    cell_count_layer: another matrix of the same file that shows the samples to be single cells.
    """

    label: str
    values: Any
    genes: Ids
    samples: Ids
    text_column_errors: dict[str, str] = field(default_factory=dict)
    malformed_samples: tuple[str, ...] = ()
    sample_table: TextTable | pd.DataFrame | None = None
    lengths: Vector | None = None
    id_column: str = ""
    other_ids: dict[str, Ids] = field(default_factory=dict)
    is_linear: bool = False
    non_gene_types: Ids | None = None
    cell_count_layer: str = ""

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.values, SparseValues)

    @cached_property
    def index(self) -> pd.Index:
        return as_id_index(self.genes)

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """The minimum and maximum value; NaN if any value is missing."""
        if self.is_sparse:
            return self.values.source.summary.min_value, self.values.source.summary.max_value
        return self.values.min(), self.values.max()

    def to_dense(self) -> Expression:
        if not self.is_sparse:
            return self
        check_matrix_memory(self.label, *self.values.shape)
        return replace(self, values=self.values.dense)

    def take_genes(self, genes: Indices | Mask) -> Expression:
        return replace(
            self,
            values=take_submatrix(self.values, genes=genes),
            genes=self.genes[genes],
            lengths=None if self.lengths is None else self.lengths[genes],
            other_ids={name: ids[genes] for name, ids in self.other_ids.items()},
            non_gene_types=None if self.non_gene_types is None else self.non_gene_types[genes],
        )

    def take_samples(self, samples: Indices) -> Expression:
        if samples.size == self.samples.size:
            return self
        return replace(
            self, values=take_submatrix(self.values, samples=samples), samples=self.samples[samples]
        )

    def get_column(self, name: str) -> Vector:
        if name in self.text_column_errors:
            raise InputError(self.text_column_errors[name])
        return self.values[:, self.samples.tolist().index(name)]

    def transpose(self) -> Expression:
        if self.malformed_samples:
            raise InputError(self.text_column_errors[self.malformed_samples[0]])
        return Expression(self.label, self.to_dense().values.T, self.samples, self.genes)


def from_frame(frame: pd.DataFrame, label: str, decimal: DecimalMark | None = None) -> Expression:
    if frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise InputError(
            f"{label} has several levels of row or column names. Keep one of each: gene ids for "
            "the rows, and sample names for the columns."
        )
    check_matrix_memory(label, *frame.shape)
    names, genes = clean_ids(frame.columns), clean_ids(frame.index)
    is_numeric = all(
        isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in {*frame.dtypes.tolist()}
    )
    if is_numeric and "id" not in map(get_column_role, names):
        return Expression(label, frame.to_numpy(np.float64), genes, names)
    columns = [
        pa.array(column.to_numpy(dtype=np.float64, na_value=np.nan), from_pandas=True)
        if column.dtype.kind in "fiu"
        else pa.array([as_text(value) for value in column], pa.string())
        for _, column in frame.items()
    ]
    index = pa.array(genes, pa.string())
    return from_columns([as_text(frame.index.name), *names], [index, *columns], label, decimal)


def from_columns(
    names: Sequence[str],
    columns: Sequence[Column],
    label: str,
    decimal: DecimalMark | None = None,
    id_column: int | None = None,
) -> Expression:
    """Build an `Expression` from Arrow columns. `id_column` is detected if it is None."""
    pairs = list(zip(names, columns, strict=True))
    ids = None if id_column is None else pairs.pop(id_column)
    pairs = [(name, column) for name, column in pairs if name or not is_blank(column).all()]
    if not pairs or not len(pairs[0][1]):
        raise InputError(f"{label}: the table has no rows of values.")
    while ids is None and _has_leading_row_numbers(pairs):
        del pairs[0]
    ids = ids or pairs.pop(_find_id_column(pairs, label))
    check_quotes(ids[1], label)
    genes = _as_ids(ids[1])
    marks = detect_number_marks(
        [column for name, column in pairs if get_column_role(name) != "id"], decimal
    )
    values = np.empty((len(pairs), genes.size))
    samples: list[str] = []
    text_column_errors, malformed_samples, other_ids = {}, [], {}
    for name, column in pairs:
        if get_column_role(name) == "id":
            other_ids[name] = _as_ids(column)
        if (numbers := as_numbers(column, marks)) is not None:
            values[len(samples)] = numbers
            samples.append(name)
            continue
        check_quotes(column, label)
        row, reason = find_first_non_number(column, marks)
        text_column_errors[name] = f"{label}: gene {genes[row]!r} in column {name!r} has {reason}"
        if is_mostly_numeric(column) and not is_annotation(name):
            malformed_samples.append(name)
    return Expression(
        label, values[: len(samples)].T, genes, clean_ids(samples), text_column_errors,
        tuple(malformed_samples), id_column=ids[0], other_ids=other_ids,
        non_gene_types=find_non_gene_types(
            (name, _as_ids(column)) for name, column in pairs if name in text_column_errors
        ),
    )  # fmt: skip


def can_be_row_numbers(name: str, column: Column) -> bool:
    """Return whether a column may be R's or pandas' row numbers: unnamed, possibly with gaps."""
    numbers = as_numbers(column) if name in _UNNAMED_HEADERS else None
    return numbers is not None and bool((numbers < _ROW_NUMBER_LIMIT).all())


def drop_row_numbers(table: TextTable, width: int) -> TextTable:
    """Drop a leading column of row numbers from a table with `width` + 1 columns."""
    if table.width == width + 1 and can_be_row_numbers(
        table.rows[0][0], pa.array(table.get_column(0, 1), pa.string())
    ):
        return replace(table, rows=[row[1:] for row in table.rows])
    return table


def _has_leading_row_numbers(pairs: list[tuple[str, Column]]) -> bool:
    """Row numbers resemble Entrez ids, so any other id column takes precedence over them."""
    return can_be_row_numbers(*pairs[0]) and any(
        get_column_role(name) == "id" or (not is_annotation(name) and _is_non_numeric(column))
        for name, column in pairs[1:]
    )


def _find_id_column(pairs: list[tuple[str, Column]], label: str) -> int:
    """Return 0, unless the first column contains measurements and another contains ids."""
    name, first_column = pairs[0]
    if not name or get_column_role(name) == "id" or _is_non_numeric(first_column):
        return 0
    id_columns = [index for index, (name, _) in enumerate(pairs) if get_column_role(name) == "id"]
    numbers = as_numbers(first_column)
    if not id_columns and (numbers is None or not (numbers % 1 > 0).any()):
        return 0
    if candidates := id_columns or [
        index for index, (_, column) in enumerate(pairs) if _is_non_numeric(column)
    ]:
        return candidates[0]
    raise InputError(
        f"{label}: no column contains gene ids; the first, {name!r}, has values such as "
        f"{first_column[0]}. Put the ids in the first column."
    )


def _is_non_numeric(column: Column) -> bool:
    return as_numbers(column[:1000]) is None and not is_mostly_numeric(column[:1000])


def _as_ids(column: Column) -> Ids:
    return clean_ids(column.to_numpy(zero_copy_only=False))
