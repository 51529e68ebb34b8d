"""Split a large text table into Arrow columns, and convert columns to numbers."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from benchbench.io.content import wrap_parse_errors
from benchbench.io.ids import MISSING_VALUE_MARKERS
from benchbench.io.read_options import DecimalMark, format_setting
from benchbench.io.tables.text_table import make_field_count_error
from benchbench.model.arrays import Mask, Vector
from benchbench.model.errors import InputError
from benchbench.utils.memory import check_memory

Column = Any  # an Arrow array, of text or of numbers

_NUMBER = r"^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)$"
_NUMBER_LIKE = r"^[-+−<>]?[\d.,' ]*\d(e[-+]?\d+)?%?$"
# Matches only unambiguous decimal commas: in 1,234 the comma could separate thousands.
_DECIMAL_COMMA = re.compile(r"(?mi)^ *[-+]?((0|\d{4,}),\d+|\d+,(\d\d?|\d{4,}|\d+e[-+]?\d+)) *$")


def split_columns(
    content: bytes, first_line: int, separator: str, width: int, label: str
) -> list[Column]:
    """Return the non-blank rows from `first_line` (1-based) onward as string columns."""
    start = 0
    for _ in range(first_line - 1):
        start = content.find(b"\n", start) + 1 or len(content)
    field_count = (content.count(b"\n", start) + 1) * width
    field_count = min(field_count, len(content))
    check_memory(label, f"a table of {field_count:,} fields", len(content) + 28 * field_count)
    invalid_rows: list[Any] = []

    def handle_invalid_row(row: Any) -> str:
        if not row.text.strip(f' \t"{separator}'):
            return "skip"
        invalid_rows.append(row)
        return "error"

    names = [str(position) for position in range(width)]
    with wrap_parse_errors(label, "a table"):
        try:
            table = csv.read_csv(
                pa.BufferReader(pa.py_buffer(content).slice(start)),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 25),
                csv.ParseOptions(delimiter=separator, invalid_row_handler=handle_invalid_row),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            if not invalid_rows:
                raise
            row = invalid_rows[0]
            position = content.find(b"\n" + row.text.encode(), start - 1)
            line = content.count(b"\n", 0, position + 1) + 1
            raise make_field_count_error(f"{label}:{line}", row.actual_columns, width) from None
    has_content = ~is_blank(table.column(0))
    for column in table.columns[1:]:
        if has_content.all():
            return table.columns
        has_content |= ~is_blank(column)
    return table.filter(has_content).columns


def is_text(column: Column) -> bool:
    return pa.types.is_string(column.type)


def is_blank(column: Column) -> Mask:
    blank = pc.equal(pc.utf8_trim_whitespace(column), "") if is_text(column) else column.is_null()
    return blank.to_numpy(zero_copy_only=False)


def detect_number_marks(columns: Sequence[Column], decimal: DecimalMark | None) -> str:
    """Return the decimal mark, followed by the thousands separator if `decimal` is set."""
    if decimal is not None:
        return ",." if decimal == "comma" else ".,"
    sample_text = "\n".join(
        field for column in columns[:20] if is_text(column) for field in column[:200].to_pylist()
    )
    has_commas = "," in sample_text and _DECIMAL_COMMA.search(sample_text)
    return "," if has_commas and not re.search(r"(?m)^ *[-+]?\d+\.\d+ *$", sample_text) else "."


def as_numbers(column: Column, marks: str = ".") -> Vector | None:
    """Return the column as floats, with NaN for missing values; None if it is not numeric."""
    # A failing cast is slow, so try the first 20 values first.
    is_plain = not is_text(column) or (marks[0] == "." and _cast(column[:20]) is not None)
    if is_plain and (numbers := _cast(column)) is not None:
        return numbers
    return (
        None
        if _cast(_normalize_numbers(column[:20], marks)) is None
        else _cast(_normalize_numbers(column, marks))
    )


def find_first_non_number(column: Column, marks: str) -> tuple[int, str]:
    """Return the row index of the first non-numeric value, and the end of its error message."""
    is_number = pc.match_substring_regex(
        _normalize_numbers(column, marks), _NUMBER, ignore_case=True
    )
    row = int(np.argmin(is_number.fill_null(True).to_numpy(zero_copy_only=False)))
    field = column[row].as_py()
    hint = "Correct it, or write NA for a missing value."
    if len(marks) == 1 and re.fullmatch(r"[-+\d]+[.,][-+\d.,eE]+", field.strip()):
        hint = (
            f"Set {format_setting('decimal')} to comma or point; the other is then the thousands "
            "separator."
        )
    return row, f"{field[:60]!r}, which is not a number. {hint}"


def is_mostly_numeric(column: Column) -> bool:
    """Return whether at least half of the non-missing values resemble numbers."""
    is_number_like = pc.match_substring_regex(
        _normalize_numbers(column, "."), _NUMBER_LIKE, ignore_case=True
    )
    return 2 * pc.sum(is_number_like, min_count=0).as_py() >= pc.count(is_number_like).as_py()


def check_quotes(column: Column, label: str) -> None:
    """Reject a multi-line field, which an unclosed quotation mark makes of the following rows."""
    if is_text(column) and (row := pc.index(pc.match_substring(column, "\n"), True).as_py()) >= 0:
        raise InputError(
            f"{label}: the field that begins {column[row].as_py()[:40]!r} spans several lines. "
            "Remove its line break, or its stray quotation mark."
        )


def _cast(column: Column) -> Vector | None:
    try:
        return pc.cast(column, pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _normalize_numbers(column: Column, marks: str) -> Column:
    text = pc.replace_substring(pc.utf8_trim_whitespace(column), "−", "-")
    text = pc.replace_substring(text, "\xa0", "")  # a spreadsheet's space between thousands
    text = pc.if_else(pc.is_in(text, pa.array(sorted(MISSING_VALUE_MARKERS))), None, text)
    if len(marks) == 2:
        grouped = rf"^[-+]?[1-9]\d?\d?([{marks[1]}]\d\d\d)+([{marks[0]}]\d+)?$"
        ungrouped = pc.replace_substring(text, marks[1], "")
        text = pc.if_else(pc.match_substring_regex(text, grouped), ungrouped, text)
    if marks[0] == ".":
        return text
    # With decimal commas, a point makes the value invalid.
    return pc.replace_substring(pc.replace_substring(text, ".", "?"), ",", ".")
