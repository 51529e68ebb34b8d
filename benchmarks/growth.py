"""Measure runtime scaling, peak memory on the largest workload, and kernels against baselines.

python -m benchmarks.growth [time] [memory] [floors]
"""

import resource
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np

from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.kernel_cdf import compute_gaussian_log_odds
from benchbench.kernels.order import compute_descending_order
from benchbench.kernels.running_sum import compute_running_sum
from benchbench.model.gene_sets import SetCollection
from benchmarks.jobs import JOBS
from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    format_ratio,
    mark_if_missed,
    measure_best,
    measure_once,
    restart_with_threads,
)
from benchmarks.workloads import get_workload, simulate_workload

# mlm fits all sets together, so it needs far fewer sets than genes.
_METHODS = [job for job in JOBS if job.name not in ("voom", "edger", "deseq", "mlm")]


def measure_after_warmup(function):
    function()
    return measure_best(lambda: measure_once(function), 0.2, 3)[0]


def convert_to_job_scale(job, workload):
    if job.scales[0] == "log":
        return workload
    return replace(workload, expr=np.round(2**workload.expr), scale="counts")


def measure_scaling():
    base = replace(simulate_workload("base", 2000, 24, 200), permutations=200)
    larger_workloads = {
        "10x genes": replace(simulate_workload("genes", 20_000, 24, 200), permutations=200),
        "10x sets": replace(simulate_workload("sets", 2000, 24, 2000), permutations=200),
        "10x permutations": replace(base, permutations=2000),
    }
    for job in _METHODS:
        base_seconds, *larger_seconds = (
            measure_after_warmup(partial(job.run, convert_to_job_scale(job, workload)))
            for workload in [base, *larger_workloads.values()]
        )
        ratios = (
            mark_if_missed(format_ratio(seconds / base_seconds), seconds / base_seconds <= 12)
            for seconds in larger_seconds
        )
        yield {
            "method": job.name,
            "base": format_duration(base_seconds),
            **dict(zip(larger_workloads, ratios, strict=True)),
        }


def measure_memory():
    for job in _METHODS:
        command = [sys.executable, "-m", "benchmarks.growth", "--peak-of", job.name]
        elapsed, gigabytes = map(float, subprocess.check_output(command).split())
        peak = mark_if_missed(f"{gigabytes:.2f} GB", gigabytes < 2)
        yield {"method": job.name, "time": format_duration(elapsed), "peak": peak}


def print_peak_memory(name):
    """Print the seconds and peak GB, input table included, for two batches of 64 permutations."""
    job = next(candidate for candidate in JOBS if candidate.name == name)
    workload = convert_to_job_scale(job, get_workload("large"))
    elapsed = measure_once(lambda: job.run(replace(workload, permutations=128)))[0]
    print(elapsed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6)


def measure_kernels():
    workload = get_workload("HIP all")
    rng = np.random.default_rng(0)
    sets = SetCollection.from_dict(workload.sets).match(workload.expr.index.to_numpy())
    rows = rng.normal(size=(24, len(workload.expr)))
    order = compute_descending_order(rows)
    columns = np.ascontiguousarray(rows.T)
    matrix = rng.normal(size=(20_000, 1000))
    contrast = GroupContrast(matrix)
    labels = (rng.random((1000, 64)) < 0.5).astype(float)
    subset = matrix[:512]
    pairs = {
        "stable order of 24 rankings of 20,988 genes": (
            lambda: compute_descending_order(rows),
            "`np.sort`",
            lambda: np.sort(rows, axis=1),
        ),
        "running sums of all GO-BP sets down them": (
            lambda: compute_running_sum(order, rows, sets),
            "sparse product of the memberships",
            lambda: sets.sum(columns),
        ),
        "t for 64 labelings of 20,000 × 1,000": (
            lambda: contrast.compute_t(labels),
            "matrix product",
            lambda: labels.T @ matrix.T,
        ),
        "GSVA's Gaussian kernel, 512 genes × 1,000 samples": (
            lambda: compute_gaussian_log_odds(subset, subset.std(axis=1)),
            "matrix product with one term a pair of samples",
            lambda: subset.T @ subset,
        ),
    }
    for name, (kernel, baseline_name, baseline) in pairs.items():
        kernel_seconds = measure_after_warmup(kernel)
        baseline_seconds = measure_after_warmup(baseline)
        yield {
            "kernel": name,
            "time": format_duration(kernel_seconds),
            "floor": f"{format_duration(baseline_seconds)}: {baseline_name}",
            "distance": format_ratio(kernel_seconds / baseline_seconds),
        }


def main():
    restart_with_threads(1)
    if sys.argv[1:2] == ["--peak-of"]:
        return print_peak_memory(sys.argv[2])
    benchmarks = {"time": measure_scaling, "memory": measure_memory, "floors": measure_kernels}
    for name in sys.argv[1:] or benchmarks:
        print(format_markdown_table(list(benchmarks[name]())), flush=True)
    return None


if __name__ == "__main__":
    main()
