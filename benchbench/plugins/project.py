"""Find a plugin that is built in, registered in this process, in a project file, or installed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from benchbench.model.errors import InputError, PluginError, format_suggestion
from benchbench.plugins import discovery
from benchbench.plugins.errors import describe_error
from benchbench.plugins.loading import LOADER
from benchbench.plugins.plugin import Function, Kind, Plugin
from benchbench.plugins.registration import check_source_unchanged
from benchbench.plugins.registry import (
    REGISTERED,
    create_duplicate_name_error,
    get_local_plugins,
    get_plugin_name,
)
from benchbench.utils.paths import PACKAGE_DIRECTORY

ENTRY_POINT_GROUP = "benchbench.plugins"
SUFFIXES = (".py", ".yaml", ".yml")

# A name, a file, `file:name`, a decorated function, or the plugin itself.
PluginSpec = str | PathLike[str] | Function | Plugin


def load_file(path: str | PathLike[str]) -> list[Plugin]:
    """Load the plugins of a Python file or a YAML declaration from its current content."""
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise PluginError(f"there is no file {file}.")
    if file.suffix not in SUFFIXES:
        raise PluginError(
            f"{file}: a plugin file is Python (.py) or a declaration (.yaml). An R file is named "
            "by a declaration, under `r:`."
        )
    if file.suffix != ".py":
        from benchbench.plugins.external.declaration import read_declaration

        return [read_declaration(file)]
    if "." in file.stem:
        raise PluginError(f"{file}: Python cannot import a file with a dot in its name.")
    with _wrap_import_errors(str(file)):
        return list(get_local_plugins(vars(LOADER.import_file(file))).values())


@dataclass(frozen=True)
class Project:
    """The plugins that are available in a project directory.

    `extra_files` are further plugin files, as listed under `plugins:` in a config. If
    `is_restricted`, a file outside the project and `extra_files` is never loaded.
    """

    directory: Path
    extra_files: Sequence[Path] = ()
    is_restricted: bool = False

    def find(
        self,
        kind: Kind,
        spec: PluginSpec,
        directory: Path = Path(),
        other_names: Sequence[str] = (),
    ) -> Plugin:
        """Return the one plugin that `spec` names. `other_names` are suggested for a typo too."""
        first, *others = plugins = self.find_all(kind, spec, directory, other_names)
        if others:
            raise InputError(
                f"{spec} defines {', '.join(plugin.name for plugin in plugins)}. Choose one, as in "
                f"`{spec}:{first.name}`."
            )
        return first

    def find_all(
        self,
        kind: Kind,
        spec: PluginSpec,
        directory: Path = Path(),
        other_names: Sequence[str] = (),
    ) -> list[Plugin]:
        if isinstance(spec, Plugin):
            return [spec]
        text = get_plugin_name(spec) if callable(spec) else fspath(spec)
        path, _, name = text.rpartition(":")
        if not path.endswith(SUFFIXES):
            path, name = text, ""
        if not (path.endswith(SUFFIXES) or Path(path).name != path):
            return [self._find_by_name(kind, text, other_names)]
        file = self.locate(path, directory)
        if self.is_restricted and file not in self.files:
            raise PluginError(
                f"{file} is not part of your project, so it is not run. If you trust it, name it "
                "with `--plugin`."
            )
        plugins = {plugin.name: plugin for plugin in load_file(file) if plugin.kind == kind}
        if not plugins:
            raise PluginError(f"{file} defines no {kind}. Is its function's decorator missing?")
        if name and name not in plugins:
            raise InputError(
                f"{file} has no {kind} named {name!r}. {format_suggestion(name, plugins)}"
            )
        return [plugins[name]] if name else list(plugins.values())

    def locate(self, path: str, directory: Path) -> Path:
        """Resolve `path` relative to `directory` or, failing that, to the project."""
        candidates = [base / Path(path).expanduser() for base in (directory, self.directory)]
        return next(filter(Path.is_file, candidates), candidates[0]).resolve()

    def list_names(self, kind: Kind) -> list[str]:
        """Return the plugin names that are known without importing any file."""
        local_names = [
            name
            for lines in self.files.values()
            for plugin_kind, name in lines
            if plugin_kind == kind
        ]
        return sorted({*discovery.list_plugin_names(kind), *local_names})

    def load_external_plugins(self) -> tuple[list[Plugin], dict[str, str]]:
        """Return all plugins that are not built in, and the error of each origin that failed."""
        errors: dict[str, str] = {}
        loaded = list(
            _load_plugins(_create_file_loaders(self.files) | _create_entry_point_loaders(), errors)
        )
        loaded += [
            p for p in REGISTERED.values() if p.name not in discovery.get_built_in_modules(p.kind)
        ]
        plugins: dict[tuple[Kind, str], Plugin] = {}
        for plugin in loaded:
            key = (plugin.kind, plugin.name)
            if (first := plugins.setdefault(key, plugin)).location != plugin.location:
                errors[plugin.location] = str(
                    create_duplicate_name_error(plugin.location, *key, first.location)
                )
        return list(plugins.values()), errors

    @cached_property
    def files(self) -> dict[Path, dict[tuple[Kind, str], int]]:
        """The candidate plugin files, each with the line numbers that `scan_source` finds."""
        directory = self.directory.resolve() / "methods"
        paths = [] if directory.parent == PACKAGE_DIRECTORY else sorted(directory.glob("[!_.]*"))
        files: dict[Path, dict[tuple[Kind, str], int]] = {}
        for path in [
            *self.extra_files,
            *(candidate.resolve() for candidate in paths if candidate.suffix in SUFFIXES),
        ]:
            if path.suffix != ".py":
                files[path] = {("method", path.stem): 1}
            elif "register" in (text := _read_text(path)):
                files[path] = discovery.scan_source(text)
        return files

    def _find_by_name(self, kind: Kind, name: str, other_names: Sequence[str]) -> Plugin:
        key = (kind, name)
        line_numbers = {path: lines[key] for path, lines in self.files.items() if key in lines}
        locations = [f"{path}:{line}" for path, line in line_numbers.items()]
        if name in discovery.get_built_in_modules(kind):
            if locations:
                raise create_duplicate_name_error(locations[0], kind, name, f"a built-in {kind}")
            return discovery.find_plugin(kind, name)
        # Load every entry point of this name, so that a name conflict is detected.
        for load in _create_entry_point_loaders(name=name).values():
            load()
        if (
            key in REGISTERED
            and Path(REGISTERED[key].location.rpartition(":")[0]) not in line_numbers
        ):
            locations.append(REGISTERED[key].location)
        if len(locations) > 1:
            raise create_duplicate_name_error(locations[1], kind, name, locations[0])
        if line_numbers:
            return self.find(kind, f"{next(iter(line_numbers))}:{name}")
        if key not in REGISTERED:
            return self._find_by_importing(kind, name, other_names)
        check_source_unchanged(REGISTERED[key])
        return REGISTERED[key]

    def _find_by_importing(self, kind: Kind, name: str, other_names: Sequence[str]) -> Plugin:
        """Import candidate files and entry points, the likeliest first, until one has `name`."""
        scripts = [path for path in self.files if path.suffix == ".py"]
        likely_loaders = _create_file_loaders(
            path for path in scripts if path.stem == name or f"def {name}(" in _read_text(path)
        )
        known_names = {*self.list_names(kind), *other_names}
        errors = dict[str, str]()
        for plugin in _load_plugins(
            likely_loaders | _create_entry_point_loaders() | _create_file_loaders(scripts), errors
        ):
            if plugin.kind == kind:
                if plugin.name == name:
                    return plugin
                known_names.add(plugin.name)
        for origin, message in errors.items():
            if origin in likely_loaders:
                raise PluginError(message)
        import_errors = "".join(
            f"\nIt may be in a file that failed to import: {error}" for error in errors.values()
        )
        raise InputError(
            f"there is no {kind} named {name!r}. "
            f"{format_suggestion(name, known_names)}{import_errors}"
        )


_Loaders = dict[str, Callable[[], list[Plugin]]]


def _create_file_loaders(files: Iterable[Path]) -> _Loaders:
    return {str(path): partial(load_file, path) for path in files}


def _create_entry_point_loaders(**filters: Any) -> _Loaders:
    from importlib.metadata import entry_points

    def load(entry: Any) -> list[Plugin]:
        with _wrap_import_errors(f"the entry point {entry.name} = {entry.value}"):
            entry.load()
        package = entry.module.partition(".")[0]
        return [p for p in REGISTERED.values() if p.function.__module__.split(".")[0] == package]

    entries = entry_points(group=ENTRY_POINT_GROUP, **filters)
    return {f"{entry.name} = {entry.value}": partial(load, entry) for entry in entries}


def _load_plugins(loaders: _Loaders, errors: dict[str, str]) -> Iterator[Plugin]:
    for origin, load in loaders.items():
        try:
            yield from load()
        except InputError as error:
            errors[origin] = str(error)


def _read_text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace")
    return ""


@contextmanager
def _wrap_import_errors(origin: str) -> Iterator[None]:
    try:
        yield
    except PluginError:
        raise
    except SyntaxError as error:
        location = f"{error.filename}:{error.lineno}" if error.filename else origin
        raise PluginError(f"{location}: this is not valid Python: {error.msg}.") from None
    except (Exception, SystemExit) as error:
        raise PluginError(f"{origin} cannot be imported: {describe_error(error)}") from error
