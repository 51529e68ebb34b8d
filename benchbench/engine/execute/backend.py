"""The interface of execution backends, and the default backend of local processes."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Protocol

from benchbench.engine.execute.supervisor import WorkerFailure
from benchbench.engine.execute.task import Task, TaskResult
from benchbench.engine.execute.worker import Worker, WorkerSetup
from benchbench.utils.memory import get_available_memory

_MEMORY_FRACTION = 0.8


class Backend(Protocol):
    @property
    def slots(self) -> int:
        """The number of tasks that can run concurrently; at least one."""

    def submit(self, task: Task) -> Future[TaskResult | WorkerFailure]: ...

    def close(self) -> None:
        """Stop immediately, terminating any running task."""


class LocalBackend:
    def __init__(self, setup: WorkerSetup, slots: int) -> None:
        self.slots = slots
        self._workers = [Worker(setup) for _ in range(slots)]
        # LIFO, so that the remainder of a task goes to the worker that has its data cached.
        self._idle_workers: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle_workers.put(worker)
        self._supervisors = ThreadPoolExecutor(slots)

    def submit(self, task: Task) -> Future[TaskResult | WorkerFailure]:
        return self._supervisors.submit(self._run_task, task)

    def close(self) -> None:
        with ThreadPoolExecutor(self.slots) as executor:
            list(executor.map(Worker.close, self._workers))
        self._supervisors.shutdown(cancel_futures=True)

    def _run_task(self, task: Task) -> TaskResult | WorkerFailure:
        worker = self._idle_workers.get()
        try:
            return worker.run(task)
        finally:
            self._idle_workers.put(worker)


def compute_memory_limit_gb(slots: int, job_bytes: float | None = None) -> float:
    """Return the default memory limit per worker. `job_bytes` is a batch job's total allocation."""
    return _MEMORY_FRACTION * min(get_available_memory(), job_bytes or math.inf) / 1e9 / slots
