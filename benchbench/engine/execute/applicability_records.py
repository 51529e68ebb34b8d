"""The stored fields that describe the limits of a method on a trial."""

from typing import Any

import numpy as np

from benchbench.engine.store.result_files import MethodRunResult
from benchbench.inference.method import Method
from benchbench.inference.method_run import MethodResult, is_set_test
from benchbench.model.errors import NotApplicableError, TooFewSamplesError
from benchbench.model.results import DEFAULT_ALPHA, Columns
from benchbench.model.trial import Trial


def describe_design(trial: Trial) -> dict[str, Any]:
    """Return the properties of `trial` on which a method may base a rejection.

    `kind` is equal for trials that differ only in their values and their numbers of samples.
    """
    data, design = trial.data, trial.data.design
    properties: list[object] = [data.scale, trial.sets.is_signed, data.survival is not None]
    residual_df = min_group_size = 0
    if design is not None:
        is_blocked = design.blocks is not None
        properties += [design.kind, is_blocked, design.n_samples == 2 * design.n_blocks]
        residual_df = int(design.residual_df)
        min_group_size = int(min(design.n_cases, design.n_controls)) if design.has_groups else 0
    kind = " ".join(map(str, properties))
    return {"kind": kind, "residual_df": residual_df, "min_group_size": min_group_size}


def create_rejection_record(
    error: NotApplicableError, method: Method, set_columns: Columns
) -> MethodRunResult:
    """Return the result of a rejected trial. With too few samples, every set is untested."""
    record = MethodRunResult(0, skipped=str(error) or "it does not apply to this data")
    if isinstance(error, TooFewSamplesError) and is_set_test(method):
        missing_values = np.full(len(set_columns["set"]), np.nan)
        record.columns = set_columns | {
            "statistic": missing_values,
            "direction": np.zeros(missing_values.size, np.int8),
            "p_value": missing_values,
        }
    return record


def count_min_discoveries(result: MethodResult) -> int:
    """Return the fewest sets that Benjamini-Hochberg can reject at the minimum p-value, or 0."""
    if result.at_floor is None or not result.at_floor.any():
        return 0
    p_values = result.columns["p_value"]
    tested_count = np.count_nonzero(~np.isnan(p_values))
    return int(np.nan_to_num(p_values[result.at_floor].min()) * tested_count / DEFAULT_ALPHA) + 1
