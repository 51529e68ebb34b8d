"""Resolve a source name to a plugin, a simulation scenario or a catalogue of real data."""

from pathlib import Path
from typing import Any

from benchbench.io.yaml import read_yaml
from benchbench.io.yaml_schema import Schema
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin, parse_plugin_entry
from benchbench.plugins.plugin import Plugin
from benchbench.plugins.project import Project
from benchbench.utils.paths import find_yaml_files

SCENARIO_FORMAT = 1


class ScenarioSchema(Schema):
    source: Any


def resolve_source(name: str, directory: Path, project: Project) -> tuple[Plugin, dict[str, Any]]:
    """Return the source plugin for `name`, and the options that the name implies."""
    from benchbench.catalogues.compendia import list_compendia

    if name in project.list_names("source"):
        return project.find("source", name), {}
    scenarios = find_yaml_files("simulations", project.directory)
    catalogues = list_compendia(project.directory)
    if name in scenarios:
        return _read_scenario(scenarios[name], project)
    if name in catalogues:
        is_bundled = list_compendia().get(name) == catalogues[name]
        return find_plugin("source", "compendium"), {
            "catalogue": name if is_bundled else str(catalogues[name].resolve())
        }
    if name.endswith((".yaml", ".yml")):
        return find_plugin("source", "compendium"), {"catalogue": str((directory / name).resolve())}
    return project.find("source", name, directory, other_names=[*scenarios, *catalogues]), {}


def _read_scenario(path: Path, project: Project) -> tuple[Plugin, dict[str, Any]]:
    document = read_yaml(path)
    document.check_format("scenarios", SCENARIO_FORMAT)
    scenario = ScenarioSchema.read(document, "the scenario", ignored_keys=["format", "description"])
    with document.locate_errors("source"):
        name, options = parse_plugin_entry(scenario.source, "source")
    with document.locate_errors("source", name):
        source = configure_plugin(project.find("source", name, path.parent), options, path.parent)
    return source.plugin, {key: source.options[key] for key in options}
