"""Build the tables of failed method runs and of the input audit."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from benchbench.engine.plan.experiment_index import ExperimentIndex
from benchbench.engine.plan.numbering import ExperimentPlan
from benchbench.engine.store.failures import Failure
from benchbench.engine.store.long_table import get_stored_entries
from benchbench.engine.store.result_files import ResultStore
from benchbench.model.audit import Audit
from benchbench.utils.operating_system import format_shell_command

NOT_APPLICABLE = "not_applicable"
_COLUMNS = ["experiment", "method", "trial", "kind", "count", "error", "replay"]


def build_failure_table(
    plans: Sequence[ExperimentPlan],
    experiments: Sequence[ExperimentIndex],
    failures: Sequence[Failure],
    store: ResultStore,
    run_directory: Path,
) -> pd.DataFrame:
    """Return a row per failed method run, and counts of untried and inapplicable runs."""
    grid_points = [grid_point for plan in plans for grid_point in plan.grid_points]
    method_keys = [plan.method_keys for plan in plans for _ in plan.grid_points]
    failures_by_method: dict[str, dict[int, Failure]] = {}
    for failure in sorted(failures, key=lambda failure: (failure.grid_point, failure.trial_number)):
        method_key = method_keys[failure.grid_point][failure.method]
        failures_by_method.setdefault(method_key, {})[failure.key] = failure

    def iter_rows(experiment: ExperimentIndex) -> Iterator[tuple[object, ...]]:
        for method in experiment.methods:
            reasons = get_stored_entries(store, method, experiment.trials)["skipped"]
            missing_keys = experiment.trials["key"].drop(reasons.index).tolist()
            failures_by_key = failures_by_method.get(method.key, {})
            method_failures = [
                failures_by_key[key] for key in missing_keys if key in failures_by_key
            ]
            for failure in method_failures:
                replay = format_shell_command(
                    ["benchbench", "replay", str(run_directory), f"{failure.key:x}", method.label]
                )
                trial = grid_points[failure.grid_point].describe_trial(failure.trial_number)
                yield experiment.name, method.label, trial, failure.kind, 1, failure.message, replay
            if untried_count := len(missing_keys) - len(method_failures):
                reason = "not tried: the method had failed on every trial so far"
                yield experiment.name, method.label, "", "stopped", untried_count, reason, ""
            for reason, count in reasons[reasons != ""].value_counts().items():
                yield experiment.name, method.label, "", NOT_APPLICABLE, count, reason, ""

    table = pd.DataFrame(
        [row for experiment in experiments for row in iter_rows(experiment)], columns=_COLUMNS
    )
    return table if experiments[0].name else table.drop(columns="experiment")


def count_failed(failures: pd.DataFrame) -> int:
    return int(failures.loc[failures["kind"] != NOT_APPLICABLE, "count"].sum())


def build_audit_table(audits: Mapping[str, Audit]) -> pd.DataFrame:
    """Return the audit entries, without the ids if there are several studies."""
    if len(audits) == 1:
        rows = [(name, *row) for name, audit in audits.items() for row in audit.to_rows()]
    else:
        rows = [(name, *entry[:2], "") for name, audit in audits.items() for entry in audit.entries]
    return pd.DataFrame(rows, columns=["dataset", "subject", "note", "id"])
