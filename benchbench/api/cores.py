"""Resolve the setting `jobs` to a number of cores."""

from functools import cache

from benchbench.model.errors import InputError


def resolve_core_count(jobs: int | None) -> int:
    """Return `jobs`, or the number of available cores if it is None."""
    if jobs is None:
        return _count_available_cores()
    if isinstance(jobs, bool) or jobs < 1:
        raise InputError(f"`jobs` must be a number of cores, 1 or more; got {jobs!r}.")
    return jobs


@cache
def _count_available_cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())
