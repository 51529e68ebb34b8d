"""The provenance in a run's manifest: its config, experiments, versions and checksums."""

import platform
from collections.abc import Sequence
from importlib import metadata
from typing import Any

from benchbench import __version__
from benchbench.engine.config.experiment import Config, GridPoint
from benchbench.engine.config.resolved import to_json_types
from benchbench.engine.plan.experiment_index import ExperimentIndex
from benchbench.engine.plan.numbering import ExperimentPlan
from benchbench.engine.plan.result_keys import compute_result_identity
from benchbench.engine.store.long_table import get_stored_entries
from benchbench.engine.store.result_files import ResultStore
from benchbench.inference.seeding import derive_key, serialize_key
from benchbench.plugins.plugin import ConfiguredPlugin

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "pyarrow", "matplotlib")


def collect_provenance(config: Config, plans: Sequence[ExperimentPlan]) -> dict[str, Any]:
    versions = {"benchbench": __version__, "python": platform.python_version()}
    return {
        "name": config.name,
        "description": config.description,
        "seed": config.seed,
        "config": config.resolved,
        "accounts": {plan.experiment.name: _describe_experiment(plan) for plan in plans},
        "versions": versions | {name: metadata.version(name) for name in _LIBRARIES},
        "platform": platform.platform(),
        "data_checksums": {
            name: checksum for plan in plans for name, checksum in plan.checksums.items()
        },
        "missing_datasets": {
            name: reason for plan in plans for name, reason in plan.missing.items()
        },
        "coverage": "; ".join(dict.fromkeys(plan.coverage for plan in plans if plan.coverage)),
    }


def compute_outputs_checksum(
    config: Config, indices: Sequence[ExperimentIndex], store: ResultStore
) -> str:
    """Return a checksum of every input of the tables and figures, to detect stale outputs."""
    stages = [figure.configured for figure in config.figures]
    stages += [
        evaluator.configured
        for experiment in config.experiments
        for evaluator in experiment.evaluators
    ]
    code = sorted(map(compute_result_identity, stages))
    file_names = [
        sorted(path.name for path in set(get_stored_entries(store, method, index.trials)["file"]))
        for index in indices
        for method in index.methods
    ]
    trial_keys = b"".join(index.trials["key"].to_numpy().tobytes() for index in indices)
    coverage = [index.coverage for index in indices]
    return derive_key(
        trial_keys, serialize_key(__version__, config.resolved, code, file_names, coverage)
    ).hex()


def _describe_experiment(plan: ExperimentPlan) -> dict[str, Any]:
    """Describe an experiment as plain data, so that reports do not need its plugins."""
    experiment = plan.experiment
    first_point = experiment.grid_points[0]
    source = _describe_stage(first_point.source, "", first_point)
    if "cite" in first_point.source.plugin.hooks:
        citation = first_point.source.call({}, "cite")
        source |= {"facts": citation} if isinstance(citation, dict) else {"citation": str(citation)}
    methods = [
        _describe_stage(method.configured)
        | {
            "label": method.label,
            "permutations": method.permutations if method.permutes else None,
            "analysis": method.analysis and _describe_stage(method.analysis),
        }
        for method in experiment.methods
    ]
    return to_json_types(
        {
            "source": source,
            "is_simulated": first_point.source.plugin.requests_input("rng"),
            "datasets": len(plan.checksums),
            "protocol": [
                _describe_stage(step, f"{step.name}.", first_point) for step in first_point.steps
            ],
            "methods": methods,
        }
    )


def _describe_stage(
    stage: ConfiguredPlugin, prefix: str = "", point: GridPoint | None = None
) -> dict[str, Any]:
    """Describe a stage with its non-default options, except those that the grid varies."""
    grid_settings = point.settings if point else {}
    options = {
        key: value
        for key, value in stage.changed_options.items()
        if prefix + key not in grid_settings
    }
    return {"name": stage.name, "options": options, "citation": stage.plugin.citation}
