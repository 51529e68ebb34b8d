"""Rebuild a run's tables, figures and report from its stored results."""

import logging
from collections.abc import Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from benchbench.api.stored_config import PluginFiles, open_stored_config
from benchbench.api.stored_run import Run
from benchbench.engine.config.config_file import ConfigFile, ConfigSource, open_config
from benchbench.engine.config.experiment import SELF_CONTAINED_SUFFIX, Evaluator, FigureEntry
from benchbench.engine.config.resolved import drop_outputs, replace_outputs
from benchbench.engine.config.validation import check_outputs
from benchbench.engine.evaluate.required_columns import check_stored_columns
from benchbench.engine.plan.experiment_index import ExperimentIndex
from benchbench.engine.store.long_table import get_stored_entries
from benchbench.engine.store.output_paths import declare_tracked_files, find_option_paths
from benchbench.engine.store.result_files import ResultStore
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.io.protection import protect_inputs
from benchbench.io.yaml import dump_yaml
from benchbench.model.errors import InputError
from benchbench.report.outputs import write_outputs
from benchbench.report.pages.failures import count_failed
from benchbench.report.unavailable_plugins import (
    format_unavailable_note,
    list_unavailable_evaluators,
)

# This matches no checksum, so the next `run` in the directory rewrites its outputs.
_REDRAWN_STAMP = "redrawn"


def redraw(
    folder: str | PathLike[str],
    *,
    config: ConfigSource | None = None,
    set: Mapping[str, Any] | None = None,
    plugins: PluginFiles = (),
) -> Run:
    """Evaluate and draw a finished run again, without running a method or reading data.

    Parameters
    ----------
    folder : str or path
        Run directory.
    config : str, path or dict, optional
        Config that supplies `evaluators`, `figures` and `formats`; its other keys are ignored. By
        default the run's config.yaml, which you may edit.
    set : dict, optional
        Overrides of those three, by dotted key, such as `{"evaluators": ["power", "auc"]}`.
    plugins : sequence of str or path, default=()
        Plugin files that may be run, besides those of the working directory's project. The outputs
        of any other plugin are shown as stored.

    Returns
    -------
    Run
        The updated run.

    Examples
    --------
    >>> import benchbench as bb
    >>> config = {
    ...     "source": "linear_additive", "replicates": 5,
    ...     "methods": ["fry"], "evaluators": ["power"], "figures": [],
    ... }
    >>> _ = bb.run(config, out="runs/example", jobs=1, quiet=True)
    >>> bb.redraw("runs/example", set={"evaluators": ["type1_error"]}).metrics["metric"].tolist()
    ['type1_error']
    """
    directory = RunDirectory(Path(folder))
    directory.require_run()
    with protect_inputs(), directory.lock() as store:
        # failures.tsv is written after the last method run.
        if "failures.tsv" not in directory.manifest["files"]:
            raise InputError(f"the run in {folder} has not finished. Run it again to resume.")
        indices = directory.load_experiment_indices()
        stored_config = directory.manifest["config"]
        schemas = {index.name: index.table_schema for index in indices}
        config_path = directory.path / "config.yaml"
        uses_config_file = config is None and config_path.is_file()
        source = config_path if uses_config_file else stored_config
        if config is None:
            file: ConfigFile = open_stored_config(directory, source, plugins, set)
            _check_only_outputs_changed(file, directory.rebase_paths(stored_config))
        else:
            file = open_config(config, set)
            _check_only_outputs_changed(file, open_config(config).document.data)
        outputs = check_outputs(file, schemas)
        replaced_metrics: list[str] = []
        if list_unavailable_evaluators(outputs):
            stored_evaluators = check_outputs(
                open_stored_config(directory, stored_config, plugins), schemas
            ).evaluators.values()
            names = [name for evaluator in chain(*stored_evaluators) for name in evaluator.metrics]
            replaced_metrics = [
                name + suffix for name in names for suffix in ("", SELF_CONTAINED_SUFFIX)
            ]
        _check_complete(directory, indices, store)
        for index in indices:
            check_stored_columns(index, outputs.evaluators[index.name], store)
        resolved = replace_outputs(stored_config, outputs)
        declare_tracked_files(directory, find_option_paths(resolved))
        directory.update_manifest({"finished": None, "config": resolved})
        write_outputs(directory, store, indices, outputs, replaced_metrics)
        if set or not uses_config_file:
            directory.write({"config.yaml": dump_yaml(resolved)})
        directory.update_manifest({"finished": _REDRAWN_STAMP})
    if text := format_unavailable_note(outputs):
        logging.getLogger("benchbench").warning("%s To run one, name it with `--plugin`.", text)
    entries: list[Evaluator | FigureEntry] = [
        *chain(*outputs.evaluators.values()),
        *outputs.figures,
    ]
    return Run(
        folder, plugins=[path for entry in entries if (path := entry.configured.plugin.file)]
    )


def _check_only_outputs_changed(file: ConfigFile, original_config: Mapping[str, Any]) -> None:
    """Reject a change to any other key, which the stored results would not reflect."""
    current, original = drop_outputs(file.document.data), drop_outputs(original_config)
    for key in {**current, **original}:
        if current.get(key) != original.get(key):
            raise file.document.make_error(
                [key],
                f"`{key}` is not as it was in the run, and a report can change only evaluators, "
                "figures and formats. Use `benchbench run`, which computes what is missing.",
            )


def _check_complete(
    directory: RunDirectory, indices: Sequence[ExperimentIndex], store: ResultStore
) -> None:
    """Raise `InputError` if results were lost, before valid tables are overwritten."""
    failures = pd.read_csv(
        directory.get_verified_path("failures.tsv"), sep="\t", usecols=["kind", "count"]
    )
    missing_count = sum(
        len(index.trials) - len(get_stored_entries(store, method, index.trials))
        for index in indices
        for method in index.methods
    )
    if (lost_count := missing_count - count_failed(failures)) > 0:
        raise InputError(
            f"{lost_count:,} of the run's results are missing from {store.directory}, or damaged. "
            "Nothing was changed. Start the run again to compute them."
        )
