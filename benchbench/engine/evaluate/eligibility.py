"""Find the facts, other than metrics, that limit a method's standing on a leaderboard."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from benchbench.engine.plan.experiment_index import ExperimentIndex
from benchbench.engine.store.long_table import get_stored_entries
from benchbench.engine.store.result_files import ResultStore


@dataclass(frozen=True)
class Eligibility:
    """One method's results of `check`, inconsistent rejections and p-value limits.

    failed_checks: the names of the checks that it failed, or None if `check` was not run.
    rejected_experiments: those in which it rejected a design that it accepts elsewhere.
    min_discoveries: by experiment, how many sets must reach the minimum attainable p-value for any
        to have FDR < 0.05 (the median over trials), if that is more than 1.
    """

    failed_checks: list[str] | None = None
    rejected_experiments: list[str] = field(default_factory=list)
    min_discoveries: dict[str, int] = field(default_factory=dict)


class _MethodRun(NamedTuple):
    experiment: str
    method_key: str
    kind: str
    residual_df: int
    min_group_size: int
    has_too_few_samples: bool


def assess_eligibility(
    experiments: Sequence[ExperimentIndex],
    store: ResultStore,
    failed_checks: Mapping[str, list[str]],
) -> dict[str, Eligibility]:
    """Return the eligibility of each method. It and `failed_checks` are keyed by label."""
    accepted_runs: dict[str, set[_MethodRun]] = defaultdict(set)
    rejected_runs: dict[str, set[_MethodRun]] = defaultdict(set)
    min_discoveries: dict[str, dict[str, int]] = {}
    for experiment in experiments:
        for method in experiment.methods:
            entries = get_stored_entries(store, method, experiment.trials)
            for design, reason, row_count in zip(
                entries["design"], entries["skipped"], entries["rows"], strict=True
            ):
                if design:
                    (rejected_runs if reason else accepted_runs)[method.label].add(
                        _MethodRun(
                            experiment.name,
                            method.key,
                            **design,
                            has_too_few_samples=bool(reason and row_count),
                        )
                    )
            counts = entries["min_discoveries"]
            counts_by_experiment = min_discoveries.setdefault(method.label, {})
            if (median := counts[counts > 0].median()) >= 2:
                counts_by_experiment[experiment.name] = int(median)
    return {
        label: Eligibility(
            failed_checks.get(label),
            sorted(
                {
                    rejected.experiment
                    for rejected in rejected_runs[label]
                    if any(_is_inconsistent(rejected, other) for other in accepted_runs[label])
                }
            ),
            counts_by_experiment,
        )
        for label, counts_by_experiment in min_discoveries.items()
    }


def _is_inconsistent(rejected: _MethodRun, accepted: _MethodRun) -> bool:
    """Return whether accepting one trial leaves a method no ground for rejecting the other."""
    if rejected.kind != accepted.kind:
        return False
    if not rejected.has_too_few_samples:
        return True
    margins = (
        rejected.residual_df - accepted.residual_df,
        rejected.min_group_size - accepted.min_group_size,
    )
    # The minimum size depends on the settings: `permutations: auto` rejects 3 against 3, whereas a
    # fixed number of permutations accepts even 2 against 2.
    return min(margins) >= 0 and rejected.method_key == accepted.method_key
