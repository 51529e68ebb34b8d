"""Tasks, and their execution inside a worker process."""

import sys
import time
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from benchbench.engine.execute.applicability_records import (
    count_min_discoveries,
    create_rejection_record,
    describe_design,
)
from benchbench.engine.execute.change_detection import check_dataset_unchanged
from benchbench.engine.execute.worker_data import ReceivedFiles
from benchbench.engine.plan.numbering import GridPointPlan
from benchbench.engine.plan.trials import TrialFactory, is_preloadable, read_source
from benchbench.engine.store.failures import Failure
from benchbench.engine.store.result_files import MethodRunResult, encode_results
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import Method
from benchbench.inference.method_run import MethodResult, run_method
from benchbench.inference.seeding import create_method_rng, create_shared_null_rng
from benchbench.model.arrays import Indices, Mask
from benchbench.model.audit import Audit
from benchbench.model.errors import NotApplicableError
from benchbench.model.results import Columns
from benchbench.model.trial import Trial
from benchbench.plugins.errors import describe_error

TRIAL_GENERATION = -1
MAX_METHOD_ERRORS = 10
_MAX_ROWS = 1_000_000
_WARM_UP_PERMUTATIONS = 20


@dataclass(frozen=True, eq=False)
class Task:
    """Method runs on trials of one grid point and dataset.

    pending_mask: the method runs to compute, of shape (n_trials, n_methods).
    budget_seconds: the worker returns after about this long, leaving the remaining runs pending.
    is_retry: whether this repeats a single method run during which a worker was lost.
    """

    grid_point: int
    dataset: int
    trial_numbers: Indices
    keys: Indices
    pending_mask: Mask
    budget_seconds: float = 1.0
    is_retry: bool = False

    def select_rows(self, rows: slice | Mask) -> Task:
        return replace(
            self,
            trial_numbers=self.trial_numbers[rows],
            keys=self.keys[rows],
            pending_mask=self.pending_mask[rows],
        )

    def select_runs(self, pending_mask: Mask) -> Task:
        return replace(self, pending_mask=pending_mask).select_rows(
            np.asarray(pending_mask.any(axis=1))
        )


@dataclass(eq=False)
class TaskResult:
    """The outcome of a task.

    done_mask: the method runs that completed or failed, of shape (n_trials, n_methods).
    files: pairs of a method index and the content of a result file.
    has_imported: whether the worker has imported a module since its previous result.
    """

    done_mask: Mask
    files: list[tuple[int, bytes]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    seconds: float = 0.0
    has_imported: bool = False


class TaskRunner:
    """Runs tasks in one worker, caching datasets and label-independent work between them.

    `on_start` is called with the row and the method index before each method run.
    """

    def __init__(
        self,
        grid_points: Sequence[GridPointPlan],
        on_start: Callable[[int, int], None],
        received: ReceivedFiles | None = None,
    ) -> None:
        self._grid_points, self._on_start, self._received_files = grid_points, on_start, received
        if received is not None:
            received.replace_option_paths({point.experiment for point in grid_points})
        self._factory = TrialFactory(
            self._read_source if received is None else received.read_source
        )
        self._has_read, self._module_count = False, 0
        self._cache: DatasetCache | None = None
        self._warmed_up: set[tuple[Method, str, bool]] = set()

    def run(self, task: Task) -> TaskResult:
        plan = self._grid_points[task.grid_point]
        start_time = time.monotonic()
        costs = plan.experiment.cost_columns
        result = TaskResult(np.zeros_like(task.pending_mask))
        records: dict[int, list[MethodRunResult]] = defaultdict(list)
        row_count = 0
        for row, (trial_number, key) in enumerate(
            zip(task.trial_numbers.tolist(), task.keys.tolist(), strict=True)
        ):
            methods = np.flatnonzero(task.pending_mask[row]).tolist()
            get_origin_key = partial(plan.derive_origin_key, trial_number)
            self._on_start(row, TRIAL_GENERATION)
            try:
                trial, stream_key = self._factory.make_trial(plan, trial_number)
                self._cache = DatasetCache(
                    trial.data, trial.sets, plan.experiment.keep_order, self._cache
                )
                set_columns = {
                    "set": trial.sets.names,
                    "size": trial.sets.sizes,
                    **trial.get_truth_columns(),
                }
                design = describe_design(trial)
            except (Exception, SystemExit) as error:
                reason = f"the trial could not be generated: {describe_error(error)}"
                result.failures += [
                    Failure(task.grid_point, trial_number, key, index, "error", reason)
                    for index in methods
                ]
                result.done_mask[row], methods = task.pending_mask[row], []
            for index in methods:
                self._on_start(row, index)
                try:
                    record = self._run_method(
                        plan.experiment.methods[index],
                        trial,
                        stream_key,
                        get_origin_key,
                        set_columns,
                        costs,
                    )
                except NotApplicableError as error:
                    record = create_rejection_record(
                        error, plan.experiment.methods[index], set_columns
                    )
                except (Exception, SystemExit) as error:
                    failure = Failure(
                        task.grid_point, trial_number, key, index, "error", describe_error(error)
                    )
                    result.failures.append(failure)
                    record = None
                    # Its R process may have exited, and the restart must not be timed.
                    failed_method = plan.experiment.methods[index]
                    self._warmed_up = {
                        warm_up_key
                        for warm_up_key in self._warmed_up
                        if warm_up_key[0] is not failed_method
                    }
                if record is not None:
                    record.trial, record.about, record.design = key, dict(trial.about), design
                    records[index].append(record)
                    row_count += record.rows
                result.done_mask[row, index] = True
                if time.monotonic() - start_time > 4 * task.budget_seconds:
                    break
            is_over_budget = time.monotonic() - start_time > task.budget_seconds
            if (
                is_over_budget
                or row_count > _MAX_ROWS
                or _has_reached_error_limit(result.failures, records)
            ):
                break
        for index, method_records in records.items():
            _encode_records(result, task, index, method_records)
        result.seconds = time.monotonic() - start_time
        if self._received_files is None and (
            self._has_read or not is_preloadable(plan.grid_point.source)
        ):
            self._on_start(row, TRIAL_GENERATION)
            check_dataset_unchanged(plan, task.dataset)
            self._has_read = False
        result.has_imported, self._module_count = (
            len(sys.modules) != self._module_count,
            len(sys.modules),
        )
        return result

    def _read_source(
        self, plan: GridPointPlan, dataset: int, is_null: bool, audit: Audit | None
    ) -> Any:
        self._has_read = True
        return read_source(plan, dataset, is_null, audit)

    def _run_method(
        self,
        method: Method,
        trial: Trial,
        stream_key: bytes,
        get_origin_key: Callable[[], bytes],
        set_columns: Columns,
        costs: Sequence[str],
    ) -> MethodRunResult:
        assert self._cache is not None
        keep_order = self._cache.keep_order

        def run_with_cache(method: Method, cache: DatasetCache) -> MethodResult:
            return run_method_on_trial(method, cache, trial, stream_key, get_origin_key)

        def run_uncached(method: Method) -> MethodResult:
            return run_with_cache(method, DatasetCache(trial.data, replace(trial.sets), keep_order))

        record = MethodRunResult(0)
        design = trial.data.design
        warm_up_key = (method, trial.data.scale, design is not None and design.blocks is not None)
        if costs and warm_up_key not in self._warmed_up:
            run_uncached(
                replace(method, permutations=min(method.n_resamples, _WARM_UP_PERMUTATIONS))
            )
            self._warmed_up.add(warm_up_key)
        if "peak_mb" in costs:
            record.peak_mb = _measure_peak_megabytes(partial(run_uncached, method))
        if "seconds" in costs:
            start_time = time.perf_counter()
            method_result = run_uncached(method)
            record.seconds = time.perf_counter() - start_time
        else:
            method_result = run_with_cache(method, self._cache)
        record.columns = (
            set_columns | method_result.columns | set_columns
            if method_result.by_set
            else method_result.columns
        )
        record.transform = method_result.transform
        record.min_discoveries = count_min_discoveries(method_result)
        return record


def run_method_on_trial(
    method: Method,
    cache: DatasetCache,
    trial: Trial,
    key: bytes,
    get_origin_key: Callable[[], bytes],
) -> MethodResult:
    """Run `method` with the random stream of `key` and, for a shared null, that of the origin."""
    rng_factory = partial(create_method_rng, key, method.configured)
    return run_method(
        method,
        cache,
        rng_factory,
        trial.parts,
        lambda: create_shared_null_rng(get_origin_key(), method.configured),
    )


def _has_reached_error_limit(failures: Sequence[Failure], records: Container[int]) -> bool:
    """Return whether a method has `MAX_METHOD_ERRORS` failures and no success in this task."""
    counts = Counter(failure.method for failure in failures if failure.method not in records)
    return max(counts.values(), default=0) >= MAX_METHOD_ERRORS


def _encode_records(
    result: TaskResult, task: Task, method: int, records: Sequence[MethodRunResult]
) -> None:
    """Add `records` to `result` as one file, bisecting on error to isolate unstorable records."""
    try:
        result.files.append((method, encode_results(records)))
    except Exception as error:
        if half := len(records) // 2:
            _encode_records(result, task, method, records[:half])
            _encode_records(result, task, method, records[half:])
            return
        key = records[0].trial
        trial_number = int(task.trial_numbers[task.keys == key][0])
        reason = f"its result cannot be stored; each column must hold numbers or text: {error}"
        result.failures.append(Failure(task.grid_point, trial_number, key, method, "error", reason))


def _measure_peak_megabytes(call: Callable[[], object]) -> float:
    """Return the peak allocation of numpy, numba and Python in `call`, without subprocesses."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
