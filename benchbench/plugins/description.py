"""Describe a plugin as JSON data, for `benchbench list` and the generated docs.

Importing the built-in plugins takes seconds, so their descriptions are cached in index.json.
`make generated` writes that file, and a test checks that it matches the code.
"""

import inspect
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, TypedDict, Union, get_args, get_origin

from benchbench.plugins.discovery import PLUGIN_DIRECTORIES, find_plugin, get_built_in_modules
from benchbench.plugins.options import get_option_type
from benchbench.plugins.plugin import Kind, Plugin

INDEX_PATH = Path(__file__).with_name("index.json")
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


class Option(TypedDict):
    type: str
    required: bool
    default: Any


class Description(TypedDict):
    """A plugin's metadata.

    `declares` holds its tags, such as a method's `null` or an evaluator's `needs`. `where` is its
    file and line, and is empty for a built-in plugin.
    """

    kind: Kind
    name: str
    summary: str
    doc: str
    declares: dict[str, Any]
    inputs: list[str]
    options: dict[str, Option]
    citation: str
    where: str


def describe_plugin(plugin: Plugin) -> Description:
    options = {
        name: Option(
            type=_format_type(get_option_type(plugin, name)),
            required=parameter.default is parameter.empty,
            default=None
            if parameter.default is parameter.empty
            else _to_json_value(parameter.default),
        )
        for name, parameter in plugin.options.items()
    }
    tags = {} if plugin.declaration is None else asdict(plugin.declaration)
    return Description(
        kind=plugin.kind,
        name=plugin.name,
        summary=plugin.summary,
        doc=inspect.getdoc(plugin.function) or "",
        declares=_to_json_value(tags),
        inputs=sorted(plugin.inputs),
        options=options,
        citation=plugin.citation,
        where="" if plugin.name in get_built_in_modules(plugin.kind) else plugin.location,
    )


def describe_built_ins(kind: Kind) -> list[Description]:
    """Return the descriptions in the index, importing only the plugins that it lacks."""
    index = json.loads(INDEX_PATH.read_bytes())[kind]
    return [
        index.get(name) or describe_plugin(find_plugin(kind, name))
        for name in sorted(get_built_in_modules(kind))
    ]


def format_index() -> str:
    index = {
        kind: {
            name: describe_plugin(find_plugin(kind, name))
            for name in sorted(get_built_in_modules(kind))
        }
        for kind in PLUGIN_DIRECTORIES
    }
    return json.dumps(index, indent=1, ensure_ascii=False) + "\n"


def _to_json_value(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def _format_type(annotation: Any) -> str:
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is Annotated:
        bounds = [
            f"{operator} {limit}"
            for constraint in arguments[1:]
            for name, operator in _BOUNDS.items()
            if (limit := getattr(constraint, name, None)) is not None
        ]
        return f"{_format_type(arguments[0])} {' and '.join(bounds)}".strip()
    if origin is Literal:
        return " | ".join(map(str, arguments))
    if origin is Union:
        return " | ".join(map(_format_type, arguments))
    if origin in (tuple, list):
        return f"[{', '.join(map(_format_type, arguments))}]"
    if origin in (dict, Mapping):
        return f"{{{': '.join(map(_format_type, arguments))}}}"
    names = {NoneType: "null", Ellipsis: "...", str: "text", Any: "any"}
    return names.get(annotation) or getattr(annotation, "__name__", str(annotation)).lower()


if __name__ == "__main__":
    INDEX_PATH.write_text(format_index(), encoding="utf-8")
