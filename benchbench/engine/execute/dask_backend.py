"""Run tasks on Dask workers, each of which supervises its own local worker processes.

Files are sent on demand. A worker that lacks the setup or a dataset returns their names instead of
a result, receives them, and caches them on its disk. Workers can therefore join at any time.
"""

import logging
import multiprocessing
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from distributed import Client, KilledWorker, get_worker

from benchbench.engine.execute.backend import LocalBackend, compute_memory_limit_gb
from benchbench.engine.execute.batch_jobs import BatchJobs
from benchbench.engine.execute.change_detection import collect_plugins
from benchbench.engine.execute.supervisor import WorkerFailure
from benchbench.engine.execute.task import Task, TaskResult
from benchbench.engine.execute.worker import WorkerSetup
from benchbench.engine.execute.worker_data import (
    ReceivedFiles,
    list_files_to_send,
    list_source_data,
)
from benchbench.engine.plan.numbering import GridPointPlan
from benchbench.model.errors import InputError
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.fingerprint import clear_installed_code_caches, compute_code_fingerprint
from benchbench.plugins.imports import is_installed
from benchbench.plugins.plugin import Kind

_SETUP_FILE = "setup"
_MAX_SLOTS = 4096
_WORKER_POLL_SECONDS = 1
_NO_WORKER_WARNING_SECONDS = 10
_JOB_END_GRACE_SECONDS = 1
_IDLE_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class _RemoteSetup:
    """`fingerprints` covers the installed plugins, of which each worker has its own copy."""

    setup: WorkerSetup
    has_memory_limit: bool
    fingerprints: dict[tuple[str, Kind, str], str]


@dataclass(frozen=True)
class _MissingFiles:
    worker: str
    names: list[str]


class DaskBackend:
    """Without `has_memory_limit`, each Dask worker divides its memory among its processes."""

    def __init__(
        self,
        client: Client,
        setup: WorkerSetup,
        grid_points: Sequence[GridPointPlan],
        has_memory_limit: bool,
        batch_jobs: BatchJobs | None = None,
    ) -> None:
        self._client = client
        self._grid_points = grid_points
        self._run_id = secrets.token_hex(8)
        experiments = {point.experiment for point in grid_points}
        module_names = {
            plugin: plugin.function.__module__ for plugin in collect_plugins(experiments)
        }
        fingerprints = {
            (module_name, plugin.kind, plugin.name): compute_code_fingerprint(plugin)
            for plugin, module_name in module_names.items()
            if plugin.file is None and is_installed(module_name.partition(".")[0])
        }
        remote_setup = cloudpickle.dumps(_RemoteSetup(setup, has_memory_limit, fingerprints))
        self._common_files: dict[str, Callable[[], bytes]] = {_SETUP_FILE: lambda: remote_setup}
        for name, file in list_files_to_send(experiments).items():
            self._common_files[name] = file.read_bytes
        self._executor = ThreadPoolExecutor(_MAX_SLOTS)
        # Files are sent serially, so that only one is in memory at a time.
        self._send_lock = threading.Lock()
        self._last_file = "", b""
        self._thread_count, self._last_poll_time = 0, 0.0
        self._warning_time: float | None = time.monotonic() + _NO_WORKER_WARNING_SECONDS
        self._futures: set[Any] = set()
        self._batch_jobs = batch_jobs
        self._productive_workers: set[str] = set()
        self._closed = False

    @property
    def slots(self) -> int:
        if (now := time.monotonic()) - self._last_poll_time > _WORKER_POLL_SECONDS:
            threads = self._count_threads_by_worker()
            self._thread_count = sum(threads.values())
            self._last_poll_time = now
            if self._batch_jobs is not None:
                self._batch_jobs.replace_ended_jobs(len(threads), self._productive_workers)
            if self._thread_count:
                self._warning_time = now + _NO_WORKER_WARNING_SECONDS
            elif self._warning_time is not None and now > self._warning_time:
                logging.getLogger("benchbench").warning("Waiting for Dask workers.")
                self._warning_time = None
        return min(max(self._thread_count, 1), _MAX_SLOTS)

    def submit(self, task: Task) -> Future[TaskResult | WorkerFailure]:
        return self._executor.submit(self._run_remotely, task)

    def close(self) -> None:
        self._closed = True
        if self._client.status == "running":
            with suppress(OSError):
                self._client.cancel(list(self._futures))
                self._client.run(_close_remote_run, self._run_id, on_error="ignore")
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _count_threads_by_worker(self) -> dict[str, int]:
        if self._client.status == "running":
            with suppress(OSError):
                return self._client.nthreads()
        raise ConnectionError("the connection to Dask's scheduler was lost.")

    def _run_remotely(self, task: Task) -> TaskResult | WorkerFailure:
        sources = list_source_data(self._grid_points[task.grid_point], task.dataset)
        required_files = self._common_files | {source.name: source.serialize for source in sources}
        # Losing a Dask worker is not a plugin failure, so return the task with no run done.
        with suppress(KilledWorker, CancelledError, ConnectionError):
            result = self._submit_and_wait(task, list(required_files))
            while isinstance(result, _MissingFiles):
                for name in result.names:
                    self._send_file(result.worker, name, required_files[name])
                result = self._submit_and_wait(task, list(required_files), result.worker)
            return result
        return TaskResult(np.zeros_like(task.pending_mask))

    def _submit_and_wait(
        self, task: Task, required_files: list[str], worker: str | None = None
    ) -> TaskResult | WorkerFailure | _MissingFiles:
        if self._closed:
            raise CancelledError
        placement = {"workers": [worker], "allow_other_workers": True} if worker else {}
        # Send bytes, since Dask unpacks a dataclass to search it for futures.
        request = cloudpickle.dumps((task, required_files))
        future = self._client.submit(_run_task, self._run_id, request, pure=False, **placement)
        self._futures.add(future)
        try:
            name, result = future.result()
        except ImportError as error:
            raise InputError(
                f"a Dask worker cannot run benchbench: {error}. Install it in the workers' Python."
            ) from None
        finally:
            self._futures.discard(future)
        if not isinstance(result, _MissingFiles):
            self._productive_workers.add(name)
        return result

    def _send_file(self, worker: str, name: str, serialize: Callable[[], bytes]) -> None:
        with self._send_lock:
            if self._closed or self._call_on_worker(worker, _has_file, name):
                return
            if self._last_file[0] != name:
                self._last_file = "", b""
                self._last_file = name, serialize()
            self._call_on_worker(worker, _receive_file, name, self._last_file[1])

    def _call_on_worker(self, worker: str, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._client.run(function, self._run_id, *arguments, workers=[worker])[worker]
        except OSError as error:
            if error.errno is not None and not isinstance(error, ConnectionError):
                raise OSError(error.errno, error.strerror, f"the Dask worker {worker}") from None
            raise ConnectionError from error


class _RemoteRun:
    """The state of one run on one Dask worker. It is deleted after an idle timeout."""

    def __init__(self, run_id: str, dask_worker: Any) -> None:
        self.received = ReceivedFiles(
            Path(tempfile.mkdtemp(None, "benchbench-", dask_worker.local_directory))
        )
        self._run_id, self._dask_worker = run_id, dask_worker
        self._backend: LocalBackend | None = None
        self._lock = threading.Lock()
        self._active_task_count = 0
        self._last_use_time = time.monotonic()
        self._closed = threading.Event()
        threading.Thread(target=self._close_when_idle, daemon=True).start()

    def run_task(self, task: Task) -> TaskResult | WorkerFailure:
        with self._lock:
            if self._closed.is_set():
                return TaskResult(np.zeros_like(task.pending_mask))
            self._backend = self._backend or self._start_backend()
            future = self._backend.submit(task)
            self._active_task_count += 1
        try:
            result = future.result()
            if isinstance(result, WorkerFailure) or result.failures:
                # At its walltime a job's processes are killed one by one. Wait for this process to
                # be killed too, rather than report the loss as a plugin failure.
                self._closed.wait(_JOB_END_GRACE_SECONDS)
        finally:
            with self._lock:
                self._active_task_count = self._active_task_count - 1
                self._last_use_time = time.monotonic()
        return TaskResult(np.zeros_like(task.pending_mask)) if self._closed.is_set() else result

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        if self._backend is not None:
            self._backend.close()
        shutil.rmtree(self.received.directory, ignore_errors=True)

    def _start_backend(self) -> LocalBackend:
        remote_setup: _RemoteSetup = cloudpickle.loads(
            (self.received.directory / _SETUP_FILE).read_bytes()
        )
        clear_installed_code_caches()
        for (module_name, kind, name), fingerprint in remote_setup.fingerprints.items():
            import_module(module_name)
            if compute_code_fingerprint(find_plugin(kind, name)) != fingerprint:
                raise InputError(
                    f"the Dask worker {self._dask_worker.address} has another version of {name}, "
                    "or of a library that it uses. Give all machines the same versions of "
                    "benchbench, numpy, scipy and numba."
                )
        # Dask workers are daemon processes, which Python forbids to have children in case they are
        # orphaned. The watchdogs prevent that here.
        multiprocessing.current_process().daemon = False
        slots = self._dask_worker.state.nthreads
        setup = replace(remote_setup.setup, received=self.received)
        if not remote_setup.has_memory_limit:
            job_bytes = self._dask_worker.memory_manager.memory_limit
            setup = replace(setup, memory_limit_gb=compute_memory_limit_gb(slots, job_bytes))
        return LocalBackend(setup, slots)

    def _close_when_idle(self) -> None:
        while not self._closed.wait(_IDLE_TIMEOUT_SECONDS / 10):
            if (
                not self._active_task_count
                and time.monotonic() - self._last_use_time > _IDLE_TIMEOUT_SECONDS
            ):
                _close_remote_run(self._run_id, self._dask_worker)


_remote_runs: dict[tuple[str, str], _RemoteRun] = {}
_remote_runs_lock = threading.Lock()


def _get_remote_run(run_id: str, dask_worker: Any) -> _RemoteRun:
    with _remote_runs_lock:
        if (run_id, dask_worker.id) not in _remote_runs:
            _remote_runs[run_id, dask_worker.id] = _RemoteRun(run_id, dask_worker)
        return _remote_runs[run_id, dask_worker.id]


def _run_task(
    run_id: str, request: bytes
) -> tuple[str, TaskResult | WorkerFailure | _MissingFiles]:
    """Run a task on a Dask worker, and return the worker's name with the result."""
    task, required_files = cloudpickle.loads(request)
    dask_worker = get_worker()
    remote_run = _get_remote_run(run_id, dask_worker)
    if missing_files := [name for name in required_files if not remote_run.received.has_file(name)]:
        return dask_worker.name, _MissingFiles(dask_worker.address, missing_files)
    return dask_worker.name, remote_run.run_task(task)


def _has_file(run_id: str, name: str, dask_worker: Any) -> bool:
    return _get_remote_run(run_id, dask_worker).received.has_file(name)


def _receive_file(run_id: str, name: str, content: bytes, dask_worker: Any) -> None:
    _get_remote_run(run_id, dask_worker).received.write_file(name, content)


def _close_remote_run(run_id: str, dask_worker: Any) -> None:
    if remote_run := _remote_runs.pop((run_id, dask_worker.id), None):
        remote_run.close()
