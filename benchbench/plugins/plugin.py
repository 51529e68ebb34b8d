"""The data types of a plugin: its function, inputs, options and tags."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from benchbench.model.errors import PluginError, format_suggestion
from benchbench.model.metric import Metric

Kind = Literal["method", "source", "protocol", "analysis", "evaluator", "figure"]
Null = Literal["competitive", "self-contained", "both"]
Tail = Literal["upper", "absolute", "same-sign", "doubled"]
Order = Literal["none", "genes", "samples"]
Transform = Literal["voom", "log_cpm", "vst", "log_rpkm", "counts"]
Designs = Literal["groups", "contrast", "any"]
Filtering = Literal["needed", "unless_fixed", "never"]
Function = Callable[..., Any]


@dataclass(frozen=True)
class MethodTags:
    """The properties that a method declares. `benchbench.register` documents each field."""

    form: Literal["score", "test", "statistic"]
    null: Null
    scale: Literal["log", "counts"] = "log"
    counts: Transform = "log_cpm"
    independent_genes: bool = False
    directional: bool = True
    blocks: bool = True
    control: bool = False
    tail: Tail = "upper"
    threadsafe: bool = False
    rows: Literal["sets", "genes"] = "sets"
    uses_order: Order = "none"
    designs: Designs = "groups"
    filter: Filtering = "needed"
    sparse: bool = False


@dataclass(frozen=True)
class AnalysisTags:
    designs: Designs


@dataclass(frozen=True)
class ProtocolTags:
    settings: tuple[str, ...]


@dataclass(frozen=True)
class EvaluatorTags:
    scope: Literal["trial", "group"]
    needs: tuple[str, ...]
    roles: tuple[str, ...]
    gives: tuple[Metric, ...]
    optional: tuple[str, ...] = ()


@dataclass(frozen=True)
class FigureTags:
    """The names of the options whose values are metrics, columns and methods."""

    metrics: tuple[str, ...]
    columns: tuple[str, ...]
    methods: tuple[str, ...]


# A source has no tags.
PluginTags = MethodTags | AnalysisTags | ProtocolTags | EvaluatorTags | FigureTags | None


@dataclass(frozen=True, eq=False)
class Plugin:
    """A registered function with its metadata.

    A positional parameter without a default is an input, which the framework passes by name. Every
    other parameter is an option that a config may set. `hooks` are further functions, such as
    `prepare`, that share the plugin's options.
    """

    kind: Kind
    name: str
    function: Function
    available_inputs: frozenset[str]
    hooks: Mapping[str, Function] = field(default_factory=dict)
    declaration: PluginTags = None
    citation: str = ""
    declared_at: str = ""
    file: Path | None = None  # the plugin file or declaration that defines it

    def __post_init__(self) -> None:
        if unknown_inputs := self.inputs - self.available_inputs:
            name = min(unknown_inputs)
            raise PluginError(
                f"{self.location}: {self.name} requests the input {name!r}, which does not exist. "
                f"{format_suggestion(name, self.available_inputs)} To make it an option, give "
                f"it a default."
            )

    @property
    def method_tags(self) -> MethodTags:
        return self._get_tags(MethodTags)

    @property
    def analysis_tags(self) -> AnalysisTags:
        return self._get_tags(AnalysisTags)

    @property
    def protocol_tags(self) -> ProtocolTags:
        return self._get_tags(ProtocolTags)

    @property
    def evaluator_tags(self) -> EvaluatorTags:
        return self._get_tags(EvaluatorTags)

    @property
    def figure_tags(self) -> FigureTags:
        return self._get_tags(FigureTags)

    def _get_tags[T](self, tag_type: type[T]) -> T:
        if not isinstance(self.declaration, tag_type):
            raise TypeError(f"{self.name} is a {self.kind}, and has no {tag_type.__name__}")
        return self.declaration

    @property
    def location(self) -> str:
        """The file and line that define the plugin."""
        if self.declared_at:
            return self.declared_at
        code = inspect.unwrap(self.function).__code__
        return f"{code.co_filename}:{code.co_firstlineno}"

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())

    @cached_property
    def functions(self) -> dict[str, Function]:
        """The hooks by role, and the plugin function under the role `main`."""
        return {"main": self.function, **self.hooks}

    @cached_property
    def parameters(self) -> dict[str, Mapping[str, inspect.Parameter]]:
        # An input's type may be imported only for type checkers.
        return {
            role: inspect.signature(function, annotation_format=Format.FORWARDREF).parameters
            for role, function in self.functions.items()
        }

    @cached_property
    def options(self) -> dict[str, inspect.Parameter]:
        options: dict[str, inspect.Parameter] = {}
        for parameters in self.parameters.values():
            for name, parameter in parameters.items():
                has_default = parameter.default is not parameter.empty
                is_option = has_default or parameter.kind is parameter.KEYWORD_ONLY
                # An option that several hooks share needs its default in only one of them.
                if is_option and (name not in options or options[name].default is parameter.empty):
                    options[name] = parameter
        return options

    @cached_property
    def inputs(self) -> frozenset[str]:
        names = {name for parameters in self.parameters.values() for name in parameters}
        return frozenset(names - self.options.keys())

    def requests_input(self, *inputs: str, role: str = "main") -> bool:
        return any(name in self.inputs and name in self.parameters[role] for name in inputs)


@dataclass(frozen=True, eq=False)
class ConfiguredPlugin:
    """A plugin with a validated value for each of its options."""

    plugin: Plugin
    options: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.plugin.name

    @cached_property
    def changed_options(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        defaults = self.plugin.options
        return {key: value for key, value in self.options.items() if value != defaults[key].default}

    def call(self, inputs: Mapping[str, Any], role: str = "main") -> Any:
        """Call the plugin function or a hook with the inputs and options in its signature."""
        arguments = {
            name: self.options[name] if name in self.options else inputs[name]
            for name in self.plugin.parameters[role]
        }
        return self.plugin.functions[role](**arguments)
