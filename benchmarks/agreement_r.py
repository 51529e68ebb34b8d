"""On two real studies, compare benchbench's results with those of Debian's GSVA, limma and edgeR.

python -m benchmarks.agreement_r        Exits with 1 if a difference exceeds its tolerance.
"""

import sys
from contextlib import closing

import numpy as np

from benchbench.genewise.normalise import compute_library_sizes
from benchbench.genewise.voom import compute_voom_log_cpm
from benchmarks.jobs import JOBS
from benchmarks.r_session import RSession
from benchmarks.timing import format_markdown_table, mark_if_missed
from benchmarks.workloads import get_workload

JOB_NAMES = ("gsva", "ssgsea", "camera", "camera_estimated", "fry", "voom")


def iter_differences(session):
    """Yield the largest absolute (scores, log values) or relative (p-values, weights) errors."""
    for study in map(get_workload, ["GSE1297", "READ"]):
        for job in (
            candidate
            for candidate in JOBS
            if candidate.name in JOB_NAMES and study.scale in candidate.scales
        ):
            actual = np.asarray(job.run(study, keep_order=True)).ravel()
            expected = session.measure_job(job.name, study)[1]
            is_poisson = job.name == "gsva" and study.scale == "counts"
            difference = abs(actual - expected) / (1 if job.column is None else expected)
            yield (
                study.name,
                job.name,
                difference.size,
                difference.max(),
                1e-4 if is_poisson else 1e-6,
            )
        if study.scale == "counts":
            counts = np.ascontiguousarray(study.expr)
            difference = abs(
                compute_voom_log_cpm(counts, compute_library_sizes(counts)).ravel()
                - session.measure_job("voom_values", study)[1]
            )
            yield study.name, "voom (log CPM)", difference.size, difference.max(), 1e-6


def main():
    with closing(RSession()) as session:
        results = list(iter_differences(session))
    rows = [
        {
            "study": study,
            "method": method,
            "values": f"{count:,}",
            "largest difference": mark_if_missed(f"{difference:.0e}", difference <= tolerance),
            "bound": f"{tolerance:.0e}",
        }
        for study, method, count, difference, tolerance in results
    ]
    print(format_markdown_table(rows))
    sys.exit(not all(difference <= tolerance for *_, difference, tolerance in results))


if __name__ == "__main__":
    main()
