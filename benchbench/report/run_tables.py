"""The evaluated tables of a run, as input to its figures and report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from benchbench.engine.evaluate.eligibility import Eligibility
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.model.metric import Metric
from benchbench.report.published import add_published_values
from benchbench.report.rows import filter_rows


@dataclass(frozen=True, eq=False)
class RunTables:
    """The tables of a run. Figure plugins request these fields by name.

    `metrics` includes the rows with evaluator-specific columns. If it has the column `published`,
    figures show those values too. `methods` and `eligibility` are keyed by label, and `meanings`
    by metric name.
    """

    metrics: pd.DataFrame
    values: pd.DataFrame
    differences: pd.DataFrame
    settings: list[str]
    methods: Mapping[str, MethodRecord]
    published_note: str = ""
    meanings: Mapping[str, Metric] = field(default_factory=dict)
    eligibility: Mapping[str, Eligibility] = field(default_factory=dict)

    @classmethod
    def read(cls, run_directory: RunDirectory) -> RunTables:
        metrics, values, differences = (
            pd.read_parquet(run_directory.get_verified_path(f"tables/{name}.parquet"))
            for name in ("metrics", "values", "differences")
        )
        records = (
            record
            for experiment in run_directory.manifest["experiments"]
            for record in experiment["methods"]
        )
        methods = {record["label"]: MethodRecord(**record) for record in records}
        metrics, note = add_published_values(metrics, run_directory.manifest.get("published", []))
        settings = run_directory.manifest["settings"]
        return cls(
            metrics,
            values,
            differences,
            settings,
            methods,
            note,
            run_directory.read_declared_metrics(),
            {
                label: Eligibility(**fields)
                for label, fields in run_directory.manifest.get("eligibility", {}).items()
            },
        )

    def select(self, conditions: Mapping[str, Any]) -> RunTables:
        """Return the tables restricted to the rows that match `conditions`."""
        # A pair is stored once, under either method, so method conditions cannot filter
        # differences.
        pair_conditions = {
            key: value for key, value in conditions.items() if key not in ("method", "other")
        }
        return replace(
            self,
            metrics=filter_rows(self.metrics, conditions, self.settings),
            values=filter_rows(self.values, conditions, self.settings),
            differences=filter_rows(self.differences, pair_conditions, self.settings),
        )
