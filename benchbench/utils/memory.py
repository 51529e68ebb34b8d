"""Measure the available memory, and check that an allocation fits before making it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from benchbench.model.errors import InputError

# A float64 matrix and two working copies.
BYTES_PER_MATRIX_VALUE = 3 * 8
# Smaller allocations are assumed to fit, which saves the system calls.
_MAX_UNCHECKED_BYTES = 20_000_000

_CGROUP_MEMBERSHIP_FILE = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")
# By controller (cgroups v2, then v1): the limit file, and the keys of memory.stat that count
# non-reclaimable memory. The page cache is reclaimable.
_CGROUP_FILES = {
    "": ("memory.max", ("anon", "shmem")),
    "memory": ("memory.limit_in_bytes", ("total_rss", "total_shmem")),
}


def describe_memory_shortage(required_bytes: int) -> str:
    """Return "" if `required_bytes` fit in memory, or else the shortage as "needs about ..."."""
    if required_bytes <= _MAX_UNCHECKED_BYTES:
        return ""
    if required_bytes <= (available_bytes := get_available_memory()):
        return ""
    return (
        f"needs about {required_bytes / 1e9:,.2f} GB, and the limit is the free memory, "
        f"{available_bytes / 1e9:,.2f} GB."
    )


def check_memory(
    label: str,
    operation: str,
    required_bytes: int,
    hint: str = "Keep fewer genes or samples, or use a larger machine.",
) -> None:
    """Raise `InputError` if `operation`, on the input or plugin `label`, does not fit in memory."""
    if shortage := describe_memory_shortage(required_bytes):
        raise InputError(f"{label}: {operation} {shortage} {hint}")


def check_matrix_memory(label: str, row_count: int, column_count: int) -> None:
    """Raise `InputError` if a dense matrix and its working copies do not fit in memory."""
    required_bytes = row_count * column_count * BYTES_PER_MATRIX_VALUE
    check_memory(label, f"a matrix of {row_count:,} × {column_count:,}", required_bytes)


def get_available_memory() -> int:
    """Return the bytes that this process can still allocate, within cgroup and batch job limits."""
    resident_bytes = psutil.Process().memory_info().rss
    candidates = [
        psutil.virtual_memory().available,
        *_iter_cgroup_available_memory(),
        *(limit - resident_bytes for limit in _get_job_memory_limits()),
    ]
    return max(0, min(candidates))


def _iter_cgroup_available_memory() -> Iterator[int]:
    """Yield the limit minus the usage, in bytes, of the process's cgroup and each ancestor."""
    if not _CGROUP_MEMBERSHIP_FILE.exists():
        return
    for line in _CGROUP_MEMBERSHIP_FILE.read_bytes().splitlines():
        _, controller, group_name = os.fsdecode(line).split(":", 2)
        if controller not in _CGROUP_FILES:
            continue
        limit_file, usage_keys = _CGROUP_FILES[controller]
        process_group = PurePosixPath(group_name.lstrip("/"))
        for group in [process_group, *process_group.parents]:
            directory = _CGROUP_ROOT / controller / group
            with suppress(OSError, ValueError):  # not mounted here, or the limit is `max`
                stat_lines = (directory / "memory.stat").read_text("ascii").splitlines()
                usage = dict(map(str.split, stat_lines))
                used_bytes = sum(int(usage.get(key, 0)) for key in usage_keys)
                yield int((directory / limit_file).read_bytes()) - used_bytes


def _get_job_memory_limits() -> list[int]:
    """Return the batch scheduler's limits in bytes, which it may enforce without cgroups."""

    def read_integer(name: str) -> int:
        return int(value) if (value := os.environ.get(name, "")).isdecimal() else 0

    cpu_megabytes = read_integer("SLURM_MEM_PER_CPU") * read_integer("SLURM_CPUS_ON_NODE")
    limits = [(read_integer("SLURM_MEM_PER_NODE") or cpu_megabytes) * 2**20]
    if psutil.LINUX:
        # PBS sets RLIMIT_RSS. SGE sets RLIMIT_AS, which elsewhere applies to a single process.
        resources = [psutil.RLIMIT_RSS]
        if "SGE_TASK_ID" in os.environ:
            resources.append(psutil.RLIMIT_AS)
        limits += [psutil.Process().rlimit(resource)[0] for resource in resources]
    return [limit for limit in limits if limit > 0]
