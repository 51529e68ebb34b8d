"""Read stored results as the long-format table that evaluators and users receive."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.engine.store.result_files import ResultStore
from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.model.arrays import Indices, Vector

_DERIVED_FROM = {"truth": ["enriched", "changed"], "fdr": ["p_value"], "log_p": ["p_value"]}


def get_stored_entries(
    store: ResultStore, method: MethodRecord, trials: pd.DataFrame
) -> pd.DataFrame:
    """Return the store's index entry for each trial that has a result, indexed like `trials`."""
    index = store.get_index(method.key)
    row_indices = index.index.get_indexer(pd.Index(trials["key"]))
    is_stored = row_indices >= 0
    return index.iloc[row_indices[is_stored]].set_axis(trials.index[is_stored])


def read_results(
    store: ResultStore,
    method: MethodRecord,
    trials: pd.DataFrame,
    columns: Sequence[str] | None,
    max_rows: float = np.inf,
) -> Iterator[pd.DataFrame]:
    """Yield a method's results in batches of complete trials, each of about `max_rows` rows.

    A batch has those of `columns` that exist, or all columns if `columns` is None.
    """
    entries = get_stored_entries(store, method, trials)
    entries = entries[entries["rows"] > 0]
    stored_columns = None
    if columns is not None:
        stored_columns = [
            *columns,
            *(dependency for name in columns for dependency in _DERIVED_FROM.get(name, [])),
        ]
    for batch, results in store.read(entries, stored_columns, max_rows):
        row_counts = batch["rows"].to_numpy()
        trial_indices = np.repeat(np.arange(len(batch)), row_counts)
        trial_metadata = pd.DataFrame(batch["about"].tolist(), index=batch.index).astype("category")
        trial_metadata = trial_metadata.assign(
            **batch[["seconds", "peak_mb", "transform"]], **trials.loc[batch.index]
        )
        metadata_columns = (
            trial_metadata.columns.drop(["key", "cell"]) if columns is None else ["unit", *columns]
        )
        for name in metadata_columns:
            if name in trial_metadata and name not in results:
                results[name] = trial_metadata[name].array.take(trial_indices)
        results["trial"] = batch.index.to_numpy()[trial_indices]
        results["method"] = pd.Categorical.from_codes(np.zeros_like(trial_indices), [method.label])
        if "p_value" in results and (columns is None or "fdr" in columns):
            results["fdr"] = _adjust_within_trials(results["p_value"].to_numpy(), row_counts)
        if "p_value" in results and "log_p" in (results if columns is None else columns):
            # `log_p` is stored only for the trials in which a p-value underflows.
            with np.errstate(divide="ignore"):
                log_p_values = np.log(results["p_value"])
            results["log_p"] = (
                results["log_p"].fillna(log_p_values) if "log_p" in results else log_p_values
            )
        yield results


def add_truth_column(results: pd.DataFrame, null: str) -> pd.DataFrame:
    """Add `truth`: `changed` under a self-contained null, else `enriched`, or whichever exists."""
    candidates = ["changed", "enriched"] if null == "self-contained" else ["enriched", "changed"]
    existing_columns = [name for name in candidates if name in results]
    return results.assign(truth=results[existing_columns[0]]) if existing_columns else results


def _adjust_within_trials(p_values: Vector, row_counts: Indices) -> Vector:
    adjusted = np.empty_like(p_values)
    starts = np.cumsum(row_counts) - row_counts
    for count in np.unique(row_counts):
        indices = starts[row_counts == count, None] + np.arange(count)
        adjusted[indices] = adjust_benjamini_hochberg(p_values[indices])
    return adjusted
