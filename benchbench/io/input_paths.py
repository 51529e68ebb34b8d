"""Find the files and directories referenced by a nested value, and compute their checksums."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

# Marks a run directory, which changes with every run and is therefore excluded from inputs.
RUN_LOCK_FILE = ".benchbench-lock"


def map_leaves(value: Any, function: Callable[[Any], Any]) -> Any:
    """Return a copy of nested containers with `function` applied to each leaf."""
    if isinstance(value, Mapping):
        return {key: map_leaves(item, function) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return getattr(value, "_make", type(value))(map_leaves(item, function) for item in value)
    return function(value)


def iter_leaves(value: Any) -> Iterator[Any]:
    """Yield the non-container values of nested lists, tuples, sets and dicts."""
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from iter_leaves(item)
    else:
        yield value


def find_existing_path(value: Any, base_directory: Path = Path()) -> Path | None:
    """Return the existing file or directory that `value` refers to, or None.

    Strings such as `.` and `/` are not treated as paths.
    """
    if isinstance(value, os.PathLike) or (isinstance(value, str) and value.strip("./\\~")):
        with suppress(OSError, RuntimeError):  # name too long, or ~user is unknown
            if (path := base_directory / Path(value).expanduser()).is_file() or path.is_dir():
                return path
    return None


def iter_files(path: Path) -> Iterator[Path]:
    """Yield `path` if it is a file, or its files in sorted order. Symlinks are followed once."""
    if path.is_file():
        yield path
    visited = set()
    for directory, subdirectories, file_names in os.walk(path, followlinks=True):
        if (RUN_LOCK_FILE in file_names and Path(directory) != path) or os.path.realpath(
            directory
        ) in visited:
            subdirectories.clear()
            continue
        visited.add(os.path.realpath(directory))
        subdirectories[:] = sorted(set(subdirectories) - {"__pycache__", ".git"})
        yield from filter(Path.is_file, (Path(directory, name) for name in sorted(file_names)))


@cache
def compute_content_checksum(path: Path) -> str:
    """Return the SHA-256 of a file, or of a directory's files and their names. Cached per run."""
    checksum = sha256()
    for file_path in iter_files(path):
        with file_path.open("rb") as file:
            name = file_path.relative_to(path).as_posix()
            checksum.update(os.fsencode(name) + file_digest(file, "sha256").digest())
    return checksum.hexdigest()


def iter_file_stats(path: Path) -> Iterator[tuple[Path, int, int]]:
    """Yield the path, size and modification time of each file, to detect changes cheaply."""
    for file_path in iter_files(path):
        status = file_path.stat()
        yield file_path, status.st_size, status.st_mtime_ns
