"""Apply the evaluators to stored results, without running any method."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchbench.engine.config.experiment import SELF_CONTAINED_SUFFIX, Evaluator
from benchbench.engine.evaluate.averages import (
    METRIC_COLUMNS,
    compute_means,
    compute_paired_differences,
)
from benchbench.engine.evaluate.study_units import cluster_by_study, read_studies
from benchbench.engine.plan.experiment_index import ExperimentIndex, MethodRecord
from benchbench.engine.store.long_table import add_truth_column, get_stored_entries, read_results
from benchbench.engine.store.result_files import ResultStore
from benchbench.inference.seeding import create_rng, derive_key, serialize_key
from benchbench.model.errors import PluginError
from benchbench.plugins.errors import wrap_plugin_errors
from benchbench.plugins.process_state import restore_process_state
from benchbench.utils.memory import check_memory

_BATCH_ROWS = 1_000_000
_BYTES_PER_GROUP_ROW = 150


@dataclass(frozen=True, eq=False)
class EvaluationTables:
    """The evaluation of one experiment. Each table starts with the `settings` columns.

    metrics: has the columns `method`, `metric`, `value`, `se` and `n`.
    details: by evaluator label, the rows that have extra columns, such as the points of a curve.
    values: the per-trial values of the metrics that are means over trials.
    differences: the paired differences of those metrics, for each pair of methods.
    """

    settings: list[str]
    metrics: pd.DataFrame
    details: dict[str, pd.DataFrame]
    values: pd.DataFrame
    differences: pd.DataFrame


def evaluate_experiment(
    experiment: ExperimentIndex, evaluators: Sequence[Evaluator], store: ResultStore, seed: int
) -> EvaluationTables:
    """Compute the metrics of an experiment for each combination of its settings."""
    main_trials = experiment.trials[experiment.trials["role"] == ""]
    by_group = main_trials.groupby(
        ["cell", *experiment.settings], dropna=False, sort=False, observed=True
    )
    groups = pd.Series(pd.factorize(by_group.ngroup())[0], main_trials.index)
    trial_evaluators = [evaluator for evaluator in evaluators if evaluator.tags.scope == "trial"]
    group_evaluators = [item for item in evaluators if item not in trial_evaluators]
    required_columns = {column for evaluator in evaluators for column in evaluator.tags.needs}
    result_column = (
        "statistic"
        if "statistic" in required_columns and "p_value" not in required_columns
        else "p_value"
    )
    values = {
        method.label: _compute_trial_values(
            store, method, main_trials, trial_evaluators, result_column
        )
        for method in experiment.methods
    }
    untested_counts = {label: table.pop("untested_sets") for label, table in values.items()}
    entries = {
        method.label: get_stored_entries(store, method, experiment.trials)[["skipped", "rows"]]
        for method in experiment.methods
    }

    metrics = []
    differences = []
    details = defaultdict(list)
    studies = read_studies(experiment, store)
    units = main_trials["unit"].copy()
    for group, members in main_trials.groupby(groups):
        references = _select_reference_trials(experiment, members)
        clustered_trials = cluster_by_study(pd.concat([members, references]), studies)
        members, references = clustered_trials[: len(members)], clustered_trials[len(members) :]
        units.loc[members.index] = members["unit"]
        metrics.append(compute_means(values, members["unit"]).assign(group=group))
        differences.append(compute_paired_differences(values, members["unit"]).assign(group=group))
        for evaluator in group_evaluators:
            roles = evaluator.tags.roles
            trials = pd.concat([members, references[references["role"].isin(roles)]])
            table = _evaluate_group(store, experiment.methods, trials, evaluator, seed).assign(
                group=group
            )
            is_detail = table.drop(columns=[*METRIC_COLUMNS, "group"]).notna().any(axis=1)
            metrics.append(table.loc[~is_detail, [*METRIC_COLUMNS, "group"]])
            details[evaluator.label].append(table[is_detail])
        trial_ids = members.index.union(references.index)
        metrics.append(
            _summarise_missing_results(entries, untested_counts, members["unit"], trial_ids).assign(
                group=group
            )
        )

    settings = main_trials.loc[groups.drop_duplicates().index, experiment.settings].reset_index(
        drop=True
    )
    return EvaluationTables(
        experiment.settings,
        _add_setting_columns(metrics, settings),
        {
            name: _add_setting_columns(parts, settings)
            for name, parts in details.items()
            if any(map(len, parts))
        },
        _melt_trial_values(values, main_trials.assign(unit=units)),
        _add_setting_columns(differences, settings),
    )


def _compute_trial_values(
    store: ResultStore,
    method: MethodRecord,
    trials: pd.DataFrame,
    evaluators: Sequence[Evaluator],
    result_column: str,
) -> pd.DataFrame:
    """Return a table of shape (n_trials, n_metrics) for one method.

    A value is NaN where the method has no result or the metric is undefined.
    """
    used_columns = {
        column for item in evaluators for column in (*item.tags.needs, *item.tags.optional)
    }
    # By evaluator label, then by whether the truth is that of the self-contained null.
    batches: dict[str, dict[bool, list[pd.DataFrame]]] = {
        evaluator.label: {False: [], True: []} for evaluator in evaluators
    }
    untested_counts = pd.Series(np.nan, trials.index)
    truths_differ = False
    columns_to_read = [result_column, "unscored_sets", *sorted(used_columns)]
    for results in read_results(store, method, trials, columns_to_read, _BATCH_ROWS):
        counts = _count_untested_sets(results, result_column)
        untested_counts.loc[counts.index] = counts
        has_two_truths = _has_two_truths(results, method)
        truths_differ |= has_two_truths
        for evaluator in evaluators:
            if (
                primary_values := _call_evaluator(evaluator, add_truth_column(results, method.null))
            ) is None:
                continue
            batches[evaluator.label][False].append(
                _validate_trial_values(evaluator, primary_values)
            )
            if "truth" in evaluator.tags.needs:
                self_contained_values = (
                    _call_evaluator(evaluator, add_truth_column(results, "self-contained"))
                    if has_two_truths
                    else primary_values
                )
                batches[evaluator.label][True].append(
                    _validate_trial_values(evaluator, self_contained_values)
                )
    columns = [untested_counts.to_frame("untested_sets")]
    for label, parts in batches.items():
        if parts[False]:
            columns.append(pd.concat(parts[False]))
        elif untested_counts.isna().all():  # list a method even if it has no results
            columns.append(pd.DataFrame(columns=[label]))
        if truths_differ and parts[True]:
            columns.append(pd.concat(parts[True]).add_suffix(SELF_CONTAINED_SUFFIX))
    return pd.concat([table.astype(float).reindex(trials.index) for table in columns], axis=1)


def _count_untested_sets(results: pd.DataFrame, result_column: str) -> pd.Series:
    """Count, per trial, the sets with no `result_column` and those that were never scored."""
    trials = results["trial"]
    zeros = pd.Series(0.0, results.index)
    is_missing = results[result_column].isna() if result_column in results else zeros
    unscored_counts = results["unscored_sets"].fillna(0) if "unscored_sets" in results else zeros
    return is_missing.groupby(trials).sum() + unscored_counts.groupby(trials).first()


def _has_two_truths(results: pd.DataFrame, method: MethodRecord) -> bool:
    has_both_columns = method.null == "both" and "enriched" in results and "changed" in results
    return has_both_columns and not results["enriched"].astype(float).equals(
        results["changed"].astype(float)
    )


def _call_evaluator(evaluator: Evaluator, results: pd.DataFrame, seed: int | None = None) -> object:
    """Call `evaluator`, or return None if `results` lacks a column that it requires."""
    columns = list(dict.fromkeys(["trial", "method", "unit", *evaluator.tags.needs]))
    if not set(columns) <= set(results.columns):
        return None
    columns += [name for name in evaluator.tags.optional if name in results]
    if evaluator.tags.roles and "role" not in columns:
        columns.append("role")
    rng = (
        None
        if seed is None
        else create_rng(derive_key(b"", serialize_key(seed, evaluator.configured.name)))
    )
    with wrap_plugin_errors(evaluator.configured.plugin), restore_process_state():
        return evaluator.configured.call({"results": results[columns], "rng": rng})


def _validate_trial_values(evaluator: Evaluator, output: object) -> pd.DataFrame:
    plugin = evaluator.configured.plugin
    if isinstance(output, pd.Series):
        output = output.to_frame(plugin.name)
    if not isinstance(output, pd.DataFrame) or not output.index.is_unique:
        raise PluginError(
            f"{plugin.location}: {plugin.name} must return a Series or DataFrame with one row for "
            "each trial, such as `results.groupby('trial')['p_value'].min()`."
        )
    with wrap_plugin_errors(plugin):
        values = output.astype(float)
    return values.rename(columns=lambda metric: evaluator.get_metric_name(str(metric)))


def _select_reference_trials(experiment: ExperimentIndex, members: pd.DataFrame) -> pd.DataFrame:
    """Return the reference trials whose settings, where defined, equal those of `members`."""
    trials, first_trial = experiment.trials, members.iloc[0]
    references = trials[(trials["cell"] == first_trial["cell"]) & (trials["role"] != "")]
    if not references.empty:
        for name in experiment.settings:
            references = references[
                references[name].isna() | references[name].isin([first_trial[name]])
            ]
    return references


def _evaluate_group(
    store: ResultStore,
    methods: Sequence[MethodRecord],
    trials: pd.DataFrame,
    evaluator: Evaluator,
    seed: int,
) -> pd.DataFrame:
    plugin = evaluator.configured.plugin
    required_columns = ["role", *plugin.evaluator_tags.needs]
    used_columns = [*required_columns, *plugin.evaluator_tags.optional]
    row_count = sum(get_stored_entries(store, method, trials)["rows"].sum() for method in methods)
    check_memory(
        plugin.name,
        f"reading all {row_count:,} result rows of a setting at once",
        row_count * _BYTES_PER_GROUP_ROW,
        hint="The results are stored: run again without this evaluator, with fewer `replicates`, "
        "or with more memory.",
    )
    primary_parts = []
    self_contained_parts = []
    skipped_labels = set()
    for method in methods:
        for results in read_results(store, method, trials, used_columns):
            results = results.sort_values("trial", kind="stable", ignore_index=True)
            if set(required_columns) <= set(
                (labelled_results := add_truth_column(results, method.null)).columns
            ):
                primary_parts.append(labelled_results)
                if "truth" in required_columns and _has_two_truths(results, method):
                    self_contained_parts.append(add_truth_column(results, "self-contained"))
            else:
                skipped_labels.add(method.label)  # its analysis is for another evaluator
    tables = []
    for parts, suffix in [(primary_parts, ""), (self_contained_parts, SELF_CONTAINED_SUFFIX)]:
        if not parts:
            continue
        table = _call_evaluator(evaluator, _concat_categorical(parts), seed)
        if not isinstance(table, pd.DataFrame) or not {"method", "value", "se", "n"} <= {*table}:
            raise PluginError(
                f"{plugin.location}: {plugin.name} must return a DataFrame with the columns "
                f"method, "
                "value, se and n."
            )
        with wrap_plugin_errors(plugin):
            table = table.astype({"value": float, "se": float, "n": int})
        metrics = table["metric"] if "metric" in table else [plugin.name] * len(table)
        names = [evaluator.get_metric_name(metric) + suffix for metric in metrics]
        tables.append(table.assign(metric=names, method=table["method"].astype(object)))
    handled_labels = skipped_labels | {method for table in tables for method in table["method"]}
    missing_rows = [
        (method.label, evaluator.label, np.nan, np.nan, 0)
        for method in methods
        if method.label not in handled_labels
    ]
    tables.append(pd.DataFrame(missing_rows, columns=METRIC_COLUMNS))
    table = pd.concat([part for part in tables if len(part)] or tables[-1:], ignore_index=True)
    return table[[*table.columns.drop(METRIC_COLUMNS), *METRIC_COLUMNS]]


def _concat_categorical(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate the common columns of `parts`, keeping categorical columns categorical.

    `pd.concat` converts differing categories to strings, at eight bytes or more per row.
    """
    common_columns = [name for name in parts[0] if all(name in part for part in parts)]
    return pd.DataFrame(
        {
            name: pd.api.types.union_categoricals(
                [part[name] for part in parts], sort_categories=True
            )
            if all(isinstance(part[name].dtype, pd.CategoricalDtype) for part in parts)
            else pd.concat([part[name] for part in parts], ignore_index=True)
            for name in common_columns
        }
    )


def _summarise_missing_results(
    entries: dict[str, pd.DataFrame],
    untested_counts: dict[str, pd.Series],
    units: pd.Series,
    trials: pd.Index,
) -> pd.DataFrame:
    """Return metric rows that count failed trials, skipped trials and untested sets, if any.

    `untested_trials` are those in which a method accepted the data but tested under half of the
    sets.
    """

    def iter_rows() -> Iterator[tuple[str, str, float, float, int]]:
        for method, method_entries in entries.items():
            reasons, row_counts = (
                method_entries[name].reindex(trials) for name in ("skipped", "rows")
            )
            is_skipped = reasons.notna() & (reasons != "")
            is_untested = untested_counts[method].reindex(trials) > row_counts / 2
            masks = {
                "failed_trials": reasons.isna(),
                "not_applicable_trials": is_skipped & (row_counts == 0),
                "too_few_samples_trials": is_skipped & (row_counts > 0),
                "untested_trials": ~is_skipped & is_untested,
            }
            for metric, mask in masks.items():
                if mask.any():
                    yield method, metric, mask.sum(), np.nan, trials.size

    nonzero_counts = {
        method: counts.to_frame("untested_sets")
        for method, counts in untested_counts.items()
        if counts.loc[units.index].any()
    }
    tables = [
        pd.DataFrame(list(iter_rows()), columns=METRIC_COLUMNS),
        compute_means(nonzero_counts, units),
    ]
    return pd.concat([table for table in tables if len(table)] or tables[:1])


def _add_setting_columns(parts: list[pd.DataFrame], settings: pd.DataFrame) -> pd.DataFrame:
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    table = table.rename(columns={name: f"{name}_detail" for name in settings})
    rows = settings.iloc[table.pop("group").to_numpy(int)].reset_index(drop=True)
    return pd.concat([rows, table.astype({"se": float, "n": int})], axis=1)


def _melt_trial_values(values: dict[str, pd.DataFrame], trials: pd.DataFrame) -> pd.DataFrame:
    """Return the non-missing values in long format: one row per trial, method and metric."""
    columns = [
        (method, metric, column.dropna())
        for method, table in values.items()
        for metric, column in table.items()
    ]
    counts = [column.size for _, _, column in columns]
    stacked_values = pd.concat([column for _, _, column in columns] or [pd.Series(dtype=float)])
    methods = pd.Categorical([method for method, _, _ in columns], list(values))
    metrics = pd.Categorical([metric for _, metric, _ in columns])
    return (
        trials.drop(columns=["key", "cell", "role", "origin"])
        .loc[stacked_values.index]
        .assign(
            method=methods.repeat(counts),
            metric=metrics.repeat(counts),
            value=stacked_values.to_numpy(),
        )
        .reset_index(names="trial")
    )
