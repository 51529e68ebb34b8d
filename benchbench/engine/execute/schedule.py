"""Dispatch pending tasks, store their results, and attribute each failure to one method run."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import replace

import numpy as np

from benchbench.engine.execute.backend import Backend
from benchbench.engine.execute.change_detection import InputChangeDetector
from benchbench.engine.execute.supervisor import WorkerFailure
from benchbench.engine.execute.task import (
    MAX_METHOD_ERRORS,
    TRIAL_GENERATION,
    Task,
    TaskResult,
)
from benchbench.engine.plan.numbering import ExperimentPlan
from benchbench.engine.store.failures import Failure
from benchbench.engine.store.result_files import ResultStore
from benchbench.model.arrays import Indices
from benchbench.model.errors import InputError

MAX_WORKER_FAILURES = 3
MAX_TOTAL_WORKER_FAILURES = 10
_MAX_TRIALS_PER_TASK = 5000
_MAX_STARTUP_FAILURES = 3


def list_pending_tasks(plans: Sequence[ExperimentPlan], store: ResultStore | None) -> list[Task]:
    """Return a task for each grid point and dataset that has pending method runs.

    A stored result that lacks a required cost column is pending. A trial common to several grid
    points or experiments is requested once.
    """
    tasks: list[Task] = []
    covered_by_method: dict[tuple[str, ...], list[Indices]] = {}
    point_offset = 0
    for plan in plans:
        trial_keys = np.concatenate(plan.keys)
        costs = plan.experiment.cost_columns
        is_first = np.zeros(trial_keys.size, dtype=bool)
        is_first[np.unique(trial_keys, return_index=True)[1]] = True
        pending_mask = np.empty((trial_keys.size, len(plan.method_keys)), dtype=bool)
        for column, method in enumerate(plan.method_keys):
            covered_keys = covered_by_method.setdefault(
                (method, *costs), [_get_stored_keys(store, method, costs)]
            )
            pending_mask[:, column] = is_first & ~np.isin(trial_keys, np.concatenate(covered_keys))
            covered_keys.append(trial_keys)
        point_masks = np.split(pending_mask, np.cumsum([keys.size for keys in plan.keys])[:-1])
        for point_index, (point_keys, point_mask) in enumerate(
            zip(plan.keys, point_masks, strict=True)
        ):
            dataset_count = len(plan.grid_points[point_index].datasets) or 1
            for dataset, trial_numbers in enumerate(
                np.split(np.arange(point_keys.size), dataset_count)
            ):
                if (dataset_mask := point_mask[trial_numbers]).any():
                    task = Task(
                        point_offset + point_index,
                        dataset,
                        trial_numbers,
                        point_keys[trial_numbers],
                        dataset_mask,
                    )
                    tasks.append(task.select_runs(dataset_mask))
        point_offset += len(plan.grid_points)
    return tasks


def count_method_runs(tasks: Sequence[Task]) -> int:
    return sum(int(task.pending_mask.sum()) for task in tasks)


def _get_stored_keys(store: ResultStore | None, method: str, costs: list[str]) -> Indices:
    if store is None:
        return np.empty(0, np.int64)
    index = store.get_index(method)
    return index.index[index[costs].notna().all(axis=1) | (index["skipped"] != "")].to_numpy()


class Scheduler:
    """Runs tasks on a backend, and disables methods that always fail.

    A method that has never succeeded is disabled after `MAX_METHOD_ERRORS` failures or
    `MAX_WORKER_FAILURES` lost workers. It is still tried once per grid point and dataset, until it
    has cost `MAX_TOTAL_WORKER_FAILURES` workers.
    """

    def __init__(
        self,
        plans: Sequence[ExperimentPlan],
        tasks: Sequence[Task],
        store: ResultStore,
        change_detector: InputChangeDetector,
        advance: Callable[[int], None],
    ) -> None:
        self._method_keys = [plan.method_keys for plan in plans for _ in plan.grid_points]
        self._store, self._change_detector, self._advance = store, change_detector, advance
        self._queue = deque(tasks)
        self._queued_trial_count = sum(task.trial_numbers.size for task in tasks)
        self._successful_methods = {
            key for plan in plans for key in plan.method_keys if len(store.get_index(key))
        }
        self._failure_counts: Counter[str] = Counter()
        self._worker_failure_counts: Counter[str] = Counter()
        self._failed_datasets: set[tuple[str, int, int]] = set()
        self._running: dict[Future[TaskResult | WorkerFailure], Task] = {}
        self._finished: deque[tuple[Task, TaskResult]] = deque()
        self._startup_failure_count = 0
        self._deferred_tasks: list[Task] = []
        self.failures: list[Failure] = []

    def run(self, backend: Backend) -> None:
        try:
            self._dispatch_tasks(backend)
        except BaseException:
            # On any interruption, store the completed results unless inputs changed or the disk is
            # full.
            with suppress(InputError, OSError):
                for future, task in self._running.items():
                    has_ended = future.done() and future.exception() is None
                    if has_ended and isinstance(result := future.result(), TaskResult):
                        self._finished.append((task, result))
                self._store_finished()
            raise

    def _dispatch_tasks(self, backend: Backend) -> None:
        start_time = time.monotonic()
        while self._queue or self._running or self._finished:
            # Lengthen tasks over time: fewer files, yet an interruption loses a small fraction of
            # the run.
            budget_seconds = min(max((time.monotonic() - start_time) / 30, 1), 15)
            slots = backend.slots
            while len(self._running) < slots and (task := self._pop_task(slots)):
                self._running[backend.submit(replace(task, budget_seconds=budget_seconds))] = task
            self._store_finished()  # after dispatching, so that no worker waits for the disk
            for future in wait(self._running, timeout=1, return_when=FIRST_COMPLETED).done:
                result = future.result()
                task = self._running[future]
                if isinstance(result, WorkerFailure):
                    self._handle_worker_failure(task, result)
                else:
                    self._finished.append((task, result))
                    self._handle_result(task, result)
                del self._running[future]

    def _store_finished(self) -> None:
        if self._finished:
            self._change_detector.check(any(result.has_imported for _, result in self._finished))
        while self._finished:
            task, result = self._finished[0]
            for method, content in result.files:
                self._store.add(self._method_keys[task.grid_point][method], content)
            self._finished.popleft()
            self._advance(int(result.done_mask.sum()))

    def _pop_task(self, slots: int) -> Task | None:
        while self._queue:
            task = self._queue.popleft()
            self._queued_trial_count -= task.trial_numbers.size
            fair_size = -(-(self._queued_trial_count + task.trial_numbers.size) // (2 * slots))
            size = min(fair_size if slots > 1 else task.trial_numbers.size, _MAX_TRIALS_PER_TASK)
            self._push_task(task.select_rows(slice(size, None)))
            task = self._drop_disabled_methods(task.select_rows(slice(size)))
            methods = np.flatnonzero(task.pending_mask.any(axis=0))
            if (
                task.trial_numbers.size == 1
                and self._queued_trial_count < slots - 1
                and methods.size > 1
            ):
                # There are fewer trials than slots, so split this trial's methods between tasks.
                is_second_half = (
                    np.arange(task.pending_mask.shape[1]) > methods[(methods.size - 1) // 2]
                )
                self._push_task(task.select_runs(task.pending_mask & is_second_half))
                task = task.select_runs(task.pending_mask & ~is_second_half)
            if task.trial_numbers.size:
                return task
        return None

    def _drop_disabled_methods(self, task: Task) -> Task:
        keys = self._method_keys[task.grid_point]
        is_disabled = np.array([self._is_disabled(key, task) for key in keys])
        if not is_disabled.any():
            return task
        # Defer these runs, since the method may still succeed at another grid point.
        deferred_task = task.select_runs(task.pending_mask & is_disabled)
        if deferred_task.trial_numbers.size:
            self._deferred_tasks.append(deferred_task)
        return task.select_runs(task.pending_mask & ~is_disabled)

    def _is_disabled(self, key: str, task: Task) -> bool:
        if key in self._successful_methods:
            return False
        worker_failure_count = self._worker_failure_counts[key]
        is_failing = (
            self._failure_counts[key] >= MAX_METHOD_ERRORS
            or worker_failure_count >= MAX_WORKER_FAILURES
        )
        has_failed_on_dataset = (key, task.grid_point, task.dataset) in self._failed_datasets
        return (
            is_failing and has_failed_on_dataset
        ) or worker_failure_count >= MAX_TOTAL_WORKER_FAILURES

    def _push_task(self, task: Task) -> None:
        if task.trial_numbers.size:
            self._queue.appendleft(task)
            self._queued_trial_count += task.trial_numbers.size

    def _handle_result(self, task: Task, result: TaskResult) -> None:
        self._startup_failure_count = 0
        self._push_task(task.select_runs(task.pending_mask & ~result.done_mask))
        for failure in result.failures:
            self._record_failure(task, failure)
        newly_successful = {
            self._method_keys[task.grid_point][method] for method, _ in result.files
        } - self._successful_methods
        self._successful_methods |= newly_successful
        if newly_successful:
            deferred_tasks, self._deferred_tasks = self._deferred_tasks, []
            for deferred_task in deferred_tasks:
                self._push_task(deferred_task)

    def _handle_worker_failure(self, task: Task, worker_failure: WorkerFailure) -> None:
        if worker_failure.row is None:
            self._startup_failure_count += 1
            if self._startup_failure_count > _MAX_STARTUP_FAILURES:
                raise ChildProcessError(
                    f"worker processes repeatedly failed at startup: {worker_failure.message}."
                )
            self._push_task(task)
            return
        failed_mask = np.zeros_like(task.pending_mask)
        failed_mask[
            worker_failure.row,
            slice(None) if worker_failure.method == TRIAL_GENERATION else worker_failure.method,
        ] = True
        failed_mask &= task.pending_mask
        # The runs before the failure are known to be safe, so they form a separate task.
        remainder = replace(task, pending_mask=task.pending_mask & ~failed_mask, is_retry=False)
        for rows in (slice(worker_failure.row + 1, None), slice(worker_failure.row + 1)):
            part = remainder.select_rows(rows)
            self._push_task(part.select_runs(part.pending_mask))
        # Retry once: the worker may have been killed externally, or held an earlier run's memory.
        if worker_failure.kind != "timeout" and not task.is_retry:
            self._push_task(replace(task.select_runs(failed_mask), is_retry=True))
            return
        trial_number = int(task.trial_numbers[worker_failure.row])
        key = int(task.keys[worker_failure.row])
        for method in np.flatnonzero(failed_mask[worker_failure.row]).tolist():
            self._record_failure(
                task,
                Failure(
                    task.grid_point,
                    trial_number,
                    key,
                    method,
                    worker_failure.kind,
                    worker_failure.message,
                ),
            )
            self._advance(1)

    def _record_failure(self, task: Task, failure: Failure) -> None:
        key = self._method_keys[failure.grid_point][failure.method]
        self.failures.append(failure)
        self._failure_counts[key] += 1
        self._worker_failure_counts[key] += failure.kind != "error"
        self._failed_datasets.add((key, task.grid_point, task.dataset))
