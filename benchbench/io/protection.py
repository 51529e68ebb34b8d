"""Keep a command from overwriting a file that it reads.

Within `protect_inputs`, a command declares its outputs before it writes any, and each reader
declares the files that it opens. Whichever declaration comes second raises `InputError`. Files are
compared by device and inode, which covers symbolic links, hard links and case-insensitive names.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from benchbench.io.read_options import format_setting
from benchbench.model.errors import InputError


@dataclass
class _DeclaredFiles:
    inputs: set[Path] = field(default_factory=set)
    outputs: dict[Path, str] = field(default_factory=dict)  # the setting that names each path


_declared_files: ContextVar[_DeclaredFiles | None] = ContextVar("declared_files", default=None)


@contextmanager
def protect_inputs() -> Iterator[None]:
    """Track the files of one command. A nested context shares those of the outer context."""
    with _declared_files.set(_declared_files.get() or _DeclaredFiles()):
        yield


def declare_inputs(*paths: Path) -> None:
    """Record files that are read. Outside `protect_inputs`, do nothing."""
    if (files := _declared_files.get()) is not None:
        _check_disjoint(paths, files.outputs)
        files.inputs.update(paths)


def declare_outputs(*paths: Path, setting_name: str) -> None:
    """Record files that will be replaced or deleted. Requires `protect_inputs`.

    `setting_name` is the setting that error messages cite.
    """
    files = _declared_files.get()
    assert files is not None, "outputs must be declared within protect_inputs()"
    outputs = dict.fromkeys(paths, setting_name)
    _check_disjoint(files.inputs, outputs)
    files.outputs.update(outputs)


def _check_disjoint(inputs: Iterable[Path], outputs: Mapping[Path, str]) -> None:
    # Inodes are not stored, because the file system reuses that of a replaced file.
    if not (outputs_by_inode := dict(_iter_inodes(outputs))):
        return
    for inode, input_path in _iter_inodes(inputs):
        if output_path := outputs_by_inode.get(inode):
            alias = "" if input_path == output_path else f" (read as {input_path})"
            raise InputError(
                f"{output_path} is an input{alias}, and would be overwritten. Choose another "
                f"path for {format_setting(outputs[output_path])}."
            )


def _iter_inodes(paths: Iterable[Path]) -> Iterator[tuple[tuple[int, int], Path]]:
    for path in paths:
        with suppress(OSError, ValueError):  # absent, or not a valid path
            status = path.stat()
            yield (status.st_dev, status.st_ino), path
