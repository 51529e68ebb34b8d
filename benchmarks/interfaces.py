"""Time each method through Python, the command line and a YAML run, and the commands' start-up.

python -m benchmarks.interfaces [--jobs ...] [--no-first-calls]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import benchbench as bb
from benchmarks.jobs import JOBS
from benchmarks.timing import (
    build_thread_environment,
    format_duration,
    format_markdown_table,
    format_ratio,
    mark_if_missed,
    measure_best,
    measure_once,
    restart_with_threads,
)
from benchmarks.workloads import get_workload

_R_SCRIPT_JOBS = ("camera", "fry", "roast", "zscore")
_GENE_LEVEL_JOBS = ("voom", "edger", "deseq")


def measure_process(arguments, **environment):
    """Return the wall time of a command in seconds, and its completed process."""
    settings = {
        "check": True,
        "capture_output": True,
        "env": build_thread_environment(1) | environment,
    }
    return measure_once(lambda: subprocess.run(list(map(str, arguments)), **settings))


def measure_cli(*arguments, **environment):
    return measure_process(
        [Path(sys.executable).with_name("benchbench"), *arguments], **environment
    )


def build_arguments(job, directory):
    arguments = ["--expr", directory / "expr.tsv", "--sets", directory / "sets.gmt", "--jobs", 1]
    arguments += ["--method", job.method or job.name, "--out", directory / "out.tsv"]
    arguments += [f"--option={key}={value}" for key, value in job.options.items()]
    if job.column is None:
        return ["score", *arguments]
    arguments += ["--permutations", 1000, "--shuffles", 0]
    return [
        "enrich",
        *arguments,
        "--samples",
        directory / "samples.tsv",
        "--group=group",
        "--case=case",
    ]


def measure_in_run(jobs, directory):
    """Return the runtime that a run reports per method; for a score it includes the analysis."""
    files = {name: str(directory / f"{name}.tsv") for name in ("expr", "samples")}
    config = {
        "source": {
            "files": {
                **files,
                "sets": str(directory / "sets.gmt"),
                "group": "group",
                "case": "case",
            }
        },
        "methods": [{job.method or job.name: {"label": job.name, **job.options}} for job in jobs],
        "evaluators": ["runtime"],
    }
    metrics = bb.run(config, out=directory / "run", jobs=1, quiet=True).metrics
    return metrics.query("metric == 'runtime'").set_index("method")["value"]


def iter_method_rows(jobs, workload, directory, first_calls):
    directory.mkdir()
    workload.write(directory)
    run_seconds = measure_in_run(jobs, directory) if jobs else {}
    for job in jobs:
        job.run(workload)
        timing = measure_best(lambda job=job: measure_once(lambda: job.run(workload)), 0.5)
        python_seconds = timing[0]
        two_core_seconds = measure_best(
            lambda job=job: measure_once(lambda: job.run(workload, 2)), 0.5
        )[0]
        cli_seconds = measure_cli(*build_arguments(job, directory))[0]
        row = {
            "method": job.name,
            "Python": format_duration(python_seconds),
            "on two cores": format_duration(two_core_seconds),
            "in a YAML run": format_duration(run_seconds[job.name]),
            "command line": mark_if_missed(
                format_duration(cli_seconds), cli_seconds - python_seconds < 2
            ),
        }
        if job.name in _R_SCRIPT_JOBS:
            script = Path(__file__).with_name("whole_process.R")
            r_seconds = measure_process(["Rscript", script, job.name, directory])[0]
            row["R, whole process"] = mark_if_missed(
                format_duration(r_seconds), r_seconds < 3 or cli_seconds < r_seconds
            )
        if first_calls:
            first_seconds = measure_cli(
                *build_arguments(job, directory), NUMBA_CACHE_DIR=str(directory / job.name)
            )[0]
            row["first-ever call"] = mark_if_missed(
                format_duration(first_seconds), first_seconds < 15
            )
        print(row, file=sys.stderr, flush=True)
        yield row


def iter_command_rows(directory):
    def format_row(description, seconds, limit):
        return {
            "what": description,
            "measured": mark_if_missed(format_duration(seconds), seconds < limit),
            "target": f"under {limit} s",
        }

    yield format_row("`benchbench --help`", measure_best(lambda: measure_cli("--help"))[0], 0.5)
    yield format_row("`benchbench list`", measure_best(lambda: measure_cli("list"))[0], 0.5)
    quickstart = ["run", "quickstart", "--out", directory / "quickstart"]
    cold_seconds = measure_cli(*quickstart, NUMBA_CACHE_DIR=str(directory / "cold"))[0]
    yield format_row("the quickstart, compiling included", cold_seconds, 60)
    yield format_row("rerunning it", measure_best(lambda: measure_cli(*quickstart))[0], 3)

    config = directory / "many.yaml"
    source = {"linear_additive": {"genes": 2000, "samples": 20}}
    config.write_text(json.dumps({"source": source, "methods": ["gsea"], "evaluators": ["power"]}))
    for replicates in (1500, 10_000):
        arguments = ["run", config, "--set", f"replicates={replicates}"]
        one_core_seconds, two_core_seconds = (
            measure_cli(*arguments, "--out", directory / f"{replicates}_{n}", "--jobs", n)[0]
            for n in (1, 2)
        )
        yield _format_speedup_row(
            f"a run of {replicates:,} trials", one_core_seconds, two_core_seconds
        )
    gsea = next(job for job in JOBS if job.name == "gsea")
    large = get_workload("large")
    yield _format_speedup_row(
        "one large call (gsea)", *(measure_once(lambda n=n: gsea.run(large, n))[0] for n in (1, 2))
    )


def _format_speedup_row(description, one_core_seconds, two_core_seconds):
    speedup = one_core_seconds / two_core_seconds
    durations = f"{format_duration(one_core_seconds)} to {format_duration(two_core_seconds)}"
    measured = mark_if_missed(f"{format_ratio(speedup)} ({durations})", speedup >= 1.8)
    return {"what": f"two cores against one, {description}", "measured": measured, "target": "1.8x"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", nargs="*", default=[job.name for job in JOBS])
    parser.add_argument("--no-first-calls", action="store_true")
    arguments = parser.parse_args()
    restart_with_threads(1)
    jobs = [job for job in JOBS if job.name in arguments.jobs and job.name not in _GENE_LEVEL_JOBS]
    # A ranking is a different input, so time the preranked test on the matrix's moderated t.
    jobs = [
        replace(job, name="gsea_preranked (t)", method=job.name)
        if job.name == "gsea_preranked"
        else job
        for job in jobs
    ]
    log_workload = get_workload("HIP all")
    count_workload = replace(log_workload, expr=np.round(2**log_workload.expr), scale="counts")
    with tempfile.TemporaryDirectory() as temporary_directory:
        rows = []
        for workload in (log_workload, count_workload):
            scale_jobs = [job for job in jobs if job.scales[0] == workload.scale]
            rows += iter_method_rows(
                scale_jobs,
                workload,
                Path(temporary_directory, workload.scale),
                not arguments.no_first_calls,
            )
        print(format_markdown_table(rows))
        print(format_markdown_table(list(iter_command_rows(Path(temporary_directory)))))


if __name__ == "__main__":
    main()
