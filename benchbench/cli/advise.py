"""The command `advise`, which recommends methods for a user's files."""

from typing import Annotated, Any

import typer
from typer import Option

from benchbench.api.settings import ADVISE_SETTINGS, DEFAULT_ADVICE_METHODS
from benchbench.cli.options import add_options

_METHODS_HELP = f"{ADVISE_SETTINGS['methods'].help} For example 'fry, {{camera: {{ranks: true}}}}'."


@add_options(ADVISE_SETTINGS)
def advise(
    *,
    methods: Annotated[list[str] | None, Option(metavar="A,B,...", help=_METHODS_HELP)] = None,
    **arguments: Any,
) -> None:
    """Find out which methods can be trusted on your data, and get their results."""
    from benchbench.advice.advise import advise
    from benchbench.io.yaml import parse_yaml

    entries = parse_yaml(f"[{', '.join(methods or DEFAULT_ADVICE_METHODS)}]", "--methods").data
    advice = advise(methods=entries, **arguments)
    print(f"\n{advice}")
    raise typer.Exit(1 if advice.failed_calls else 0)
