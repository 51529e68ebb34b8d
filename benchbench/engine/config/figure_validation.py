"""Check that the metrics, columns and methods that a figure names will exist in its run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchbench.engine.config.experiment import (
    MISSING_RESULT_METRICS,
    SELF_CONTAINED_SUFFIX,
    Evaluator,
    FigureEntry,
)
from benchbench.model.errors import format_suggestion
from benchbench.plugins.options import OptionError
from benchbench.utils.formatting import format_setting


@dataclass(frozen=True)
class TableSchema:
    """The names in one experiment's tables. `levels` holds the values of each grid setting."""

    methods: Sequence[str]
    settings: Sequence[str]
    levels: Mapping[str, Collection[Any]]
    evaluators: Sequence[Evaluator] = ()


def check_figure_names(entry: FigureEntry, schemas: Mapping[str, TableSchema]) -> None:
    """Raise `OptionError` if `entry` names something that its experiments will not have.

    `schemas` is keyed by experiment. Metrics and columns are not checked if any evaluator declares
    no metrics.
    """
    experiment_names = _format_values(entry.where.get("experiment"))
    _check_known_names("experiment", experiment_names, schemas.keys() - {""}, "where")
    selected_schemas = [schemas[name] for name in experiment_names or schemas]
    evaluators = [evaluator for schema in selected_schemas for evaluator in schema.evaluators]
    metrics: dict[str, tuple[str, ...]] = dict.fromkeys(MISSING_RESULT_METRICS, ())
    for evaluator in evaluators:
        uses_truth = "truth" in evaluator.tags.needs
        for name, metric in evaluator.metrics.items():
            metrics |= dict.fromkeys(
                [name, name + SELF_CONTAINED_SUFFIX * uses_truth], metric.columns
            )
    are_metrics_declared = all(evaluator.metrics for evaluator in evaluators)

    def iter_option_names(kind: str) -> Iterable[tuple[str, list[str]]]:
        options, tags = entry.configured.options, entry.configured.plugin.figure_tags
        return ((option, _extract_names(options[option], kind)) for option in getattr(tags, kind))

    for option, names in [
        *iter_option_names("metrics"),
        ("where", _format_values(entry.where.get("metric"))),
    ]:
        _check_known_names("metric", names if are_metrics_declared else [], metrics, option)
    methods = {label for schema in selected_schemas for label in schema.methods}
    for option, names in [
        *iter_option_names("methods"),
        ("where", _format_values(entry.where.get("method"))),
    ]:
        _check_known_names("method", names, methods, option)
    plotted_metrics = [name for _, names in iter_option_names("metrics") for name in names] or list(
        metrics
    )
    settings = {name for schema in selected_schemas for name in schema.settings}
    detail_columns = {column for name in plotted_metrics for column in metrics.get(name, ())}
    columns = {
        "method",
        "metric",
        *settings,
        *(f"{column}_detail" if column in settings else column for column in detail_columns),
    }
    columns |= set() if "" in schemas else {"experiment"}
    for option, names in [*iter_option_names("columns"), ("where", list(entry.where))]:
        _check_known_names(
            "setting or column", names if are_metrics_declared else [], columns, option
        )
    for setting, filter_value in entry.where.items():
        setting_schemas = [schema for schema in selected_schemas if setting in schema.settings]
        if setting_schemas and all(setting in schema.levels for schema in setting_schemas):
            levels = {
                format_setting(level)
                for schema in setting_schemas
                for level in schema.levels[setting]
            }
            if format_setting(filter_value) not in levels:
                _check_known_names(f"{setting} of", _format_values(filter_value), levels, "where")


def _format_values(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [text for text in map(format_setting, values) if text]


def _extract_names(value: Any, kind: str) -> list[str]:
    """Return the names in an option's value: a string, the items of a list or the keys of a dict.

    If `kind` is `methods`, the names in a dict are its values.
    """
    if isinstance(value, Mapping):
        value = (
            [name for labels in value.values() for name in labels]
            if kind == "methods"
            else [*value]
        )
    values = value if isinstance(value, list | tuple) else [value]
    return [item for item in values if isinstance(item, str) and item]


def _check_known_names(
    kind: str, names: Iterable[str], valid_names: Collection[str], option: str
) -> None:
    for name in names:
        if name not in valid_names:
            raise OptionError(
                f"this run has no {kind} {name!r}. {format_suggestion(name, valid_names)}", option
            )
