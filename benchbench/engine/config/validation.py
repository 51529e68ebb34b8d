"""Validate a config before any work starts. Each error gives its file and line."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from benchbench.engine.config import keys
from benchbench.engine.config.config_file import ConfigFile
from benchbench.engine.config.experiment import (
    CONFIG_FORMAT,
    MAX_GRID_POINTS,
    Cluster,
    Config,
    Evaluator,
    Experiment,
    FigureEntry,
    GridPoint,
    Outputs,
)
from benchbench.engine.config.figure_validation import TableSchema, check_figure_names
from benchbench.engine.config.named_sources import resolve_source
from benchbench.engine.config.resolved import resolve_config
from benchbench.engine.config.tags import get_setting_names
from benchbench.inference.method import Method, configure_method
from benchbench.io.yaml import Document
from benchbench.model.errors import InputError, format_suggestion
from benchbench.plugins.fingerprint import clear_code_caches
from benchbench.plugins.options import (
    OptionError,
    configure_plugin,
    parse_plugin_entry,
    validate_option,
)
from benchbench.plugins.plugin import ConfiguredPlugin, Plugin


def check_config(file: ConfigFile, extra_methods: Sequence[Plugin] = ()) -> Config:
    """Validate `file` and return its `Config`, adding `extra_methods` to every experiment."""
    clear_code_caches()
    document = file.document
    document.check_format("configs", CONFIG_FORMAT)
    run_options = keys.read_keys(keys.RunSchema, document, keys.TOP_KEYS)
    values = run_options.get_explicit_values(keys.RUN_VALUES)
    if run_options.cluster:
        cluster = keys.ClusterSchema.read(document.get_section("cluster"), "the cluster")
        values["cluster"] = Cluster(**dict(cluster))
    if run_options.cluster or values.get("scheduler"):
        values.setdefault("backend", "dask")
    for index, path in enumerate(file.plugins.extra_files):
        if not path.is_file():
            raise document.make_error(["plugins", index], f"the plugin file {path} does not exist.")
    sections = keys.get_experiment_sections(document)
    experiments = tuple(
        _build_experiment(file, name, section, extra_methods) for name, section in sections.items()
    )
    figures = _build_figures(
        file, {experiment.name: _build_table_schema(experiment) for experiment in experiments}
    )
    config = Config(experiments, figures, {}, run_options.name or file.name, **values)
    config.resolved.update(
        resolve_config(config, keys.RUN_VALUES, keys.EXPERIMENT_VALUES, file.plugins.extra_files)
    )
    return config


def check_outputs(file: ConfigFile, stored_schemas: Mapping[str, TableSchema]) -> Outputs:
    """Validate only the evaluators and figures of `file`, against the schemas of stored results.

    The run's other plugins need not be available.
    """
    document = file.document
    output_options = keys.read_keys(keys.OutputSchema, document, keys.TOP_KEYS)
    sections = keys.get_experiment_sections(document)
    if sections.keys() != stored_schemas.keys():
        description = (
            f"the experiments {', '.join(stored_schemas)}"
            if any(stored_schemas)
            else "no `experiments`"
        )
        raise document.make_error(
            ["experiments"], f"the stored run has {description}. To change them, run it again."
        )
    for section in sections.values():
        keys.read_keys(keys.EvaluatorSchema, section, keys.ExperimentSchema.model_fields)
    evaluators = {name: _build_evaluators(file, sections[name]) for name in stored_schemas}
    schemas = {
        name: replace(schema, evaluators=evaluators[name])
        for name, schema in stored_schemas.items()
    }
    return Outputs(evaluators, _build_figures(file, schemas), output_options.formats)


def _build_entries[T](
    section: Document, key: str, kind: str, build: Callable[[str, dict[str, Any]], T]
) -> tuple[T, ...]:
    """Call `build` on each entry under `key`, which is a list of `name` or `{name: options}`."""
    entries = []
    for index, entry in enumerate(section.data.get(key) or ()):
        with section.locate_errors(key, index):
            name, options = parse_plugin_entry(entry, kind)
        with section.locate_errors(key, index, name):
            entries.append(build(name, options))
    return tuple(entries)


def _build_experiment(
    file: ConfigFile, name: str, section: Document, extra_methods: Sequence[Plugin]
) -> Experiment:
    experiment_options = keys.read_keys(keys.ExperimentSchema, section)
    defaults = experiment_options.get_explicit_values(["permutations"])
    if "analysis" in section.data:
        defaults["analysis"] = section.data["analysis"]
        with section.locate_errors("analysis"):
            analysis, options = parse_plugin_entry(defaults["analysis"], "analysis")
        with section.locate_errors("analysis", analysis):
            configure_plugin(file.find_plugin("analysis", analysis), options, file.directory)

    def build_method(plugin: str | Plugin, options: dict[str, Any]) -> Method:
        return configure_method(plugin, options, defaults, file.directory, file.plugins)

    methods = _build_entries(section, "methods", "method", build_method)
    for plugin in extra_methods:
        if (plugin.name, plugin.location) not in [
            (method.label, method.plugin.location) for method in methods
        ]:
            methods += (build_method(plugin, {}),)
    evaluators = _build_evaluators(file, section)
    _check_unique_labels(section, "methods", [method.label for method in methods], "label")
    grid_points = _build_grid_points(file, section, experiment_options.grid)
    values = experiment_options.get_explicit_values(keys.EXPERIMENT_VALUES)
    experiment = Experiment(
        name, grid_points, methods, evaluators, section.get_location(["source"]), **values
    )
    if experiment.min_size > experiment.max_size:
        message = f"min_size ({experiment.min_size}) is above max_size ({experiment.max_size})."
        raise section.make_error(["min_size" if "min_size" in values else "max_size"], message)
    independent_null_count = 1 if "replicate" in experiment.by else experiment.replicates
    if independent_null_count < 2 and any(method.shared_null for method in methods):
        raise section.make_error(
            ["methods"],
            "with `shared_null`, the permuted datasets of one replicate are dependent, so a "
            "standard error needs several replicates. For 1,000 permuted datasets, set "
            "`replicates: 10` and `shuffle: {times: 100}`.",
        )
    stages = [grid_points[0].source, *grid_points[0].steps]
    if experiment.null_replicates and not any("null" in stage.plugin.inputs for stage in stages):
        raise section.make_error(
            ["null_replicates"],
            "`null_replicates` needs a generator, or a step that simulates an effect, such as "
            "spike_in.",
        )
    return experiment


def _build_evaluators(file: ConfigFile, section: Document) -> tuple[Evaluator, ...]:
    def build_evaluator(name: str, options: dict[str, Any]) -> Evaluator:
        plugin = file.find_plugin("evaluator", name)
        label = validate_option(options.pop("label", plugin.name), str, name, "label")
        return Evaluator(
            configure_plugin(plugin, options, file.directory, ["label"]),
            keys.validate_file_name(label),
        )

    evaluators = _build_entries(section, "evaluators", "evaluator", build_evaluator)
    _check_unique_labels(
        section, "evaluators", [evaluator.label for evaluator in evaluators], "label"
    )
    return evaluators


def _build_grid_points(
    file: ConfigFile, section: Document, grid: Mapping[str, list[Any]]
) -> tuple[GridPoint, ...]:
    with section.locate_errors("source"):
        name, source_options = parse_plugin_entry(section.data["source"], "source")
    with section.locate_errors("source", name):
        source, default_options = resolve_source(name, file.directory, file.plugins)
    steps = _build_entries(
        section,
        "protocol",
        "step",
        lambda step_name, options: (file.find_plugin("protocol", step_name), options),
    )
    stages = [(source, default_options | source_options), *steps]
    key_paths: list[tuple[Any, ...]] = [("source", name)]
    key_paths += [("protocol", index, step.name) for index, (step, _) in enumerate(steps)]

    targets = {}
    for key, values in grid.items():
        with section.locate_errors("grid", key):
            targets[key] = _resolve_grid_key(key, [plugin for plugin, _ in stages])
            normalised_values = (float(value) if type(value) is int else value for value in values)
            if len(set(map(json.dumps, normalised_values))) < len(values):
                raise InputError(f"`grid` lists a value of {key!r} twice: {values}.")
    if (point_count := prod(map(len, grid.values()))) > MAX_GRID_POINTS:
        raise section.make_error(
            ["grid"], f"`grid` may have at most {MAX_GRID_POINTS:,} points; got {point_count:,}."
        )

    def configure_stage(index: int, settings: Mapping[str, Any]) -> ConfiguredPlugin:
        grid_keys = {option: key for key, (stage, option) in targets.items() if stage == index}
        plugin, options = stages[index]
        try:
            values = {option: settings[key] for option, key in grid_keys.items()}
            return configure_plugin(plugin, options | values, file.directory)
        except OptionError as error:
            if error.option in grid_keys:
                raise section.make_error(["grid", grid_keys[error.option]], error) from None
            raise section.make_error([*key_paths[index], error.option], error) from None

    grid_points = []
    for point in product(*grid.values()):
        settings = dict(zip(grid, point, strict=True))
        source_stage, *step_stages = (
            configure_stage(index, settings) for index in range(len(stages))
        )
        grid_points.append(GridPoint(settings, source_stage, tuple(step_stages)))
    return tuple(grid_points)


def _resolve_grid_key(key: str, stages: Sequence[Plugin]) -> tuple[int, str]:
    """Return the stage index and the option that `key` sets: a source option, or `step.option`."""
    targets = {option: (0, option) for option in stages[0].options}
    for index, step in reversed(list(enumerate(stages))[1:]):
        targets |= {f"{step.name}.{option}": (index, option) for option in step.options}
    if key not in targets:
        raise InputError(
            f"a grid varies an option of the source, or `step.option`; {key!r} is neither. "
            + format_suggestion(key, targets)
            + " To vary a method's option, list the method once for each value, with a `label`."
        )
    return targets[key]


def _build_table_schema(experiment: Experiment) -> TableSchema:
    grid_points = experiment.grid_points
    levels = {
        key: [point.settings[key] for point in grid_points] for key in grid_points[0].settings
    }
    labels = [method.label for method in experiment.methods]
    return TableSchema(labels, get_setting_names(experiment), levels, experiment.evaluators)


def _build_figures(file: ConfigFile, schemas: Mapping[str, TableSchema]) -> tuple[FigureEntry, ...]:
    document = file.document
    figures = _build_entries(
        document, "figures", "figure", lambda *entry: _build_figure(file, *entry)
    )
    _check_unique_labels(document, "figures", [figure.name for figure in figures], "name")
    for index, entry in enumerate(figures):
        with document.locate_errors("figures", index, entry.configured.name):
            check_figure_names(entry, schemas)
    return figures


def _build_figure(file: ConfigFile, name: str, options: dict[str, Any]) -> FigureEntry:
    plugin = file.find_plugin("figure", name)
    name = plugin.name
    settings = {
        key: validate_option(options.pop(key), keys.FIGURE_VALUES[key], name, key)
        for key in options.keys() & keys.FIGURE_VALUES.keys() - plugin.options.keys()
    }
    configured = configure_plugin(
        plugin, options, file.directory, other_names=list(keys.FIGURE_VALUES)
    )
    metric = configured.options.get("metric")
    name = settings.pop("name", metric if isinstance(metric, str) else name)
    return FigureEntry(configured, keys.validate_file_name(name), **settings)


def _check_unique_labels(section: Document, key: str, labels: list[str], setting: str) -> None:
    for index, label in enumerate(labels):
        if label in labels[:index]:
            message = f"two {key} are called {label!r}. Give one of them another `{setting}`."
            raise section.make_error([key, index], message)
