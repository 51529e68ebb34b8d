"""The supervised process that runs the tasks of a benchmark."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from benchbench.engine.execute.supervisor import Activity, Supervisor, WorkerFailure
from benchbench.engine.execute.task import Task, TaskResult, TaskRunner
from benchbench.engine.execute.worker_data import ReceivedFiles
from benchbench.kernels.threads import use_threads
from benchbench.plugins.serialization import deserialize_work


@dataclass(frozen=True)
class WorkerSetup:
    """The settings sent once to each worker.

    serialized_plans: the grid point plans, with their plugins.
    received: the transferred files, on a worker that shares no disk with the main process.
    """

    serialized_plans: bytes
    threads: int
    time_limit: float
    memory_limit_gb: float
    received: ReceivedFiles | None = None


class Worker:
    def __init__(self, setup: WorkerSetup) -> None:
        create_handler = partial(_create_task_handler, setup)
        self._supervisor = Supervisor(create_handler, setup.time_limit, setup.memory_limit_gb)

    def run(self, task: Task) -> TaskResult | WorkerFailure:
        # A retry gets a new process, unaffected by the memory use or state of earlier runs.
        return self._supervisor.run(task, restart=task.is_retry)

    def close(self) -> None:
        self._supervisor.close()


def _create_task_handler(setup: WorkerSetup, activity: Activity) -> Callable[[Task], TaskResult]:
    runner = TaskRunner(deserialize_work(setup.serialized_plans), activity.start, setup.received)

    def run_task(task: Task) -> TaskResult:
        with use_threads(setup.threads):
            return runner.run(task)

    return run_task
