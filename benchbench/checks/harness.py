"""Run the method under test as a benchmark would, but without reordering the data."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from benchbench.checks.datasets import DATA_KINDS, DataKind, simulate_effect_trial
from benchbench.engine.execute.supervisor import Activity
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import Method
from benchbench.inference.method_run import run_method
from benchbench.model.arrays import Ids, Vector
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.model.trial import Trial
from benchbench.plugins.errors import describe_error

_IGNORED_WARNINGS = (
    DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning
)  # fmt: skip


class MethodRunError(Exception):
    """The method raised an exception or returned an invalid result."""


@dataclass(frozen=True)
class MethodOutput:
    """The columns of one method run, sorted by set name, and the warnings that it issued."""

    names: Ids
    p_value: Vector
    statistic: Vector
    direction: Vector
    notes: Ids
    warnings: list[str]

    @property
    def tested_p_values(self) -> Vector:
        return self.p_value[~np.isnan(self.p_value)]


@dataclass(frozen=True)
class MethodHarness:
    """Runs `method` and captures its warnings. `activity` reports each run to a supervisor."""

    method: Method
    activity: Activity = field(default_factory=Activity)

    @cached_property
    def data_kinds(self) -> list[DataKind]:
        """The kinds of data that the method accepts."""
        supported_kinds, reasons = [], []
        for data_kind in DATA_KINDS:
            try:
                self.run_method(simulate_effect_trial(data_kind))
                supported_kinds.append(data_kind)
            except NotApplicableError as error:
                reasons.append(f"{data_kind}: {error}")
            except MethodRunError as error:
                raise MethodRunError(f"On {data_kind}: {error}") from error.__cause__
        if not supported_kinds:
            raise MethodRunError(
                "It does not apply to any of the test data.\n" + "\n".join(reasons)
            )
        return supported_kinds

    def with_permutations(self, permutations: int) -> MethodHarness:
        return replace(self, method=replace(self.method, permutations=permutations))

    def run_method(self, trial: Trial, seed: int = 0, context: str = "") -> MethodOutput:
        """Run the method on `trial`, which `context` describes if the run times out or crashes.

        A `NotApplicableError` propagates, since it is a valid response.
        """
        cache = DatasetCache(trial.data, trial.sets)
        context = context or f"On {trial.data.n_genes} genes and {trial.data.n_samples} samples"
        self.activity.start(description=context)
        try:
            with warnings.catch_warnings(record=True) as caught_warnings:
                warnings.simplefilter("always")
                result = run_method(self.method, cache, lambda: np.random.default_rng(seed))
        except NotApplicableError:
            raise
        except (Exception, SystemExit) as error:
            raise MethodRunError(describe_error(error)) from error
        finally:
            self.activity.stop()
        columns = result.columns
        if "p_value" not in columns:
            raise InputError(
                "the checks need p-values, but this `analysis` returns none. Set `analysis` to a "
                "test such as `moderated_t`."
            )
        names = trial.sets.names if result.by_set else columns["set"]
        notes = columns.get("note", np.full(names.size, ""))
        order = np.argsort(names)
        messages = [
            f"{warning.category.__name__}: {warning.message} ({warning.filename}:{warning.lineno})"
            for warning in caught_warnings
            if not issubclass(warning.category, _IGNORED_WARNINGS)
        ]
        p_value, statistic, direction = (
            columns[name][order].astype(np.float64)
            for name in ("p_value", "statistic", "direction")
        )
        return MethodOutput(names[order], p_value, statistic, direction, notes[order], messages)
