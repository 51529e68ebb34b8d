"""Build the experiments of `advise`, run them, and collect each method's performance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from benchbench.advice.performance import (
    EFFECT_PATTERNS,
    NULL_SCENARIOS,
    MethodPerformance,
    TrialPlan,
)
from benchbench.advice.verdicts import (
    find_inconclusive_rates,
    find_powerless_hypotheses,
    recommend_methods,
)
from benchbench.api.execution import RunPlan
from benchbench.engine.config.experiment import Config, Evaluator, Experiment, GridPoint
from benchbench.engine.config.in_memory_source import create_in_memory_source
from benchbench.engine.evaluate.evaluation import EvaluationTables, evaluate_experiment
from benchbench.engine.store.result_files import ResultStore
from benchbench.inference.method import Method
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.model.trial import Trial
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin
from benchbench.plugins.plugin import ConfiguredPlugin
from benchbench.protocols.null_datasets import compute_tested_norm, count_valid_permutations
from benchbench.protocols.sampling_units import find_sampling_units
from benchbench.report.pages.failures import NOT_APPLICABLE

_SUBSAMPLE_COUNT = 20
_RANDOM_COLLECTION_COUNT = 10
_FOLLOW_UP_FACTOR = 4
# With fewer distinct label permutations, type I error is estimated on rotations.
_MIN_DISTINCT_PERMUTATIONS = 400
# In standard errors of a gene's fold change, so that power is intermediate at any sample size.
_EFFECT_IN_STANDARD_ERRORS = 1.5
# While no valid method has power, the effect is doubled, up to this many standard deviations.
_MAX_EFFECT_SIZE = 2.0
# The effect is sized for the FDR threshold at this many discoveries.
_TYPICAL_DISCOVERY_COUNT = 5
# A competitive test must tolerate a background that shifts in one direction. A self-contained test
# gets a balanced one, which does not bias normalisation, and sets that stay unchanged.
_BACKGROUND_OPTIONS: dict[str, dict[str, Any]] = {
    "competitive": {"shift": "up"},
    "self-contained": {"spared_sets": 50},
}
_ERROR_METRICS = ["type1_error", "observed_fdr"]

# Protocol steps with their options.
_Steps = dict[str, dict[str, Any]]
# Keyed by (last protocol step, method label).
_EvaluationTables = dict[tuple[str, str], EvaluationTables]


def plan_trials(
    study: Trial, null_dataset_count: int, spike_in_count: int, permutations: int
) -> TrialPlan:
    design = study.data.require_design()
    if design.residual_df <= design.n_tested:
        raise InputError(
            f"the samples are too few: {_describe_design(design)} leave no residual degrees of "
            "freedom once the observed effect is removed. This design needs at least "
            f"{design.n_samples - design.residual_df + design.n_tested + 1} samples."
        )
    return TrialPlan(
        _describe_design(design), design.residual_df, study.data.n_genes, len(study.sets),
        count_valid_permutations(design), null_dataset_count, spike_in_count,
        _compute_effect_size(design, len(study.sets)), _SUBSAMPLE_COUNT * _can_halve(study),
        permutations,
    )  # fmt: skip


def _describe_design(design: Design) -> str:
    blocks = f" in {design.n_blocks} blocks" if design.n_blocks > 1 else ""
    if not design.has_groups:
        return f"{design.n_samples:,} samples{blocks}"
    covariates = "" if design.kind == "groups" else ", with covariates"
    return f"{design.n_cases:,} cases and {design.n_controls:,} controls{blocks}{covariates}"


def _compute_effect_size(design: Design, set_count: int = 1) -> float:
    """Scale the effect by the critical z of Benjamini-Hochberg, which grows with `set_count`."""
    threshold = DEFAULT_ALPHA * min(_TYPICAL_DISCOVERY_COUNT / set_count, 1)
    factor = special.ndtri(threshold / 2) / special.ndtri(DEFAULT_ALPHA / 2)
    return float(f"{factor * _EFFECT_IN_STANDARD_ERRORS / compute_tested_norm(design):.2g}")


def _can_halve(study: Trial) -> bool:
    design = study.data.require_design()
    units = find_sampling_units(study.data)
    if design.kind != "groups":
        is_mixed = units.matched or np.unique(units.strata, return_counts=True)[1].min() >= 2
        column_count = design.n_samples - design.residual_df - units.matched * (units.count - 1)
        return bool(is_mixed and units.count >= 4 * column_count)
    return units.count >= 6 if units.matched else min(design.n_cases, design.n_controls) >= 4


def _get_null_hypothesis(method: Method) -> str:
    """Return the null hypothesis. A test on sample scores counts as self-contained."""
    return "competitive" if method.tags.null == "competitive" else "self-contained"


def _list_null_scenarios(method: Method) -> list[str]:
    """A random set may contain changed genes, so it is null only for a competitive test."""
    is_competitive = _get_null_hypothesis(method) == "competitive"
    return [name for name in NULL_SCENARIOS if is_competitive or name != "scramble_sets"]


@dataclass(frozen=True, eq=False)
class TrialRunner:
    """Runs the trials of `plan` on a study whose sets have already been filtered by size."""

    study: Trial
    plan: TrialPlan
    store: ResultStore
    seed: int
    keep_order: bool
    n_jobs: int
    quiet: bool

    def measure_performance(
        self, methods: Sequence[Method]
    ) -> tuple[list[MethodPerformance], pd.DataFrame]:
        """Return the performance of each method, and the table of failed method runs."""
        source = create_in_memory_source(self.study)
        plan = self.plan
        scenarios = {method: _list_null_scenarios(method) for method in methods}
        experiments = [
            *self._build_null_experiments(source, scenarios, 1),
            self._build_power_experiment(source, methods, plan.effect_size),
        ]
        if self_contained := [
            method for method in methods if "scramble_sets" not in scenarios[method]
        ]:
            steps = {"scramble_sets": {"times": _RANDOM_COLLECTION_COUNT}}
            experiments.append(
                self._build_experiment(source, self_contained, ["significant_share"], steps)
            )
        if plan.subsample_count:
            steps = {"subsample": {"times": plan.subsample_count, "reference": False}}
            experiments.append(self._build_experiment(source, methods, ["stability"], steps))
        tables, failures = self._run_experiments("advise", experiments)

        follow_ups = {}
        for method in methods:
            performance = self._collect_performance(method, tables, failures)
            follow_ups[method] = [null for null, _ in find_inconclusive_rates(performance)]
        if experiments := list(self._build_null_experiments(source, follow_ups, _FOLLOW_UP_FACTOR)):
            tables, failures = self._run_follow_up(experiments, tables, failures)

        effect_size = plan.effect_size
        effect_sizes = dict.fromkeys(methods, plan.effect_size)
        while True:
            performances = [
                replace(self._collect_performance(method, tables, failures), effect_size=size)
                for method, size in effect_sizes.items()
            ]
            hypotheses = find_powerless_hypotheses(recommend_methods(performances, plan))
            if not hypotheses or effect_size >= _MAX_EFFECT_SIZE:
                return performances, failures
            effect_size = min(2 * effect_size, _MAX_EFFECT_SIZE)
            repeated_methods = [
                method
                for method, performance in zip(methods, performances, strict=True)
                if performance.null_hypothesis in hypotheses
                and not (performance.failure_message or performance.inapplicable_reason)
            ]
            effect_sizes |= dict.fromkeys(repeated_methods, effect_size)
            experiment = self._build_power_experiment(source, repeated_methods, effect_size)
            tables, failures = self._run_follow_up([experiment], tables, failures)

    def _run_follow_up(
        self, experiments: Sequence[Experiment], tables: _EvaluationTables, failures: pd.DataFrame
    ) -> tuple[_EvaluationTables, pd.DataFrame]:
        """Return `tables` and `failures`, updated with those of `experiments`."""
        new_tables, new_failures = self._run_experiments("follow-up trials", experiments)
        if len(new_failures):
            failures = pd.concat([failures, new_failures], ignore_index=True)
        return tables | new_tables, failures

    def _build_power_experiment(
        self, source: ConfiguredPlugin, methods: Sequence[Method], effect_size: float
    ) -> Experiment:
        spike_in = {
            "times": self.plan.spike_in_count, "shifts": list(EFFECT_PATTERNS),
            "effect": effect_size, "min_size": 1, "max_size": self.plan.gene_count,
        }  # fmt: skip
        methods = list(map(self._configure_for_power, methods))
        return self._build_experiment(source, methods, ["planted_power"], {"spike_in": spike_in})

    def _configure_for_power(self, method: Method) -> Method:
        """Use `auto`, as on the observed labels: a fixed count would limit power after the FDR."""
        has_default = method.permutes and method.permutations == self.plan.permutations
        return replace(method, permutations="auto") if has_default else method

    def _uses_rotations(self, method: Method) -> bool:
        """Return whether to use rotations, which do not suit a permuted statistic."""
        supports_rotation = method.designs != "groups" and method.tags.form != "statistic"
        return not self.plan.distinct_permutation_count or (
            supports_rotation and self.plan.distinct_permutation_count < _MIN_DISTINCT_PERMUTATIONS
        )

    def _build_null_experiments(
        self, source: ConfiguredPlugin, scenarios: Mapping[Method, Sequence[str]], factor: int
    ) -> Iterator[Experiment]:
        """Yield one experiment for each group of methods with identical protocol steps."""
        groups: dict[str, tuple[_Steps, list[Method]]] = {}
        for method, nulls in scenarios.items():
            for null in dict.fromkeys(nulls):
                steps = self._build_null_steps(null, method, factor * self.plan.null_dataset_count)
                groups.setdefault(repr(steps), (steps, []))[1].append(method)
        for number, (steps, methods) in enumerate(groups.values(), 1):
            experiment = self._build_experiment(source, methods, _ERROR_METRICS, steps)
            yield replace(experiment, name=f"{experiment.name} {number}")

    def _build_null_steps(self, null: str, method: Method, dataset_count: int) -> _Steps:
        if null == "scramble_sets":
            return {null: {"times": dataset_count // 3}}
        shuffle = {"remove_effect": True, "rotate": self._uses_rotations(method)}
        if null == "shuffle":
            times = (
                dataset_count
                if shuffle["rotate"]
                else min(dataset_count, self.plan.distinct_permutation_count)
            )
            return {null: {**shuffle, "times": times}}
        background = {
            "share": 0.2,
            "effect": 2 * self.plan.effect_size,
            **_BACKGROUND_OPTIONS[_get_null_hypothesis(method)],
        }
        return {
            "shuffle": {**shuffle, "times": dataset_count // 3, "reuse": True},
            null: background,
        }

    def _build_experiment(
        self,
        source: ConfiguredPlugin,
        methods: Sequence[Method],
        metrics: Sequence[str],
        steps: _Steps,
    ) -> Experiment:
        protocol = tuple(
            configure_plugin(find_plugin("protocol", name), options)
            for name, options in steps.items()
        )
        evaluators = [
            Evaluator(configure_plugin(find_plugin("evaluator", metric), {}), metric)
            for metric in metrics
        ]
        return Experiment(
            protocol[-1].name, (GridPoint({}, source, protocol),), tuple(methods),
            tuple(evaluators), "advise", min_size=1, max_size=self.plan.gene_count,
            keep_order=self.keep_order,
        )  # fmt: skip

    def _run_experiments(
        self, name: str, experiments: Sequence[Experiment]
    ) -> tuple[_EvaluationTables, pd.DataFrame]:
        run_plan = RunPlan.create(Config(tuple(experiments), (), {}, name, seed=self.seed))
        failures = run_plan.execute(self.store, self.n_jobs, self.quiet, Path())
        tables: _EvaluationTables = {}
        for experiment, index in zip(experiments, run_plan.indices, strict=True):
            step = experiment.grid_points[0].steps[-1].name
            records = [
                replace(record, null=_get_null_hypothesis(method))
                for record, method in zip(index.methods, experiment.methods, strict=True)
            ]
            evaluation = evaluate_experiment(
                replace(index, methods=records), experiment.evaluators, self.store, self.seed
            )
            tables |= {(step, record.label): evaluation for record in records}
        return tables, failures.drop(columns="replay")

    def _collect_performance(
        self, method: Method, tables: _EvaluationTables, failures: pd.DataFrame
    ) -> MethodPerformance:
        tables_by_step = {
            step: evaluation
            for (step, label), evaluation in tables.items()
            if label == method.label
        }

        def select_rows(table: pd.DataFrame, metric: str) -> pd.DataFrame:
            return table[(table["method"] == method.label) & (table["metric"] == metric)]

        def get_estimate(step: str, metric: str, default: float) -> float:
            values = (
                select_rows(tables_by_step[step].metrics, metric)["value"]
                if step in tables_by_step
                else []
            )
            return float(next(iter(values), default))

        def tabulate_error_rates(values: pd.DataFrame) -> pd.DataFrame:
            columns = {
                metric: pd.Series(select_rows(values, metric)["value"].to_numpy())
                for metric in _ERROR_METRICS
            }
            return pd.DataFrame(columns)

        spike_in_values = tables_by_step["spike_in"].values
        power_rows = select_rows(spike_in_values, "planted_power_at_fdr").astype({"shift": object})
        # Failures in the split-half trials do not affect the verdict.
        is_method = failures["method"] == method.label
        failures = failures[is_method & (failures["experiment"] != "subsample")]
        errors = failures[failures["kind"] != NOT_APPLICABLE]
        prefix = f"gave no result on {failures['count'].sum():,} of the trials: "
        return MethodPerformance(
            method.label,
            _get_null_hypothesis(method),
            {
                null: tabulate_error_rates(tables_by_step[null].values)
                for null in _list_null_scenarios(method)
            },
            power_rows.pivot(index="spike", columns="shift", values="value").reindex(
                columns=[*EFFECT_PATTERNS]
            ),
            self.plan.set_count - get_estimate("shuffle", "untested_sets", 0),
            get_estimate("subsample", "stability", np.nan),
            nominal_power=select_rows(spike_in_values, "planted_power")["value"].mean(),
            random_discovery_rate=get_estimate("scramble_sets", "significant_share_fdr", np.nan),
            is_rotated=self._uses_rotations(method),
            assumes_independence=method.tags.independent_genes,
            is_directional=method.tags.directional
            and self.study.data.require_design().kind != "term",
            inapplicable_reason=failures["error"].iloc[-1]
            if len(failures) and errors.empty
            else "",
            failure_message="" if errors.empty else prefix + errors["error"].iloc[0],
        )
