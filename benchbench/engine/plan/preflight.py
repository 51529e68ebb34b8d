"""Generate one trial per setting before the run, to report configuration errors early."""

from collections.abc import Iterator
from itertools import product
from typing import get_type_hints, is_typeddict

import numpy as np

from benchbench.engine.config.experiment import Evaluator
from benchbench.engine.plan.numbering import ExperimentPlan, GridPointPlan
from benchbench.engine.plan.trials import TrialFactory
from benchbench.inference.applicability import check_applicable
from benchbench.inference.method import Method
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.model.results import SetResult
from benchbench.model.trial import Trial
from benchbench.plugins.discovery import find_plugin, list_plugin_names
from benchbench.plugins.errors import describe_error
from benchbench.plugins.plugin import Plugin

_MAX_CHECKED_GRID_POINTS = 1000
_FRAMEWORK_COLUMNS = {"trial", "method", "unit", "origin", "role", "seconds", "peak_mb"}
_TEST_COLUMNS = {"set", "size", "statistic", "direction", "p_value", "fdr", "note"}
_SOURCE_COLUMNS = {
    "truth": "a source or step that knows the truth, such as a generator, shuffle or spike_in",
    "relevance": "a catalogue with relevance scores, such as geo2kegg",
    "target": "a catalogue with target sets, such as geo2kegg",
    "disease": "a catalogue that names each study's disease",
    "stimulus": "a catalogue that names each study's stimulus, such as pathway_perturbation",
    "target_direction": "a catalogue with directed targets, such as pathway_perturbation",
    "held_out_direction": "the step hold_out",
    "observed_direction": "the step describe_directions",
    "n_samples": "the step describe_data",
    "de_share": "the step describe_sets",
    "mean_length": "the step describe_sets, and gene lengths",
}
_ROLE_SOURCES = {"null": "`null_replicates`", "full": "the step subsample"}


def run_preflight(plan: ExperimentPlan) -> dict[str, Audit]:
    """Check the experiment's methods and evaluators, and return the audit of each real dataset."""
    experiment = plan.experiment
    factory = TrialFactory()
    audits: dict[str, Audit] = {}
    columns, roles = set(_FRAMEWORK_COLUMNS), set()
    for point in _select_grid_points(plan):
        for trial_number in _iter_first_trials(point):
            tags = point.get_tags(trial_number)
            audit = Audit()
            try:
                trial, _ = factory.make_trial(point, trial_number, audit)
                if not experiment.skip_inapplicable:
                    for method in experiment.methods:
                        _check_method(method, trial)
            except Exception as error:
                label_tags = {tag: value for tag, value in tags.items() if tag != "replicate"}
                setting = ", ".join(f"{tag}={value}" for tag, value in label_tags.items())
                raise InputError(
                    f"{experiment.location}: "
                    f"{setting}{': ' if label_tags else ''}{describe_error(error)}"
                ) from None
            if not point.grid_point.source.plugin.requests_input("rng"):
                dataset = point.datasets[point.get_axis_indices(trial_number)[0]]
                audits.setdefault("/".join(map(str, dataset.values())), audit)
            columns |= {*tags, *trial.about, *trial.get_truth_columns()}
            roles.add(tags.get("role", ""))
    if columns & {"enriched", "changed"}:
        columns.add("truth")
    for evaluator in experiment.evaluators:
        _check_evaluator(evaluator, plan, columns, roles)
    return audits


def _select_grid_points(plan: ExperimentPlan) -> list[GridPointPlan]:
    """Return evenly spaced grid points of a large grid. Errors in the others appear in the run."""
    points = [point for point in plan.grid_points if point.size]
    indices = np.linspace(0, len(points) - 1, min(len(points), _MAX_CHECKED_GRID_POINTS)).round()
    return [points[int(index)] for index in indices]


def _iter_first_trials(point: GridPointPlan) -> Iterator[int]:
    """Return the number of the first trial of each dataset, role and step setting."""
    replicates = [0, *([point.experiment.replicates] if point.experiment.null_replicates else [])]
    axes: list[list[int]] = [list(range(len(point.datasets))), replicates]
    for step, variants in zip(point.grid_point.steps, point.step_variants, strict=True):
        tags = [*step.plugin.protocol_tags.settings, "role"]
        first_indices: dict[str, int] = {}
        for index, variant in enumerate(variants):
            first_indices.setdefault(repr([variant.get(tag) for tag in tags]), index)
        axes.append(list(first_indices.values()))
    return (int(np.ravel_multi_index(indices, point.shape)) for indices in product(*axes))


def _check_method(method: Method, trial: Trial) -> None:
    try:
        check_applicable(method, trial.data, trial.sets)
    except NotApplicableError as error:
        raise InputError(f"{error} To run the rest, set `skip_inapplicable: true`.") from None


def _check_evaluator(
    evaluator: Evaluator, plan: ExperimentPlan, columns: set[str], roles: set[str]
) -> None:
    plugin, location = evaluator.configured.plugin, plan.experiment.location
    if missing_roles := set(plugin.evaluator_tags.roles) - roles:
        role = min(missing_roles)
        origin = _ROLE_SOURCES.get(role, "a step that makes them")
        raise InputError(
            f"{location}: {plugin.name} needs {role} trials, which come from {origin}."
        )
    required_columns = set(plugin.evaluator_tags.needs) - columns
    if missing_source_columns := sorted(required_columns & _SOURCE_COLUMNS.keys()):
        column = missing_source_columns[0]
        raise InputError(
            f"{location}: {plugin.name} needs `{column}`, which this source lacks. It comes from "
            f"{_SOURCE_COLUMNS[column]}."
        )
    method_columns = [_get_method_columns(method) for method in plan.experiment.methods]
    if not required_columns or any(
        output_columns is not None and required_columns <= output_columns
        for output_columns in method_columns
    ):
        return
    analyses = _find_analyses_with_columns(required_columns)
    # A test may return arbitrary columns, but is not expected to replace an analysis.
    undeclared_methods = [
        method for method in plan.experiment.methods if _get_method_columns(method) is None
    ]
    if all(analyses and method.analysis is None for method in undeclared_methods):
        missing_columns = ", ".join(
            f"`{name}`" for name in sorted(required_columns - (method_columns[0] or {"set"}))
        )
        hint = "`benchbench list evaluators` says where it comes from."
        if analyses:
            hint = f"It comes from a score with the analysis {' or '.join(analyses)}."
        raise InputError(
            f"{location}: {plugin.name} needs {missing_columns}, which no method or step of "
            f"this run gives. " + hint
        )


def _find_analyses_with_columns(required_columns: set[str]) -> list[str]:
    """Return the names of the analyses that declare all `required_columns`.

    A single extra column per set, such as `score`, does not count, since a test could return it.
    """
    if not (extra_columns := required_columns - _TEST_COLUMNS):
        return []
    columns_by_analysis = {
        name: _get_declared_columns(find_plugin("analysis", name)) or set()
        for name in list_plugin_names("analysis")
    }
    return [
        name
        for name, columns in columns_by_analysis.items()
        if required_columns <= columns and (len(extra_columns) > 1 or "set" not in columns)
    ]


def _get_method_columns(method: Method) -> set[str] | None:
    """Return the columns of a method's results, or None if they are unknown until it runs."""
    if method.analysis is not None:
        return _get_declared_columns(method.analysis.plugin)
    if method.tags.form == "test" or method.details:
        return None
    return _TEST_COLUMNS | {"null"} if method.keep_null else _TEST_COLUMNS


def _get_declared_columns(analysis: Plugin) -> set[str] | None:
    """Return the columns named by the return annotation of `analysis`, or None if unknown."""
    try:
        return_type = get_type_hints(analysis.function).get("return")
    except NameError:  # a type that is imported only for type checkers
        return None
    if is_typeddict(return_type):
        return {*get_type_hints(return_type), "fdr"}
    return _TEST_COLUMNS if return_type is SetResult else None
