"""The index of an experiment's trials and methods. Evaluation needs only this and the store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from benchbench.engine.config.figure_validation import TableSchema
from benchbench.engine.config.tags import get_setting_names, get_tag_column
from benchbench.engine.plan.numbering import ExperimentPlan, GridPointPlan, get_null_role
from benchbench.model.arrays import Indices
from benchbench.utils.formatting import format_tag, normalise_tag_value


@dataclass(frozen=True)
class MethodRecord:
    """A method as stored in the manifest. `key` identifies its results in the store."""

    label: str
    key: str
    plugin: str
    null: str
    control: bool
    citation: str


@dataclass(frozen=True, eq=False)
class ExperimentIndex:
    """The trials and methods of one experiment.

    trials: one row per trial, with a column for each tag and these columns: `key`; `role`;
        `cell`, the index of its grid point; `origin`, which is equal for the trials derived from
        one dataset or replicate; and `unit`, which is equal for dependent trials and by which
        standard errors are clustered.
    settings: the tags that metrics are grouped by.
    coverage: such as `22 of 42 datasets`, if any dataset is missing.
    """

    name: str
    trials: pd.DataFrame
    settings: list[str]
    methods: list[MethodRecord]
    coverage: str

    @property
    def table_schema(self) -> TableSchema:
        levels = {name: self.trials[name].unique() for name in self.settings}
        return TableSchema([method.label for method in self.methods], self.settings, levels)


def build_experiment_index(plan: ExperimentPlan) -> ExperimentIndex:
    experiment = plan.experiment
    settings = get_setting_names(experiment)
    point_columns = [
        _build_trial_columns(point, trial_keys, settings) | {"cell": np.full(point.size, index)}
        for index, (point, trial_keys) in enumerate(zip(plan.grid_points, plan.keys, strict=True))
        if point.size
    ]
    # Build one DataFrame from arrays: one for each of 10,000 grid points takes nearly a minute.
    columns = {
        name: np.concatenate(
            [arrays.get(name, np.full(arrays["key"].size, None)) for arrays in point_columns]
        )
        for name in dict.fromkeys(name for arrays in point_columns for name in arrays)
    }
    trials = pd.DataFrame(
        {
            name: _infer_dtype(pd.Series(values, dtype=object))
            if values.dtype == object
            else values
            for name, values in columns.items()
        }
    )
    methods = [
        MethodRecord(
            method.label,
            key,
            method.plugin.name,
            method.tags.null,
            method.tags.control,
            method.plugin.citation,
        )
        for method, key in zip(experiment.methods, plan.method_keys, strict=True)
    ]
    existing_settings = [name for name in dict.fromkeys(settings) if name in trials]
    return ExperimentIndex(experiment.name, trials, existing_settings, methods, plan.coverage)


def concat_tables(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate tables whose columns may differ, giving each column a single dtype."""
    tables = [part for part in tables if len(part)] or tables[:1]
    dtypes = [part.dtypes.to_dict() for part in tables]
    dtypes_by_column = {
        name: {str(part_dtypes.get(name, "")) for part_dtypes in dtypes}
        for name in set().union(*dtypes)
    }
    mixed_columns = {
        name
        for name, dtype_names in dtypes_by_column.items()
        if len(dtype_names) > 1 and not dtype_names <= {"float64", ""}
    }
    table = pd.concat(
        [part.astype(dict.fromkeys(mixed_columns & {*part}, object)) for part in tables],
        ignore_index=True,
    )
    return table.assign(
        **{name: _infer_dtype(column) for name, column in table.items() if column.dtype == object}
    )


def _build_trial_columns(
    point: GridPointPlan, keys: Indices, settings: list[str]
) -> dict[str, Any]:
    """Return the tag, `key`, `role`, `origin` and `unit` columns of one grid point's trials."""
    axis_indices = np.unravel_index(np.arange(point.size), point.shape)
    replicates = [{"replicate": point.get_replicate(index)[0]} for index in range(point.shape[1])]
    columns: dict[str, Any] = {}
    axes = [[point.grid_point.settings], point.datasets, replicates, *point.step_variants]
    for variants, indices in zip(axes, [np.zeros_like(keys), *axis_indices], strict=True):
        for tag in dict.fromkeys(tag for variant in variants for tag in variant):
            values = np.array(
                [normalise_tag_value(variant.get(tag)) for variant in variants], dtype=object
            )
            previous_values = columns.get(get_tag_column(tag))
            trial_values = values[indices]
            columns[get_tag_column(tag)] = (
                trial_values
                if previous_values is None
                else np.where(pd.isna(trial_values), previous_values, trial_values)
            )
    is_null = axis_indices[1] >= point.experiment.replicates
    role_tags = columns.pop("role", [""] * point.size)
    role = np.array([name or "" for name in role_tags], dtype=object)
    role[is_null] = [get_null_role(name) for name in role[is_null]]
    main_tags = {tag: column[role == ""] for tag, column in columns.items() if tag not in settings}
    varying_tags = [
        tag for tag, column in main_tags.items() if len(set(column[pd.notna(column)])) > 1
    ]
    origin = axis_indices[0] * point.shape[1] + axis_indices[1]
    unit = origin
    if varying_tags:
        unit = pd.factorize(columns[varying_tags[0]], use_na_sentinel=False)[0]
        is_dataset = any(
            varying_tags[0] in map(get_tag_column, dataset) for dataset in point.datasets
        )
        unit = unit if is_dataset else 2 * unit + is_null
    return columns | {"key": keys, "role": role, "origin": origin, "unit": unit}


def _infer_dtype(column: pd.Series) -> pd.Series:
    """Convert to integers (nullable if any is missing) or floats, or else to categorical text."""
    kind = pd.api.types.infer_dtype(column)
    if kind == "integer":
        return column.astype("Int64" if column.isna().any() else "int64")
    if kind in ("floating", "mixed-integer-float"):
        return column.astype("float64")
    if kind != "string":
        column = column.map(format_tag, na_action="ignore")
    return column.astype("category")
