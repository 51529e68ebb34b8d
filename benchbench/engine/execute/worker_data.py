"""Transfer datasets and option files to workers that share no disk with the main process."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from benchbench.engine.config.experiment import Experiment
from benchbench.engine.execute.change_detection import check_dataset_unchanged, iter_option_paths
from benchbench.engine.plan.numbering import GridPointPlan
from benchbench.engine.plan.trials import is_preloadable, read_source
from benchbench.inference.seeding import derive_key, serialize_key
from benchbench.io.input_paths import iter_files, map_leaves
from benchbench.io.writing.atomic import write_atomically


@dataclass(frozen=True, eq=False)
class SourceData:
    """A dataset, or the output of a generator's `load` hook."""

    plan: GridPointPlan
    dataset: int
    is_null: bool

    @property
    def name(self) -> str:
        """A file name that is identical for all grid points that use this data."""
        source = self.plan.grid_point.source
        role = "load" if source.plugin.requests_input("rng") else "main"
        options = {k: v for k, v in source.options.items() if k in source.plugin.parameters[role]}
        is_null = self.is_null and source.plugin.requests_input("null", role=role)
        parts = serialize_key(source.name, options, self.plan.datasets[self.dataset], is_null)
        return derive_key(b"", parts).hex()

    def serialize(self) -> bytes:
        content = read_source(self.plan, self.dataset, self.is_null)
        check_dataset_unchanged(self.plan, self.dataset)
        return cloudpickle.dumps(content)


def list_source_data(plan: GridPointPlan, dataset: int) -> list[SourceData]:
    if not is_preloadable(plan.grid_point.source):
        return []
    nulls = [False, True] if plan.experiment.null_replicates else [False]
    return [SourceData(plan, dataset, is_null) for is_null in nulls]


def get_remote_name(path: Path) -> str:
    return f"{derive_key(b'', serialize_key(path)).hex()}/{path.name}"


def list_files_to_send(experiments: Iterable[Experiment]) -> dict[str, Path]:
    """Return the files that options name, directly or by directory, keyed by remote name."""
    return {
        Path(get_remote_name(path), file.relative_to(path)).as_posix(): file
        for path in {path for _, path in iter_option_paths(experiments)}
        for file in iter_files(path)
    }


@dataclass(frozen=True)
class ReceivedFiles:
    """A private directory on a worker's machine, with the files sent by the main process."""

    directory: Path

    def has_file(self, name: str) -> bool:
        return (self.directory / name).is_file()

    def write_file(self, name: str, content: bytes) -> None:
        write_atomically(self.directory / name, content)

    def read_source(
        self, plan: GridPointPlan, dataset: int, is_null: bool, _: object = None
    ) -> Any:
        with (self.directory / SourceData(plan, dataset, is_null).name).open("rb") as file:
            return pickle.load(file)

    def replace_option_paths(self, experiments: Iterable[Experiment]) -> None:
        """Replace each path in the stages' options with that of its received copy."""

        def get_local_path(value: Any) -> Any:
            is_received = (
                isinstance(value, Path) and (self.directory / get_remote_name(value)).exists()
            )
            return self.directory / get_remote_name(value) if is_received else value

        for stage in {stage for stage, _ in iter_option_paths(experiments)}:
            object.__setattr__(stage, "options", map_leaves(stage.options, get_local_path))
