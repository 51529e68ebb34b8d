"""Repeat one method run in this process, so that its error can be debugged."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchbench.api.stored_config import PluginFiles, open_stored_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.execute.task import run_method_on_trial
from benchbench.engine.plan.numbering import make_plan
from benchbench.engine.plan.trials import TrialFactory
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.kernels.threads import use_threads
from benchbench.model.errors import InputError
from benchbench.plugins.options import parse_plugin_entry


def replay(
    run_path: str | PathLike[str], trial: str, method: str, plugins: PluginFiles = ()
) -> pd.DataFrame:
    """Return the result of `method` on the trial with the key `trial`, as in failures.tsv.

    Nothing is stored. `plugins` are files that may be run, besides those of the working directory's
    project.
    """
    (directory := RunDirectory(Path(run_path))).require_run()
    file = open_stored_config(directory, directory.get_verified_path("config.yaml"), plugins)
    _keep_only_method(method, file.document.data, run_path)
    try:
        config = check_config(file)
    except InputError as error:
        raise InputError(
            f"{error}\nA replay runs only the plugins of the working directory's project, those "
            "that are installed, and the files that you name with `--plugin`."
        ) from None
    for plan in make_plan(config, allow_missing=True):
        methods = [candidate for candidate in plan.experiment.methods if candidate.label == method]
        if not methods:
            continue
        for point in plan.grid_points:
            is_match = np.char.mod("%x", point.compute_keys()) == trial
            if is_match.any():
                number = int(is_match.argmax())
                dataset, key = TrialFactory().make_trial(point, number)
                cache = DatasetCache(dataset.data, dataset.sets, plan.experiment.keep_order)
                origin = partial(point.derive_origin_key, number)
                with use_threads(1):
                    result = run_method_on_trial(methods[0], cache, dataset, key, origin)
                names = {"set": dataset.sets.names} if result.by_set else {}
                return pd.DataFrame(
                    names | {name: list(values) for name, values in result.columns.items()}
                )
    raise InputError(
        f"the run in {run_path} has no trial {trial} of {method!r}. If its data or source has "
        "changed since, run it again for a new failures.tsv."
    )


def _keep_only_method(label: str, config: dict[str, Any], run_path: str | PathLike[str]) -> None:
    """Remove all other plugins from `config`, so that they need not be available."""
    experiments = config.get("experiments") or {"": config}
    for name, experiment in list(experiments.items()):
        entries = [
            (entry, parse_plugin_entry(entry, "method")[1]) for entry in experiment["methods"]
        ]
        experiment["methods"] = [
            entry for entry, options in entries if options.get("label") == label
        ]
        experiment["evaluators"] = ["data_size"]
        if not experiment["methods"]:
            del experiments[name]
    if not experiments:
        raise InputError(f"the run in {run_path} has no method {label!r}.")
    config["figures"] = []
