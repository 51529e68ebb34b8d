"""The commands that run a config."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from benchbench.api.settings import RUN_SETTINGS
from benchbench.cli.options import Jobs, PluginFiles

_HELP = {name: setting.help for name, setting in RUN_SETTINGS.items()}


def run(
    config: Annotated[str, Argument(help=_HELP["config"])],
    out: Annotated[Path | None, Option(help=_HELP["out"])] = None,
    jobs: Jobs = None,
    seed: Annotated[int | None, Option(help=_HELP["seed"])] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help=_HELP["set"]),
    ] = None,
    add: Annotated[
        list[str] | None,
        Option(metavar="FILE_OR_NAME", help=_HELP["add"]),
    ] = None,
    allow_missing: Annotated[bool, Option("--allow-missing", help=_HELP["allow_missing"])] = False,
    backend: Annotated[
        str | None, Option(metavar="joblib|dask", help="Overrides the config's backend.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    is_dry_run: Annotated[
        bool, Option("--dry-run", help="Only estimate the remaining work, time and disk space.")
    ] = False,
) -> None:
    """Run a benchmark. A repeated run computes only what is missing or changed."""
    from benchbench.api.cores import resolve_core_count
    from benchbench.api.dry_run import estimate_run
    from benchbench.api.run import load_config, run
    from benchbench.engine.config.config_file import parse_assignments

    overrides = parse_assignments(assignments or [], "--set")
    overrides |= {"backend": "dask", "scheduler": scheduler} if scheduler else {}
    overrides |= {"backend": backend} if backend else {}
    if is_dry_run:
        _, validated_config, directory = load_config(config, out, seed, overrides, add or ())
        print(estimate_run(validated_config, directory, resolve_core_count(jobs), allow_missing))
        return
    result = run(
        config,
        out=out,
        jobs=jobs,
        seed=seed,
        set=overrides,
        add=add or (),
        allow_missing=allow_missing,
    )
    print(result)
    raise typer.Exit(1 if result.failed_calls else 0)


def replay(
    directory: Annotated[Path, Argument(help="Run directory.")],
    trial: Annotated[str, Argument(help="The trial's key, from failures.tsv.")],
    method: Annotated[str, Argument(help="The method's label.")],
    plugins: PluginFiles = None,
) -> None:
    """Repeat one method run in the foreground, to see its full error."""
    from benchbench.api.replay import replay

    print(replay(directory, trial, method, plugins or ()).to_string(index=False, max_rows=40))


def schema() -> None:
    """Print the JSON Schema of configs, for an editor."""
    import json

    from benchbench.engine.config.json_schema import build_config_schema

    print(json.dumps(build_config_schema(), indent=1))
