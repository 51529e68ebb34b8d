"""Read tables as rows of strings: sample tables, id maps, rankings and matrix headers."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from itertools import islice, pairwise
from pathlib import Path
from statistics import median_high
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.content import (
    as_path,
    decode_text,
    get_format_suffix,
    read_bytes,
    read_normalized_text,
    wrap_parse_errors,
)
from benchbench.io.formats.r_objects import R_SUFFIXES, read_r_table
from benchbench.io.formats.workbook import read_workbook_as_text
from benchbench.io.ids import as_id, as_text, clean_ids
from benchbench.io.limits import check_column_count, check_expansion
from benchbench.model.arrays import Ids
from benchbench.model.errors import InputError
from benchbench.utils.memory import check_matrix_memory, check_memory

PARQUET_SUFFIXES = (".parquet", ".pq")
_HEAD_LINES = 60

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class TextTable:
    """Rows of equal length, starting with the header if there is one, and their line numbers.

    If the source was not text, the header is line 0 and the rows are numbered from 1.
    """

    label: str
    rows: list[list[str]]
    lines: list[int]
    declared_levels: dict[str, list[str]] = dataclass_field(default_factory=dict)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def get_column(self, position: int, start: int = 0) -> Ids:
        return clean_ids(np.array([row[position] for row in self.rows[start:]], dtype=object))


def read_text_table(source: Any, name: str, layer: str | None = None) -> TextTable:
    """Read a file, DataFrame, Series or dict. `name` labels in-memory sources in messages."""
    path = as_path(source)
    if path is None:
        return to_text_table(source, name)
    if get_format_suffix(path) in PARQUET_SUFFIXES:
        return to_text_table(read_parquet(path), str(path))
    if get_format_suffix(path) in R_SUFFIXES:
        return to_text_table(read_r_table(path, layer), str(path))
    content, label = read_table_content(path)
    separator, _ = find_table(content, label)
    rows = skip_preamble(list(split_rows(decode_text(content, label), separator, label)), separator)
    header = rows[0][1]
    if (
        len(rows) > 1
        and all(len(row) == len(header) + 1 for _, row in rows[1:])
        and any(row[-1] for _, row in rows[1:])
    ):
        header.insert(0, "")  # R writes no header for the row names
    for line, row in rows:
        if any(row[len(header) :]):
            raise make_field_count_error(f"{label}:{line}", len(row), len(header))
    width = max(_count_used_fields(row) for _, row in rows)
    check_matrix_memory(label, len(rows), width)
    padded = [row[:width] + [""] * (width - len(row)) for _, row in rows]
    return TextTable(label, padded, [line for line, _ in rows])


def to_text_table(source: Any, label: str) -> TextTable:
    """Convert a DataFrame, Series or dict to a `TextTable`."""
    if isinstance(source, Mapping):
        source = pd.Series(dict(source), dtype=object)
    if isinstance(source, pd.Series):
        source = source.to_frame("value" if source.name is None else source.name)
    if not isinstance(source, pd.DataFrame):
        raise InputError(
            f"{label} must be a path, a DataFrame, a Series or a dict; got {type(source).__name__}."
        )
    names = list(source.columns)
    rows = source.to_numpy(dtype=object).tolist()
    is_numbered = isinstance(source.index, pd.RangeIndex) and source.index.start == 0
    if not is_numbered or source.index.name is not None or len(names) < 2:
        names.insert(0, source.index.name)
        rows = [[name, *row] for name, row in zip(source.index, rows, strict=True)]
    text = [[as_text(field) for field in row] for row in [names, *rows]]
    return TextTable(label, text, list(range(len(text))), get_declared_levels(source))


def get_declared_levels(table: pd.DataFrame) -> dict[str, list[str]]:
    """Return the level order of each Categorical column, and of each R factor in `attrs`."""
    levels = table.attrs.get("r_levels", {}) | {
        name: dtype.categories
        for name, dtype in table.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype)
    }
    return {as_text(name): [as_id(as_text(level)) for level in levels[name]] for name in levels}


def read_table_content(path: Path) -> tuple[bytes, str]:
    """Return a text file or workbook as UTF-8 bytes, and its label for messages."""
    if get_format_suffix(path) in (".xlsx", ".xlsm"):
        return read_workbook_as_text(path)
    return read_normalized_text(path), str(path)


def read_parquet(path: Path) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    content = read_bytes(path)
    with wrap_parse_errors(path, "Parquet"):
        file = pq.ParquetFile(pa.BufferReader(content))
        metadata = file.metadata
        row_groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        row_count = max(metadata.num_rows, sum(group.num_rows for group in row_groups))
        uncompressed_bytes = sum(group.total_byte_size for group in row_groups)
        check_matrix_memory(str(path), row_count, metadata.num_columns)
        check_expansion(
            str(path), len(content), max(uncompressed_bytes, row_count * metadata.num_columns)
        )
        check_memory(str(path), "reading this file", 3 * uncompressed_bytes)
        table = file.read(use_threads=False)
        table.validate(full=True)
        return table.to_pandas(use_threads=False)


def get_first_lines(content: bytes, label: str, line_count: int = _HEAD_LINES) -> str:
    return decode_text(b"".join(islice(io.BytesIO(content), line_count)), label)


def find_table(content: bytes, label: str) -> tuple[str, list[Row]]:
    """Return the detected delimiter, and the first rows starting at the header."""
    head = get_first_lines(content, label)
    lines = [line for line in head.split("\n") if line.strip() and not line.startswith("#")]
    counts = {candidate: sum(candidate in line for line in lines) for candidate in "\t;,"}
    separator = max(counts, key=counts.__getitem__)
    if 2 * counts[separator] < len(lines) and all(" " in line.strip() for line in lines[1:]):
        separator = " "
    rows = list(split_rows(head, separator, label, strict=False))
    if not rows:
        raise InputError(f"{label}: there is no table in the first {_HEAD_LINES} lines.")
    return separator, skip_preamble(rows, separator)


def split_rows(text: str, separator: str, label: str, strict: bool = True) -> Iterator[Row]:
    """Yield the line number and fields of each non-blank row."""

    def iter_lines() -> Iterator[str]:
        for text_line in io.StringIO(text):
            text_line = text_line.strip(" \n")
            check_column_count(label, text_line.count(separator) + 1)
            yield text_line + "\n"

    reader = csv.reader(iter_lines(), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            check_column_count(label, len(row))
            if any(row) and any(fields := [field and as_text(field) for field in row]):
                yield line, fields
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{label}:{line}: this row cannot be split into fields ({error}). Look for a stray "
            "quotation mark."
        ) from None


def skip_preamble(rows: list[Row], separator: str) -> list[Row]:
    """Skip leading comments, and title rows that are much narrower than the table."""
    width = median_high(_count_used_fields(row) for _, row in rows[:_HEAD_LINES])
    for start, ((line, row), (next_line, _)) in enumerate(pairwise(rows)):
        field_count = _count_used_fields(row)
        is_comment = row[0].startswith("#") and (field_count != width or separator == " ")
        if is_comment or row[0] == "sep=":  # Excel's line that names the separator
            continue
        # A single word directly above two columns is an R header, or an id without a value.
        is_short_row = width == 2 and " " not in row[0] and next_line == line + 1
        if 2 * field_count > width or is_short_row:
            return rows[start:]
    return rows[-1:]


def make_field_count_error(location: str, actual_count: int, expected_count: int) -> InputError:
    return InputError(
        f"{location}: this row has {actual_count:,} fields where {expected_count:,} were expected. "
        "A field may be missing or contain the delimiter, or the file may be truncated."
    )


def _count_used_fields(row: list[str]) -> int:
    """Return the length of a row without its trailing empty fields."""
    return next((len(row) - count for count, field in enumerate(reversed(row)) if field), 0)
