"""Find plugins by name, importing only the ones that are used."""

import re
from functools import cache
from importlib import import_module
from typing import get_args

from benchbench.model.errors import InputError, format_suggestion
from benchbench.plugins.plugin import Kind, Plugin
from benchbench.plugins.registry import REGISTERED
from benchbench.utils.paths import PACKAGE_DIRECTORY

PLUGIN_DIRECTORIES: dict[Kind, str] = {
    "method": "methods",
    "source": "sources",
    "protocol": "protocols",
    "analysis": "analyses",
    "evaluator": "evaluators",
    "figure": "report/figures",
}
DECORATORS: dict[str, Kind] = {kind: kind for kind in get_args(Kind) if kind != "method"}
DECORATORS |= dict.fromkeys(["score", "test", "statistic"], "method")

_DECORATOR_PATTERN = re.compile(
    rf"^@(?:\w+\.)?register\.({'|'.join(DECORATORS)})\b(?=(.*?)^def (\w+))",
    re.MULTILINE | re.DOTALL,
)
_NAME_ARGUMENT_PATTERN = re.compile(r"""\bname\s*=\s*(?:["']([\w.+-]+)["']\s*[,)])?""")


def scan_source(text: str) -> dict[tuple[Kind, str], int]:
    """Return the line number of each plugin that a text search finds in Python source.

    Importing the file may register more plugins, such as those with computed names.
    """
    line_numbers = {}
    for match in _DECORATOR_PATTERN.finditer(text):
        name_match = _NAME_ARGUMENT_PATTERN.search(match[2].partition("\n@")[0])
        if name := name_match[1] if name_match else match[3]:
            line_numbers[DECORATORS[match[1]], name] = text.count("\n", 0, match.start()) + 1
    return line_numbers


@cache
def get_built_in_modules(kind: Kind) -> dict[str, str]:
    """Return the module name of each built-in plugin of `kind`."""
    package = "benchbench." + PLUGIN_DIRECTORIES[kind].replace("/", ".")
    return {
        name: f"{package}.{path.stem}"
        for path in sorted((PACKAGE_DIRECTORY / PLUGIN_DIRECTORIES[kind]).glob("*.py"))
        for _, name in scan_source(path.read_text(encoding="utf-8"))
    }


def list_plugin_names(kind: Kind) -> list[str]:
    return sorted(
        {
            *get_built_in_modules(kind),
            *(name for plugin_kind, name in REGISTERED if plugin_kind == kind),
        }
    )


def find_plugin(kind: Kind, name: str) -> Plugin:
    if name in get_built_in_modules(kind):
        import_module(get_built_in_modules(kind)[name])
    if (kind, name) not in REGISTERED:
        raise InputError(
            f"there is no {kind} named {name!r}. {format_suggestion(name, list_plugin_names(kind))}"
        )
    return REGISTERED[kind, name]
