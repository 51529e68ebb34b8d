"""Time the linear-model tests against complete limma runs, for designs beyond two groups."""

from contextlib import closing
from functools import partial

from benchmarks.jobs import DESIGN_JOBS
from benchmarks.r_session import RSession
from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    format_ratio,
    mark_if_missed,
    measure_best,
    measure_once,
    restart_with_threads,
)
from benchmarks.workloads import get_workload


def compare_with_limma(job, study, session):
    actual = job.run(study, keep_order=True)
    our_seconds = measure_best(partial(measure_once, partial(job.run, study)))[0]
    seconds, expected = measure_best(partial(session.measure_job, job.name, study))
    if not job.is_in_agreement(actual, expected, study):
        return "**the results differ**"
    speedup = seconds / our_seconds
    speedup_text = mark_if_missed(format_ratio(speedup), speedup >= job.target)
    return f"{format_duration(our_seconds)}; {speedup_text}"


def main():
    restart_with_threads(1)
    studies = [get_workload("mammary"), get_workload("trait")]
    with closing(RSession()) as session:
        timings = {
            (job.name, study.name): compare_with_limma(job, study, session)
            for study in studies
            for job in DESIGN_JOBS
        }
    print(format_markdown_table([{"shape": study.name, **study.describe()} for study in studies]))
    rows = [
        {"method": job.name, **{study.name: timings[job.name, study.name] for study in studies}}
        for job in DESIGN_JOBS
    ]
    print(format_markdown_table(rows))


if __name__ == "__main__":
    main()
