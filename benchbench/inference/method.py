"""A method plugin with its validated options and the framework's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

from annotated_types import Interval

from benchbench.model.dataset import Dataset, Universe
from benchbench.model.sparse import SparseValues
from benchbench.plugins.options import (
    OptionError,
    configure_plugin,
    parse_plugin_entry,
    validate_option,
)
from benchbench.plugins.plugin import ConfiguredPlugin, Designs, MethodTags, Plugin, Transform
from benchbench.plugins.project import PluginSpec, Project

DEFAULT_PERMUTATIONS = 1000
Permutations = Annotated[int, Interval(ge=0, le=10_000_000)] | Literal["auto"]

_RESAMPLING_INPUTS = {"permutations", "permute", "rotate", "null_labelings"}
_LABELLED_INPUTS = (
    "design",
    "data",
    "weights",
    "fit",
    "ranking",
    "significance",
    "permute",
    "rotate",
)


@dataclass(frozen=True, eq=False)
class Method:
    """A configured method plugin, with the settings that the framework applies to it.

    input: the transform of counts, overriding the one that the method declares.
    voom_span: the lowess span of voom's trend. None chooses it from the number of genes.
    analysis: for a score, the analysis of its sample scores.
    permutations: `auto` draws 1,000, then more for the sets whose significance is unresolved.
    ties: with `strict`, permuted statistics equal to the observed one are not exceedances.
    keep_null: adds the permuted statistics, as the column `null`.
    details: adds a statistic's additional columns, such as GSEA's NES.
    ignore_blocks: removes pairs and blocks from the design.
    ignore_signs: removes the signs and weights of the sets.
    annotated_only: restricts the data to the genes that belong to at least one set.
    shared_null: the label permutations of one replicate share their permuted statistics.
    """

    configured: ConfiguredPlugin
    label: str
    input: Transform | None = None
    analysis: ConfiguredPlugin | None = None
    permutations: Permutations = DEFAULT_PERMUTATIONS
    ties: Literal["count", "strict"] = "count"
    keep_null: bool = False
    details: bool = False
    ignore_blocks: bool = False
    ignore_signs: bool = False
    annotated_only: bool = False
    shared_null: bool = False
    voom_span: Annotated[float, Interval(gt=0, le=1)] | None = None

    @property
    def plugin(self) -> Plugin:
        return self.configured.plugin

    @cached_property
    def tags(self) -> MethodTags:
        """The plugin's tags under the configured options."""
        if "declares" not in self.plugin.hooks:
            return self.plugin.method_tags
        return replace(self.plugin.method_tags, **self.configured.call({}, "declares"))

    @cached_property
    def _on_annotated_genes(self) -> Method:
        """A plugin with a `universe` option applies it itself, possibly after fitting all genes."""
        if "universe" not in self.plugin.options:
            return replace(self, annotated_only=True)
        options = {**self.configured.options, "universe": "annotated"}
        return replace(self, configured=replace(self.configured, options=options))

    def with_universe(self, universe: Universe) -> Method:
        """Return the method that applies a dataset's `universe`."""
        return self._on_annotated_genes if universe == "annotated" else self

    def accepts_chunks(self, data: Dataset) -> bool:
        return self.tags.sparse and isinstance(data.stored_matrix, SparseValues)

    @property
    def stages(self) -> list[ConfiguredPlugin]:
        return [self.configured] if self.analysis is None else [self.configured, self.analysis]

    @property
    def n_resamples(self) -> int:
        """The number of permutations drawn for every set."""
        return DEFAULT_PERMUTATIONS if self.permutations == "auto" else self.permutations

    @property
    def is_adaptive(self) -> bool:
        return self.permutations == "auto"

    @property
    def transform(self) -> Transform:
        return "counts" if self.tags.scale == "counts" else self.input or self.tags.counts

    @property
    def designs(self) -> Designs:
        return (self.tags if self.analysis is None else self.analysis.plugin.analysis_tags).designs

    @property
    def permutes(self) -> bool:
        requests_resampling = any(_RESAMPLING_INPUTS & stage.plugin.inputs for stage in self.stages)
        return requests_resampling or self.tags.form == "statistic"

    @property
    def prepares_without_labels(self) -> bool:
        return "prepare" not in self.plugin.hooks or not self.plugin.requests_input(
            *_LABELLED_INPUTS, "rng", "null_labelings", role="prepare"
        )


_SETTING_TYPES = get_type_hints(Method, include_extras=True)
SETTINGS = tuple(name for name in _SETTING_TYPES if name != "configured")
_STATISTIC_SETTINGS = ("ties", "keep_null", "shared_null")


def configure_method(
    spec: PluginSpec,
    arguments: Mapping[str, Any],
    defaults: Mapping[str, Any] | None = None,
    directory: Path = Path(),
    project: Project | None = None,
) -> Method:
    """Validate a method's options and settings. `defaults` are the settings of the whole run."""
    project = project or Project(directory)
    plugin = project.find("method", spec, directory)
    name = plugin.name
    plugin_options = {key: value for key, value in arguments.items() if key in plugin.options}
    settings = {
        key: value
        for key, value in arguments.items()
        if key not in plugin_options and key in SETTINGS
    }
    options = {key: value for key, value in arguments.items() if key not in settings}
    configured = configure_plugin(plugin, options, directory, other_names=SETTINGS)
    form = plugin.method_tags.form
    if "analysis" in settings and form != "score":
        raise OptionError(f"{name} is a test, and only a score takes an analysis.", "analysis")
    for key in _STATISTIC_SETTINGS:
        if key in settings and form != "statistic":
            raise OptionError(
                f"{key!r} applies only to a permuted statistic, and {name} is a {form}.", key
            )
    settings = {"label": name, **(defaults or {}), **settings}
    entry = settings.pop("analysis", None) or "moderated_t"
    values = {
        key: validate_option(value, _SETTING_TYPES[key], name, key)
        for key, value in settings.items()
    }
    if plugin.method_tags.scale == "counts" and values.get("input") not in (None, "counts"):
        raise OptionError(
            f"{name} requires untransformed counts, but `input` is {values['input']!r}.", "input"
        )
    if form == "score":
        analysis, analysis_options = parse_plugin_entry(entry, "analysis")
        analysis_plugin = project.find("analysis", analysis, directory)
        values["analysis"] = configure_plugin(analysis_plugin, analysis_options, directory)
    method = Method(configured, **values)
    if method.shared_null and method.permutations == "auto":
        raise OptionError(
            "`shared_null` needs a fixed number of permutations, but `permutations` is auto.",
            "shared_null",
        )
    if method.shared_null and (
        plugin.requests_input(*_LABELLED_INPUTS) or not method.prepares_without_labels
    ):
        raise OptionError(
            f"{name} uses the observed labels outside the permutations, so each null dataset "
            f"needs its own null distribution. Remove `shared_null`.",
            "shared_null",
        )
    return method
