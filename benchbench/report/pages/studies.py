"""Tabulate each method's metrics on each real study."""

from collections.abc import Iterator

import pandas as pd

from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.store.long_table import get_stored_entries
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.pages.page import Table
from benchbench.report.pages.wide_table import pivot_estimates
from benchbench.report.rows import find_varying_columns
from benchbench.report.run_tables import RunTables

STUDIES_FILE = "studies.tsv"
_NOTE = (
    "NA is no value: the method gave no result, or the study lacks the truth that the metric needs."
    " Where a study has several trials, this is their mean ± one standard error."
)


def compute_study_values(run_directory: RunDirectory, tables: RunTables) -> pd.DataFrame:
    """Average each metric over the trials of each study.

    The columns are `dataset`, `disease`, the settings, `method`, `metric`, `value`, `se` and `n`.
    """
    store = run_directory.open_store()
    parts = []
    experiments = run_directory.load_experiment_indices() if "dataset" in tables.values else []
    for experiment in experiments:
        trials = experiment.trials[experiment.trials["role"] == ""]
        if "dataset" not in trials or trials["dataset"].nunique() < 2:
            continue
        diseases = {
            trials.loc[trial, "dataset"]: metadata.get("disease") or ""
            for method in experiment.methods
            for trial, metadata in get_stored_entries(store, method, trials)["about"].items()
            if metadata
        }
        values = tables.select({"experiment": experiment.name} if experiment.name else {}).values
        if values.empty:  # only evaluators of scope `trial` have values by study
            continue
        keys = list(dict.fromkeys(["dataset", *experiment.settings]))
        # Every study gets a row for every method and metric, so that missing values are visible.
        rows = trials[keys].drop_duplicates().astype(object)
        rows.insert(1, "disease", [diseases.get(dataset, "") for dataset in rows["dataset"]])
        labels = pd.DataFrame({"method": [method.label for method in experiment.methods]})
        for factor in (labels, values[["metric"]].drop_duplicates().astype(object)):
            rows = rows.merge(factor, how="cross")
        keys += ["method", "metric"]
        by_study = values.astype(dict.fromkeys(keys, object)).groupby(keys, dropna=False)["value"]
        estimates = by_study.agg(value="mean", se="sem", n="count").reset_index()
        rows = rows.merge(estimates.astype(dict.fromkeys(keys, object)), how="left", on=keys)
        parts.append(rows.assign(experiment=experiment.name, n=rows["n"].fillna(0).astype(int)))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def iter_study_tables(values: pd.DataFrame) -> Iterator[Table]:
    """Yield a table of studies by methods for each experiment and metric."""
    groups = group_by_settings(values, ["experiment", "metric"]) if len(values) else {}
    for index, ((experiment, metric), rows) in enumerate(groups.items()):
        row_keys = ["dataset", *(["disease"] if rows["disease"].any() else [])]
        row_keys += find_varying_columns(rows, [*row_keys, "method"])
        title = ": ".join(filter(None, [experiment, get_metric_metadata(metric).heading]))
        note = f"{get_metric_metadata(metric).interpretation} {_NOTE}".strip()
        yield Table(
            pivot_estimates(rows, row_keys, ["method"]), title, note, STUDIES_FILE, index > 0
        )
