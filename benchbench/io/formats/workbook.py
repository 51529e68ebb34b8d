"""Convert the first sheet of an Excel workbook to tab-separated text for the table reader."""

import csv
import io
import warnings
import zipfile
from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import Any

from benchbench.io.content import read_bytes, wrap_parse_errors
from benchbench.io.ids import as_id, as_text
from benchbench.io.limits import check_expansion
from benchbench.model.errors import InputError
from benchbench.utils.memory import check_matrix_memory, check_memory

_EXCEL_MAX_ROWS = 1_048_576


def read_workbook_as_text(path: Path) -> tuple[bytes, str]:
    """Return the sheet as tab-separated UTF-8 bytes, and its label for messages."""
    with wrap_parse_errors(path, "an Excel workbook"), warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it skips; only values matter here.
        warnings.simplefilter("ignore")
        rows, label = _read_rows(path)
    width = max(map(len, rows), default=0)
    if not width:
        raise InputError(f"{path}: the first sheet is empty.")
    check_matrix_memory(str(path), len(rows), width)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(row and row + [""] * (width - len(row)) for row in rows)
    return text.getvalue().encode(), label


def _read_rows(path: Path) -> tuple[list[list[str]], str]:
    from openpyxl import load_workbook

    content = read_bytes(path)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        uncompressed_bytes = sum(entry.file_size for entry in archive.infolist())
    check_expansion(str(path), len(content), uncompressed_bytes)
    check_memory(str(path), "reading this workbook", 4 * uncompressed_bytes)
    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    worksheet = next(
        candidate for candidate in workbook.worksheets if candidate.sheet_state == "visible"
    )
    # The size that a sheet declares is often wrong.
    worksheet.reset_dimensions()
    rows: list[list[Any]] = []
    field_count = 0
    for values in worksheet.iter_rows(values_only=True, max_row=_EXCEL_MAX_ROWS):
        # openpyxl yields all the empty fields that precede a distant one, so count them too.
        field_count += len(values)
        check_expansion(str(path), len(content), 8 * field_count)
        row = ["" if value is None else _format_field(value) for value in values]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
    _format_dates(rows)
    return rows, f"{path} (first sheet, {worksheet.title!r})" if len(
        workbook.worksheets
    ) > 1 else str(path)


def _format_field(value: Any) -> str | date:
    return value if isinstance(value, date) else " ".join(as_text(value).split())


def _format_dates(rows: list[list[Any]]) -> None:
    """Replace each date in `rows` by a string, keeping the distinct dates of a column distinct.

    A date becomes day and month (1-Mar), as Excel shows a gene symbol that it converted. A column
    whose dates differ only in the year or time, such as batches, gets ISO 8601 strings.
    """
    dates_by_column: defaultdict[int, dict[int, date]] = defaultdict(dict)
    for row_index, row in enumerate(rows):
        for column_index, value in enumerate(row):
            if isinstance(value, date):
                dates_by_column[column_index][row_index] = value
    for column_index, dates_by_row in dates_by_column.items():
        dates = set(dates_by_row.values())
        has_collision = len(set(map(as_id, dates))) < len(dates)
        for row_index, value in dates_by_row.items():
            rows[row_index][column_index] = (
                value.isoformat().removesuffix("T00:00:00") if has_collision else as_id(value)
            )
