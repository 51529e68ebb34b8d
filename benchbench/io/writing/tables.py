"""Write tables at full precision, escaping text that a spreadsheet would evaluate."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.writing.atomic import replace_atomically
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError

_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[-+](?!(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\Z|\Z)")
_EXCEL_MAX_ROWS, _EXCEL_MAX_COLUMNS = 1_048_576, 16_384


@contextmanager
def stage_output_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path as `replace_atomically` does, with errors that name `path`."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a directory or a device; pass the path of a file to write.")
    try:
        with replace_atomically(path) as temporary_path:
            yield temporary_path
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    except OSError as error:  # such as a full disk; names no file, or the temporary one
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write CSV, xlsx or Parquet if the suffix says so, and otherwise TSV; text may be `.gz`.

    The index is written if it has a name.
    """
    path = Path(path)
    frame = _reset_named_index(frame)
    name = path.name.lower()
    with stage_output_file(path) as temporary_path:
        if name.endswith((".parquet", ".pq")):
            frame.rename(columns=str).to_parquet(temporary_path, index=False)
        elif name.endswith(".xlsx"):
            _write_workbook(frame, temporary_path, path)
        else:
            _write_text(frame, temporary_path, name)


def as_tsv(frame: pd.DataFrame) -> bytes:
    _write_text(_reset_named_index(frame), buffer := BytesIO(), ".tsv")
    return buffer.getvalue()


def tabulate_audit(audit: Audit) -> pd.DataFrame:
    return pd.DataFrame(audit.to_rows(), columns=["subject", "note", "id"])


def write_audit(audit: Audit, path: str | Path) -> None:
    write_table(tabulate_audit(audit), path)


def _reset_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    is_named = any(name is not None for name in frame.index.names)
    return frame.reset_index(allow_duplicates=True) if is_named else frame


def _write_text(frame: pd.DataFrame, destination: Path | BytesIO, name: str) -> None:
    escaped = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OSU":
            values = [_escape_formula(value) for value in frame.iloc[:, position]]
            escaped.isetitem(position, np.fromiter(values, dtype=object, count=len(values)))
    escaped.columns = pd.Index([_escape_formula(column) for column in frame.columns], dtype=object)
    escaped.to_csv(
        destination,
        sep="," if name.removesuffix(".gz").endswith(".csv") else "\t",
        index=False,
        na_rep="NA",
        lineterminator="\n",
        compression="gzip" if name.endswith(".gz") else None,
    )


def _join_list(value: Any) -> Any:
    return ",".join(map(str, value)) if isinstance(value, list) else value


def _escape_formula(value: Any) -> Any:
    """Prefix formula-like text with an apostrophe, so that spreadsheets read it as text."""
    if not isinstance(value := _join_list(value), str):
        return value
    # The csv module leaves a bare carriage return unquoted, where it would start a new row.
    return ("'" + value if _FORMULA.match(value) else value).replace("\r", "\n")


def _write_workbook(frame: pd.DataFrame, temporary_path: Path, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(frame) >= _EXCEL_MAX_ROWS or frame.shape[1] > _EXCEL_MAX_COLUMNS:
        raise InputError(
            f"{path}: a sheet holds at most {_EXCEL_MAX_ROWS:,} rows and {_EXCEL_MAX_COLUMNS:,} "
            "columns. Write .tsv or .parquet instead."
        )
    workbook = Workbook(write_only=True)
    worksheet = workbook.create_sheet()

    def make_excel_cell(value: Any) -> Any:
        if isinstance(value, bool | np.bool_):
            return bool(value)
        text = "NA" if pd.isna(value) is True else str(_join_list(value))
        excel_cell = WriteOnlyCell(worksheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
        # By default openpyxl stores =... as a formula, and writes only 16 of a float's 17 digits.
        is_number = isinstance(value, int | float | np.number) and math.isfinite(value)
        excel_cell.data_type = "n" if is_number else "s"
        return excel_cell

    # After a failed write, openpyxl's open files would print tracebacks as they are collected. So
    # the archive is made in memory, and the sheet's temporary file is closed here.
    archive = BytesIO()
    try:
        worksheet.append([make_excel_cell(str(name)) for name in frame.columns])
        for row in frame.itertuples(index=False, name=None):
            worksheet.append([make_excel_cell(value) for value in row])
        worksheet.close()
    except BaseException:
        with suppress(Exception):
            worksheet.close()
        raise
    workbook.save(archive)
    temporary_path.write_bytes(archive.getbuffer())
