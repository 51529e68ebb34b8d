"""The result store: `results/METHOD_KEY/CHECKSUM.parquet`, with many trials per file.

A file has one row per trial and set, and each trial's rows are contiguous. Its metadata lists its
trials with their trial-level fields. It is named by the checksum of its content, so several
processes can add to one store without a lock.
"""

import json
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from benchbench.io.writing.atomic import PARTIAL_SUFFIX, write_atomically
from benchbench.model.arrays import Indices
from benchbench.model.errors import InputError
from benchbench.model.results import Columns

_METADATA = b"benchbench"
_FILE_NAME = re.compile(r"[0-9a-f]{24}\.parquet")
_NUMERIC_FIELDS = {
    "trial": "int64",
    "rows": "int64",
    "seconds": "float64",
    "peak_mb": "float64",
    "min_discoveries": "int64",
}
_INTERNED_FIELDS = {"transform": str, "skipped": str, "about": dict, "design": dict}
# The defaults of the fields that the files of release 0.2.0 lack.
_OPTIONAL_FIELDS: dict[str, Any] = {"min_discoveries": 0, "design": {}}
_INDEX_DTYPES = {
    **_NUMERIC_FIELDS,
    **dict.fromkeys([*_INTERNED_FIELDS, "file"], "object"),
    "start": "int64",
}
_PARTIAL_FILE_MAX_AGE_SECONDS = 3600


@dataclass
class MethodRunResult:
    """One method's result on one trial.

    skipped: the reason, if the method rejected the data. The result then has rows, all without a
        p-value, only if the samples are too few.
    design: the `kind`, `residual_df` and `min_group_size` of the data that the method received.
    min_discoveries: how many sets must reach the minimum attainable p-value for any to have
        FDR < 0.05; 0 if no set reached it.
    """

    trial: int
    columns: Columns = field(default_factory=dict)
    about: dict[str, str] = field(default_factory=dict)
    transform: str = ""
    skipped: str = ""
    seconds: float | None = None
    peak_mb: float | None = None
    design: dict[str, Any] = field(default_factory=dict)
    min_discoveries: int = 0

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))


def encode_results(records: Sequence[MethodRunResult]) -> bytes:
    """Return the content of a Parquet file that holds `records`."""
    trial_fields = {
        name: [getattr(record, name) for record in records]
        for name in [*_NUMERIC_FIELDS, *_INTERNED_FIELDS]
    }
    columns = {
        "trial": pa.array(np.repeat(trial_fields["trial"], trial_fields["rows"]).astype(np.int64))
    }
    for name in dict.fromkeys(name for record in records for name in record.columns):
        columns[name] = _concat_column(name, records)
    table = pa.table(columns, metadata={_METADATA: json.dumps(trial_fields)})
    sink = pa.BufferOutputStream()
    dictionary_columns = [name for name in columns if name not in ("statistic", "p_value")]
    pq.write_table(
        table, sink, compression="zstd", use_dictionary=dictionary_columns, write_statistics=False
    )
    return sink.getvalue().to_pybytes()


def _concat_column(name: str, records: Sequence[MethodRunResult]) -> pa.Array:
    example = next(record.columns[name] for record in records if name in record.columns)
    if example.ndim > 1:
        return pa.array(
            [row for record in records for row in record.columns.get(name, [None] * record.rows)]
        )
    is_text = example.dtype.kind in "OU"
    fill_value = np.array("", dtype=object) if is_text else np.array(np.nan)
    parts = [
        record.columns[name] if name in record.columns else np.broadcast_to(fill_value, record.rows)
        for record in records
        if record.rows
    ]
    return pa.array(np.concatenate(parts or [example]), from_pandas=is_text)


class ResultStore:
    """A directory of result files. It ignores files with other names, and follows no symlink."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._indexes: dict[str, pd.DataFrame] = {}
        self._damaged: set[Path] = set()

    def add(self, method_key: str, content: bytes) -> None:
        write_atomically(
            self._get_method_directory(method_key) / _compute_file_name(content), content
        )
        self._indexes.pop(method_key, None)

    def get_index(self, method_key: str) -> pd.DataFrame:
        """Return each stored trial's `file`, `start` row and trial-level fields, by trial key.

        A file that does not match its checksum is ignored. Of two results for one trial, the one
        with more measured costs is used.
        """
        if method_key not in self._indexes:
            self._indexes[method_key] = self._build_index(method_key)
        return self._indexes[method_key]

    def remove_damaged_files(self) -> list[Path]:
        """Delete stale partial files and the damaged files seen so far; return the latter."""
        # Check again, since another run may have rewritten them.
        damaged_paths = [path for path in sorted(self._damaged) if self._read_entries(path) is None]
        for path in damaged_paths:
            path.unlink(missing_ok=True)
        self._damaged.clear()
        for method_key in self._indexes:
            for path in self._get_method_directory(method_key).glob(f".*{PARTIAL_SUFFIX}"):
                # A recent partial file may belong to a concurrent run that is about to rename it.
                with suppress(FileNotFoundError):
                    if time.time() - path.lstat().st_mtime > _PARTIAL_FILE_MAX_AGE_SECONDS:
                        path.unlink()
        return damaged_paths

    def read(
        self, entries: pd.DataFrame, columns: Sequence[str] | None, max_rows: float = np.inf
    ) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """Yield `entries` with their result rows, in batches of about `max_rows` rows."""
        batch_indices: list[Indices] = []
        tables: list[pa.Table] = []
        starts, row_counts = entries["start"].to_numpy(), entries["rows"].to_numpy()
        by_file = entries.groupby("file", sort=False).indices
        for file_number, (name, indices) in enumerate(by_file.items(), start=1):
            path = Path(str(name))
            batch_indices.append(indices)
            tables.append(_read_rows(path, columns, starts[indices], row_counts[indices]))
            if file_number == len(by_file) or sum(map(len, tables)) >= max_rows:
                yield (
                    entries.iloc[np.concatenate(batch_indices)],
                    _to_data_frame(tables, path.parent),
                )
                batch_indices = []

    def _get_method_directory(self, method_key: str) -> Path:
        directory = self.directory / method_key
        if directory.parent != self.directory or directory.name == ".." or directory.is_symlink():
            raise InputError(
                f"{directory} resolves outside {self.directory}, so it is not used. Remove it."
            )
        return directory

    def _build_index(self, method_key: str) -> pd.DataFrame:
        parts = [{name: np.empty(0, dtype) for name, dtype in _INDEX_DTYPES.items()}]
        for path in sorted(self._get_method_directory(method_key).glob("*.parquet")):
            if _FILE_NAME.fullmatch(path.name) and path.is_file() and not path.is_symlink():
                if (entries := self._read_entries(path)) is None:
                    self._damaged.add(path)
                else:
                    parts.append(entries)
        index = pd.DataFrame(
            {
                name: pd.Series(np.concatenate([part[name] for part in parts]), dtype=dtype)
                for name, dtype in _INDEX_DTYPES.items()
            }
        )
        missing_cost_counts = index[["seconds", "peak_mb"]].isna().sum(axis=1).to_numpy()
        index = index.iloc[np.argsort(missing_cost_counts, kind="stable")]
        return index.drop_duplicates("trial").set_index("trial")

    @staticmethod
    def _read_entries(path: Path) -> dict[str, NDArray[Any]] | None:
        """Return the index entries of a file, or None if it is damaged or missing."""
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            return None
        if _compute_file_name(content) != path.name:
            return None
        try:
            metadata = pq.read_metadata(pa.BufferReader(content))
            trial_fields = json.loads(metadata.metadata[_METADATA])
            for name, default in _OPTIONAL_FIELDS.items():
                trial_fields.setdefault(name, [default] * len(trial_fields["trial"]))
            entries = {
                name: np.array(trial_fields[name], dtype) for name, dtype in _NUMERIC_FIELDS.items()
            }
            for name, kind in _INTERNED_FIELDS.items():
                entries[name] = _deduplicate_objects(trial_fields[name], kind)
        except ValueError, TypeError, KeyError, AttributeError, OSError, OverflowError:
            return None
        row_counts = entries["rows"]
        if {values.shape for values in entries.values()} != {(row_counts.size,)}:
            return None
        if row_counts.sum() != metadata.num_rows or (row_counts < 0).any():
            return None
        return entries | {
            "file": np.full(row_counts.size, path),
            "start": np.cumsum(row_counts) - row_counts,
        }


def _deduplicate_objects(values: list[Any], kind: type) -> NDArray[Any]:
    """Share one object between equal consecutive values, to save memory in the index."""
    objects = np.empty(len(values), dtype=object)
    previous = kind()
    for index, value in enumerate(values):
        objects[index] = previous = previous if value == previous else kind(value)
    return objects


def _read_rows(
    path: Path, columns: Sequence[str] | None, starts: Indices, row_counts: Indices
) -> pa.Table:
    schema = pq.read_schema(path)
    names = [name for name in schema.names if columns is None or name in [*columns, "trial"]]
    text_columns = [name for name in names if pa.types.is_string(schema.field(name).type)]
    with pq.ParquetFile(path, read_dictionary=text_columns) as file:
        table = file.read(names, use_threads=False).replace_schema_metadata()
    ends = np.cumsum(row_counts)
    if ends[-1] == len(table) and np.array_equal(ends - row_counts, starts):
        return table
    return table.take(np.arange(ends[-1]) + np.repeat(starts - (ends - row_counts), row_counts))


def _to_data_frame(tables: list[pa.Table], directory: Path) -> pd.DataFrame:
    """Concatenate `tables` and clear the list, so that the rows are not in memory twice."""
    try:
        table = pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowTypeError as error:
        raise InputError(
            f"{directory}: a column of this method's results differs in type between trials: "
            f"{error}."
        ) from None
    tables.clear()
    return table.to_pandas(use_threads=False)


def _compute_file_name(content: bytes) -> str:
    return f"{sha256(content).hexdigest()[:24]}.parquet"
