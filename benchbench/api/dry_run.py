"""Estimate the remaining work of a run without starting it."""

from dataclasses import dataclass
from math import isnan
from pathlib import Path

from benchbench.engine.config.experiment import Config
from benchbench.engine.execute.compute import create_worker_setup
from benchbench.engine.execute.forecast import MethodRunCosts, sample_costs
from benchbench.engine.execute.schedule import count_method_runs, list_pending_tasks
from benchbench.engine.plan.numbering import make_plan
from benchbench.engine.plan.preflight import run_preflight
from benchbench.engine.store.run_directory import RunDirectory


@dataclass(frozen=True)
class RunEstimate:
    """Size and cost of a run. `core_count` is None if a Dask scheduler decides it."""

    name: str
    output_directory: Path
    trial_count: int
    method_run_count: int
    pending_count: int
    sample: MethodRunCosts
    core_count: int | None

    def __str__(self) -> str:
        lines = [
            f"{self.name}: {self.trial_count:,} trials, {self.method_run_count:,} method runs",
            f"stored  {self.method_run_count - self.pending_count:,} method runs, in "
            f"{self.output_directory}",
            f"to do   {self.pending_count:,} method runs",
        ]
        if not isnan(seconds := self.pending_count * self.sample.seconds):
            cores = min(self.core_count or 1, self.pending_count)
            lines += [
                f"time    about {_format_duration(seconds / cores)} on {cores} "
                f"core{'s' if cores > 1 else ''}",
                f"disk    about {_format_size(self.pending_count * self.sample.bytes)} more",
                f"Both are rough, from a sample of {self.sample.method_run_count:,} method runs on "
                f"this machine.",
            ]
        elif self.pending_count:
            lines.append("Time and disk are unknown: the sample did not finish.")
        return "\n".join(lines + [f"In the sample: {error}" for error in self.sample.errors[:3]])


def estimate_run(config: Config, out: Path, jobs: int, allow_missing: bool) -> RunEstimate:
    """Time a sample of the pending work. Data is cached, but nothing is written to `out`."""
    store = RunDirectory(out).open_store()
    plans = make_plan(config, allow_missing)
    for plan in plans:
        run_preflight(plan)
    tasks = list_pending_tasks(plans, store)
    total_count = count_method_runs(list_pending_tasks(plans, None))
    pending_count = count_method_runs(tasks)
    sample = (
        sample_costs(create_worker_setup(config, plans, 1, 1), tasks) if tasks else MethodRunCosts()
    )
    trial_count = sum(point.size for plan in plans for point in plan.grid_points)
    return RunEstimate(
        config.name,
        out,
        trial_count,
        total_count,
        pending_count,
        sample,
        _count_cores(config, jobs),
    )


def _count_cores(config: Config, jobs: int) -> int | None:
    if config.backend == "dask" and config.scheduler:
        return None
    if config.backend == "dask" and config.cluster:
        return config.cluster.jobs * config.cluster.cores
    return jobs


def _format_duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def _format_size(byte_count: float) -> str:
    return (
        f"{max(byte_count / 1e6, 0.1):.1f} MB"
        if byte_count < 1e9
        else f"{byte_count / 1e9:,.1f} GB"
    )
