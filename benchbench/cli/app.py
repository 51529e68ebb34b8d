"""The typer application with all commands."""

from collections import Counter
from functools import partial
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from benchbench import __version__
from benchbench.cli import advise, check, data, plugins, report, reproduce, run, study
from benchbench.model.errors import InputError

_REPEATED_OPTION_HINTS = {
    "--block": " To allow for several columns, use --design '~ batch + sex + group'."
}


class _Command(TyperCommand):
    """A command that rejects a repeated option, whose last value would otherwise win silently."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for option, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                hint = _REPEATED_OPTION_HINTS.get(option.opts[0], "")
                raise InputError(f"{option.opts[0]} takes one value, and was given {count}.{hint}")
        return super().parse_args(ctx, args)


app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(is_requested: bool) -> None:
    if is_requested:
        print(f"benchbench {__version__}")
        raise typer.Exit


@app.callback()
def benchbench(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Benchmark gene set enrichment methods on simulated and real data."""


command = partial(app.command, cls=_Command)
command()(run.run)
command()(reproduce.reproduce)
command()(report.report)
command()(study.enrich)
command()(study.score)
command()(advise.advise)
command()(check.check)
command("list")(plugins.list_plugins)
command()(plugins.init)
command()(run.replay)
command()(run.schema)
app.add_typer(data.app, name="data")
