"""The run directory, with its lock and manifest. Only files in the manifest are overwritten."""

import errno
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from glob import escape
from os.path import commonpath, normpath, realpath, relpath
from pathlib import Path
from typing import Any

import pandas as pd

from benchbench.catalogues.download import compute_file_checksum
from benchbench.engine.plan.experiment_index import ExperimentIndex, MethodRecord
from benchbench.engine.store.result_files import ResultStore
from benchbench.io.input_paths import RUN_LOCK_FILE, find_existing_path, map_leaves
from benchbench.io.writing.atomic import PARTIAL_SUFFIX, write_atomically
from benchbench.io.writing.locks import acquire_lock
from benchbench.io.writing.ownership import (
    MANIFEST,
    MANIFEST_KIND,
    is_advice_output,
    read_manifest_bytes,
)
from benchbench.io.writing.tables import write_table
from benchbench.model.errors import InputError
from benchbench.model.metric import Metric

RUN_FORMAT = 1
_ALWAYS_WRITTEN = ("config.yaml", "metrics.tsv", "failures.tsv", "differences.tsv", "report.html")
_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

Files = Mapping[str, bytes | str | pd.DataFrame]


@dataclass
class _StoredExperiment:
    name: str
    settings: list[str]
    coverage: str
    methods: list[MethodRecord]


@dataclass
class _StoredConfig:
    evaluators: list[Any] = field(default_factory=list)
    figures: list[Any] = field(default_factory=list)
    plugins: list[str] = field(default_factory=list)
    experiments: dict[str, _StoredConfig] = field(default_factory=dict)


@dataclass(kw_only=True)
class _Manifest:
    """The schema that every manifest is validated against before it is used."""

    files: list[str]
    checksums: dict[str, str] = field(default_factory=dict)
    results: str = ""
    folder: str = ""
    finished: str | None = None
    experiments: list[_StoredExperiment] = field(default_factory=list)
    seed: int = 0
    published: list[dict[str, Any]] = field(default_factory=list)
    metrics: list[Metric] = field(default_factory=list)
    check_cache: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    failed_checks: dict[str, list[str]] = field(default_factory=dict)
    eligibility: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(kw_only=True)
class _FinishedManifest(_Manifest):
    config: _StoredConfig
    name: str
    description: str
    coverage: str
    settings: list[str]
    versions: dict[str, str]
    data_checksums: dict[str, str]
    missing_datasets: dict[str, str]
    # An empty `field()` removes the inherited default, which only an unfinished run may use.
    experiments: list[_StoredExperiment] = field()
    seed: int = field()


class RunDirectory:
    """The output directory of a run.

    `manifest["files"]` lists the tracked files, which benchbench wrote outside `results/`. All
    other files belong to the user.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = self._read_manifest()

    @property
    def is_new(self) -> bool:
        return not (self.path / MANIFEST).exists()

    @property
    def contains_advice(self) -> bool:
        return is_advice_output(self.manifest["files"])

    def require_run(self) -> None:
        if self.is_new:
            raise InputError(f"{self.path} is not a run directory: it has no manifest.json.")
        if self.contains_advice:
            page = self.path / "report.html"
            raise InputError(
                f"{self.path} holds advice, and not a run. "
                + (f"Its report is {page}. " if page.name in self.manifest["files"] else "")
                + "To regenerate its report and tables, repeat the command `benchbench advise`."
            )

    def rebase_path(self, path: str) -> str:
        """Return where a path of the config would be if it was moved or copied with the run."""
        original_path = self.manifest.get("folder") or self._infer_original_path()
        with suppress(ValueError):  # it is relative, or on another drive
            if original_path and len(Path(commonpath([path, original_path])).parts) > 1:
                return normpath(self.path.resolve() / relpath(path, original_path))
        return path

    def rebase_paths(self, value: Any) -> Any:
        """Rebase the paths in a config value whose files were moved with the run."""
        return map_leaves(
            value, lambda leaf: self.rebase_path(leaf) if self._exists_after_move(leaf) else leaf
        )

    def _exists_after_move(self, value: Any) -> bool:
        return isinstance(value, str) and find_existing_path(self.rebase_path(value)) is not None

    def _infer_original_path(self) -> str:
        """Infer the run's original path from its plugin files, as 0.1.0 did not store it."""
        plugins = map(Path, self.manifest.get("config", {}).get("plugins", []))
        projects = (path.parent.parent for path in plugins if path.parent.name == "methods")
        return next((str(project / "runs" / self.path.name) for project in projects), "")

    @contextmanager
    def lock(self, results: Path | None = None) -> Iterator[ResultStore]:
        """Lock the directory and yield its store. `results` is an optional shared store."""
        # Check a new directory before creating the lock file. Another run may be writing to an
        # existing one, so its manifest is read again and checked under the lock.
        if self.is_new:
            self.check_not_untracked(_ALWAYS_WRITTEN)
        with self._translate_disk_full_error():
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                lock = acquire_lock(self._resolve_path(RUN_LOCK_FILE), self.path)
            except (FileExistsError, NotADirectoryError, PermissionError) as error:
                reason = error.strerror
                raise InputError(
                    f"{self.path} cannot be used as a run directory: {reason}."
                ) from None
            with lock:
                self.manifest = self._read_manifest()
                self.check_not_untracked(_ALWAYS_WRITTEN)
                for path in map(self._resolve_path, [MANIFEST, *self.manifest["files"]]):
                    for partial_file in path.parent.glob(f".{escape(path.name)}.*{PARTIAL_SUFFIX}"):
                        partial_file.unlink()
                if results is not None:
                    store_path = relpath(results.resolve(), self.path.resolve())
                    self.manifest["results"] = Path(store_path).as_posix()
                self.update_manifest({})
                yield self.open_store()

    def open_store(self) -> ResultStore:
        return ResultStore(self.path / self.manifest.get("results", "results"))

    def update_manifest(self, entries: Mapping[str, Any]) -> None:
        self.manifest |= entries
        write_atomically(self.path / MANIFEST, json.dumps(self.manifest, indent=1) + "\n")

    def write(self, files: Files, keep: tuple[str, ...] | None = None) -> None:
        """Write `files` and track them in the manifest.

        If `keep` is not None, delete the other tracked files whose names start with none of its
        prefixes.
        """
        self.check_not_untracked(files)
        if "config.yaml" in files:
            self._archive_edited_config()
        tracked_names = self.manifest["files"]
        checksums = dict(self.manifest.get("checksums", {}))
        # Track the files before writing them, so that a crash cannot leave one untracked.
        self.update_manifest({"files": sorted({*tracked_names, *files})})
        for name, content in files.items():
            if isinstance(content, pd.DataFrame):
                write_table(content, self._resolve_path(name))
            else:
                write_atomically(self._resolve_path(name), content)
            checksums[name] = compute_file_checksum(self.path / name)
        stale_names = (
            [] if keep is None else [name for name in tracked_names if not name.startswith(keep)]
        )
        for name in set(stale_names).difference(files):
            if (path := self._resolve_path(name)).is_file():
                path.unlink()
        names = sorted({*tracked_names}.difference(stale_names).union(files))
        checksums = {name: checksums[name] for name in names if name in checksums}
        self.update_manifest({"files": names, "checksums": checksums})

    def _archive_edited_config(self) -> None:
        """Rename config.yaml if it was edited: it is the one tracked file that users may change."""
        path = self._resolve_path("config.yaml")
        if path.is_file() and not self._is_intact(path.name):
            path.replace(path.with_name(f"config.edited-{compute_file_checksum(path)[:8]}.yaml"))

    def has_all_files(self) -> bool:
        return all(map(self._is_intact, self.manifest["files"]))

    def get_verified_path(self, name: str) -> Path:
        """Return the path of a tracked file, or raise `InputError` if its checksum has changed."""
        if not self._is_intact(name):
            raise InputError(
                f"{self.path / name} is missing, damaged or edited. Repeat the run to "
                "regenerate it from the stored results."
            )
        return self.path / name

    def save_experiment_indices(self, experiments: list[ExperimentIndex], files: Files) -> None:
        """Start a run: write `files` and the indices, and delete the outputs of any earlier run."""
        trials = {
            _get_trials_file(experiment.name): experiment.trials for experiment in experiments
        }
        self.update_manifest({"finished": None, "folder": str(self.path.resolve())})
        self.write({**files, **trials}, keep=())
        records = [
            {
                "name": experiment.name,
                "settings": experiment.settings,
                "coverage": experiment.coverage,
            }
            | {"methods": [asdict(method) for method in experiment.methods]}
            for experiment in experiments
        ]
        self.update_manifest({"experiments": records})

    def load_experiment_indices(self) -> list[ExperimentIndex]:
        experiments = []
        for record in _validate_manifest(_Manifest, json.dumps(self.manifest)).experiments:
            trials = pd.read_parquet(self.get_verified_path(_get_trials_file(record.name)))
            experiments.append(
                ExperimentIndex(
                    record.name, trials, record.settings, record.methods, record.coverage
                )
            )
        return experiments

    def read_declared_metrics(self) -> dict[str, Metric]:
        """Return the metrics that the run's evaluators declared, without loading the evaluators."""
        return {
            metric.name: metric
            for metric in _validate_manifest(_Manifest, json.dumps(self.manifest)).metrics
        }

    def _is_intact(self, name: str) -> bool:
        path = self._resolve_path(name)
        return path.is_file() and compute_file_checksum(path) == self.manifest.get(
            "checksums", {}
        ).get(name)

    def _resolve_path(self, name: str) -> Path:
        """Return the path of `name`, rejecting links: the manifest controls what is deleted."""
        if Path(realpath(self.path / name)) != self.path.resolve() / name:
            raise InputError(
                f"{self.path / name} is reached through a link, which a run does not follow. "
                "Remove the link, or choose another directory."
            )
        return self.path / name

    def check_not_untracked(self, names: Iterable[str]) -> None:
        """Raise `InputError` if writing any of `names` would overwrite an untracked file."""
        for name in names:
            path = self._resolve_path(name)
            if path.exists() and (name not in self.manifest["files"] or not path.is_file()):
                raise InputError(
                    f"{path} was not written by a run, and would be overwritten. "
                    "Move it, or choose another directory."
                )

    @contextmanager
    def _translate_disk_full_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in _DISK_FULL_ERRNOS:
                raise
            message = "no disk space is left. Free some, then repeat the command to resume the run."
            raise OSError(error.errno, message, error.filename or str(self.path)) from None

    def _read_manifest(self) -> dict[str, Any]:
        path = self._resolve_path(MANIFEST)
        if not path.exists():
            return {"kind": MANIFEST_KIND, "format": RUN_FORMAT, "files": []}
        content = read_manifest_bytes(path)
        try:
            manifest = json.loads(content)
            version = manifest["format"] if manifest["kind"] == MANIFEST_KIND else None
            if version == RUN_FORMAT:
                validated_manifest = _validate_manifest(
                    _FinishedManifest if manifest.get("finished") else _Manifest, content
                )
                if (
                    all(map(_is_safe_relative_path, validated_manifest.files))
                    and "\0" not in validated_manifest.results
                ):
                    return manifest
        except ValueError, KeyError, TypeError, RecursionError:
            version = None
        if isinstance(version, int) and version > RUN_FORMAT:
            raise InputError(
                f"{self.path} is a run of format {version}, from a newer benchbench; this one "
                f"reads format {RUN_FORMAT}. Upgrade, or choose another directory."
            )
        raise InputError(
            f"{path} is damaged, or is not a run's manifest. Choose another directory; to keep a "
            "run's finished work, move its `results` directory there."
        )


def _validate_manifest(schema: type[_Manifest], content: str | bytes) -> _Manifest:
    from pydantic import TypeAdapter

    validated_manifest = TypeAdapter(schema).validate_json(content, strict=True)
    for experiment in validated_manifest.experiments:
        if not all(
            map(
                _is_safe_relative_path,
                [_get_trials_file(experiment.name), *(method.key for method in experiment.methods)],
            )
        ):
            raise ValueError
    return validated_manifest


def _get_trials_file(experiment: str) -> str:
    return f"trials/{experiment or 'all'}.parquet"


def _is_safe_relative_path(name: str) -> bool:
    path = Path(name)
    is_short = all(len(part.encode()) < 256 for part in path.parts) and 0 < len(path.parts) < 8
    return is_short and not path.anchor and ".." not in path.parts and "\0" not in name
