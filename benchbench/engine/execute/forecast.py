"""Estimate the time and disk space of pending tasks from a small sample of them."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from benchbench.engine.execute.supervisor import WorkerFailure
from benchbench.engine.execute.task import Task
from benchbench.engine.execute.worker import Worker, WorkerSetup

_SAMPLED_TASK_COUNT = 8
_TASK_BUDGET_SECONDS = 0.3
_TOTAL_BUDGET_SECONDS = 20
SAMPLE_TIMEOUT_SECONDS = 30


@dataclass
class MethodRunCosts:
    """The mean costs of one method run, with the error messages of the sampled runs that failed."""

    seconds: float = np.nan
    bytes: float = np.nan
    method_run_count: int = 0
    errors: tuple[str, ...] = ()


def sample_costs(setup: WorkerSetup, tasks: Sequence[Task]) -> MethodRunCosts:
    """Estimate mean costs from tasks sampled in proportion to their number of method runs."""
    cumulative_counts = np.cumsum([task.pending_mask.sum() for task in tasks])
    quantiles = (np.arange(_SAMPLED_TASK_COUNT) + 0.5) / _SAMPLED_TASK_COUNT * cumulative_counts[-1]
    task_indices, weights = np.unique(
        np.searchsorted(cumulative_counts, quantiles), return_counts=True
    )
    setup = replace(setup, time_limit=min(setup.time_limit, SAMPLE_TIMEOUT_SECONDS))
    with closing(Worker(setup)) as worker:
        sampler = _CostSampler(worker)
        # Warm up: the first run of a method loads or compiles it.
        sampler.measure(tasks[-1].select_rows(slice(-1, None)), run_to_completion=True)
        start_time = time.monotonic()
        costs = np.full((task_indices.size, 2), np.nan)
        # Start from the middle in case the budget runs out, since grids often increase in size.
        for index in np.argsort(
            abs(np.arange(task_indices.size) - task_indices.size / 2), kind="stable"
        ):
            if sampler.has_worker_failed or time.monotonic() - start_time > _TOTAL_BUDGET_SECONDS:
                break
            costs[index] = sampler.estimate_cost(tasks[task_indices[index]])
    is_measured = ~np.isnan(costs[:, 0])
    means = (
        np.average(costs[is_measured], 0, weights[is_measured])
        if is_measured.any()
        else [np.nan] * 2
    )
    return MethodRunCosts(means[0], means[1], sampler.method_run_count, tuple(sampler.errors))


class _CostSampler:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.method_run_count, self.has_worker_failed = 0, False
        self.errors: dict[str, None] = {}

    def estimate_cost(self, task: Task) -> tuple[float, float]:
        """Return the mean costs, timing the first trial separately because it fills the caches."""
        first_cost = self.measure(task.select_rows(slice(1)), run_to_completion=True)
        if (count := task.trial_numbers.size) == 1 or self.has_worker_failed:
            return first_cost
        later_cost = self.measure(task.select_rows(slice(1, 5000)), run_to_completion=False)
        return (first_cost[0] + later_cost[0] * (count - 1)) / count, later_cost[1]

    def measure(self, task: Task, run_to_completion: bool) -> tuple[float, float]:
        """Return the mean seconds and bytes per method run."""
        result = self._worker.run(
            replace(task, budget_seconds=np.inf if run_to_completion else _TASK_BUDGET_SECONDS)
        )
        if isinstance(result, WorkerFailure):
            self.has_worker_failed, self.errors[result.message] = True, None
            return np.nan, np.nan
        self.errors |= dict.fromkeys(failure.message for failure in result.failures)
        method_run_count = int(result.done_mask.sum())
        self.method_run_count += method_run_count
        return result.seconds / method_run_count, sum(
            len(content) for _, content in result.files
        ) / method_run_count
