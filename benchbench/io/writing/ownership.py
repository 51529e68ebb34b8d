"""Check output paths, so that no command overwrites another command's results."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchbench.io.input_paths import find_existing_path, iter_leaves
from benchbench.model.errors import InputError

MANIFEST = "manifest.json"
MANIFEST_KIND = "benchbench run"
MAX_MANIFEST_BYTES = 20_000_000


def read_manifest_bytes(path: Path) -> bytes:
    """Return the content of the manifest `path`, or no bytes if it is not a regular file."""
    if not path.is_file():
        return b""
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise InputError(f"{path}: a manifest may hold at most {MAX_MANIFEST_BYTES:,} bytes.")
    return path.read_bytes()


def is_advice_output(files: list[str]) -> bool:
    """Return whether `advise` wrote `files`: a run writes config.yaml first, `advise` never."""
    return bool(files) and "config.yaml" not in files


def _list_output_files(directory: Path) -> list[str]:
    """Return the files that the manifest in `directory` lists; none if it is not a manifest."""
    with suppress(ValueError, RecursionError):
        match json.loads(read_manifest_bytes(directory / MANIFEST)):
            case {"kind": kind, "files": list(files)} if kind == MANIFEST_KIND:
                return [name for name in files if isinstance(name, str)]
    return []


def get_owning_command(directory: Path) -> str:
    """Return the command that wrote `directory`: `run`, `advise`, `reproduce`, or else ''."""
    with suppress(InputError, OSError):
        if any((directory / "work" / marker).is_file() for marker in ("quick", "full")):
            return "reproduce"
        if files := _list_output_files(directory):
            return "advise" if is_advice_output(files) else "run"
    return ""


def check_not_owned(path: Path, is_directory: bool) -> None:
    for directory in filter(get_owning_command, path.resolve().parents):
        name = path.resolve().relative_to(directory)
        command = get_owning_command(directory)
        if command == "reproduce":
            is_owned = name.parts[0] == "work" or (not is_directory and path.exists())
        else:
            files = map(Path, [MANIFEST, *_list_output_files(directory)])
            is_owned = name.parts[0] == "results" or any(
                file.is_relative_to(name) for file in files
            )
        if is_owned:
            raise InputError(
                f"{path} belongs to the results of `benchbench {command}` in {directory}. "
                "Choose another name."
            )


def iter_input_files(inputs: Any) -> Iterator[Path]:
    """Yield the existing files that the leaves of the nested value `inputs` name."""
    return (
        path
        for leaf in iter_leaves(inputs)
        if (path := find_existing_path(leaf)) and path.is_file()
    )
