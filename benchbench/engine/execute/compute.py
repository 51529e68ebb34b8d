"""Execute the pending tasks of a run on the configured backend."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from benchbench.engine.config.experiment import Config
from benchbench.engine.execute.backend import Backend, LocalBackend, compute_memory_limit_gb
from benchbench.engine.execute.change_detection import InputChangeDetector, collect_plugins
from benchbench.engine.execute.cluster import connect_to_cluster
from benchbench.engine.execute.schedule import Scheduler, count_method_runs
from benchbench.engine.execute.task import Task
from benchbench.engine.execute.worker import WorkerSetup
from benchbench.engine.plan.numbering import ExperimentPlan
from benchbench.engine.store.failures import Failure
from benchbench.engine.store.result_files import ResultStore
from benchbench.plugins.serialization import serialize_work
from benchbench.utils.progress import show_progress

_MIN_WORKER_MEMORY_GB = 0.5
_log = logging.getLogger("benchbench")


def execute_tasks(
    config: Config,
    plans: Sequence[ExperimentPlan],
    tasks: Sequence[Task],
    store: ResultStore,
    change_detector: InputChangeDetector,
    n_jobs: int,
    quiet: bool,
) -> list[Failure]:
    """Run `tasks`, add their results to `store`, and return the failures."""
    method_run_count = count_method_runs(tasks)
    for path in store.remove_damaged_files():
        _log.warning("%s is damaged; its results are recomputed.", path)
    if not method_run_count:
        return []
    with (
        _open_backend(config, plans, n_jobs, method_run_count) as backend,
        show_progress(config.name, method_run_count, quiet) as advance,
    ):
        scheduler = Scheduler(plans, tasks, store, change_detector, advance)
        try:
            scheduler.run(backend)
        except KeyboardInterrupt:
            _log.warning("Completed results are stored: repeat the command to resume.")
            raise
    return scheduler.failures


@contextmanager
def _open_backend(
    config: Config, plans: Sequence[ExperimentPlan], n_jobs: int, method_run_count: int
) -> Iterator[Backend]:
    if config.backend == "joblib":
        slots = min(n_jobs, method_run_count)
        if config.memory_limit is None:
            slots = max(1, min(slots, int(compute_memory_limit_gb(1) / _MIN_WORKER_MEMORY_GB)))
        setup = create_worker_setup(config, plans, slots, n_jobs // slots)
        with closing(LocalBackend(setup, slots)) as local_backend:
            yield local_backend
        return
    from benchbench.engine.execute.dask_backend import DaskBackend

    setup = create_worker_setup(config, plans, 1, 1)
    grid_points = [point for plan in plans for point in plan.grid_points]
    with connect_to_cluster(config, n_jobs) as (client, batch_jobs):
        dask_backend = DaskBackend(
            client, setup, grid_points, config.memory_limit is not None, batch_jobs
        )
        with closing(dask_backend):
            yield dask_backend


def create_worker_setup(
    config: Config, plans: Sequence[ExperimentPlan], slots: int, threads: int
) -> WorkerSetup:
    is_timed = any("seconds" in plan.experiment.cost_columns for plan in plans)
    experiments = [plan.experiment for plan in plans]
    evaluators = {
        evaluator.configured.plugin
        for experiment in experiments
        for evaluator in experiment.evaluators
    }
    return WorkerSetup(
        serialize_work(
            [point for plan in plans for point in plan.grid_points],
            collect_plugins(experiments) | evaluators,
        ),
        threads=1 if is_timed else threads,
        time_limit=config.time_limit,
        memory_limit_gb=config.memory_limit or compute_memory_limit_gb(slots),
    )
