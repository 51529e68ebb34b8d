"""Read the source of a module and of all local modules that it imports, without executing any."""

import ast
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

# This package only finds and loads plugins, so it cannot affect a result.
_EXCLUDED_PACKAGE = "benchbench.plugins"


@dataclass(frozen=True)
class ModuleSource:
    """A snapshot of a module. A package has `directories`; a namespace package has no `file`."""

    file: str = ""
    content: bytes = field(default=b"", repr=False)
    directories: tuple[str, ...] = ()

    def list_imports(self, name: str) -> set[str]:
        """Return the absolute names that module `name` imports, which may include attributes."""
        imports = set()
        package = name if self.directories else name.rpartition(".")[0]
        if self.file.endswith(".py"):
            for relative_name in _parse_imports(self.content):
                with suppress(ImportError):
                    imports.add(resolve_name(relative_name, package))
        return imports


Sources = dict[str, ModuleSource]


def read_module_sources(
    names: Iterable[str],
    virtual_packages: Sources | None = None,
    installed_packages: Collection[str] = (),
) -> Sources:
    """Return the sources of the modules `names` and of their transitive local imports.

    Parameters
    ----------
    virtual_packages
        Packages that are not on `sys.path`. Modules in their directories are also importable by
        their top-level names.
    installed_packages
        Installed packages that are read as if they were local.
    """
    sources = dict(virtual_packages or {})
    visited = set(virtual_packages or ())
    pending = list(names)
    search_path = [directory for package in sources.values() for directory in package.directories]
    while pending:
        parts = pending.pop().split(".")
        for depth, leaf_name in enumerate(parts):
            parent, name = ".".join(parts[:depth]), ".".join(parts[: depth + 1])
            if name not in visited and name != _EXCLUDED_PACKAGE:
                visited.add(name)
                if parent:
                    source = _read_module(leaf_name, sources[parent].directories)
                elif name in installed_packages or not (name == "__main__" or is_installed(name)):
                    source = _read_module(name, search_path) or _read_module(name)
                else:
                    break
                if source:
                    sources[name] = source
                    pending += source.list_imports(name)
            if name not in sources:
                break
    return sources


def is_installed(name: str) -> bool:
    """Return whether a top-level module is part of the environment, and not a local file."""
    if name == "benchbench" or name in sys.stdlib_module_names:
        return True
    file, directories = _locate_module(name)
    return any(path.startswith(_get_library_directories()) for path in (file, *directories))


@cache
def _get_library_directories() -> tuple[str, ...]:
    directories = [
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("stdlib"),
    ]
    directories += [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return tuple(path + os.sep for path in directories)


def _locate_module(
    name: str, directories: Sequence[str] | None = None
) -> tuple[str, tuple[str, ...]]:
    """Return a module's file and package directories, searching `directories` or `sys.path`."""
    with suppress(ImportError, ValueError):
        if (
            spec := find_spec(name)
            if directories is None
            else PathFinder.find_spec(name, directories)
        ):
            file = spec.origin if spec.has_location else None
            return file or "", tuple(spec.submodule_search_locations or ())
    return "", ()


def _read_module(name: str, directories: Sequence[str] | None = None) -> ModuleSource | None:
    file, package_directories = _locate_module(name, directories)
    if Path(file).is_file():
        return ModuleSource(file, Path(file).read_bytes(), package_directories)
    return ModuleSource(directories=package_directories) if package_directories else None


@lru_cache(maxsize=1024)
def _parse_imports(content: bytes) -> frozenset[str]:
    """Return the names in all import statements, including those inside functions."""
    try:
        nodes: list[ast.AST] = [ast.parse(content)]
    except SyntaxError, ValueError:
        return frozenset()  # importing it reports the line
    names: set[str] = set()
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            names.update(prefix + alias.name for alias in node.names)
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            nodes += node.orelse
        else:
            for attribute in ("body", "orelse", "finalbody", "handlers", "cases"):
                nodes += getattr(node, attribute, ())
    return frozenset(names)
