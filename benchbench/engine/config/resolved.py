"""Serialise a validated config to plain data, with explicit defaults and absolute paths."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchbench.engine.config.experiment import CONFIG_FORMAT, Config, Experiment, Outputs
from benchbench.inference.method import SETTINGS, Method
from benchbench.plugins.plugin import ConfiguredPlugin


def resolve_config(
    config: Config,
    run_keys: Iterable[str],
    experiment_keys: Iterable[str],
    plugin_files: Iterable[Path],
) -> dict[str, Any]:
    """Return a config that reproduces this run from any directory, even if defaults change."""
    resolved = {"format": CONFIG_FORMAT, "name": config.name}
    resolved |= {key: getattr(config, key) for key in run_keys}
    stages = [
        stage
        for experiment in config.experiments
        for method in experiment.methods
        for stage in method.stages
    ]
    stages += [
        stage
        for experiment in config.experiments
        for stage in (experiment.grid_points[0].source, *experiment.grid_points[0].steps)
    ]
    resolved["plugins"] = _list_plugin_files(plugin_files, stages)
    resolved["cluster"] = config.cluster and asdict(config.cluster)
    experiments = {
        experiment.name: _serialize_experiment(experiment, experiment_keys)
        for experiment in config.experiments
    }
    resolved |= experiments.get("") or {"experiments": experiments}
    return replace_outputs(resolved, config.outputs)


def replace_outputs(resolved: Mapping[str, Any], outputs: Outputs) -> dict[str, Any]:
    """Return a copy of `resolved` with the evaluators, figures and formats of `outputs`."""
    config = to_json_types(resolved)
    for name, evaluators in outputs.evaluators.items():
        section = config["experiments"][name] if name else config
        section["evaluators"] = [
            _serialize_entry(evaluator.configured, label=evaluator.label)
            for evaluator in evaluators
        ]
    stages = [evaluator.configured for group in outputs.evaluators.values() for evaluator in group]
    stages += [figure.configured for figure in outputs.figures]
    config["plugins"] = _list_plugin_files(config.get("plugins", ()), stages)
    config["formats"] = outputs.formats
    config["figures"] = [
        _serialize_entry(
            figure.configured, name=figure.name, title=figure.title, where=figure.where
        )
        for figure in outputs.figures
    ]
    return to_json_types(config)


def drop_outputs(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return only the keys of `config` that its stored results depend on."""
    values = {
        key: value
        for key, value in config.items()
        if key not in ("evaluators", "figures", "formats", "plugins")
    }
    if isinstance(experiments := values.get("experiments"), Mapping):
        values["experiments"] = {
            name: drop_outputs(section) if isinstance(section, Mapping) else section
            for name, section in experiments.items()
        }
    return values


def to_json_types(value: Any) -> Any:
    """Convert `value` to JSON types: tuples become lists, and paths become strings."""
    return json.loads(json.dumps(value, default=str))


def get_method_settings(method: Method) -> dict[str, Any]:
    """Return the settings that affect the results of `method`."""
    settings: dict[str, Any] = {"input": method.input}
    settings |= {name: True for name in SETTINGS if getattr(method, name) is True}
    if method.voom_span is not None:
        settings["voom_span"] = method.voom_span
    if method.analysis is not None:
        settings["analysis"] = _serialize_entry(method.analysis)
    if method.permutes:
        settings["permutations"] = method.permutations
    if method.tags.form == "statistic":
        settings |= {"ties": method.ties, "keep_null": method.keep_null, "details": method.details}
    return settings


def _list_plugin_files(
    paths: Iterable[Path | str], stages: Iterable[ConfiguredPlugin]
) -> list[str]:
    """List `paths` and the stages' local plugin files, which a run directory cannot discover."""
    return sorted(
        {*map(str, paths), *(str(stage.plugin.file) for stage in stages if stage.plugin.file)}
    )


def _serialize_experiment(experiment: Experiment, scalar_keys: Iterable[str]) -> Mapping[str, Any]:
    first_point = experiment.grid_points[0]
    grid = {
        key: list({repr(value): value for value in _iter_grid_values(experiment, key)}.values())
        for key in first_point.settings
    }
    return {
        "source": _serialize_entry(first_point.source),
        "protocol": [_serialize_entry(step) for step in first_point.steps],
        "grid": grid,
        **{key: getattr(experiment, key) for key in scalar_keys},
        "methods": [
            _serialize_entry(method.configured, label=method.label, **get_method_settings(method))
            for method in experiment.methods
        ],
    }


def _iter_grid_values(experiment: Experiment, key: str) -> Iterable[Any]:
    step_name, _, option = key.rpartition(".")
    for point in experiment.grid_points:
        stage = (
            next(step for step in point.steps if step.name == step_name)
            if step_name
            else point.source
        )
        yield stage.options[option]


def _serialize_entry(configured: ConfiguredPlugin, /, **settings: Any) -> dict[str, Any]:
    return {configured.name: {**settings, **configured.options}}
