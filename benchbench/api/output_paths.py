"""Validate the output files of a single-study command before it starts."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from benchbench.io.input_paths import find_existing_path, iter_files, iter_leaves
from benchbench.io.protection import declare_inputs, declare_outputs
from benchbench.io.writing.ownership import check_not_owned, iter_input_files
from benchbench.io.writing.suffixes import PAGE_SUFFIXES, TABLE_SUFFIXES, check_file_suffix
from benchbench.model.errors import InputError
from benchbench.plugins.fingerprint import list_plugin_files
from benchbench.plugins.options import parse_plugin_entry
from benchbench.plugins.plugin import Kind
from benchbench.plugins.project import Project


def validate_output_files(
    outputs: Mapping[str, str | PathLike[str] | None],
    arguments: Mapping[str, Any],
    options: Mapping[str, Any],
    table_suffixes: Sequence[str] = TABLE_SUFFIXES,
) -> None:
    """Check `outputs`, by parameter name, and declare them within `protect_inputs`."""
    paths = {name: Path(output) for name, output in outputs.items() if output is not None}
    resolved_paths = [path.resolve() for path in paths.values()]
    for path in paths.values():
        if path.is_dir():
            raise InputError(f"{path} is a directory; give the name of a file to write.")
        if resolved_paths.count(path.resolve()) > 1:
            raise InputError(f"{path} is named for two outputs. Use two different paths.")
        check_not_owned(path, is_directory=False)
    for name, path in paths.items():
        # The path of the audit is derived from `out`.
        declare_outputs(path, setting_name="out" if name == "audit" else name)
    if any(path.exists() for path in paths.values()):
        declare_inputs(*iter_input_files(arguments), *_list_plugin_inputs(arguments, options))
    for name, path in paths.items():
        check_file_suffix(path, name, PAGE_SUFFIXES if name == "report" else table_suffixes)


def _list_plugin_inputs(arguments: Mapping[str, Any], options: Mapping[str, Any]) -> list[Path]:
    """Return the plugins' code and the files under their options, which no reader declares."""
    project = Project(Path.cwd())
    files = list(project.files)
    option_values = [options]
    plugin_specs: dict[Kind, Any] = {
        "method": arguments["method"],
        "analysis": options.get("analysis"),
    }
    for kind, entry in plugin_specs.items():
        with suppress(InputError):  # The command reports it later.
            name, entry_options = parse_plugin_entry(entry, kind)
            files += list_plugin_files(project.find(kind, name))
            option_values.append(entry_options)
    option_paths = filter(None, map(find_existing_path, iter_leaves(option_values)))
    return [*files, *(file for path in option_paths for file in iter_files(path))]
