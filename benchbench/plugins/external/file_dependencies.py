"""Find the files that a program may read, by scanning its source text."""

import logging
import os
import re
import secrets
from collections.abc import Iterable
from itertools import islice
from os.path import normpath
from pathlib import Path
from tempfile import gettempdir

from benchbench.io.input_paths import (
    compute_content_checksum,
    find_existing_path,
    iter_file_stats,
    iter_files,
)
from benchbench.plugins.imports import read_module_sources
from benchbench.plugins.loading import create_plugin_package

MAX_DIRECTORY_FILES = 50_000

_SCRIPT_SUFFIXES = (".r", ".py", ".sh", ".pl", ".jl", ".yaml", ".yml")
_QUOTED_STRING = re.compile(r"""["']([^"'\n]+)(?=["'])""")
# An unquoted path or a variable reference, as in a shell script.
_UNQUOTED_PATH = re.compile(r"""(?<![\w.})/"'])(~?/[\w./+-]+)|\$\{?(\w+)""")


def read_program_files(paths: Iterable[Path], directory: Path) -> dict[Path, bytes]:
    """Read the files under `paths`, and the R files and local Python modules that they use."""
    contents: dict[Path, bytes] = {}
    pending_paths = [file for root in paths for file in iter_files(root)]
    while pending_paths:
        if (path := pending_paths.pop()) in contents:
            continue
        contents[path] = path.read_bytes()
        if path.suffix.lower() == ".r":
            referenced_paths = _find_referenced_paths(
                _extract_strings(path, contents[path]), [directory, path.parent]
            )
            pending_paths += [
                reference
                for reference in referenced_paths
                if reference.suffix.lower() == ".r" and reference.is_file()
            ]
        elif path.suffix == ".py":
            name, package = create_plugin_package(path)
            modules = read_module_sources([name], package).values()
            contents |= {Path(module.file): module.content for module in modules if module.file}
    return contents


def describe_external_files(files: dict[Path, bytes]) -> list[str]:
    """Return checksums and timestamps of the files that the scripts reference by absolute path.

    All other readable files are in the program's private copy. For a directory, the files that are
    opened are unknown, so a change to any of them changes the result.
    """
    state = []
    for path in _find_referenced_paths(
        {string for item in files.items() for string in _extract_strings(*item)}, []
    ):
        if path.is_file():
            state += [compute_content_checksum(path)] if os.access(path, os.R_OK) else []
        elif len(path.parts) > 2 and path != Path(gettempdir()):
            state += map(
                str, timestamps := list(islice(iter_file_stats(path), MAX_DIRECTORY_FILES))
            )
            if len(timestamps) == MAX_DIRECTORY_FILES:
                message = (
                    "A plugin references %s, which has too many files to track: its results are "
                    "recomputed."
                )
                logging.getLogger("benchbench").warning(message, path)
                state.append(secrets.token_hex())
    return sorted(state)


def normalize_path(path: Path) -> Path:
    """Collapse `..` without resolving symlinks: the copy must have the names that the code uses."""
    return Path(normpath(path))


def _extract_strings(path: Path, content: bytes) -> set[str]:
    """Return a script's strings, and the values of the environment variables that they name."""
    if path.suffix.lower() not in _SCRIPT_SUFFIXES and not content.startswith(b"#!"):
        return set()
    text = content.decode(errors="replace")
    strings = {*_QUOTED_STRING.findall(text), *map("".join, _UNQUOTED_PATH.findall(text))}
    return strings | {os.environ[string] for string in strings if string in os.environ}


def _find_referenced_paths(strings: set[str], directories: list[Path]) -> set[Path]:
    """Return the existing paths that can be joined from `strings`, as with R's `file.path`."""
    absolute_paths = (
        find_existing_path(string)
        for string in strings
        if string.startswith("~/") or Path(string).is_absolute()
    )
    paths = {normalize_path(path) for path in absolute_paths if path}
    paths -= {path for path in paths if path.parts[1:2] in [("dev",), ("proc",), ("sys",)]}
    frontier = paths | set(directories)
    for _ in range(4):
        joined_paths = (
            find_existing_path(string.lstrip("/"), parent)
            for parent in frontier
            for string in strings
        )
        frontier = {normalize_path(path) for path in joined_paths if path} - paths
        paths |= frontier
    return paths
