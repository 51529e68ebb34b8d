"""Submit, replace and cancel batch jobs on SLURM, PBS or SGE. Each job runs one Dask worker."""

import getpass
import logging
import math
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from benchbench.engine.config.experiment import Cluster
from benchbench.model.errors import InputError
from benchbench.utils.operating_system import get_detach_options

# Dask always opens an HTTP port, so bind it to loopback and disable its routes.
HTTP_ADDRESS = "127.0.0.1:0"
_NO_HTTP_PAGES = "export DASK_DISTRIBUTED__WORKER__HTTP__ROUTES='[]'"
KEY_OPTIONS = ("ca-file", "cert", "key")
_LISTING_INTERVAL_SECONDS = 10
_LOG_LINES = 20


class BatchCommands(NamedTuple):
    """Command prefixes. `submit` takes the log path and the script path; `listing` a user name."""

    submit: str
    listing: str
    cancel: str


COMMANDS = {
    "slurm": BatchCommands("sbatch --parsable -o", "squeue --all --noheader -o %i -u", "scancel"),
    "pbs": BatchCommands("qsub -j oe -o", "qstat -u", "qdel"),
    "sge": BatchCommands("qsub -terse -S /bin/bash -o", "qstat -u", "qdel"),
}


class BatchJobs:
    """The batch jobs of a run. `directory` holds the workers' TLS keys, scripts and logs.

    A job that ends, as at its walltime, is replaced if it completed a task. One that completed none
    is not, since it would fail again.
    """

    def __init__(self, settings: Cluster, scheduler: str, directory: Path) -> None:
        self._settings, self._scheduler, self._directory = settings, scheduler, directory
        self._commands = COMMANDS[settings.kind]
        self._job_ids: dict[str, str] = {}
        self._failed_job_ids: list[str] = []
        self._submission_count = 0
        self._last_listing_time = time.monotonic()

    def submit(self) -> None:
        self._submission_count += 1
        worker = f"job{self._submission_count}"
        script = self._directory / f"{worker}.sh"
        log = str(self._get_log_path(worker))
        script.write_text(
            build_job_script(self._settings, self._scheduler, self._directory, worker),
            encoding="utf-8",
        )
        if self._settings.kind == "slurm":
            log = log.replace("%", "%%")
        process = _run_command(self._commands.submit, log, str(script))
        if process.returncode or not (ids := _parse_job_ids(process.stdout)):
            output = (process.stderr or process.stdout).strip()
            raise InputError(f"cluster: {self._settings.kind} rejected the job: {output}")
        self._job_ids[worker] = ids[-1]

    def replace_ended_jobs(self, worker_count: int, productive_workers: Collection[str]) -> None:
        """Resubmit the ended jobs of `productive_workers`, which have each completed a task."""
        is_due = time.monotonic() - self._last_listing_time > _LISTING_INTERVAL_SECONDS
        if worker_count >= len(self._job_ids) or not is_due:
            return
        listing = _run_command(self._commands.listing, getpass.getuser())
        self._last_listing_time = time.monotonic()
        if listing.returncode:  # the listing can fail when the batch system is busy
            return
        active_job_ids = set(_parse_job_ids(listing.stdout))
        for worker in [name for name, job in self._job_ids.items() if job not in active_job_ids]:
            job = self._job_ids.pop(worker)
            if worker in productive_workers:
                self.submit()
                continue
            self._failed_job_ids.append(job)
            message = f"job {job} ended before completing a task. {self._format_log_tail(worker)}"
            if not self._job_ids:
                raise ChildProcessError(f"cluster: no job is left; {message}")
            if len(self._failed_job_ids) == 1:
                logging.getLogger("benchbench").warning("cluster: %s", message)

    def cancel(self) -> None:
        if jobs := [*self._job_ids.values(), *self._failed_job_ids]:
            _run_command(self._commands.cancel, *jobs)

    def _get_log_path(self, worker: str) -> Path:
        return self._directory / f"{worker}.log"

    def _format_log_tail(self, worker: str) -> str:
        if not self._get_log_path(worker).is_file():
            return (
                "It left no log: it was cancelled, or its node cannot write to "
                f"{self._directory.parent}. Set `keys_folder` to a directory that all nodes share."
            )
        lines = self._get_log_path(worker).read_text("utf-8", errors="replace").splitlines()
        return "\n    ".join(["Its log ends with:", *lines[-_LOG_LINES:]])


def build_job_script(settings: Cluster, scheduler: str, key_directory: Path, worker: str) -> str:
    """Return a worker's job script. Paths are quoted here, since dask-jobqueue does not."""
    from dask_jobqueue import pbs, sge, slurm

    directives = list(settings.directives)
    job_options = {"account": settings.account}
    if settings.kind == "sge":
        # SGE requests memory per core, and parallel environment names are site-specific.
        megabytes = math.ceil(settings.memory * 1000 / settings.cores)
        job_options = {"project": settings.account, "resource_spec": f"mem_free={megabytes}M"}
        if settings.cores > 1 and not any("-pe" in directive.split() for directive in directives):
            directives.append(f"-pe smp {settings.cores}")
    arguments = ["--no-dashboard", "--dashboard-address", HTTP_ADDRESS]
    for option in KEY_OPTIONS:
        arguments += [f"--tls-{option}", shlex.quote(str(key_directory / option))]
    # `python` may also be a shell command, such as `~/env/bin/python` or `apptainer exec ...`.
    python = settings.python or sys.executable
    job_class = {"slurm": slurm.SLURMJob, "pbs": pbs.PBSJob, "sge": sge.SGEJob}[settings.kind]
    return job_class(
        scheduler, name=worker, job_name="benchbench", cores=settings.cores, processes=1,
        nanny=False, memory=f"{settings.memory:g}GB", walltime=settings.walltime,
        queue=settings.queue, python=shlex.quote(python) if Path(python).is_file() else python,
        interface=settings.worker_interface or settings.interface, protocol="tls://",
        job_script_prologue=[*settings.prologue, _NO_HTTP_PAGES], job_extra_directives=directives,
        worker_extra_args=arguments, **job_options,
    ).job_script()  # fmt: skip


def _parse_job_ids(output: str) -> list[str]:
    """Return the job ids that start lines, except SGE jobs that failed to start (state Eqw)."""
    return re.findall(r"^ *(\d+)(?!.* Eqw )", output, re.MULTILINE)


def _run_command(command: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    # Detach the command, so that a second SIGINT or SIGHUP cannot interrupt a cancellation.
    return subprocess.run(
        [*command.split(), *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True,
        errors="replace", **get_detach_options(),
    )  # fmt: skip
