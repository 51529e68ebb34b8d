"""Validate a plugin's options against its signature."""

import json
import typing
from collections.abc import Mapping, Sequence
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from benchbench.io.input_paths import find_existing_path, map_leaves
from benchbench.model.errors import InputError, PluginError, format_suggestion
from benchbench.plugins.external.program import Program
from benchbench.plugins.plugin import ConfiguredPlugin, Plugin
from benchbench.plugins.registry import get_plugin_name


class OptionError(InputError):
    """An invalid option. `option` is its name, from which a config error gets its line."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


def parse_plugin_entry(entry: Any, kind: str) -> tuple[str, dict[str, Any]]:
    """Split a config entry, `name` or `{name: {option: value}}`, into its name and options."""
    if isinstance(entry, str | PathLike) or callable(entry):
        entry = {entry: None}
    if isinstance(entry, Mapping) and len(entry) == 1:
        ((name, options),) = entry.items()
        if options is None or isinstance(options, Mapping):
            return get_plugin_name(name) if callable(name) else str(name), dict(options or {})
    raise OptionError(
        f"write the {kind} as `name` or `name: {{option: value}}`; got {entry!r}. "
        "On lines of their own, options are indented further than the name."
    )


def configure_plugin(
    plugin: Plugin,
    options: Mapping[str, Any],
    directory: Path = Path(),
    other_names: Sequence[str] = (),
) -> ConfiguredPlugin:
    """Validate `options` and fill in the defaults.

    Paths are relative to `directory`. `other_names` are further valid keys, which are suggested
    for a misspelt option.
    """
    valid_names = [*plugin.options, *other_names]
    for name in options:
        if name not in plugin.options:
            hint = format_suggestion(name, valid_names) if valid_names else "It has no options."
            raise OptionError(f"{plugin.name} has no option {name!r}. {hint}", name)
    values = {}
    for name, parameter in plugin.options.items():
        if name in options:
            value = validate_option(options[name], get_option_type(plugin, name), plugin.name, name)
            values[name] = map_leaves(value, partial(_resolve_path_option, plugin, directory, name))
        elif parameter.default is parameter.empty:
            raise OptionError(f"{plugin.name} needs the option {name!r}.")
        else:
            values[name] = parameter.default
    configured = ConfiguredPlugin(plugin, values)
    if "check" in plugin.hooks:
        try:
            configured.call({}, "check")
        except InputError as error:
            raise OptionError(f"{plugin.name}: {error}", getattr(error, "option", "")) from None
    return configured


@cache
def get_option_type(plugin: Plugin, name: str) -> Any:
    """Return an option's annotation or, if it has none, the type of its default."""
    parameter = plugin.options[name]
    if parameter.annotation is parameter.empty:
        return Any if parameter.default in (None, parameter.empty) else type(parameter.default)
    role_name = next(
        role for role, parameters in plugin.parameters.items() if parameters.get(name) is parameter
    )
    holder = type("Holder", (), {"__annotations__": {name: parameter.annotation}})
    try:
        scope = getattr(plugin.functions[role_name], "__globals__", {})
        return typing.get_type_hints(holder, scope, include_extras=True)[name]
    except NameError as error:
        raise PluginError(f"{plugin.location}: the type of {name!r} is unknown: {error}.") from None


def validate_option(value: Any, annotation: Any, owner: str, name: str) -> Any:
    """Convert `value` to the annotated type by JSON's rules: 1 is a float, "1" and true are not."""
    from pydantic import ValidationError

    from benchbench.io.yaml_schema import format_validation_errors, to_json_compatible

    try:
        return _get_type_adapter(annotation).validate_json(
            json.dumps(value, default=to_json_compatible), strict=True
        )
    except ValidationError as error:
        raise OptionError(
            format_validation_errors(error.errors(), owner, name, value), name
        ) from None


@cache
def _get_type_adapter(annotation: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    return TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False))


def _resolve_path_option(plugin: Plugin, directory: Path, name: str, value: Any) -> Any:
    if not (isinstance(value, Path) or _is_program_path(plugin, value, directory)):
        return value
    path = (directory / Path(value).expanduser()).resolve()
    if not path.exists():
        raise OptionError(f"{name!r} names the file {path}, which does not exist.", name)
    return path


def _is_program_path(plugin: Plugin, value: Any, directory: Path) -> bool:
    """Return whether an untyped option of a declaration looks like a path and exists."""
    program = plugin.function
    if not (isinstance(program, Program) and isinstance(value, str) and {".", "/"} & {*value}):
        return False
    return not program.has_file(value) and find_existing_path(value, directory) is not None
