"""Cache keys of stored results, derived from options, code and file contents."""

from functools import partial
from pathlib import Path
from typing import Any

from benchbench.engine.config.resolved import get_method_settings
from benchbench.inference.method import Method
from benchbench.inference.seeding import (
    contains_path,
    derive_key,
    select_effective_options,
    serialize_key,
)
from benchbench.io.input_paths import compute_content_checksum, find_existing_path, map_leaves
from benchbench.plugins.fingerprint import compute_code_fingerprint
from benchbench.plugins.options import get_option_type
from benchbench.plugins.plugin import ConfiguredPlugin, Plugin


def compute_result_identity(stage: ConfiguredPlugin) -> bytes:
    options = select_effective_options(stage, stage.options)
    load_parameters = stage.plugin.parameters.get("load", ())
    options |= {name: value for name, value in stage.options.items() if name in load_parameters}
    contents = {
        name: map_leaves(value, partial(_replace_path_with_checksum, stage.plugin, name))
        for name, value in options.items()
    }
    return serialize_key(stage.name, contents, compute_code_fingerprint(stage.plugin))


def compute_method_key(method: Method) -> str:
    """Return the name of the directory of a method's results. It does not depend on the label."""
    stages = b"".join(map(compute_result_identity, method.stages))
    settings = get_method_settings(method) | {"analysis": None}  # already in `stages`
    return f"{method.plugin.name}-{derive_key(stages, serialize_key(settings)).hex()[:16]}"


def _replace_path_with_checksum(plugin: Plugin, option: str, value: Any) -> Any:
    """Replace a path with its content's checksum, so that moving a project keeps its keys."""
    if "fetch" in plugin.hooks:  # the hook returns the checksum of the source's files
        return "" if contains_path(value) else value
    # A plugin may open a string as a path relative to the working directory or to its own file.
    directories = [Path.cwd(), *(plugin.file.parents[:2] if plugin.file else ())]
    paths = [path for directory in directories if (path := find_existing_path(value, directory))]
    if not paths or repr(value) in str(get_option_type(plugin, option)):  # a Literal choice
        return value
    return [contains_path(value) or value, sorted(set(map(compute_content_checksum, paths)))]
