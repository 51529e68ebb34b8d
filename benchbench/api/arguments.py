"""Input types of the public functions, and the routing of their keyword arguments."""

from collections.abc import Callable, Collection, Mapping
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from benchbench.api.settings import READ_SETTINGS
from benchbench.inference.method import SETTINGS
from benchbench.io.read_options import ReadOptions
from benchbench.model.errors import InputError, format_suggestion
from benchbench.model.gene_sets import SetCollection
from benchbench.plugins.options import parse_plugin_entry
from benchbench.plugins.plugin import Plugin
from benchbench.plugins.project import PluginSpec, Project


class AnnDataLike(Protocol):
    """An `anndata.AnnData`, which is an optional dependency."""

    @property
    def obs_names(self) -> Any: ...

    @property
    def obsm(self) -> Any: ...


type FilePath = str | PathLike[str]
type TableInput = FilePath | pd.DataFrame | pd.Series
type ExpressionInput = TableInput | AnnDataLike
type GeneInput = TableInput | Collection[Any]
type SetsInput = FilePath | Mapping[str, Any] | pd.DataFrame | SetCollection
type MethodInput = PluginSpec | Mapping[Any, Mapping[str, Any]]

# A method's option `universe` receives the read option's value, so the two cannot conflict.
_AMBIGUOUS_NAMES = READ_SETTINGS.keys() - {"universe"}


def group_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return a public function's `locals()` as keywords, with read options in `read_options`."""
    keywords = dict(arguments)
    keywords |= keywords.pop("method_options", {})
    read_options = {name: keywords.pop(name) for name in READ_SETTINGS if name in keywords}
    return keywords | {"read_options": read_options | dict(keywords.get("read_options") or {})}


def create_read_options(values: Mapping[str, Any]) -> ReadOptions:
    """Return `ReadOptions(**values)`, or raise `InputError` for an unknown name."""
    if unknown_keys := sorted(values.keys() - READ_SETTINGS.keys()):
        name = unknown_keys[0]
        raise InputError(
            f"`read_options` has no key {name!r}. {format_suggestion(name, READ_SETTINGS)}"
        )
    return ReadOptions(**values)


def reject_ambiguous_keywords[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Make `function` reject a keyword that is both a read option and an option of `method`."""

    @wraps(function)
    def call_checked(*args: P.args, **kwargs: P.kwargs) -> R:
        names = _AMBIGUOUS_NAMES & kwargs.keys()
        if names and kwargs.get("method") is not None:
            plugin = _find_method_plugin(kwargs["method"])
            if ambiguous_names := sorted(names & plugin.options.keys()):
                name = ambiguous_names[0]
                entry = {name: kwargs[name]}
                raise InputError(
                    f"the keyword `{name}` is ambiguous: it is both an option of {plugin.name} and "
                    f"a read option. Pass `options={entry!r}` for the method, or "
                    f"`read_options={entry!r}` for the reader."
                )
        return function(*args, **kwargs)

    return call_checked


def check_method_keywords(
    method: MethodInput, keywords: Collection[str], setting_names: Collection[str]
) -> None:
    """Raise `InputError` for an unknown keyword, suggesting the nearest option or setting."""
    if not keywords:
        return
    plugin = _find_method_plugin(method)
    option_names = {*plugin.options, *SETTINGS}
    for name in keywords:
        if name not in option_names:
            suggestion = format_suggestion(
                name, {*option_names, *setting_names} - {"method_options"}
            )
            raise InputError(
                f"{plugin.name} has no option {name!r}, and no setting has that name. {suggestion}"
            )


def _find_method_plugin(method: Any) -> Plugin:
    spec = parse_plugin_entry(method, "method")[0] if isinstance(method, Mapping) else method
    return Project(Path()).find("method", spec)
