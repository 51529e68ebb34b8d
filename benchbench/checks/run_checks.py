"""Check the methods of a run, and cache the results in its manifest."""

import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import asdict, replace

import pandas as pd

from benchbench import __version__
from benchbench.checks.check import (
    CHECK_PERMUTATIONS,
    CheckSupervisor,
    create_supervisor,
    run_checks,
)
from benchbench.engine.config.experiment import Config
from benchbench.engine.plan.result_keys import compute_method_key
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.inference.method import Method

_COLUMNS = ["method", "check", "verdict", "explanation"]

type _Rows = list[dict[str, str]]


def record_checks(config: Config, directory: RunDirectory, jobs: int, quiet: bool) -> None:
    """If `config.check` is set, write checks.tsv and the manifest's `failed_checks`.

    Controls are exempt. The cache key is the method's key at the settings of `check`, so a method
    is checked again only if its code or options, or the version of benchbench, change.
    """
    methods = {
        method.label: replace(
            method, permutations=CHECK_PERMUTATIONS, details=True, shared_null=False
        )
        for experiment in config.experiments
        for method in experiment.methods
        if config.check and not method.tags.control
    }
    keys = {
        label: f"{compute_method_key(method)}-{__version__}" for label, method in methods.items()
    }
    cache: dict[str, _Rows] = directory.manifest.get("check_cache", {})
    pending_methods = {key: methods[label] for label, key in keys.items() if key not in cache}
    if pending_methods and not quiet:
        print(f"Running `check` on {len(pending_methods)} of the methods.", file=sys.stderr)
    for key, rows in _iter_checked_methods(pending_methods, config.time_limit, jobs):
        directory.update_manifest({"check_cache": (cache := cache | {key: rows})})
    failed_checks = {
        label: [row["check"] for row in cache[key] if row["verdict"] == "failed"]
        for label, key in keys.items()
    }
    directory.update_manifest({"failed_checks": failed_checks})
    if methods:
        rows = [row | {"method": label} for label, key in keys.items() for row in cache[key]]
        table = pd.DataFrame(rows, columns=_COLUMNS)
        directory.write({"checks.tsv": table.replace("\n", " ", regex=True)})


def _iter_checked_methods(
    methods: Mapping[str, Method], timeout: float, jobs: int
) -> Iterator[tuple[str, _Rows]]:
    """Yield each key of `methods` with its results, checking `jobs` methods at a time."""

    def check_method(method: Method, supervisor: CheckSupervisor) -> _Rows:
        with closing(supervisor):
            return list(map(asdict, run_checks(method, supervisor, timeout)))

    # On an error or Ctrl-C the supervisors close first, so the threads return at once.
    with ThreadPoolExecutor(jobs) as executor, ExitStack() as supervisors:
        keys_by_future = {}
        for key, method in methods.items():
            supervisor = supervisors.enter_context(closing(create_supervisor(method, timeout)))
            keys_by_future[executor.submit(check_method, method, supervisor)] = key
        for future in as_completed(keys_by_future):
            yield keys_by_future[future], future.result()
