"""Cluster standard errors by study, where the source gives the study of each trial."""

import pandas as pd

from benchbench.engine.plan.experiment_index import ExperimentIndex
from benchbench.engine.store.long_table import get_stored_entries
from benchbench.engine.store.result_files import ResultStore


def read_studies(experiment: ExperimentIndex, store: ResultStore) -> pd.Series:
    """Return each trial's `about["study"]`, or an empty string if none is stored."""
    studies = pd.Series("", experiment.trials.index, dtype=object)
    unread_trials = experiment.trials
    for method in experiment.methods:
        entries = get_stored_entries(store, method, unread_trials)
        metadata = entries.loc[entries["rows"] > 0, "about"]
        studies.loc[metadata.index] = [about.get("study", "") for about in metadata]
        unread_trials = unread_trials.drop(metadata.index)
    return studies


def cluster_by_study(trials: pd.DataFrame, studies: pd.Series) -> pd.DataFrame:
    """Return the trials of one setting, with one `unit` for all trials of a study.

    With a single study the units are unchanged, so the standard errors are conditional on it.
    """
    names = studies.loc[trials.index]
    has_study = names != ""
    if names[has_study].nunique() < 2:
        return trials
    study_units = trials["unit"].max() + 1 + pd.factorize(names, sort=True)[0]
    return trials.assign(unit=trials["unit"].mask(has_study, study_units))
