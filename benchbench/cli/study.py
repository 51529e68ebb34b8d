"""The commands `enrich` and `score`, which apply one method to a user's files."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from benchbench.api.settings import ENRICH_SETTINGS, READ_SETTINGS, SCORE_SETTINGS
from benchbench.cli.options import MethodOptions, add_options
from benchbench.io.protection import protect_inputs
from benchbench.io.writing.suffixes import SCORE_SUFFIXES, TABLE_SUFFIXES


@add_options(ENRICH_SETTINGS)
def enrich(
    *,
    out: Annotated[Path, Option(help="Table to write: .tsv, .csv, .xlsx or .parquet.")],
    options: MethodOptions = None,
    **arguments: Any,
) -> None:
    """Test gene sets for a difference between groups, or under any linear design."""
    from benchbench.api.enrich import enrich
    from benchbench.model.results import DEFAULT_ALPHA

    table = _run_and_write(enrich, TABLE_SUFFIXES, out, options, **arguments)
    if "fdr" in table:
        untested_count = table["p_value"].isna().sum()
        note = f"; {untested_count:,} could not be tested (see the column `note`)"
        print(
            f"{(table['fdr'] < DEFAULT_ALPHA).sum():,} of {len(table):,} sets have an FDR under "
            f"{DEFAULT_ALPHA}{note if untested_count else ''}."
        )


@add_options(SCORE_SETTINGS, ["group", "case", "control", "block", "design", "contrast"])
def score(*, options: MethodOptions = None, **arguments: Any) -> None:
    """Score gene sets in each sample."""
    from benchbench.api.score import write_scores

    function = partial(write_scores, out=arguments["out"])
    _run_and_write(function, SCORE_SUFFIXES, options=options, **arguments)


@protect_inputs()
def _run_and_write(
    function: Callable[..., Any],
    suffixes: Sequence[str],
    out: Path,
    options: list[str] | None,
    **arguments: Any,
) -> Any:
    """Call `function`, then write its audit and, unless it did so itself, its table."""
    from benchbench.api.output_paths import validate_output_files
    from benchbench.engine.config.config_file import parse_assignments
    from benchbench.io.writing.tables import write_audit, write_table
    from benchbench.model.audit import Audit

    method_options = parse_assignments(options or [], "--option")
    audit = Audit()
    audit_file = out.with_name(f"{out.name}.audit.tsv")
    extra_outputs = {
        name: path for name in ("report", "gene_table") if (path := arguments.pop(name, None))
    }
    outputs = {"out": out, "audit": audit_file, **extra_outputs}
    validate_output_files(outputs, arguments, method_options, suffixes)
    read_options = {name: arguments.pop(name) for name in READ_SETTINGS if name in arguments}
    table = function(
        options=method_options, read_options=read_options, audit=audit, **extra_outputs, **arguments
    )
    if table is not None:
        write_table(table, out)
    write_audit(audit, audit_file)
    print(audit, file=sys.stderr)
    print(f"Wrote {', '.join(map(str, [out, *extra_outputs.values()]))} and {audit_file}.")
    return table
