"""The config of a run directory. It is untrusted, so it cannot select the code that runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from keyword import iskeyword
from os import PathLike
from pathlib import Path
from typing import Any

from benchbench.engine.config.config_file import (
    ConfigFile,
    ConfigSource,
    apply_override,
    open_config,
)
from benchbench.engine.store.output_paths import is_in_output_directory
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.io.input_paths import iter_leaves
from benchbench.model.errors import InputError, PluginError
from benchbench.plugins.options import parse_plugin_entry
from benchbench.plugins.plugin import Kind, Plugin
from benchbench.plugins.project import SUFFIXES, Project
from benchbench.report.unavailable_plugins import create_placeholder_plugin
from benchbench.utils.paths import PACKAGE_DIRECTORY

PluginFiles = Sequence[str | PathLike[str]]

# Keys of a config entry that belong to the framework, not to its plugin.
_RESERVED_KEYS = {"evaluator": {"label"}, "figure": {"name", "title", "where"}}


@dataclass(frozen=True)
class StoredConfig(ConfigFile):
    """A stored config. `trusted_files` are the plugin files that the user named explicitly."""

    run: RunDirectory
    trusted_files: Sequence[Path]

    @property
    def project_directory(self) -> Path:
        """The working directory or, if that contains results, the package itself."""
        return PACKAGE_DIRECTORY if is_in_output_directory(Path.cwd()) else Path.cwd()

    @cached_property
    def plugins(self) -> Project:
        stored_paths = map(str, iter_leaves(self.document.data.get("plugins") or []))
        # Resolve from the run's current location: a copy must not run the original's code.
        paths = ((self.directory / self.run.rebase_path(path)).resolve() for path in stored_paths)
        trusted_paths = filter(self._is_trusted, paths)
        return Project(
            self.project_directory,
            list(dict.fromkeys([*self.trusted_files, *trusted_paths])),
            is_restricted=True,
        )

    def _is_trusted(self, path: Path) -> bool:
        """Return whether `path` is in the project, outside any directory that came with the run."""
        root = self.project_directory.resolve()
        if root not in path.parents or is_in_output_directory(path.parent) or not path.is_file():
            return False
        return not self.run.path.resolve().is_relative_to(root / path.relative_to(root).parts[0])

    def find_plugin(self, kind: Kind, name: str) -> Plugin:
        try:
            return super().find_plugin(kind, name)
        except InputError as error:
            entries = [
                entry_options
                for entry_name, entry_options in self._iter_stored_entries(kind)
                if entry_name == name
            ]
            if isinstance(error, PluginError) or not entries:
                raise
        options = {key for entry_options in entries for key in entry_options} - _RESERVED_KEYS[kind]
        return create_placeholder_plugin(kind, name, sorted(filter(_is_parameter_name, options)))

    def _iter_stored_entries(self, kind: Kind) -> Iterable[tuple[str, dict[str, Any]]]:
        config = self.run.manifest["config"]
        sections = (
            [config, *config.get("experiments", {}).values()] if kind in _RESERVED_KEYS else []
        )
        return (
            parse_plugin_entry(entry, kind)
            for section in sections
            for entry in section.get(f"{kind}s", [])
        )


def open_stored_config(
    run: RunDirectory,
    source: ConfigSource,
    plugins: PluginFiles = (),
    overrides: Mapping[str, Any] | None = None,
) -> StoredConfig:
    """Open a run's config, rebasing its paths if it was moved. Files in `overrides` are trusted."""
    file = open_config(source)
    data = file.document.data
    data.update(run.rebase_paths({key: data[key] for key in data.keys() - {"plugins"}}))
    trusted_files = [Path(path).expanduser().resolve() for path in plugins]
    for path in trusted_files:
        if not path.is_file():
            raise InputError(f"there is no file {path}.")
    for key, value in (overrides or {}).items():
        apply_override(file.document, key, value, f"setting {key}")
        entries = value if isinstance(value, list | tuple) else [value]
        texts = (
            str(next(iter(entry), "") if isinstance(entry, Mapping) else entry) for entry in entries
        )
        files = (text if text.endswith(SUFFIXES) else text.rpartition(":")[0] for text in texts)
        trusted_files += [Path(path).resolve() for path in files if path.endswith(SUFFIXES)]
    return StoredConfig(file.document, file.directory, file.name, run, trusted_files)


def _is_parameter_name(name: str) -> bool:
    return name.isidentifier() and not iskeyword(name)
