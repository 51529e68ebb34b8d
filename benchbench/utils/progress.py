"""Display the progress and the estimated remaining time of a run."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

_LOG_INTERVAL_SECONDS = 15


@contextmanager
def show_progress(
    name: str, total: int, quiet: bool, unit: str = "method runs", verb: str = "execute"
) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the progress. Outside a terminal, print lines, not a bar."""
    if quiet:
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_terminal or console.is_jupyter:
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            f"{unit},",
            progress.TimeElapsedColumn(),
            "so far,",
            progress.TimeRemainingColumn(),
            "left",
        )
        with progress.Progress(
            *columns, console=console, refresh_per_second=2, speed_estimate_period=120
        ) as bar:
            task = bar.add_task(name, total=total)
            yield lambda count: bar.advance(task, count)
    else:
        print(f"{name}: {total:,} {unit} to {verb}", file=sys.stderr, flush=True)
        yield _ProgressLogger(name, total, unit).advance


class _ProgressLogger:
    def __init__(self, name: str, total: int, unit: str) -> None:
        self._unit = unit
        self._name, self._total, self._done_count = name, total, 0
        self._start_time = self._next_log_time = 0.0
        self._first_count = 0

    def advance(self, count: int) -> None:
        now = time.monotonic()
        self._done_count += count
        if not self._first_count:
            # The first batch includes startup and compilation, so exclude it from the rate.
            self._first_count = count
            self._start_time = now
            self._next_log_time = now + _LOG_INTERVAL_SECONDS / 3
        elif self._done_count > self._first_count and now >= self._next_log_time:
            self._next_log_time = now + _LOG_INTERVAL_SECONDS
            remaining_seconds = (
                (now - self._start_time)
                * (self._total - self._done_count)
                / (self._done_count - self._first_count)
            )
            fraction = f"{self._done_count:,} of {self._total:,} {self._unit}"
            print(
                f"{self._name}: {fraction}, {timedelta(seconds=round(remaining_seconds))} left",
                file=sys.stderr,
                flush=True,
            )
