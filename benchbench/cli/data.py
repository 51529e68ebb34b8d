"""`benchbench data`: list, fetch, verify and export the real datasets and gene sets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchbench.model.errors import UnavailableError, format_examples
from benchbench.utils.paths import get_cache_directory

if TYPE_CHECKING:
    from benchbench.api.public_data import DataStatus

app = typer.Typer(
    help="List, fetch, verify and export real datasets and gene sets.", no_args_is_help=True
)

Names = Annotated[
    list[str] | None,
    typer.Argument(
        help="Compendia (geo2kegg), datasets (geo2kegg/GSE1297), collections of sets (go_bp) or "
        "catalogue files. By default, everything.",
        show_default=False,
    ),
]


@app.command("list")
def list_items(names: Names = None) -> None:
    """List the data and its cache status. With names, also list datasets, credit and terms."""
    from benchbench.api.public_data import list_data

    items = list_data(names or (), Path.cwd())
    groups = [(parent, list(group)) for parent, group in groupby(items, lambda item: item.parent)]
    if names:
        for parent, members in groups:
            fields = [
                (parent.name, parent.title),
                ("Credit", parent.credit),
                ("Terms", parent.terms),
            ]
            typer.echo("\n".join(f"{label}: {text}" for label, text in fields if text))
            _print_table(
                ["name", "ready", "data", "ids", "disease"],
                [
                    [item.name, "yes" if item.is_ready else "no",
                     *(getattr(item.entry, key, "") or "" for key in ("data", "ids", "disease"))]
                    for item in members
                ],
            )  # fmt: skip
    else:
        _print_table(
            ["name", "kind", "ready", "title"],
            [
                [parent.name, members[0].kind,
                 f"{sum(item.is_ready for item in members)} of {len(members)}", parent.title]
                for parent, members in groups
            ],
        )  # fmt: skip
    typer.echo(f"Cache: {get_cache_directory()}")


@app.command()
def fetch(
    names: Names = None,
    allow_missing: Annotated[
        bool, typer.Option("--allow-missing", help="Succeed even if some data is unavailable.")
    ] = False,
) -> None:
    """Download and convert data, so that later runs need no network. Repairs damaged files."""
    from benchbench.api.public_data import fetch_data

    statuses = _print_statuses(fetch_data(names or (), Path.cwd()))
    missing = [status.name for status in statuses if status.state == "unavailable"]
    if missing and not allow_missing:
        raise UnavailableError(
            f"{len(missing)} of {len(statuses)} are unavailable: {format_examples(missing)}."
        )


@app.command()
def verify(names: Names = None) -> None:
    """Check the cached files against their checksums. Exits with 1 if any is damaged."""
    from benchbench.api.public_data import verify_data

    statuses = _print_statuses(verify_data(names or (), Path.cwd()))
    if damaged := [status.name for status in statuses if status.state == "damaged"]:
        typer.echo(f"To repair, run `benchbench data fetch` on: {' '.join(damaged)}")
        raise typer.Exit(1)


@app.command()
def export(
    name: Annotated[
        str, typer.Argument(help="A study (airway, geo2kegg/GSE1297) or a collection of sets.")
    ],
    out: Annotated[Path, typer.Option(help="Output directory.")],
) -> None:
    """Save a study or a collection of sets as ordinary tab-separated files."""
    from benchbench.api.export import export_data

    for path in export_data(name, out, Path.cwd()):
        typer.echo(f"Wrote {path}")


def _print_statuses(statuses: Iterable[DataStatus]) -> list[DataStatus]:
    printed_statuses = []
    for status in statuses:
        typer.echo(f"{status.state:<13}{status.name}  {status.detail}".rstrip())
        printed_statuses.append(status)
    counts = Counter(status.state for status in printed_statuses)
    typer.echo(", ".join(f"{count} {state}" for state, count in counts.items()) + ".")
    return printed_statuses


def _print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    table.columns[0].no_wrap = True  # Names are typed in configs, so other columns shrink first.
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print(table, "")
