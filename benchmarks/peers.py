"""Time each method against its peers, in one run, and check that their results agree.

python -m benchmarks.peers [--cores N] [--shapes ...] [--jobs ...] [--peers ...]
"""

import argparse
import contextlib
import io
import logging
import sys
import warnings
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.jobs import JOBS, RECORDED_MROAST_SECONDS
from benchmarks.python_peers import PEERS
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

WORKLOAD_NAMES = ("small", "HIP 300", "HIP all", "LUAD", "leukemia", "large", "1000 sets")
# A peer that takes longer than this on a subset is extrapolated instead of run in full.
MAX_SUBSET_SECONDS = 1.5
# A peer this many times slower than the fastest is skipped on the remaining workloads.
MAX_SLOWDOWN = 10
_INITIAL_SUBSET_SIZES = {"permutations": 3, "samples": 3, "sets": 30, "genes": 600}
_FOOTNOTE_MARKS = {"extrapolated": "†", "scaled": "‡"}


@dataclass(frozen=True)
class Timing:
    peer: str
    seconds: float
    target: float
    note: str = ""
    agrees: bool = True


def measure_python_peer(peer, cores, workload):
    getattr(peer, "prepare", id)(workload)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        seconds, read_result = measure_once(lambda: peer(workload, cores))
    return seconds, read_result()


def measure_peer(job, name, measure, workload, our_seconds, best_seconds, full_run_seconds):
    """Time a fast peer in full; extrapolate a slow one linearly from its two largest subsets."""
    # On paired counts the cost is in the genes' weighted fits, whatever the method.
    axis = "genes" if workload.scale == "counts" and job.axis == "sets" else job.axis
    full_length = workload.get_axis_length(axis)
    points = []
    length = (
        full_length if workload.name == "small" else min(_INITIAL_SUBSET_SIZES[axis], full_length)
    )
    while True:
        subset = workload.subset(axis, length)
        seconds, result = measure_best(
            partial(measure, subset), budget=0.4 if length == full_length else 0
        )
        points.append((length, seconds))
        # Extrapolate only once the size-dependent time is distinguishable from the overhead.
        if length == full_length or seconds > min(
            best_seconds, max(MAX_SUBSET_SECONDS, 1.5 * points[0][1])
        ):
            break
        length = min(3 * length, full_length)
    agrees = job.is_in_agreement(job.run(subset, keep_order=True), result, subset)
    if length == full_length:
        return Timing(name, seconds, job.target, agrees=agrees)
    if seconds > best_seconds:
        return Timing(name, seconds, job.target, f"on {length:,} of the {axis}", agrees)
    slope = (seconds - points[-2][1]) / (length - points[-2][0])
    predicted_seconds = seconds + slope * (full_length - length)
    # Extrapolation is imprecise, so run in full if the speedup is near its target.
    if predicted_seconds < max(2 * job.target * our_seconds, full_run_seconds):
        return Timing(name, measure(workload)[0], job.target, agrees=agrees)
    return Timing(name, predicted_seconds, job.target, "extrapolated", agrees)


def measure_peers(job, workload, our_seconds, peers, full_run_seconds):
    """Return the peers' timings, those whose results agree first, each group fastest first."""
    timings = []
    for name, measure in peers.items():
        best_seconds = min((timing.seconds for timing in timings if timing.agrees), default=np.inf)
        try:
            timings.append(
                measure_peer(
                    job, name, measure, workload, our_seconds, best_seconds, full_run_seconds
                )
            )
        except Exception as error:
            timings.append(Timing(name, np.nan, job.target, f"failed: {error!r:.60}", agrees=False))
    return sorted(timings, key=lambda timing: (not timing.agrees, timing.seconds))


def get_peers(job, session, arguments):
    python_peers = PEERS.get(job.name, {})
    peers = {
        name: partial(measure_python_peer, peer, arguments.cores)
        for name, peer in python_peers.items()
    }
    if job.r_peer:
        peers[job.r_peer] = partial(session.measure_job, job.name)
    return {name: measure for name, measure in peers.items() if name in (arguments.peers or peers)}


def run_warmup(job, peers, cores):
    small = replace(get_workload("small"), permutations=10).subset("sets", 5)
    counts = replace(small, expr=np.round(2**small.expr), scale="counts")
    for workload in (candidate for candidate in (small, counts) if candidate.scale in job.scales):
        for measure in [partial(job.run, jobs=cores), *peers.values()]:
            with contextlib.suppress(Exception):  # a failure is reported when it is timed
                measure(workload)


def measure_job(job, peers, arguments):
    """Yield the name of each workload, benchbench's seconds, and the peers' timings."""
    run_warmup(job, peers, arguments.cores)
    for workload in (get_workload(name) for name in arguments.shapes if name in job.shapes):
        if workload.scale not in job.scales or (workload.name == "large" and not peers):
            continue
        our_seconds = measure_best(
            partial(measure_once, partial(job.run, workload, arguments.cores))
        )[0]
        timings = measure_peers(job, workload, our_seconds, peers, arguments.in_full)
        print(
            job.name,
            workload.name,
            format_duration(our_seconds),
            timings,
            file=sys.stderr,
            flush=True,
        )
        yield workload.name, our_seconds, timings
        if timings and timings[0].agrees:
            limit = MAX_SLOWDOWN * timings[0].seconds
            peers = {
                timing.peer: peers[timing.peer] for timing in timings if timing.seconds < limit
            }


def format_speedups(our_seconds, timings, has_target):
    def format_speedup(timing):
        is_met = timing.seconds / our_seconds >= timing.target or not has_target
        text = mark_if_missed(format_ratio(timing.seconds / our_seconds), is_met)
        return f"{text} {timing.peer}{_FOOTNOTE_MARKS.get(timing.note, '')}"

    return "; ".join(map(format_speedup, timings))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--shapes", nargs="+", default=WORKLOAD_NAMES, choices=WORKLOAD_NAMES)
    parser.add_argument("--jobs", nargs="+", default=[job.name for job in JOBS])
    parser.add_argument("--peers", nargs="+", help="only these peers")
    parser.add_argument(
        "--in-full",
        type=float,
        default=10,
        help="run a peer in full if it is predicted to take under this many seconds",
    )
    arguments = parser.parse_args()
    restart_with_threads(arguments.cores)
    # With pandas 3's own type for text, GSEApy takes up to three times as long.
    pd.set_option("future.infer_string", False)
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)

    rows, estimates, peer_rows = [], [], []
    with contextlib.closing(RSession()) as session:
        time_scale = (
            measure_best(partial(session.measure_job, "roast", get_workload("HIP 300")), 3)[0]
            / RECORDED_MROAST_SECONDS
        )
        for job in (candidate for candidate in JOBS if candidate.name in arguments.jobs):
            rows.append(row := {"method": job.name, **dict.fromkeys(arguments.shapes, "")})
            estimates.append(estimate_row := dict(row))
            for workload_name, our_seconds, timings in measure_job(
                job, get_peers(job, session, arguments), arguments
            ):
                reported_timings = [timing for timing in timings[:1] if timing.agrees]
                if workload_name == "HIP 300" and arguments.cores == 1:
                    for name, (seconds, target) in job.recorded.items():
                        reported_timings.append(
                            Timing(name, seconds * time_scale, target, "scaled")
                        )
                has_target = workload_name != "small" and arguments.cores == 1
                measurements = format_speedups(
                    our_seconds,
                    [timing for timing in reported_timings if not timing.note],
                    has_target,
                )
                row[workload_name] = "; ".join(
                    filter(None, [format_duration(our_seconds), measurements])
                )
                estimate_row[workload_name] = format_speedups(
                    our_seconds, [timing for timing in reported_timings if timing.note], has_target
                )
                peer_rows += [
                    {"method": job.name, "shape": workload_name, **vars(timing)}
                    | {"seconds": f"{timing.seconds:.3g}"}
                    for timing in timings
                ]
    print(
        format_markdown_table(
            [{"shape": name, **get_workload(name).describe()} for name in arguments.shapes]
        )
    )
    print(format_markdown_table(rows))
    print("Estimates, where the fastest peer was not run in full:\n")
    print(
        format_markdown_table(
            [estimate for estimate in estimates if any(estimate[name] for name in arguments.shapes)]
        )
    )
    print(f"Recorded times are multiplied by {time_scale:.2f}, from limma's mroast here.\n")
    print(format_markdown_table(peer_rows))


if __name__ == "__main__":
    main()
