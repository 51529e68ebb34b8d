"""List the plugins and bundled files that a config can name, without importing built-ins."""

import json
import re
import shutil
import textwrap
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from benchbench.model.errors import InputError, format_suggestion
from benchbench.plugins.description import Description, describe_built_ins, describe_plugin
from benchbench.plugins.plugin import Kind
from benchbench.plugins.project import Project
from benchbench.utils.paths import BundledDirectory, find_yaml_files

_PLUGIN_KINDS: dict[str, Kind] = {
    "methods": "method",
    "sources": "source",
    "protocols": "protocol",
    "analyses": "analysis",
    "evaluators": "evaluator",
    "figures": "figure",
}
_FILE_KINDS: dict[str, BundledDirectory] = {
    "configs": "configs",
    "scenarios": "simulations",
    "compendia": "compendia",
}
_PLURALS = {singular: plural for plural, singular in _PLUGIN_KINDS.items()} | {
    "config": "configs", "scenario": "scenarios", "compendium": "compendia",
    "simulation": "scenarios", "simulations": "scenarios",
}  # fmt: skip
_GENE_SETS_STEM = "gene_sets"
_DESCRIPTION_PATTERN = re.compile(
    r"^(?:description|title):[ ]*(?:[>|]-?)?(.*(?:\n +.*)*)", re.MULTILINE
)


def format_listing(kind: str | None, name: str | None, directory: Path) -> str:
    """Format the names of all kinds, the summaries of one kind, or the details of one entry."""
    project = Project(directory)
    if kind is None:
        return "\n".join(_format_overview(project))
    kind = _PLURALS.get(kind, kind)
    if kind in _FILE_KINDS:
        files = _find_files(kind, directory)
        if name is None:
            return "\n".join(
                f"{key}\n{_wrap_text(_read_description(path))}".strip()
                for key, path in files.items()
            )
        if name not in files:
            raise InputError(
                f"none of the {kind} is named {name!r}. {format_suggestion(name, files)}"
            )
        return f"# {files[name]}\n{_read_text(files[name]).rstrip()}"
    if kind not in _PLUGIN_KINDS:
        raise InputError(
            f"there is no kind {kind!r}. {format_suggestion(kind, [*_PLUGIN_KINDS, *_FILE_KINDS])}"
        )
    built_in = describe_built_ins(_PLUGIN_KINDS[kind])
    if name is not None:
        match = next((entry for entry in built_in if entry["name"] == name), None)
        return "\n".join(
            _format_details(match or describe_plugin(project.find(_PLUGIN_KINDS[kind], name)))
        )
    external_entries, errors = _describe_external_plugins(project)
    entries = [
        *built_in,
        *(entry for entry in external_entries if entry["kind"] == _PLUGIN_KINDS[kind]),
    ]
    return "\n\n".join(["\n".join(_format_summary(entry)) for entry in entries] + errors)


def _describe_external_plugins(project: Project) -> tuple[list[Description], list[str]]:
    plugins, errors = project.load_external_plugins()
    descriptions = []
    for plugin in plugins:
        try:
            descriptions.append(describe_plugin(plugin))
        except InputError as error:
            errors[plugin.location] = str(error)
    return descriptions, [f"broken: {error}" for error in errors.values()]


def _format_overview(project: Project) -> Iterator[str]:
    external_entries, errors = _describe_external_plugins(project)
    for plural, kind in _PLUGIN_KINDS.items():
        entries = [
            *describe_built_ins(kind),
            *(entry for entry in external_entries if entry["kind"] == kind),
        ]
        yield f"{plural}\n{_wrap_text(' '.join(entry['name'] for entry in entries))}"
    for plural in _FILE_KINDS:
        yield f"{plural}\n{_wrap_text(' '.join(_find_files(plural, project.directory)))}"
    yield from errors
    yield "\nFor more: `benchbench list methods`, or `benchbench list method gsva`."


def _format_summary(entry: Description) -> Iterator[str]:
    yield from _format_heading(entry)
    if entry["summary"]:
        yield _wrap_text(entry["summary"])
    options = [_format_option(name, option) for name, option in entry["options"].items()]
    fields = {
        "inputs": entry["inputs"],
        "needs": entry["declares"].get("needs"),
        "options": options,
    }
    yield from _format_fields(fields | {"citation": entry["citation"]})


def _format_details(entry: Description) -> Iterator[str]:
    yield from _format_heading(entry)
    yield f"\n{textwrap.indent(entry['doc'], '  ')}\n"
    yield from _format_fields({"inputs": entry["inputs"]})
    if "form" not in entry["declares"]:
        yield from _format_fields(entry["declares"])
    for name, option in entry["options"].items():
        yield from _format_fields({"option": f"{_format_option(name, option)} ({option['type']})"})
    yield from _format_fields({"citation": entry["citation"]})


def _format_heading(entry: Description) -> Iterator[str]:
    tags = entry["declares"]
    if "form" not in tags:
        yield entry["name"]
    else:
        null = "competitive and self-contained" if tags["null"] == "both" else tags["null"]
        notes = {
            "counts only": tags["scale"] == "counts",
            "assumes independent genes": tags["independent_genes"],
            "no direction": not tags["directional"],
            "no blocks": not tags["blocks"],
            "a control": tags["control"],
        }
        labels = [
            tags["form"],
            f"null: {null}",
            *(note for note, is_set in notes.items() if is_set),
        ]
        yield f"{entry['name']}  ({'; '.join(labels)})"
    if entry["where"]:
        yield f"  {entry['where']}"


def _format_fields(fields: dict[str, Any]) -> Iterator[str]:
    for label, value in fields.items():
        if value:
            text = ", ".join(map(_format_value, value)) if isinstance(value, list) else value
            yield _wrap_text(f"{label}: {text}", "    ")


def _format_option(name: str, option: Any) -> str:
    return (
        f"{name} (required)" if option["required"] else f"{name}={_format_value(option['default'])}"
    )


def _format_value(value: Any) -> str:
    return value if value and isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _wrap_text(text: str, subsequent_indent: str = "  ") -> str:
    width = min(shutil.get_terminal_size((100, 0)).columns, 100)
    return textwrap.fill(
        text, width, initial_indent="  ", subsequent_indent=subsequent_indent,
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip


def _find_files(kind: str, project: Path) -> dict[str, Path]:
    files = find_yaml_files(_FILE_KINDS[kind], project)
    return {
        name: path for name, path in files.items() if (kind, name) != ("compendia", _GENE_SETS_STEM)
    }


def _read_description(path: Path) -> str:
    """Return a file's description, title or opening comment, without the cost of parsing it."""
    text = _read_text(path)
    if match := _DESCRIPTION_PATTERN.search(text):
        return " ".join(match[1].split()).strip("\"'")
    comment = takewhile(lambda line: line.startswith("#"), text.splitlines())
    return " ".join(line.lstrip("# ") for line in comment)


def _read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
