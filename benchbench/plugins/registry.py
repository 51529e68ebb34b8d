"""The registry of plugins, by kind and name."""

from typing import Any

from benchbench.model.errors import InputError, PluginError
from benchbench.plugins.plugin import Function, Kind, Plugin

PluginTable = dict[tuple[Kind, str], Plugin]

REGISTERED: PluginTable = {}


def get_local_plugins(namespace: dict[str, Any]) -> PluginTable:
    """Return the plugins stored in a plugin file's module or on a declaration's function."""
    return namespace.setdefault("__plugins__", {})


def create_duplicate_name_error(location: str, kind: str, name: str, owner: str) -> PluginError:
    return PluginError(
        f"{location}: the {kind} name {name!r} is already used by {owner}. Choose another name."
    )


def get_plugin_name(function: Function) -> str:
    """Return the name under which a decorated function is registered."""
    for plugin in REGISTERED.values():
        if plugin.function is function:
            return plugin.name
    module, name = getattr(function, "__module__", ""), getattr(function, "__qualname__", "")
    if module != "__main__" and "<" not in name:
        for plugin in REGISTERED.values():
            if (plugin.function.__module__, plugin.function.__qualname__) == (module, name):
                return plugin.name  # the module was reloaded
    raise InputError(
        f"{name or function!r} is not a registered plugin, or has been redefined. Add a decorator "
        "such as `@register.score()`."
    )
