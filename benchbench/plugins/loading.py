"""Import local modules from source text that was read earlier, instead of from the disk.

The code that runs is therefore the code that was fingerprinted, both in this process and in
workers that do not have the files.
"""

import sys
from dataclasses import dataclass, field
from hashlib import sha256
from importlib import import_module, invalidate_caches
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from benchbench.plugins.imports import ModuleSource, Sources, read_module_sources

# Each plugin file is imported in a virtual package of its own, so that it shadows no other module.
PLUGIN_PACKAGE_PREFIX = "_benchbench_plugin_"


@dataclass(eq=False)
class PluginLoader(MetaPathFinder):
    """An import hook that holds all state of plugin loading.

    Attributes
    ----------
    served_sources
        The modules that this hook provides.
    loaded_sources
        The sources from which each plugin file was last imported, by module name.
    registered_sources
        The sources of each module that the user imported, when it registered a plugin.
    executing_modules
        The stack of plugin modules whose top-level code is running.
    """

    served_sources: Sources = field(default_factory=dict)
    loaded_sources: dict[str, Sources] = field(default_factory=dict)
    registered_sources: dict[str, Sources] = field(default_factory=dict)
    executing_modules: list[ModuleType] = field(default_factory=list)

    def import_file(self, path: Path) -> ModuleType:
        """Import a plugin file, and reimport it if it or one of its local modules has changed."""
        name, package = create_plugin_package(path)
        # The first import may extend `sys.path`, and so the set of modules that can be located.
        for _ in range(2):
            self.load_module_tree(name, read_module_sources([name], package))
        return sys.modules[name]

    def load_module_tree(self, name: str, sources: Sources) -> None:
        """Import `name` with fresh copies of `sources`, and keep the user's own imported copies."""
        if self.loaded_sources.get(name) == sources:
            return
        self.loaded_sources.pop(name, None)
        evicted_modules = {
            key: sys.modules.pop(key) for key in list(sys.modules) if key.split(".")[0] in sources
        }
        user_modules = {
            key: module
            for key, module in evicted_modules.items()
            if not isinstance(module.__loader__, _InMemoryLoader)
        }
        self.serve_sources(sources)
        try:
            import_module(name)
            self.loaded_sources[name] = sources
        finally:
            sys.modules.update(user_modules)
            # The hook still serves imports inside functions, but now after the disk.
            sys.meta_path.remove(self)
            sys.meta_path.append(self)

    def serve_sources(self, sources: Sources) -> None:
        """Make `sources` importable, with priority over the disk."""
        self.served_sources |= sources
        sys.meta_path[:] = [self, *(finder for finder in sys.meta_path if finder is not self)]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (source := self.served_sources.get(name)) is None:
            return None
        if source.file and not source.file.endswith(".py"):  # an extension module needs its file
            return spec_from_file_location(name, source.file)
        return spec_from_file_location(
            name,
            source.file or name,
            loader=_InMemoryLoader(source, self.executing_modules),
            submodule_search_locations=list(source.directories) or None,
        )


LOADER = PluginLoader()


def create_plugin_package(path: Path) -> tuple[str, Sources]:
    """Return a plugin file's module name, and the virtual package of its import directories."""
    invalidate_caches()  # the directories may have new files
    root = path.parent
    while (root / "__init__.py").is_file():
        root = root.parent
    parts = [part for part in path.relative_to(root).with_suffix("").parts if part != "__init__"]
    directories = [root, path.parent, *([root.parent] if root.name == "methods" else [])]
    package = PLUGIN_PACKAGE_PREFIX + sha256(bytes(path)).hexdigest()[:12]
    source = ModuleSource(directories=tuple(map(str, directories)))
    return ".".join([package, *parts]), {package: source}


class _InMemoryLoader(SourceLoader):
    """Executes stored source text under its original file name, which tracebacks then show."""

    def __init__(self, source: ModuleSource, executing_modules: list[ModuleType]) -> None:
        self._source = source
        self._executing_modules = executing_modules

    def get_filename(self, name: str) -> str:
        return self._source.file or name

    def get_data(self, path: str) -> bytes:
        is_module_file = path == self._source.file or not self._source.file
        return self._source.content if is_module_file else Path(path).read_bytes()

    def exec_module(self, module: ModuleType) -> None:
        if not (self._executing_modules or module.__name__.startswith(PLUGIN_PACKAGE_PREFIX)):
            return super().exec_module(module)
        self._executing_modules.append(module)
        try:
            super().exec_module(module)
        finally:
            self._executing_modules.pop()
