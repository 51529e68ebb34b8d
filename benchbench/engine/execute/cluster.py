"""Connect to a Dask cluster: an existing one, one of batch jobs, or a local one."""

import logging
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from benchbench.engine.config.experiment import Cluster, Config
from benchbench.engine.execute.batch_jobs import COMMANDS, HTTP_ADDRESS, KEY_OPTIONS, BatchJobs
from benchbench.model.errors import InputError, format_suggestion

if TYPE_CHECKING:
    from distributed import Client

_NO_HTTP_PAGES: dict[str, Any] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}
_CONNECT_TIMEOUT_SECONDS = 10


def check_cluster(config: Config) -> None:
    """Raise `InputError` if the Dask backend cannot start. Call it before writing any output."""
    if config.backend != "dask":
        return
    if not all(map(find_spec, ["distributed", "dask_jobqueue", "cryptography"])):
        raise InputError(
            "the dask backend needs the extra `dask`: pip install 'benchbench-gsea[dask]'."
        )
    if config.scheduler or (cluster := config.cluster) is None:
        return
    if cluster.interface not in (interfaces := psutil.net_if_addrs()):
        raise InputError(
            f"cluster: this machine has no network interface {cluster.interface!r}. "
            + format_suggestion(cluster.interface, interfaces)
        )
    for command, *_ in map(str.split, COMMANDS[cluster.kind]):
        if shutil.which(command) is None:
            raise InputError(
                f"cluster: there is no `{command}` on this machine. Start the run where jobs are "
                "submitted, or pass `--backend joblib` to run it here."
            )


@contextmanager
def connect_to_cluster(config: Config, cores: int) -> Iterator[tuple[Client, BatchJobs | None]]:
    """Yield a Dask client, and the batch jobs if the run submits any."""
    import dask
    from distributed import Client

    with dask.config.set(_NO_HTTP_PAGES), ExitStack() as stack:
        # Dask logs every connection, and its `silence_logs` option does not cover our handler.
        log = logging.getLogger("distributed")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        jobs = None
        if config.scheduler:
            target = config.scheduler
        elif config.cluster is not None:
            target, jobs = stack.enter_context(_start_batch_cluster(config.cluster))
        else:
            # One in-process Dask worker suffices, since it starts its own worker processes.
            target = stack.enter_context(
                _start_scheduler(n_workers=1, threads_per_worker=cores, host="127.0.0.1")
            )
        try:
            client = Client(target, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"no Dask scheduler can be reached at {target}: {str(error).rstrip('.')}. An "
                "address looks like tcp://127.0.0.1:8786."
            ) from None
        yield stack.enter_context(client), jobs


def _start_scheduler(**options: Any) -> Any:
    """Start a cluster that accepts only TLS connections with the keys generated for this run."""
    from distributed import LocalCluster

    try:
        return LocalCluster(
            processes=False, memory_limit=None, protocol="tls://", security=True, scheduler_port=0,
            scheduler_kwargs={"dashboard": False, "dashboard_address": HTTP_ADDRESS},
            dashboard_address=None, worker_dashboard_address=HTTP_ADDRESS, dashboard=False,
            **options,
        )  # fmt: skip
    except (ValueError, RuntimeError) as error:
        raise InputError(f"cluster: {error}") from None


@contextmanager
def _start_batch_cluster(settings: Cluster) -> Iterator[tuple[Any, BatchJobs]]:
    with (
        _exit_on_signals(),
        tempfile.TemporaryDirectory(prefix=".benchbench-keys-", dir=settings.keys_folder) as name,
        _start_scheduler(n_workers=0, interface=settings.interface) as cluster,
    ):
        directory = Path(name).resolve()
        keys = cluster.security.get_tls_config_for_role("worker")
        for option in KEY_OPTIONS:
            (directory / option).touch(0o600)
            (directory / option).write_text(keys[option.replace("-", "_")], encoding="ascii")
        jobs = BatchJobs(settings, cluster.scheduler_address, directory)
        try:
            for _ in range(settings.jobs):
                jobs.submit()
            yield cluster, jobs
        finally:
            jobs.cancel()


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Raise `SystemExit` on SIGHUP and SIGTERM, whose default action skips all cleanup."""

    def handle_signal(number: int, _: object) -> None:
        for fatal_signal in fatal_signals:
            signal.signal(fatal_signal, signal.SIG_IGN)  # closing a terminal sends two
        raise SystemExit(f"Stopped by {signal.Signals(number).name}.")

    # A signal that is ignored, as under `nohup`, stays ignored.
    fatal_signals = [
        fatal_signal
        for fatal_signal in signal.Signals
        if fatal_signal.name in ("SIGHUP", "SIGTERM")
        and signal.getsignal(fatal_signal) == signal.SIG_DFL
        and threading.current_thread() is threading.main_thread()
    ]
    for fatal_signal in fatal_signals:
        signal.signal(fatal_signal, handle_signal)
    try:
        yield
    finally:
        for fatal_signal in fatal_signals:
            signal.signal(fatal_signal, signal.SIG_DFL)
