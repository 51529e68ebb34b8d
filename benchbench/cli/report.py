"""The command that redraws a run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from benchbench.cli.options import PluginFiles


def report(
    directory: Annotated[Path, Argument(metavar="RUN_DIR", help="Run directory.")],
    config: Annotated[
        str | None, Option(help="Take the evaluators, figures and formats from this config.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change one, as in 'evaluators=[power, auc]'."),
    ] = None,
    plugins: PluginFiles = None,
) -> None:
    """Rebuild a run's tables, figures and report, or add new ones, without running a method."""
    from benchbench.api.redraw import redraw
    from benchbench.engine.config.config_file import parse_assignments

    overrides = parse_assignments(assignments or [], "--set")
    print(redraw(directory, config=config, set=overrides, plugins=plugins or ()))
