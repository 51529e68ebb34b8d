"""Pickle work together with the local modules that its plugins need."""

import re
from collections.abc import Iterable
from typing import Any

import cloudpickle

from benchbench.model.errors import PluginError
from benchbench.plugins.fingerprint import get_local_sources
from benchbench.plugins.loading import LOADER
from benchbench.plugins.plugin import Plugin


def serialize_work(work: object, plugins: Iterable[Plugin]) -> bytes:
    """Pickle `work` so that `deserialize_work` can load it without the user's files."""
    groups = [get_local_sources(plugin) for plugin in plugins]
    sources = {name: source for group in groups for name, source in group.items()}
    for group in groups:
        code = b"\n".join(source.content for source in group.values()).decode(errors="replace")
        # A deferred import resolves to the one module of that name in the process.
        for name in re.findall(r"^(?:[ \t]+|lazy +)(?:from|import) +(\w+)", code, re.MULTILINE):
            if name in group and group[name] != sources[name]:
                raise PluginError(
                    f"the plugins of this run use two modules named {name}: {group[name].file} and "
                    f"{sources[name].file}. Rename one, or import it at the top of the file."
                )
    plugin_files = {name: tree for name, tree in LOADER.loaded_sources.items() if name in sources}
    return cloudpickle.dumps((plugin_files, sources, cloudpickle.dumps(work)))


def deserialize_work(content: bytes) -> Any:
    plugin_files, sources, work = cloudpickle.loads(content)
    for name, tree in plugin_files.items():
        LOADER.load_module_tree(name, tree)
    LOADER.serve_sources(sources)
    return cloudpickle.loads(work)
