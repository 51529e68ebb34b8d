"""The command that checks a method."""

from itertools import tee
from typing import Annotated

import typer
from typer import Argument, Option

from benchbench.cli.options import MethodOptions


def check(
    plugin: Annotated[
        str, Argument(help="A method's name, a Python file or a YAML declaration. Its code is run.")
    ],
    options: MethodOptions = None,
    timeout: Annotated[
        float, Option(help="Seconds after which one method run counts as a hang.")
    ] = 120,
) -> None:
    """Run the checks that the built-in methods pass. Exits with 1 if one fails."""
    from benchbench.checks.check import iter_check_results
    from benchbench.checks.report import CheckReport, iter_report_lines
    from benchbench.engine.config.config_file import parse_assignments

    method_options = parse_assignments(options or [], "--option")
    display_results, results = tee(iter_check_results(plugin, method_options, timeout))
    for line in iter_report_lines(display_results):
        print(line, flush=True)
    raise typer.Exit(0 if CheckReport(tuple(results)) else 1)
