"""Locate and read a config file, and apply overrides to it."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from benchbench.io.yaml import Document, parse_yaml, read_yaml
from benchbench.model.errors import InputError, format_suggestion
from benchbench.plugins.plugin import Kind, Plugin
from benchbench.plugins.project import SUFFIXES, Project
from benchbench.utils.paths import find_yaml_files, get_bundled_directory

ConfigSource = str | PathLike[str] | Mapping[str, Any]

# The keys that are merged with those of the base config (`extends`); others replace them.
_MERGED_KEYS = ("experiments", "quick", "names", "terms")


@dataclass(frozen=True)
class ConfigFile:
    """An unvalidated config. Paths are relative to `directory`; `name` is the default run name."""

    document: Document
    directory: Path
    name: str

    @property
    def project_directory(self) -> Path:
        """The parent of the enclosing `configs/` directory, or else the config's directory."""
        if self.directory.is_relative_to(get_bundled_directory("configs")):
            return Path.cwd()
        directories = [self.directory, *self.directory.parents]
        return next((path.parent for path in directories if path.name == "configs"), self.directory)

    @cached_property
    def plugins(self) -> Project:
        """The project's plugins, including those in the files listed under `plugins`."""
        paths = self.document.data.get("plugins") or []
        if not isinstance(paths, list | tuple) or not all(
            str(path).endswith(SUFFIXES) for path in paths
        ):
            raise self.document.make_error(
                ["plugins"],
                f"`plugins` must be a list of .py and .yaml files, such as [a.py]; got {paths!r}.",
            )
        project = Project(self.project_directory)
        return Project(
            self.project_directory, [project.locate(str(path), self.directory) for path in paths]
        )

    def find_plugin(self, kind: Kind, name: str) -> Plugin:
        return self.plugins.find(kind, name, self.directory)


def open_config(config: ConfigSource, overrides: Mapping[str, Any] | None = None) -> ConfigFile:
    """Open a config from a path, a bundled config's name or a dict. `overrides` has dotted keys."""
    if isinstance(config, Mapping):
        file = ConfigFile(Document(copy.deepcopy(dict(config)), "config", {}), Path.cwd(), "run")
    else:
        path = _locate_config(Path(config))
        file = ConfigFile(_read_with_base(path), path.resolve().parent, path.stem)
    for key, value in (overrides or {}).items():
        apply_override(file.document, key, value, f"setting {key}")
    return file


def _read_with_base(path: Path, descendants: tuple[Path, ...] = ()) -> Document:
    """Read a config and merge in the one that it `extends`. `descendants` detects cycles."""
    document = read_yaml(path)
    values = document.data
    if not isinstance(values, dict):
        raise document.make_error(
            (), "a config must consist of `key: value` lines, such as `seed: 1`."
        )
    if "extends" not in values:
        return document
    name = values.pop("extends")
    candidates = [path.parent / str(name), get_bundled_directory("configs") / f"{name}.yaml"]
    base_path = next(filter(Path.is_file, candidates), None)
    if not isinstance(name, str) or Path(name).name != name or base_path is None:
        raise document.make_error(
            ["extends"],
            f"`extends` must name a file in the same directory or a bundled config; got {name!r}.",
        )
    if base_path.resolve() in (descendants := (*descendants, path.resolve())):
        raise document.make_error(["extends"], f"{name} would extend itself.")
    base = _read_with_base(base_path, descendants)
    inherited_paths: list[tuple[str, ...]] = []
    for key, value in base.data.items():
        if key not in values:
            values[key] = value
            inherited_paths.append((key,))
        elif key in _MERGED_KEYS and isinstance(value, dict) and isinstance(values[key], dict):
            inherited_paths += [(key, subkey) for subkey in value if subkey not in values[key]]
            values[key] = {k: v for k, v in (value | values[key]).items() if v is not None}
        elif key == "notes" and isinstance(value, list) and isinstance(values[key], list):
            values[key] = value + values[key]
    for key_path in sorted([*base.lines, *base.override_origins], key=len):
        if key_path[:1] in inherited_paths or key_path[:2] in inherited_paths:
            document.override_origins[key_path] = base.get_location(key_path)
    return document


def parse_assignments(assignments: list[str], flag: str) -> dict[str, Any]:
    """Parse `KEY=VALUE` arguments of the command line, reading each value as YAML."""
    values = {}
    for assignment in assignments:
        key, separator, text = assignment.partition("=")
        if not (separator and key):
            raise InputError(f"{flag} takes KEY=VALUE; got {assignment!r}.")
        values[key.strip()] = parse_yaml(text, f"{flag} {key}").data
    return values


def apply_override(document: Document, key: str, value: Any, origin: str) -> None:
    """Set a value in `document` by its dotted key. `origin` is the location shown in errors.

    A plugin's name selects its entry in a list, and may be omitted for a source or analysis.
    Examples: `source.genes`, `methods.camera.correlation` and `grid.shuffle.times`.
    """
    container: Any = document.data
    path: list[str | int] = []
    segments = key.split(".")
    while len(segments) > 1 and path[-1:] != ["grid"]:
        segment: str | int = segments.pop(0)
        if isinstance(container, list):
            segment, segments = (
                _find_entry_index(container, str(segment), origin),
                [str(segment), *segments],
            )
        elif container.get(segment) is None:
            container[segment] = {}
        if isinstance(container[segment], str):
            container[segment] = {container[segment]: {}}
        container = container[segment]
        path.append(segment)
        if not isinstance(container, dict | list):
            raise InputError(f"{origin}: {segment!r} is a single value, with no keys under it.")
        if (
            segment in ("source", "analysis")
            and len(container) == 1
            and segments[0] not in container
        ):
            segments.insert(0, next(iter(container)))
    if isinstance(container, list):
        raise InputError(f"{origin}: {path[-1]!r} is a list; set all of it, or an entry's option.")
    container[".".join(segments)] = copy.deepcopy(value)
    key_path = (*path, ".".join(segments))
    document.override_origins.pop(key_path, None)
    document.override_origins[key_path] = origin


def _find_entry_index(entries: list[Any], name: str, origin: str) -> int:
    names = [str(next(iter(entry), "") if isinstance(entry, dict) else entry) for entry in entries]
    if name not in names:
        raise InputError(
            f"{origin}: the list has no entry {name!r}. {format_suggestion(name, names)}"
        )
    if names.count(name) > 1:
        raise InputError(f"{origin}: the list has several entries {name!r}; set all of the list.")
    return names.index(name)


def _locate_config(path: Path) -> Path:
    if path.is_file():
        return path
    paths_by_name = find_yaml_files("configs", Path.cwd())
    if path.as_posix() in paths_by_name:
        return paths_by_name[path.as_posix()]
    hint = format_suggestion(path.stem, paths_by_name)
    raise InputError(f"{path} is neither a file nor the name of a shipped config. {hint}")
