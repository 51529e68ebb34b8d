"""The steps from a validated config to stored results, shared by `run` and `advise`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from benchbench.engine.config.experiment import Config
from benchbench.engine.execute.change_detection import InputChangeDetector
from benchbench.engine.execute.compute import execute_tasks
from benchbench.engine.execute.schedule import list_pending_tasks
from benchbench.engine.plan.experiment_index import ExperimentIndex, build_experiment_index
from benchbench.engine.plan.numbering import ExperimentPlan, make_plan
from benchbench.engine.store.result_files import ResultStore
from benchbench.report.pages.failures import build_failure_table


@dataclass(frozen=True, eq=False)
class RunPlan:
    """A config with its numbered trials, ready to be executed."""

    config: Config
    change_detector: InputChangeDetector
    experiments: list[ExperimentPlan]

    @classmethod
    def create(cls, config: Config, allow_missing: bool = False) -> RunPlan:
        """Fetch the data and number the trials."""
        # Created first, so that it also detects changes made during planning.
        change_detector = InputChangeDetector(config.experiments)
        return cls(config, change_detector, make_plan(config, allow_missing))

    @cached_property
    def indices(self) -> list[ExperimentIndex]:
        return list(map(build_experiment_index, self.experiments))

    def execute(self, store: ResultStore, n_jobs: int, quiet: bool, run_path: Path) -> pd.DataFrame:
        """Compute the results that `store` lacks, and return the table of failures.

        `run_path` is the run directory that the table's `replay` commands name.
        """
        plans, indices = self.experiments, self.indices
        tasks = list_pending_tasks(plans, store)
        failures = execute_tasks(
            self.config, plans, tasks, store, self.change_detector, n_jobs, quiet
        )
        return build_failure_table(plans, indices, failures, store, run_path)
