"""Check the output directory of `run`, `advise` or `reproduce`."""

from pathlib import Path
from typing import Any

from benchbench.engine.store.run_directory import RunDirectory
from benchbench.inference.seeding import contains_path
from benchbench.io.input_paths import iter_leaves
from benchbench.io.protection import declare_inputs, declare_outputs, protect_inputs
from benchbench.io.writing.ownership import (
    check_not_owned,
    get_owning_command,
    iter_input_files,
)
from benchbench.io.writing.suffixes import check_directory_suffix
from benchbench.model.errors import InputError


def is_in_output_directory(path: Path) -> bool:
    return any(map(get_owning_command, [path, *path.parents]))


@protect_inputs()
def validate_output_directory(path: Path, command: str, inputs: Any) -> RunDirectory:
    """Return `path` as the output directory of `command`. `inputs` holds its input paths."""
    if (owner := get_owning_command(path)) not in ("", command):
        raise InputError(
            f"{path} holds the results of `benchbench {owner}`. Choose another directory."
        )
    check_not_owned(path, is_directory=True)
    check_directory_suffix(path)
    declare_tracked_files(directory := RunDirectory(path), inputs)
    return directory


def declare_tracked_files(directory: RunDirectory, inputs: Any) -> None:
    """Declare the files that a command may replace in `directory`, and those in `inputs`."""
    # config.yaml may be the run's own config, and is archived if it was edited.
    if names := set(directory.manifest["files"]) - {"config.yaml"}:
        declare_outputs(*(directory.path / name for name in names), setting_name="out")
        declare_inputs(*iter_input_files(inputs))


def find_option_paths(resolved_config: Any) -> list[Any]:
    """Return the files that options name. The resolved config has their absolute paths."""
    return list(filter(contains_path, iter_leaves(resolved_config)))
