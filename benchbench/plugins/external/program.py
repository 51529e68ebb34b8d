"""The base class of R functions and commands, which replace a plugin's Python function."""

import shutil
from collections.abc import Iterable, Mapping
from hashlib import sha256
from inspect import Parameter, Signature
from os.path import relpath
from pathlib import Path
from typing import Any

from benchbench.io.input_paths import find_existing_path, iter_leaves
from benchbench.model.errors import PluginError
from benchbench.plugins.external.file_dependencies import (
    describe_external_files,
    normalize_path,
    read_program_files,
)

_MAX_OUTPUT_LINES = 15


class Program:
    """An external program. It keeps a snapshot of its files, and runs on a private copy of them."""

    def __init__(
        self,
        declaration: Path,
        location: str,
        files: Iterable[Path],
        inputs: Iterable[str],
        options: Mapping[str, Any],
    ) -> None:
        self.__file__ = str(declaration)
        self.declared_at = location
        self.name = declaration.stem
        self.directory = declaration.parent
        self.options = tuple(options)
        default_paths = filter(
            None, (find_existing_path(value, self.directory) for value in iter_leaves(options))
        )
        paths = [declaration, *files, *filter(Path.is_file, map(normalize_path, default_paths))]
        self.files = read_program_files(paths, self.directory)
        self.executables = {path for path in self.files if shutil.which(path)}
        parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in inputs]
        for name, default in options.items():
            # In R or a shell, an integer default such as `power: 2` does not exclude floats.
            annotation = int | float if type(default) is int else Parameter.empty
            parameters.append(
                Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
            )
        self.__signature__ = Signature(parameters)

    def __call__(self, **plugin_arguments: Any) -> Any:
        raise NotImplementedError

    def get_versions(self) -> str:
        """Return a string that identifies the installed software that the program runs on."""
        raise NotImplementedError

    def compute_checksum(self) -> str:
        parts = sorted(
            (
                relpath(map_into_root(Path(), path), map_into_root(Path(), self.directory)),
                sha256(content).digest(),
            )
            for path, content in self.files.items()
        )
        return sha256(
            repr([parts, describe_external_files(self.files), self.get_versions()]).encode()
        ).hexdigest()

    def has_file(self, name: str) -> bool:
        """Return whether `name` is a relative path to one of the program's files."""
        return normalize_path(self.directory / name) in self.files and not Path(name).is_absolute()

    def copy_to(self, root: Path) -> Path:
        """Write the file snapshot under `root`, and return the copy of `self.directory`."""
        for path, content in self.files.items():
            copy = map_into_root(root, path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            copy.chmod(0o700 if path in self.executables else 0o600)
        return map_into_root(root, self.directory)

    def build_error(self, problem: str, output: str = "") -> PluginError:
        output_tail = "\n".join(output.strip().splitlines()[-_MAX_OUTPUT_LINES:])
        return PluginError(f"{self.declared_at}: {self.name} {problem}\n{output_tail}".strip())

    def locate_executable(self, program: str) -> str:
        if (path := shutil.which(program)) is None:
            raise self.build_error(f"needs {program}, which is not on the PATH.")
        return path


def map_into_root(root: Path, path: Path) -> Path:
    """Return the absolute `path` with its file system root replaced by `root`."""
    return root.joinpath(*path.parts[1:])
