"""Run plugin code in a subprocess, under a timeout and a memory limit.

The limits are enforced from outside, so they also hold for code that never releases the GIL.
Benchmark runs and `check` both use this module.
"""

import ctypes
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import Pipe, RawValue
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from typing import Any

import psutil
from joblib.externals.loky.backend.process import LokyProcess

from benchbench.engine.execute import watchdog
from benchbench.engine.store.failures import FailureKind
from benchbench.model.errors import InputError
from benchbench.plugins.errors import describe_error
from benchbench.utils.operating_system import get_detach_options

_POLL_SECONDS = 0.02
_PROCESS_SCAN_INTERVAL_SECONDS = 0.5
_STARTUP_TIMEOUT_SECONDS = 600
_SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
     "VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"],
    "1",
)  # fmt: skip
_IDLE = -1
_MAX_DESCRIPTION_BYTES = 512
# Starting a process reaps exited children, whose exit status another thread may be reading.
_PROCESS_TABLE_LOCK = threading.Lock()


class Activity(ctypes.Structure):
    """The method run in progress, in shared memory that stays readable if the worker hangs."""

    _fields_ = (
        ("row", ctypes.c_int64),
        ("method", ctypes.c_int64),
        ("start_time", ctypes.c_double),
        ("description", ctypes.c_char * _MAX_DESCRIPTION_BYTES),
    )

    def start(self, row: int = 0, method: int = 0, description: str = "") -> None:
        """Start the timeout of a method run, which the arguments identify if the worker fails."""
        self.description = description.encode()[:_MAX_DESCRIPTION_BYTES]
        self.start_time = time.monotonic()
        self.method = method
        self.row = row

    def stop(self) -> None:
        self.start_time = time.monotonic()
        self.row = _IDLE


# Called once in the worker process, to create the function that handles each request.
type HandlerFactory[Request, Result] = Callable[[Activity], Callable[[Request], Result]]


@dataclass(frozen=True)
class WorkerFailure:
    """The loss of a worker process, along with the partial results of its request.

    `row`, `method` and `description` are the arguments of the last `Activity.start`. `row` is
    None if no method run was in progress.
    """

    row: int | None
    method: int
    kind: FailureKind
    message: str
    description: str = ""


class Supervisor[Request, Result]:
    """Handles requests in a process that starts on first use and restarts after each failure.

    create_handler: must be picklable. An `InputError` from it or its handler is raised by `run`.
    timeout: the seconds allowed after each `Activity.start`.
    """

    def __init__(
        self,
        create_handler: HandlerFactory[Request, Result],
        timeout: float,
        memory_limit_gb: float = math.inf,
    ) -> None:
        self._create_handler = create_handler
        self._timeout, self._memory_limit_gb = timeout, memory_limit_gb
        self._process: _WorkerProcess | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, request: Request, restart: bool = False) -> Result | WorkerFailure:
        """Return the handler's result for `request`; with `restart`, from a new process."""
        with self._lock:
            if self._closed:
                return WorkerFailure(None, 0, "crash", "the run was stopped")
            if self._process and (restart or not self._process.is_alive()):
                self._terminate_process()
            self._process = self._process or _WorkerProcess(self._create_handler)
            result = self._monitor_request(self._process, request)
            if isinstance(result, WorkerFailure):
                self._terminate_process()
        if isinstance(result, InputError):
            raise result
        return result

    def close(self) -> None:
        """Terminate the process. This is safe to call from another thread during `run`."""
        self._closed = True
        with self._lock:
            self._terminate_process()

    def _monitor_request(
        self, process: _WorkerProcess, request: Request
    ) -> Result | WorkerFailure | InputError:
        process.send(request)
        with suppress(EOFError, ConnectionError):
            while not process.connection.poll(_POLL_SECONDS):
                if self._closed or not process.is_alive():
                    break
                if failure := self._check_limits(process):
                    return failure
            else:
                with suppress(OSError):  # it exited while sending its result
                    return process.connection.recv()
        message = f"the worker process {process.describe_exit()}"
        return _create_failure(process.activity, "crash", message)

    def _check_limits(self, process: _WorkerProcess) -> WorkerFailure | None:
        activity = Activity.from_buffer_copy(process.activity)
        seconds = time.monotonic() - activity.start_time
        if activity.row == _IDLE and seconds > _STARTUP_TIMEOUT_SECONDS:
            message = f"startup timed out after {_STARTUP_TIMEOUT_SECONDS} s"
            return _create_failure(activity, "timeout", message)
        if activity.row != _IDLE and seconds > self._timeout:
            message = f"timed out after {self._timeout:g} s (time_limit)"
            return _create_failure(activity, "timeout", message)
        if process.is_over_memory_limit(self._memory_limit_gb * 1e9):
            message = f"used over {self._memory_limit_gb:.3g} GB (memory_limit)"
            return _create_failure(activity, "memory", message)
        return None

    def _terminate_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.terminate()


def _create_failure(activity: Activity, kind: FailureKind, message: str) -> WorkerFailure:
    row = None if activity.row == _IDLE else activity.row
    description = activity.description.decode(errors="replace")
    return WorkerFailure(row, activity.method, kind, message, description)


class _WorkerProcess:
    """A process started by joblib's launcher, which does not re-execute the user's script.

    joblib's pool is not used, because it replaces a process that has grown by 300 MB, as one with a
    large dataset does.
    """

    def __init__(self, create_handler: HandlerFactory[Any, Any]) -> None:
        self.activity: Activity = RawValue(Activity)
        self.connection, child_connection = Pipe()
        arguments = child_connection, _SharedMemory(self.activity)
        self._process = LokyProcess(
            target=_serve_requests, args=arguments, env=_SINGLE_THREAD_ENVIRONMENT
        )
        with _PROCESS_TABLE_LOCK, child_connection, _mask_sigint():
            self._process.start()
            self._watchdog = subprocess.Popen(
                [sys.executable, "-P", watchdog.__file__, str(self._process.pid)],
                stdin=subprocess.PIPE,
                **get_detach_options(),
            )
        self._pending_messages: list[object] = [create_handler]
        self._process_tree: list[psutil.Process] = []
        self._next_scan_time = 0.0

    def send(self, request: object) -> None:
        self.activity.stop()
        messages, self._pending_messages = [*self._pending_messages, request], []

        def write() -> None:
            with suppress(OSError):
                for message in messages:
                    self.connection.send(message)

        # Send from a thread: a large message blocks until it is read, and monitoring must continue.
        self._sender = threading.Thread(target=write, daemon=True)
        self._sender.start()

    def is_over_memory_limit(self, limit: float) -> bool:
        """Return whether the process and its descendants, such as R, use over `limit` bytes."""
        if time.monotonic() > self._next_scan_time:
            self._process_tree = watchdog.list_process_tree(self._process.pid)
            self._next_scan_time = time.monotonic() + _PROCESS_SCAN_INTERVAL_SECONDS
        if sum(map(_get_resident_bytes, self._process_tree)) <= limit:
            return False
        # This is slower, but counts the pages that a forked child shares with its parent once.
        worker, *descendants = self._process_tree
        return _get_resident_bytes(worker) + sum(map(_get_unique_bytes, descendants)) > limit

    def is_alive(self) -> bool:
        with _PROCESS_TABLE_LOCK:
            return bool(self._process.is_alive())

    def describe_exit(self) -> str:
        self.terminate()
        code = self._process.exitcode or 0
        if code >= 0:
            return f"exited with status {code}"
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"

    def terminate(self) -> None:
        if self.connection.closed:
            return
        watchdog.kill_process_tree(self._process.pid)
        self._watchdog.kill()
        self._watchdog.communicate()
        with _PROCESS_TABLE_LOCK:
            self._process.join()
        self._sender.join()
        self.connection.close()


@dataclass(frozen=True)
class _SharedMemory:
    """Makes anonymous shared memory, which cannot leak, picklable by joblib's launcher."""

    memory: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return ForkingPickler.loads, (bytes(ForkingPickler.dumps(self.memory)),)


def _get_resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _get_unique_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_full_info().uss
    return _get_resident_bytes(process)


@contextmanager
def _mask_sigint() -> Iterator[None]:
    """Block SIGINT. A child inherits the mask, so Ctrl-C cannot interrupt its imports."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    # The first launch would otherwise start these trackers, which unblocks SIGINT.
    resource_tracker.ensure_running()
    loky_tracker.ensure_running()
    original_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, original_mask)


def _serve_requests(connection: Connection, activity: Activity) -> None:
    """Run the main loop of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process handles Ctrl-C
    if sys.platform != "win32":
        os.setsid()  # a new process group, so that a plugin's subprocesses are killed too
        os.set_inheritable(connection.fileno(), False)
    with suppress(OSError):  # the OOM killer should pick this process if polling is too late
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")

    with suppress(EOFError, ConnectionError):
        create_handler = connection.recv()
        try:
            handle_request = create_handler(activity)
        except Exception as error:
            connection.recv()
            message = f"a worker cannot load the plugins: {describe_error(error)}"
            connection.send(InputError(message))
            return
        while True:
            request = connection.recv()
            try:
                result = handle_request(request)
            except InputError as error:
                result = error
            # The process is eventually killed, which would discard a plugin's buffered output.
            with suppress(OSError, ValueError, AttributeError):
                sys.stdout.flush()
            connection.send(result)
