"""Reject an output path whose suffix names a format other than the one that is written."""

from collections.abc import Sequence
from pathlib import Path

from benchbench.model.errors import InputError

_TEXT_SUFFIXES = (".tsv", ".csv", ".txt", ".tab")
TABLE_SUFFIXES = (
    *_TEXT_SUFFIXES, *(f"{suffix}.gz" for suffix in _TEXT_SUFFIXES), ".xlsx", ".parquet", ".pq",
)  # fmt: skip
SCORE_SUFFIXES = (*TABLE_SUFFIXES, ".h5ad")
PAGE_SUFFIXES = (".html", ".htm")
# A directory's name may contain a dot, as in `v1.2`, so only these suffixes are rejected for one.
_FILE_SUFFIXES = (
    *SCORE_SUFFIXES, *PAGE_SUFFIXES, ".xls", ".h5", ".zarr", ".loom", ".rds", ".rda", ".rdata",
    ".gmt", ".gct", ".rnk", ".mtx", ".json", ".yaml", ".yml", ".md", ".pdf", ".docx", ".png",
    ".svg", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst",
)  # fmt: skip


def check_file_suffix(path: Path, parameter: str, suffixes: Sequence[str]) -> None:
    """Raise `InputError` if `path` has a suffix that is not one of `suffixes`."""
    if path.suffix and not path.name.lower().endswith(tuple(suffixes)):
        raise InputError(
            f"{path}: `{parameter}` (--{parameter.replace('_', '-')}) cannot be written as "
            f"{path.suffix}. End its name in one of {', '.join(suffixes)}."
        )


def check_directory_suffix(path: Path) -> None:
    """Raise `InputError` if a directory that does not exist yet is named like a file."""
    if path.suffix.lower() in _FILE_SUFFIXES and not path.is_dir():
        raise InputError(
            f"{path}: `out` (--out) is a directory of several files, not a {path.suffix} file. "
            "Remove the suffix."
        )
