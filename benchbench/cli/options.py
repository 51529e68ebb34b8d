"""Command-line options, generated from the tables of `benchbench.api.settings`."""

import inspect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Option

from benchbench.api.settings import READ_SETTINGS, RUN_SETTINGS, Setting
from benchbench.io.read_options import get_literal_choices

Jobs = Annotated[int | None, Option(help=RUN_SETTINGS["jobs"].help)]
MethodOptions = Annotated[
    list[str] | None, Option("--option", metavar="KEY=VALUE", help="An option of the method.")
]
PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="A plugin file outside your project that may be run."),
]

_PYTHON_ONLY = ("audit", "method_options", "obsm", "quiet", "read_options", "time", "event")


def add_options[F: Callable[..., Any]](
    settings: Mapping[str, Setting], exclude: Collection[str] = ()
) -> Callable[[F], F]:
    """Return a decorator that gives a command an option for each setting that it does not declare.

    The command receives their values in its final `**arguments`.
    """

    def decorate(command: F) -> F:
        *declared, _ = inspect.signature(command).parameters.values()
        omitted = {*_PYTHON_ONLY, *exclude, *(parameter.name for parameter in declared)}
        generated = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=setting.default,
                annotation=_build_annotation(name, setting),
            )
            for name, setting in settings.items()
            if name not in omitted
        ]
        # `--help` lists the input files first and the read options last.
        parameters = sorted(
            [*declared, *generated],
            key=lambda p: (p.name not in ("expr", "samples", "sets"), p.name in READ_SETTINGS),
        )
        vars(command)["__signature__"] = inspect.Signature(parameters)
        return command

    return decorate


def _build_annotation(name: str, setting: Setting) -> Any:
    """Return the annotation from which typer builds the option of `setting`."""
    if setting.annotation is bool:
        return Annotated[bool, Option(f"--{name.replace('_', '-')}", help=setting.help)]
    types = get_args(setting.annotation) or (setting.annotation,)
    choices = {str(choice).lower(): choice for choice in get_literal_choices(setting.annotation)}

    def parse_choice(text: str | None) -> Any:
        """Convert `text`. The library reports an invalid choice."""
        if text and int in types and text.isdecimal():
            return int(text)
        return text and choices.get(text.lower(), text)

    if choices:
        metavar = "|".join(
            [*choices, *(["FILE"] if Path in types else []), *(["NUMBER"] if int in types else [])]
        )
        option = Option(metavar=metavar, help=setting.help, callback=parse_choice)
        return Annotated[str | None, option]
    value_type = Path if Path in types else str if str in types else int
    return Annotated[value_type | None, Option(help=setting.help)]
