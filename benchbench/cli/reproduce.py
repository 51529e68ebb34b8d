"""The command that regenerates papers."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from benchbench.cli.options import Jobs


def reproduce(
    target: Annotated[
        str, Argument(metavar="all|PAPER[/ITEM]", help="Such as hanzelmann2013/fig2.")
    ],
    quick: Annotated[
        bool, Option("--quick", help="Run at a small size, which decides no claim.")
    ] = False,
    out: Annotated[
        Path | None, Option(help="By default runs/papers, or runs/papers-quick.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Redraw the papers' figures and evaluate their claims. An interrupted run resumes."""
    from benchbench.papers.reproduce import reproduce

    reproduction = reproduce(target, quick=quick, out=out, jobs=jobs)
    print(reproduction)
    raise typer.Exit(1 if reproduction.failed else 0)
