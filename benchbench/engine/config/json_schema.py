"""Generate a JSON Schema of configs, for editors, from the types used in validation."""

from collections.abc import Mapping
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from benchbench.engine.config import keys
from benchbench.engine.config.experiment import CONFIG_FORMAT
from benchbench.inference.method import SETTINGS, Method
from benchbench.plugins.discovery import find_plugin, get_built_in_modules
from benchbench.plugins.options import get_option_type
from benchbench.plugins.plugin import Kind

JsonSchema = dict[str, Any]


def build_config_schema() -> JsonSchema:
    """Return a schema that checks the options of built-in plugins and accepts any other plugin."""
    method_types = get_type_hints(Method, include_extras=True)
    settings = _build_type_schemas(
        {key: method_types[key] for key in SETTINGS if key != "analysis"}
    )
    entries = {
        "source": _build_entry_schema("source"),
        "protocol": _build_entry_schema("protocol"),
        "analysis": _build_entry_schema("analysis"),
        "method": _build_entry_schema(
            "method", settings | {"analysis": _build_reference("analysis")}
        ),
        "evaluator": _build_entry_schema("evaluator", _build_type_schemas({"label": str})),
        "figure": _build_entry_schema("figure", _build_type_schemas(keys.FIGURE_VALUES)),
    }
    experiment = keys.ExperimentSchema.model_json_schema()["properties"]
    experiment |= {"source": _build_reference("source"), "analysis": _build_reference("analysis")}
    run = keys.RunSchema.model_json_schema()["properties"]
    run |= {key: {} for key in (*keys.ITEM_KEYS, "extends")}
    run["format"] = {"const": CONFIG_FORMAT}
    run["cluster"] = _build_object_schema(keys.ClusterSchema.model_json_schema()["properties"])
    run["experiments"] = {
        "type": "object",
        "additionalProperties": _build_object_schema(experiment),
    }
    for key in ("protocol", "methods", "evaluators", "figures"):
        (run | experiment)[key]["items"] = _build_reference(key.removesuffix("s"))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "benchbench config",
        **_build_object_schema(run | experiment),
        "$defs": entries,
    }


def _build_entry_schema(kind: Kind, settings: Mapping[str, JsonSchema] | None = None) -> JsonSchema:
    plugin_schemas = {}
    for name in get_built_in_modules(kind):
        plugin = find_plugin(kind, name)
        options = _build_type_schemas(
            {option: get_option_type(plugin, option) for option in plugin.options}
        )
        plugin_schemas[name] = {
            "description": plugin.summary,
            **_build_object_schema({**(settings or {}), **options}),
        }
    name_schema = {"type": "string", "examples": sorted(plugin_schemas)}
    return {
        "anyOf": [name_schema, {"type": "object", "maxProperties": 1, "properties": plugin_schemas}]
    }


def _build_type_schemas(types: Mapping[str, Any]) -> dict[str, JsonSchema]:
    return {key: TypeAdapter(annotation).json_schema() for key, annotation in types.items()}


def _build_object_schema(properties: Mapping[str, JsonSchema]) -> JsonSchema:
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False}


def _build_reference(kind: str) -> JsonSchema:
    return {"$ref": f"#/$defs/{kind}"}
