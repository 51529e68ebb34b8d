"""Run batches on a thread pool, with results that do not depend on the thread count."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

# Pool threads start with the default value, so nested calls run serially.
_thread_count: ContextVar[int] = ContextVar("threads", default=1)


@cache
def _get_blas_controller() -> Any:
    import scipy.linalg  # noqa: F401  (loads scipy's BLAS, so that threadpoolctl finds it)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def use_threads(count: int) -> Iterator[None]:
    """Set the thread count of `map_in_threads`, and limit BLAS to one for reproducible sums."""
    token = _thread_count.set(count)
    try:
        with _get_blas_controller().limit(limits=1):
            yield
    finally:
        _thread_count.reset(token)


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield `map(function, items)` in order, with a bounded buffer to limit memory use."""
    thread_count = _thread_count.get()
    if thread_count == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(thread_count) as pool:
        yield from pool.map(function, items, buffersize=2 * thread_count)


def split_range(total: int, step: int) -> list[slice]:
    """Split `range(total)` into slices of length `step`."""
    return [slice(start, min(start + step, total)) for start in range(0, total, max(step, 1))]


def run_in_chunks(function: Callable[[slice], object], total: int, step: int) -> None:
    """Call `function` on each slice of `split_range(total, step)`, in threads, for its effects."""
    chunks = split_range(total, step)
    deque(map_in_threads(function, chunks) if len(chunks) > 1 else map(function, chunks), maxlen=0)
