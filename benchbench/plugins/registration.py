"""Add a plugin to the global registry, or to the plugin file that defines it."""

import re
import sys
from dataclasses import replace
from pathlib import Path

from benchbench.model.errors import PluginError
from benchbench.plugins.discovery import get_built_in_modules
from benchbench.plugins.imports import read_module_sources
from benchbench.plugins.loading import LOADER
from benchbench.plugins.plugin import Plugin
from benchbench.plugins.registry import REGISTERED, create_duplicate_name_error, get_local_plugins

_NAME_PATTERN = re.compile(r"\w[\w.+-]{0,79}")


def register_plugin(plugin: Plugin) -> None:
    """Register `plugin`. A redefinition in the same module, as in a notebook, replaces it.

    Plugins of a plugin file or a declaration are stored with it, so other projects do not see them.
    """
    key = (plugin.kind, plugin.name)
    module_name = plugin.function.__module__
    if not _NAME_PATTERN.fullmatch(plugin.name):
        raise PluginError(
            f"{plugin.location}: the name {plugin.name!r} is used for a directory, so it may "
            "contain only letters, digits and _ . + -."
        )
    if get_built_in_modules(plugin.kind).get(plugin.name, module_name) != module_name:
        raise create_duplicate_name_error(plugin.location, *key, f"a built-in {plugin.kind}")
    # A library that a plugin file imports may register plugins too, and those are global.
    module = sys.modules.get(module_name)
    stack = LOADER.executing_modules
    is_importing = getattr(getattr(module, "__spec__", None), "_initializing", False)
    if plugin.declared_at or (stack and (module in stack or not is_importing)):
        namespace = vars(plugin.function if plugin.declared_at else stack[-1])
        plugins = get_local_plugins(namespace)
        if key in plugins:
            raise create_duplicate_name_error(plugin.location, *key, plugins[key].location)
        plugins[key] = replace(plugin, file=Path(namespace["__file__"]))
        return
    if key in REGISTERED and REGISTERED[key].function.__module__ != module_name:
        raise create_duplicate_name_error(plugin.location, *key, REGISTERED[key].location)
    LOADER.registered_sources[module_name] = read_module_sources([module_name])
    REGISTERED[key] = plugin


def check_source_unchanged(plugin: Plugin) -> None:
    """Raise `PluginError` if the plugin's source files changed after they were imported.

    Otherwise the results of the old code would be stored under the new code's cache key.
    """
    module_name = plugin.function.__module__
    for name, source in read_module_sources([module_name]).items():
        if LOADER.registered_sources.get(module_name, {}).get(name, source) != source:
            stale_modules = " and then ".join(dict.fromkeys([name, module_name]))
            raise PluginError(
                f"{source.file} was edited after Python imported it. Restart Python, or use "
                f"`importlib.reload` on {stale_modules}. A file in methods/ needs neither."
            )
