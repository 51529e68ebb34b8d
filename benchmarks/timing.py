"""Timers, thread limits for child processes, and Markdown formatting."""

import os
import sys
import time

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
)  # fmt: skip


def build_thread_environment(thread_count):
    return os.environ | dict.fromkeys(_THREAD_VARIABLES, str(thread_count))


def restart_with_threads(thread_count):
    """Re-execute the script with these thread limits, since libraries read them at import."""
    if build_thread_environment(thread_count) != dict(os.environ):
        os.execve(sys.executable, sys.orig_argv, build_thread_environment(thread_count))


def measure_once(function):
    start_time = time.perf_counter()
    result = function()
    return time.perf_counter() - start_time, result


def measure_best(measure, budget=1.0, max_repeats=7):
    """Return the minimum seconds and the result of `measure() -> (seconds, result)`.

    Repeats stop after `max_repeats`, or when their total exceeds `budget` seconds.
    """
    seconds, result = measure()
    timings = [seconds]
    while sum(timings) < budget and len(timings) < max_repeats:
        timings.append(measure()[0])
    return min(timings), result


def format_duration(seconds):
    if seconds < 1:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 1000 else f"{seconds:,.0f} s"


def format_ratio(ratio):
    return f"{ratio:.1f}x" if ratio < 100 else f"{ratio:,.0f}x"


def mark_if_missed(text, is_met):
    return text if is_met else f"**{text}, miss**"


def format_markdown_table(rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(c, "") for c in columns] for row in rows)]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
