"""Build the sections of a run's report.html."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from benchbench.engine.config.experiment import MISSING_RESULT_METRICS, FigureEntry, Outputs
from benchbench.engine.evaluate.averages import METRIC_COLUMNS
from benchbench.engine.evaluate.grouping import group_by_settings
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.io.yaml import dump_yaml
from benchbench.report.figure_result import FigureResult
from benchbench.report.leaderboard.sentences import DECISION_RULES, join_names
from benchbench.report.metric_metadata import get_metric_metadata
from benchbench.report.pages.failures import NOT_APPLICABLE
from benchbench.report.pages.findings import compute_findings
from benchbench.report.pages.methods_paragraph import build_methods_paragraphs
from benchbench.report.pages.page import (
    Facts,
    Finding,
    Findings,
    PageElement,
    Picture,
    Table,
    Text,
    render_page,
)
from benchbench.report.pages.studies import STUDIES_FILE, compute_study_values, iter_study_tables
from benchbench.report.pages.wide_table import pivot_estimates
from benchbench.report.rendering import render_without_notes
from benchbench.report.run_tables import RunTables

# A larger table is not embedded in the page.
_MAX_EMBEDDED_BYTES = 30_000_000
_REPLAY_HINT = (
    "Run a replay command in this page's directory. For a local plugin, add --plugin and its file."
)


def render_run_page(
    run_directory: RunDirectory,
    outputs: Outputs,
    tables: RunTables,
    figure_elements: Sequence[PageElement],
    leading_elements: Sequence[PageElement],
) -> str:
    """Return the report.

    `leading_elements` are figures with their own findings, such as a leaderboard.
    """
    manifest = run_directory.manifest
    lead = [manifest["description"], manifest["coverage"] and f"On {manifest['coverage']}."]
    failures = _read_table(run_directory, "failures.tsv").astype({"count": int})
    failures["replay"] = failures["replay"].map(_make_command_relative)
    paragraphs, references = build_methods_paragraphs(manifest, outputs)
    studies = compute_study_values(run_directory, tables)
    sections: dict[str, Sequence[PageElement]] = {
        "Findings": [
            *(
                [Findings(missing_result_findings)]
                if (
                    missing_result_findings := list(
                        _iter_missing_result_findings(manifest, failures, tables)
                    )
                )
                else []
            ),
            *(leading_elements or _iter_default_findings(outputs, tables)),
        ],
        "Tables": list(_iter_tables(run_directory, tables)),
        "Figures": figure_elements,
        "Studies": list(iter_study_tables(studies)),
        "Failures": [
            Table(
                failures.loc[:, (failures != "").any()],
                "Method runs with no result",
                _REPLAY_HINT * any(failures["replay"]),
                "failures.tsv",
            )
            if len(failures)
            else Text("Every method run gave a result.")
        ],
        "Input audit": list(_iter_audit_elements(run_directory)),
        "Methods": [
            *(Text(paragraph, "quote") for paragraph in paragraphs),
            Facts(
                {f"[{number}]": reference for number, reference in enumerate(references, start=1)}
            ),
        ],
        "Provenance": list(_iter_provenance_elements(run_directory)),
    }
    files: dict[str, bytes | pd.DataFrame] = {
        name: path.read_bytes()
        for name in manifest["files"]
        if name.endswith(".tsv") and not name.startswith("figures/")
        if name != "failures.tsv" or len(failures)
        if (path := run_directory.path / name).is_file()
        and path.stat().st_size < _MAX_EMBEDDED_BYTES
    }
    files |= {STUDIES_FILE: studies} if len(studies) else {}
    return render_page(manifest["name"], lead, sections, files)


def build_figure_elements(
    run_directory: RunDirectory, entry: FigureEntry, result: FigureResult, files: Sequence[str]
) -> list[PageElement]:
    """Return the page elements of a figure whose `files` have already been written."""
    contents = {
        PurePosixPath(name).name: (run_directory.path / name).read_bytes() for name in files
    }
    metric = entry.configured.options.get("metric")
    subject = get_metric_metadata(metric).heading if isinstance(metric, str) else entry.name
    interpretation = get_metric_metadata(metric).interpretation if isinstance(metric, str) else ""
    notes = " ".join(filter(None, [interpretation, *result.notes]))
    if result.figure is None:
        tables = result.tables.items()
        table_elements = [
            Table(table, name or entry.title or entry.name, notes) for name, table in tables
        ]
        return [*table_elements, Picture("", contents)]
    # A title is drawn in the image, so the heading does not repeat it.
    heading = entry.name if entry.title or entry.name != metric else subject
    picture = Picture(
        heading, contents, entry.title or subject, notes, render_without_notes(result.figure)
    )
    return [
        picture,
        *(Table(table, name, is_collapsed=True) for name, table in result.tables.items()),
    ]


def _iter_default_findings(outputs: Outputs, tables: RunTables) -> Iterator[PageElement]:
    if findings := compute_findings(outputs.evaluators, tables):
        yield Findings(findings)
    rules = " ".join(["Estimates are given ± one standard error.", *DECISION_RULES])
    yield Text(rules if findings else "These results are in the tables.", "note")


def _iter_missing_result_findings(
    manifest: Mapping[str, Any], failures: pd.DataFrame, tables: RunTables
) -> Iterator[Finding]:
    if missing_datasets := manifest["missing_datasets"]:
        yield Finding(
            f"The results rest on {manifest['coverage']}. These are unavailable: "
            f"{join_names(missing_datasets, 24)}; see Input audit.",
            is_warning=True,
        )
    is_skip = failures["kind"] == NOT_APPLICABLE
    for rows, outcome in [(failures[~is_skip], "failed"), (failures[is_skip], "did not apply")]:
        counts = rows.groupby("method", sort=False)["count"].sum()
        if len(counts):
            parts = (f"{method} on {count:,}" for method, count in counts.items())
            text = (
                f"Some methods {outcome}: {join_names(parts)} of the trials. Their estimates "
                f"rest on "
            )
            text += "the other trials, and are not ranked where some are missing; see Failures."
            yield Finding(text, is_warning=True)
    methods = tables.metrics.loc[tables.metrics["metric"] == "untested_sets", "method"]
    if len(methods):
        yield Finding(
            f"Some sets were not tested by {join_names(methods.unique())}; see untested_sets."
        )


def _iter_tables(run_directory: RunDirectory, tables: RunTables) -> Iterator[Table]:
    columns = [*tables.settings, *METRIC_COLUMNS]
    metrics = tables.metrics.drop(columns="published", errors="ignore")
    summary_rows = metrics.loc[metrics.drop(columns=columns).isna().all(axis=1), columns]
    note = "Estimates ± one standard error; NA is no value. Click a heading to sort."
    for (name,), rows in group_by_settings(summary_rows, ["experiment"]).items():
        settings = [
            setting for setting in tables.settings if setting not in ("experiment", "coverage")
        ]
        row_keys = [*(setting for setting in settings if rows[setting].notna().any()), "method"]
        sorted_rows = rows.sort_values(
            "metric", key=lambda names: names.isin(MISSING_RESULT_METRICS), kind="stable"
        )
        yield Table(
            pivot_estimates(sorted_rows, row_keys, ["metric"]),
            name or "Metrics",
            note,
            "metrics.tsv",
        )
    if len(tables.differences):
        note = (
            "Method minus other on the same trials, with a 95% interval and an unadjusted p-value."
        )
        yield Table(tables.differences, "Paired differences", note, "differences.tsv", True)
    for name in run_directory.manifest["files"]:
        if name.startswith("tables/") and name.endswith(".tsv"):
            table = _read_table(
                run_directory, name, text_columns=["method", "other", "set", "sample"]
            )
            yield Table(table, PurePosixPath(name).stem, file=name, is_collapsed=True)


def _iter_audit_elements(run_directory: RunDirectory) -> Iterator[PageElement]:
    if missing_datasets := run_directory.manifest["missing_datasets"]:
        table = pd.DataFrame(missing_datasets.items(), columns=["dataset", "reason"])
        yield Table(table, f"Missing datasets: the run has {run_directory.manifest['coverage']}")
    if "audit.tsv" not in run_directory.manifest["files"]:
        yield Text("The data were simulated, so no input was read or dropped.")
        return
    notes = _read_table(run_directory, "audit.tsv").drop(columns="id").drop_duplicates()
    notes = notes if notes["dataset"].any() else notes.drop(columns="dataset")
    yield Table(notes, "What was read and dropped", file="audit.tsv")


def _iter_provenance_elements(run_directory: RunDirectory) -> Iterator[PageElement]:
    manifest = run_directory.manifest
    yield Facts(
        {
            "Seed": manifest["seed"],
            "Versions": ", ".join(" ".join(version) for version in manifest["versions"].items()),
            "Platform": manifest["platform"],
            "To run it again, in this page's directory": "benchbench run config.yaml --out again"
            + (" --allow-missing" if manifest["missing_datasets"] else ""),
        }
    )
    if checksums := manifest["data_checksums"]:
        table = pd.DataFrame(checksums.items(), columns=["dataset", "checksum"])
        yield Table(table, "Checksums of the data", is_collapsed=True)
    yield Text(dump_yaml(manifest["config"]), "code", "config.yaml, with every default filled in")


def _make_command_relative(replay: str) -> str:
    """Return the replay command with `.` as the run directory."""
    # The run may come from another platform, so accept both POSIX and Windows quoting.
    return re.sub(r"""^(benchbench replay )(?:'[^']*'|"[^"]*"|[^ '"])+""", r"\1.", replay)


def _read_table(
    run_directory: RunDirectory, name: str, text_columns: Sequence[str] | None = None
) -> pd.DataFrame:
    """Read a TSV file of the run. By default, every column is read as text."""
    return pd.read_csv(
        run_directory.get_verified_path(name),
        sep="\t",
        dtype=str if text_columns is None else dict.fromkeys(text_columns, str),
        na_values=[] if text_columns is None else ["NA"],
        keep_default_na=False,
    )
