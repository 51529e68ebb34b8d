"""Checksum the code behind a plugin: its source, local modules and library versions."""

import secrets
import sys
from functools import cache
from hashlib import sha256
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from benchbench.io.input_paths import compute_content_checksum
from benchbench.model.errors import PluginError
from benchbench.plugins.external.program import Program
from benchbench.plugins.function_checksum import compute_function_checksum
from benchbench.plugins.imports import Sources, is_installed, read_module_sources
from benchbench.plugins.loading import LOADER, PLUGIN_PACKAGE_PREFIX, create_plugin_package
from benchbench.plugins.plugin import Plugin

# The framework modules that take part in computing a result, by plugin kind.
_FRAMEWORK_MODULES = {
    "method": "benchbench.inference.method_run",
    "source": "benchbench.engine.plan.trials",
}
_CORE_LIBRARIES = ("numpy", "scipy", "numba")
# Known distribution names. Looking one up reads the file list of every installed package.
_DISTRIBUTION_NAMES = {"sklearn": "scikit-learn", "ruamel": "ruamel.yaml"}

_get_distributions_by_module = cache(metadata.packages_distributions)


def clear_code_caches() -> None:
    """Clear all cached code and file checksums. A run calls this once, when it starts."""
    _inspect_plugin_code.cache_clear()
    compute_content_checksum.cache_clear()
    clear_installed_code_caches()


def clear_installed_code_caches() -> None:
    """Clear the checksums of installed code, which workers import from the disk during a run."""
    for cached_function in (
        compute_code_fingerprint,
        _read_installed,
        _get_library_version,
        _get_distributions_by_module,
    ):
        cached_function.cache_clear()


def get_local_sources(plugin: Plugin) -> Sources:
    """Return the local modules that the fingerprint covers and that workers receive."""
    return _inspect_plugin_code(plugin)[1]


def list_plugin_files(plugin: Plugin) -> list[Path]:
    """Return the user's source files that `plugin` depends on."""
    if isinstance(plugin.function, Program):
        return list(plugin.function.files)
    return [Path(source.file) for source in get_local_sources(plugin).values() if source.file]


@cache
def compute_code_fingerprint(plugin: Plugin) -> str:
    """Return a checksum that changes with any code or library that the results depend on."""
    function_checksum, sources, module_names = _inspect_plugin_code(plugin)
    modules = {*module_names, *_collect_imports(sources), *_CORE_LIBRARIES}
    if framework_module := _FRAMEWORK_MODULES.get(plugin.kind):
        if find_spec(framework_module) is None:
            raise ModuleNotFoundError(
                f"the cache key of a {plugin.kind} covers {framework_module}, which does not exist"
            )
        modules.add(framework_module)
    # The source of an installed plugin is read too: it is often reinstalled as the same version.
    plugin_package = plugin.function.__module__.partition(".")[0]
    packages = frozenset(
        filter(is_installed, {"benchbench", plugin_package} - sys.stdlib_module_names)
    )
    all_sources = dict(sources)
    for module in modules:
        if module.partition(".")[0] in packages:
            all_sources |= _read_installed(module, packages)
    libraries = {name.partition(".")[0] for name in modules | _collect_imports(all_sources)} - {
        "benchbench"
    }
    parts = [
        f"{name} {_get_library_version(name)}" for name in libraries if _get_library_version(name)
    ]
    for name, source in all_sources.items():
        # The virtual package's name depends on the path, so it changes when a project is moved.
        portable_name = name.partition(".")[2] if name.startswith(PLUGIN_PACKAGE_PREFIX) else name
        parts.append(f"{portable_name} {sha256(source.content).hexdigest()}")
    return sha256("\n".join([function_checksum, *sorted(parts)]).encode()).hexdigest()


@cache
def _inspect_plugin_code(plugin: Plugin) -> tuple[str, Sources, set[str]]:
    """Return the checksum of code outside any module, the local sources, and imported names."""
    if isinstance(plugin.function, Program):
        return plugin.function.compute_checksum(), {}, set()
    if plugin.file is not None:
        return "", LOADER.loaded_sources[create_plugin_package(plugin.file)[0]], set()
    try:
        checksum, modules = compute_function_checksum([plugin.functions, repr(plugin.declaration)])
    except Exception as error:
        if plugin.kind == "figure":  # figures run in this process, and are not cached
            return secrets.token_hex(), {}, set()
        raise PluginError(
            f"{plugin.location}: {plugin.name} uses an object that cannot be pickled: "
            f"{error}. Create that object inside the function."
        ) from None
    return checksum, read_module_sources(modules), modules


def _collect_imports(sources: Sources) -> set[str]:
    return {imported for name, source in sources.items() for imported in source.list_imports(name)}


@cache
def _read_installed(module: str, packages: frozenset[str]) -> Sources:
    return read_module_sources([module], installed_packages=packages)


@cache
def _get_library_version(module: str) -> str:
    if module in sys.stdlib_module_names or not is_installed(module):
        return ""
    try:
        return metadata.version(_DISTRIBUTION_NAMES.get(module, module))
    except metadata.PackageNotFoundError:
        return " ".join(
            sorted(map(metadata.version, _get_distributions_by_module().get(module, ())))
        )
