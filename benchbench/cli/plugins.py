"""The commands that show plugins and start a project."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from benchbench.utils.operating_system import format_shell_command


def list_plugins(
    kind: Annotated[
        str | None,
        Argument(
            help="methods, sources, protocols, analyses, evaluators, figures, configs, scenarios "
            "or compendia."
        ),
    ] = None,
    name: Annotated[str | None, Argument(help="One of them, to show in full.")] = None,
) -> None:
    """Show the plugins and shipped files that a config can name, with this project's own."""
    from benchbench.api.listing import format_listing

    print(format_listing(kind, name, Path.cwd()))


def init(directory: Annotated[Path, Argument(help="Project directory.")]) -> None:
    """Start a project with one plugin and one config. It overwrites nothing."""
    from benchbench.api.init import init_project

    print(*(f"Wrote {path}" for path in init_project(directory)), sep="\n")
    print(
        f"\nNext:\n  {format_shell_command(['cd', str(directory)])}\n"
        "  benchbench check methods/my_method.py\n"
        "  benchbench run configs/compare.yaml"
    )
