"""Read an expression matrix in any supported format."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from benchbench.io.content import as_path, get_format_suffix
from benchbench.io.formats.annotated_text import read_gct, read_series_matrix
from benchbench.io.formats.h5ad import HDF5_SUFFIXES, from_anndata, read_hdf5
from benchbench.io.formats.mtx import is_mtx, read_mtx
from benchbench.io.formats.r_objects import R_SUFFIXES, read_r_expression
from benchbench.io.read_options import DecimalMark, ReadOptions, format_setting
from benchbench.io.tables.columns import as_numbers, is_blank, split_columns
from benchbench.io.tables.layouts import (
    QUANTIFIER_LAYOUTS,
    RESULT_LAYOUTS,
    detect_layout,
    get_column_role,
    get_layout_columns,
)
from benchbench.io.tables.matrix import Expression, can_be_row_numbers, from_columns, from_frame
from benchbench.io.tables.text_table import (
    PARQUET_SUFFIXES,
    find_table,
    make_field_count_error,
    read_parquet,
    read_table_content,
    to_text_table,
)
from benchbench.model.errors import InputError, format_examples

_IN_MEMORY_LABEL = "the expression matrix"


def read_expression(source: Any, read_options: ReadOptions) -> Expression:
    """Read a matrix from a path, DataFrame or AnnData, and recognise known table layouts."""
    expression = _read_by_format(source, read_options.layer, read_options.decimal)
    if read_options.samples_in_rows:
        return expression.transpose()
    if expression.is_sparse:
        return expression
    names = [*expression.samples, *expression.text_column_errors, expression.id_column]
    if layout := detect_layout(names, QUANTIFIER_LAYOUTS):
        if read_options.scale not in (None, "linear"):
            raise InputError(
                f"{expression.label} is {layout.program}'s table of one sample, whose "
                f"{layout.value} is read, so {format_setting('scale')} can only be linear."
            )
        name = np.array([Path(expression.label).name.partition(".")[0]], dtype=object)
        values = expression.get_column(layout.value)[:, None]
        return replace(
            expression,
            values=values,
            samples=name,
            text_column_errors={},
            malformed_samples=(),
            is_linear=True,
        )
    if layout := detect_layout(names, RESULT_LAYOUTS):
        expression = expression.take_samples(
            np.flatnonzero(~np.isin(expression.samples, [*get_layout_columns(layout)]))
        )
        if not set(expression.samples) - expression.other_ids.keys():
            raise InputError(
                f"{expression.label} contains {layout.program} results and no samples. Pass it as "
                f"{format_setting('ranking')}."
            )
    # featureCounts and other programs write gene lengths in a column next to the counts.
    for name in (name for name in expression.samples if name.lower() == "length"):
        expression = replace(
            expression,
            lengths=np.where(expression.get_column(name) > 0, expression.get_column(name), np.nan),
        )
    return expression


def _read_by_format(source: Any, layer: str | None, decimal: DecimalMark | None) -> Expression:
    path = as_path(source)
    suffix = get_format_suffix(path) if path else ""
    if path is None and hasattr(source, "obs_names"):
        return from_anndata(source, layer)
    if path and suffix in HDF5_SUFFIXES:
        return read_hdf5(path, layer)
    if path and suffix in R_SUFFIXES:
        return _read_r(path, layer)
    if layer is not None:
        raise InputError(
            f"{path or _IN_MEMORY_LABEL} has no layers: {format_setting('layer')} is for AnnData "
            "and R objects."
        )
    if path is None:
        if not isinstance(source, pd.DataFrame | pd.Series):
            raise InputError(
                f"{_IN_MEMORY_LABEL} must be a path, a DataFrame (genes × samples) or an AnnData, "
                f"so that its genes and samples have names; got {type(source).__name__}."
            )
        return from_frame(
            source.to_frame() if source.ndim == 1 else source, _IN_MEMORY_LABEL, decimal
        )
    if is_mtx(path):
        return read_mtx(path)
    if suffix in PARQUET_SUFFIXES:
        return from_frame(read_parquet(path), str(path), decimal)
    expression = _read_text(*read_table_content(path), decimal)
    # Arrow's pool would retain the memory of the text columns, several times the matrix size.
    pa.default_memory_pool().release_unused()
    return expression


def _read_text(content: bytes, label: str, decimal: DecimalMark | None) -> Expression:
    if re.match(rb'"?#1\.[23]\b', content):
        return read_gct(content, label)
    if content.startswith((b"!Series_", b"!Sample_", b"!series_matrix")):
        return read_series_matrix(content, label)
    return _read_table(content, label, decimal)


def _read_r(path: Path, layer: str | None) -> Expression:
    name, assay = None, layer
    if layer and get_format_suffix(path) != ".rds":
        name, _, assay = layer.partition("/")
    frame, samples = read_r_expression(path, name, assay or None)
    sample_table = (
        None if samples is None else to_text_table(samples, f"the sample table of {path}")
    )
    return replace(from_frame(frame, str(path)), sample_table=sample_table)


def _read_table(content: bytes, label: str, decimal: DecimalMark | None) -> Expression:
    separator, rows = find_table(content, label)
    header_line, names = rows[0]
    if len(rows) < 2 or len(rows[1][1]) < 2:
        raise InputError(
            f"{label}: expected a header, then a row for each gene with its id and values, "
            f"separated by tabs or commas. Line {header_line} has: {format_examples(names)[:200]}"
        )
    line, first_row = rows[1]
    columns = split_columns(content, line, separator, len(first_row), label)
    if len(first_row) == len(names) + 1:
        if names[-1] and is_blank(columns[-1]).all():
            names = [*names, ""]
        elif (
            get_column_role(names[0]) == "id"
            and as_numbers(columns[1]) is not None
            and not can_be_row_numbers("", columns[0])
        ):  # the header has the id column, so a sample name is missing
            raise make_field_count_error(f"{label}:{header_line}", len(names), len(first_row))
        else:
            names = ["", *names]  # R writes no header for the row names
    if len(names) < len(first_row) or any(names[len(first_row) :]):
        raise make_field_count_error(f"{label}:{line}", len(first_row), len(names))
    # A semicolon delimiter usually implies decimal commas.
    if separator == ";" and re.search(r"\d,\d", ";".join(first_row[1:])):
        decimal = decimal or "comma"
    return from_columns(names[: len(first_row)], columns, label, decimal)
