"""Handle evaluators and figures of a stored run whose plugins are not installed.

Each is replaced by a placeholder, and its stored output is retained.
"""

from collections.abc import Collection, Iterable, Iterator
from inspect import Parameter, Signature
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from benchbench.engine.config.experiment import Evaluator, FigureEntry, Outputs
from benchbench.engine.plan.experiment_index import concat_tables
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.plugins.plugin import EvaluatorTags, FigureTags, Kind, Plugin
from benchbench.report.pages.page import PageElement, Picture, Text

_PARQUET_FILES = ("tables/metrics.parquet", "tables/values.parquet", "tables/differences.parquet")


class _Placeholder:
    """A function that accepts the options in the run's config and is never called."""

    def __init__(self, options: Iterable[str]) -> None:
        self.__signature__ = Signature(
            [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in options]
        )

    def __call__(self, **options: Any) -> None:
        raise TypeError("a placeholder plugin cannot be called")


def create_placeholder_plugin(kind: Kind, name: str, options: Iterable[str]) -> Plugin:
    """Return a plugin that passes config validation with these option names."""
    tags = FigureTags((), (), ()) if kind == "figure" else EvaluatorTags("group", (), (), ())
    return Plugin(kind, name, _Placeholder(options), frozenset(), {}, tags, declared_at=name)


def is_available(entry: Evaluator | FigureEntry) -> bool:
    return not isinstance(entry.configured.plugin.function, _Placeholder)


def list_unavailable_evaluators(outputs: Outputs) -> list[Evaluator]:
    evaluators = chain.from_iterable(outputs.evaluators.values())
    return [evaluator for evaluator in evaluators if not is_available(evaluator)]


def format_unavailable_note(outputs: Outputs) -> str:
    """Return a sentence that names the unavailable plugins, or an empty string."""
    entries: list[Evaluator | FigureEntry] = [
        *list_unavailable_evaluators(outputs),
        *outputs.figures,
    ]
    names = dict.fromkeys(entry.configured.name for entry in entries if not is_available(entry))
    if not names:
        return ""
    return f"Shown as stored, since your project and installation lack them: {', '.join(names)}."


def list_retained_files(run_directory: RunDirectory, outputs: Outputs) -> list[str]:
    """Return the stored files of the unavailable evaluators and figures."""
    stems = {f"tables/{evaluator.label}" for evaluator in list_unavailable_evaluators(outputs)}
    stems |= {f"figures/{entry.name}" for entry in outputs.figures if not is_available(entry)}
    return [name for name in run_directory.manifest["files"] if name.rpartition(".")[0] in stems]


def append_retained_rows(
    files: dict[str, pd.DataFrame], run_directory: RunDirectory, replaced: Collection[str]
) -> dict[str, pd.DataFrame]:
    """Append to `files` the stored rows of every metric that is neither new nor in `replaced`."""
    superseded_metrics = {*replaced, *files[_PARQUET_FILES[0]]["metric"]}
    stored_tables = (
        pd.read_parquet(run_directory.get_verified_path(name)) for name in _PARQUET_FILES
    )
    metrics, values, differences = (
        table[~table["metric"].isin(superseded_metrics)] for table in stored_tables
    )
    is_summary_row = metrics.drop(columns=files["metrics.tsv"].columns).isna().all(axis=1)
    retained_rows = dict(zip(_PARQUET_FILES, [metrics, values, differences], strict=True))
    retained_rows["metrics.tsv"] = metrics.loc[is_summary_row, files["metrics.tsv"].columns]
    retained_rows["differences.tsv"] = differences
    return files | {
        name: concat_tables([files[name], rows]) for name, rows in retained_rows.items()
    }


def iter_retained_elements(run_directory: RunDirectory, outputs: Outputs) -> Iterator[PageElement]:
    """Yield the page elements that show the stored figures of unavailable plugins."""
    if text := format_unavailable_note(outputs):
        yield Text(text, "note")
    retained_paths = list(map(PurePosixPath, list_retained_files(run_directory, outputs)))
    for entry in (figure for figure in outputs.figures if not is_available(figure)):
        figure_paths = [
            path
            for path in retained_paths
            if path.with_suffix("") == PurePosixPath("figures", entry.name)
        ]
        contents = {
            path.name: run_directory.get_verified_path(str(path)).read_bytes()
            for path in figure_paths
        }
        yield Picture(entry.name, contents, entry.title or entry.name)
