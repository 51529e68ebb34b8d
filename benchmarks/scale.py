"""Measure the time and memory of large runs, the engine's overhead, and Dask's cost per task.

python -m benchmarks.scale [--parts size share tasks] [--trials N ...]
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    mark_if_missed,
    restart_with_threads,
)

# One setting of the quickstart.
SMALL = {
    "source": {"linear_additive": {"genes": 1000, "samples": 20}},
    "methods": ["gsva", "ssgsea", "plage", "zscore", "camera"],
    "evaluators": ["power", "type1_error"],
}
TINY = SMALL | {"source": {"linear_additive": {"genes": 100, "samples": 10}}, "methods": ["zscore"]}
MANY_ROWS = {
    "source": {"linear_additive": {"genes": 2000, "sets": 5000, "overlap": True}},
    "protocol": [{"shuffle": {"times": 100_000}}],
    "methods": ["zscore"],
    "evaluators": ["type1_error"],
}
_SAMPLED_TRIALS = 500
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def print_run_usage(config):
    """Print a run's resource usage. Call it in a new process, so that imports and peak count."""
    start_time = time.time()
    import benchbench as bb

    with tempfile.TemporaryDirectory() as directory:
        run = bb.run(config, out=directory, jobs=1, quiet=True)
        assert run.failures.empty, run.failures
        files = [path.stat() for path in Path(directory).glob("results/*/*")]
    main, workers = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
    usage = {
        "wall": time.time() - start_time,
        "first": min(stat.st_mtime for stat in files) - start_time,
        "main": main.ru_utime + main.ru_stime,
        "worker": workers.ru_utime + workers.ru_stime,
        "peak": main.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
        "disk": sum(stat.st_size for stat in files),
    }
    print(json.dumps(usage))


def measure_run(config):
    arguments = [sys.executable, "-m", "benchmarks.scale", "--run", json.dumps(config)]
    return json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)


def iter_size_rows(replicate_counts):
    for replicates in replicate_counts:
        run = measure_run(TINY | {"replicates": replicates})
        yield {
            "trials": f"{replicates:,}",
            "CPU, main process": format_duration(run["main"]),
            "CPU, worker": format_duration(run["worker"]),
            "peak memory, main process": mark_if_missed(
                f"{run['peak'] / 1e6:.0f} MB", run["peak"] < 1e9
            ),
            "results on disk": f"{run['disk'] / 1e6:.1f} MB",
            "first result stored after": format_duration(run["first"]),
            "wall time": format_duration(run["wall"]),
        }


def plan_run(config):
    from benchbench.engine.config.config_file import open_config
    from benchbench.engine.config.validation import check_config
    from benchbench.engine.execute.schedule import list_pending_tasks
    from benchbench.engine.plan.numbering import make_plan

    validated_config = check_config(open_config(config))
    plans = make_plan(validated_config)
    return validated_config, plans, list_pending_tasks(plans, None)


def measure_worker_fractions():
    """Return the fractions of a task's CPU time in plugins, without and with their callers."""
    from benchbench.engine.execute import task
    from benchbench.engine.plan import trials
    from benchbench.plugins.plugin import ConfiguredPlugin

    _, plans, (full_task,) = plan_run(SMALL | {"replicates": _SAMPLED_TRIALS})
    full_task = replace(full_task, budget_seconds=float("inf"))
    cpu_seconds = Counter()
    runner = task.TaskRunner(plans[0].grid_points, lambda *_: None)
    runner.run(full_task.select_rows(slice(2)))

    def patch_with_timer(owner, name, category):
        function = getattr(owner, name)

        def call(*arguments):
            start_time = time.thread_time()
            result = function(*arguments)
            cpu_seconds[category] += time.thread_time() - start_time
            return result

        return patch.object(owner, name, call)

    with (
        patch_with_timer(ConfiguredPlugin, "call", "plugins"),
        patch_with_timer(trials.TrialFactory, "make_trial", "calls"),
        patch_with_timer(task, "run_method", "calls"),
        patch_with_timer(task.TaskRunner, "run", "all"),
    ):
        assert not runner.run(full_task).failures
    return cpu_seconds["plugins"] / cpu_seconds["all"], cpu_seconds["calls"] / cpu_seconds["all"]


def iter_overhead_rows(replicates):
    baseline, run = (measure_run(SMALL | {"replicates": count}) for count in (2, replicates))
    plugin_fraction, method_run_fraction = measure_worker_fractions()
    worker_seconds, total = run["worker"] - baseline["worker"], run["main"] + run["worker"]
    main_seconds = run["main"] - baseline["main"]
    startup_seconds = baseline["main"] + baseline["worker"]
    overheads = {
        "putting trials in order; checking what plugins get and return": (
            worker_seconds * (method_run_fraction - plugin_fraction)
        ),
        "tasks, storing and evaluating": worker_seconds * (1 - method_run_fraction) + main_seconds,
        "what a run of two trials costs: imports, figures, report": startup_seconds,
    }
    parts = {"the generator and the methods": worker_seconds * plugin_fraction, **overheads}
    for name, seconds in parts.items():
        yield {"part": name, "CPU": format_duration(seconds), "share": f"{seconds / total:.0%}"}
    engine_seconds = sum(overheads.values())
    overhead = mark_if_missed(f"{engine_seconds / total:.0%}", engine_seconds < total / 5)
    yield {
        "part": "all but the first (target: under 20%)",
        "CPU": format_duration(engine_seconds),
        "share": overhead,
    }


@contextmanager
def start_dask_cluster(directory):
    """Start a scheduler and one worker on loopback; yield a client and the scheduler process."""
    from distributed import Client

    scheduler_file = str(directory / "scheduler.json")
    processes = [
        psutil.Popen(
            [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *_LOOPBACK,
                "--scheduler-file",
                scheduler_file,
            ],
            stderr=subprocess.DEVNULL,
        )
        for arguments in (["scheduler", "--port", "0"], ["worker", "--nthreads", "1", "--no-nanny"])
    ]
    try:
        with Client(scheduler_file=scheduler_file, timeout=120) as client:
            client.wait_for_workers(1, timeout=120)
            yield client, processes[0]
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait()


class _StopMeasurement(Exception):
    pass


def measure_task_costs(client, dask_scheduler, directory, config, seconds, task_count):
    """Return mean costs over `task_count` tasks limited to `seconds`, after 2 warm-up tasks."""
    from benchbench.engine.execute.change_detection import InputChangeDetector
    from benchbench.engine.execute.compute import create_worker_setup
    from benchbench.engine.execute.dask_backend import DaskBackend
    from benchbench.engine.execute.schedule import Scheduler
    from benchbench.engine.store.result_files import ResultStore

    validated_config, plans, tasks = plan_run(config)
    readings = []

    class Backend(DaskBackend):
        def submit(self, task):
            return super().submit(replace(task, budget_seconds=seconds))

    def advance(_):
        readings.append((time.process_time(), sum(dask_scheduler.cpu_times()[:2])))
        if len(readings) == task_count + 2:
            raise _StopMeasurement

    scheduler = Scheduler(
        plans,
        tasks,
        ResultStore(directory),
        InputChangeDetector(validated_config.experiments),
        advance,
    )
    backend = Backend(
        client, create_worker_setup(validated_config, plans, 1, 1), plans[0].grid_points, False
    )
    with closing(backend), suppress(_StopMeasurement):
        scheduler.run(backend)
    assert not scheduler.failures, scheduler.failures[0]
    sizes = [path.stat().st_size for path in directory.glob("*/*")]
    main, dask = (
        (b - a) / task_count for a, b in zip(readings[1], readings[task_count + 1], strict=True)
    )
    return {
        "result": f"{sum(sizes) / len(sizes) / 1e6:.2g} MB",
        "CPU, main process": format_duration(main),
        "CPU, Dask's scheduler": format_duration(dask),
        "tasks a second, both on one core": f"{1 / (main + dask):.0f}",
    }


def iter_task_rows():
    cases = {
        "one small trial": (TINY | {"replicates": 100_000}, 0, 300),
        "a million result rows": (MANY_ROWS, float("inf"), 6),
    }
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        start_dask_cluster(Path(temporary_directory)) as cluster,
    ):
        for name, case in cases.items():
            yield {
                "task": name,
                **measure_task_costs(*cluster, Path(temporary_directory, name), *case),
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=["size", "share", "tasks"])
    parser.add_argument("--trials", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--run", type=json.loads, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    restart_with_threads(1)
    if arguments.run:
        print_run_usage(arguments.run)
        return
    measure_run(SMALL | {"replicates": 2})  # compiles the kernels if they are not cached
    # `size` comes first: on Linux, a child's peak memory starts from its parent's.
    parts = {
        "size": iter_size_rows(arguments.trials),
        "share": iter_overhead_rows(arguments.trials[0]),
        "tasks": iter_task_rows(),
    }
    for name, rows in parts.items():
        if name in arguments.parts:
            print(format_markdown_table(list(rows)), flush=True)


if __name__ == "__main__":
    main()
