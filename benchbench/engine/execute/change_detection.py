"""Abort a run whose data or code changes, so that new results are not stored under old keys."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchbench.engine.config.experiment import Experiment
from benchbench.engine.plan.numbering import GridPointPlan
from benchbench.engine.plan.trials import is_preloadable
from benchbench.io.input_paths import iter_file_stats, iter_leaves
from benchbench.model.errors import InputError
from benchbench.plugins.fingerprint import (
    clear_code_caches,
    clear_installed_code_caches,
    compute_code_fingerprint,
)
from benchbench.plugins.plugin import ConfiguredPlugin, Plugin


def check_dataset_unchanged(plan: GridPointPlan, dataset: int) -> None:
    """Raise `InputError` if the dataset's checksum has changed. Call it after reading."""
    source, variant = plan.grid_point.source, plan.datasets[dataset]
    if "fetch" not in source.plugin.hooks:
        return
    try:
        is_unchanged = str(source.call({"variant": variant}, "fetch")) == plan.checksums[dataset]
    except InputError, OSError:
        is_unchanged = False
    if not is_unchanged:
        raise _create_change_error(
            f"the data of {'/'.join(map(str, variant.values())) or source.name}"
        )


def collect_plugins(experiments: Iterable[Experiment]) -> set[Plugin]:
    """Return the source, protocol, method and analysis plugins of `experiments`."""
    return {stage.plugin for stage in _iter_stages(experiments)}


def iter_option_paths(experiments: Iterable[Experiment]) -> Iterator[tuple[ConfiguredPlugin, Path]]:
    """Yield each stage with the paths in its options that it may open during any method run."""
    for stage in _iter_stages(experiments):
        if stage.plugin.kind != "source" or not is_preloadable(stage):
            yield from ((stage, path) for path in _iter_paths(stage))


def _iter_paths(stage: ConfiguredPlugin) -> Iterator[Path]:
    return (leaf for leaf in iter_leaves(stage.options) if isinstance(leaf, Path))


def _iter_stages(experiments: Iterable[Experiment]) -> Iterator[ConfiguredPlugin]:
    for experiment in experiments:
        for point in experiment.grid_points:
            yield from (point.source, *point.steps)
        for method in experiment.methods:
            yield from method.stages


class InputChangeDetector:
    """Detects changes to input files and plugin code. Create it before deriving any result key.

    Files may be read during any method run, but code is read only on import.
    """

    def __init__(self, experiments: Sequence[Experiment]) -> None:
        clear_code_caches()
        self._fingerprints = {
            plugin: compute_code_fingerprint(plugin) for plugin in collect_plugins(experiments)
        }
        # The files of a source with a `fetch` hook are covered by that hook's checksum.
        stages = (stage for stage in _iter_stages(experiments) if "fetch" not in stage.plugin.hooks)
        paths = {path for stage in stages for path in _iter_paths(stage)}
        self._file_stamps = {path: list(iter_file_stats(path)) for path in paths}

    def check(self, has_imported: bool) -> None:
        for path, original_stamps in self._file_stamps.items():
            if list(iter_file_stats(path)) != original_stamps:
                raise _create_change_error(str(path))
        if not has_imported:
            return
        clear_installed_code_caches()
        for plugin, fingerprint in self._fingerprints.items():
            if compute_code_fingerprint(plugin) != fingerprint:
                raise _create_change_error(f"the code of {plugin.name}")


def _create_change_error(subject: str) -> InputError:
    return InputError(
        f"{subject} changed during the run, which was stopped to avoid mixing old and new "
        f"results. Repeat the command: only the affected results are recomputed."
    )
