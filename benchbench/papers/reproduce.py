"""Run the items of papers, and evaluate their claims."""

import logging
import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from benchbench import __version__
from benchbench.api.cores import resolve_core_count
from benchbench.api.run import run_config
from benchbench.api.stored_run import Run
from benchbench.engine.config.config_file import ConfigFile, open_config
from benchbench.engine.config.experiment import Config, Outputs
from benchbench.engine.config.validation import check_config
from benchbench.engine.plan.numbering import make_plan
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.model.errors import InputError, UnavailableError, format_examples
from benchbench.papers.directory import PapersDirectory
from benchbench.papers.evaluation import ClaimResult, evaluate_claim
from benchbench.papers.item import CLAIM_COLUMNS, NOTE_COLUMNS, ClaimRow, PaperItem, read_item
from benchbench.papers.observations import ItemResults
from benchbench.papers.paper import Paper, discover_papers, select_items
from benchbench.papers.record import FormattedTable, ItemRecord
from benchbench.papers.rules import VERDICTS
from benchbench.plugins.options import parse_plugin_entry
from benchbench.report.drawing import draw_figures
from benchbench.report.pages.local_paths import strip_directories
from benchbench.report.run_tables import RunTables
from benchbench.utils.formatting import format_settings

_QUICK_RUN_NOTICE = "Quick run, not at the paper's size."

_log = logging.getLogger("benchbench")


@dataclass(frozen=True, eq=False)
class Reproduction:
    """The result of `reproduce`.

    Attributes
    ----------
    folder : pathlib.Path
        The output directory. It may also contain items of earlier runs.
    quick : bool
        Whether the items ran at a reduced size.
    records : dict
        The record of each requested item, by ``PAPER/ITEM``.

    Examples
    --------
    >>> import benchbench as bb
    >>> reproduction = bb.reproduce("hanzelmann2013/fig2", quick=True)  # doctest: +SKIP
    >>> reproduction.failed  # doctest: +SKIP
    []
    """

    folder: Path
    quick: bool
    records: dict[str, ItemRecord]

    @property
    def claims(self) -> pd.DataFrame:
        """One row per claim, with the columns of claims.tsv and then those of claim_notes.tsv."""
        rows = [row for record in self.records.values() for row in record.claims]
        return pd.DataFrame(rows, columns=[*CLAIM_COLUMNS, *NOTE_COLUMNS])

    @property
    def failed(self) -> list[str]:
        """The items with an error or failed method runs. Unavailable data is not a failure."""
        return [name for name, record in self.records.items() if record.failed]

    def __str__(self) -> str:
        counts = {
            name: {v: sum(row["verdict"] == v for row in record.claims) for v in VERDICTS}
            | {"seconds": round(record.seconds)}
            for name, record in self.records.items()
        }
        lines = [pd.DataFrame(counts).T.to_string(), ""]
        lines += [
            f"{name}: {record.problem}" for name, record in self.records.items() if record.problem
        ]
        lines += (
            [f"{_QUICK_RUN_NOTICE} Items of reduced size decide no claim."] if self.quick else []
        )
        names = ("report.html", "README.md", "claims.tsv")
        return "\n".join([*lines, *(f"  {self.folder / name}" for name in names)])


def reproduce(
    target: str = "all",
    *,
    quick: bool = False,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> Reproduction:
    """Reproduce the figures of published benchmarks, and evaluate their claims.

    Only results that are missing from `out` are computed.

    Parameters
    ----------
    target : str, default "all"
        ``"all"``, a paper, or one item, such as ``"hanzelmann2013/fig2"``.
    quick : bool, default False
        Run every item at a reduced size, which leaves its claims undecided.
    out : path-like, optional
        The output directory: by default ``runs/papers``, or ``runs/papers-quick`` with `quick`.
        Large files go to its subdirectory ``work``.
    jobs : int, optional
        The number of cores, by default all. Results do not depend on it.
    quiet : bool, default False
        Suppress progress messages.

    Returns
    -------
    Reproduction
        The verdict on each claim, and the items that failed.

    Examples
    --------
    >>> import benchbench as bb
    >>> reproduction = bb.reproduce("hanzelmann2013/fig2")  # doctest: +SKIP
    >>> reproduction.claims[["claim", "published", "ours", "verdict"]]  # doctest: +SKIP
    """
    papers = discover_papers(Path.cwd())
    n_jobs = resolve_core_count(jobs)
    items = select_items(target, papers)
    directory = PapersDirectory(
        Path(out or Path("runs", "papers-quick" if quick else "papers")), quick
    )
    records = {}
    with directory.lock():
        for paper, item in items:
            records[f"{paper.name}/{item}"] = _ItemRunner(directory, paper, n_jobs, quiet).run_item(
                item
            )
            directory.write_index(papers)
    return Reproduction(directory.path, quick, records)


@dataclass
class _ItemRunner:
    """Run one item, and the configs that test suspected causes of its unconfirmed claims."""

    directory: PapersDirectory
    paper: Paper
    n_jobs: int
    quiet: bool
    has_computed: bool = False

    def run_item(self, name: str) -> ItemRecord:
        directory = self.directory
        paper = self.paper
        cores = f"{self.n_jobs} core{'s' if self.n_jobs > 1 else ''}"
        previous_record = directory.read_record(paper, name)
        item = None
        record = ItemRecord(machine=f"benchbench {__version__} on {cores} ({platform.machine()})")
        files: dict[str, Path] = {}
        try:
            file = open_config(paper.get_config_path(name))
            item, record.description = read_item(file), file.document.data.get("description", "")
            with directory.track_time(paper, name):
                item, config, run = self._run_config(name)
                self._evaluate_claims(record, item, run)
            record.description = run.manifest["description"]
            record.text_tables = _build_text_tables(config.outputs, run)
            output_files = [path for path in run.manifest["files"] if path.startswith("figures/")]
            output_files += ["metrics.tsv"] if len(run.metrics) else []
            files = {Path(path).name: run.folder / path for path in output_files}
        except Exception as error:  # an error in one item must not stop the others
            reason = self._record_failure(record, name, error)
            record.problem = f"Not run. {reason}"
            if item:
                result = ClaimResult("not_run", reason.splitlines()[0])
                record.data = item.data
                record.claims = [item.build_claim_row(claim, result) for claim in item.claims]
        if record.problem and not self.quiet:
            print(f"{paper.name}/{name}: {record.problem}", file=sys.stderr)
        if previous_record and not self.has_computed:
            record.seconds = previous_record.seconds
            record.machine = previous_record.machine or record.machine
        elif timed_record := directory.read_record(paper, name):
            record.seconds = timed_record.seconds
        return directory.write_item(paper, name, record, files)

    def _run_config(self, name: str) -> tuple[PaperItem, Config, Run]:
        work_directory = self.directory.work_directory / self.paper.name
        stamp = RunDirectory(work_directory / name).manifest.get("finished")
        had_computed = self.has_computed
        self.has_computed = True
        item, config = _prepare_item(self.paper.get_config_path(name), self.directory.quick)
        store = work_directory / "_results"
        published = item.list_published_values()
        run = run_config(
            config, work_directory / name, self.n_jobs, True, self.quiet, store, published
        )
        self.has_computed = had_computed or stamp != run.manifest["finished"]
        return item, config, run

    def _evaluate_claims(self, record: ItemRecord, item: PaperItem, run: Run) -> None:
        record.claims = self._build_claim_rows(item, item, run)
        coverage = run.manifest["coverage"]
        data = "partial" if coverage and item.data == "original" else item.data
        record.data = f"{data} ({coverage})" if coverage else data
        record.notes = [*item.notes, *map(strip_directories, _describe_missing_results(run))]
        problems = [f"{run.failed_calls:,} method runs failed."] if run.failed_calls else []
        if invalid_rows := [row for row in record.claims if row["is_mistake"]]:
            names = format_examples(row["claim"] for row in invalid_rows)
            problems.append(f"Claims that match no result: {names}. {invalid_rows[0]['basis']}")
        record.problem, record.failed = " ".join(problems), bool(problems)
        for test in dict.fromkeys(filter(None, (row["cause_test"] for row in record.claims))):
            self._run_cause_test(record, item, test)

    def _run_cause_test(self, record: ItemRecord, item: PaperItem, test: str) -> None:
        """Evaluate the claims with this suspected cause again, on the config `test`."""
        rows = {row["claim"]: row for row in record.claims if row["cause_test"] == test}
        affected_item = replace(
            item, claims=tuple(claim for claim in item.claims if claim.id in rows)
        )
        try:
            test_item, _, run = self._run_config(test)
            if run.failed_calls:
                raise InputError(f"{run.failed_calls:,} method runs failed.")
            retest_rows = self._build_claim_rows(affected_item, test_item, run)
        except Exception as error:  # the item's verdicts remain valid
            reason = self._record_failure(record, test, error)
            record.problem = f"{record.problem} The test {test} was not run. {reason}".strip()
            retest_rows = [
                item.build_claim_row(claim, ClaimResult("not_run", reason))
                for claim in affected_item.claims
            ]
        for row in retest_rows:
            basis = "The test does not cover this claim." if row["is_mistake"] else row["basis"]
            rows[row["claim"]] |= {"retest": row["verdict"], "retest_basis": basis}

    def _build_claim_rows(
        self, claims_item: PaperItem, run_item: PaperItem, run: Run
    ) -> list[ClaimRow]:
        results = ItemResults(run.estimates, run.values)
        is_reduced = self.directory.quick and bool(run_item.quick)
        rows = [
            claims_item.build_claim_row(
                claim, evaluate_claim(claim, results, run_item.data, is_reduced), is_reduced
            )
            for claim in claims_item.claims
        ]
        return [row | {"basis": strip_directories(row["basis"])} for row in rows]

    def _record_failure(self, record: ItemRecord, name: str, error: Exception) -> str:
        """Mark `record` as failed, unless data is only unavailable. Return the reason."""
        if isinstance(error, UnavailableError):
            return strip_directories(f"Its data is unavailable: {error}")
        record.failed, is_expected = True, isinstance(error, InputError)
        if not (self.quiet or is_expected):
            _log.exception("%s/%s failed.", self.paper.name, name)
        kind = "" if is_expected else f"{type(error).__name__}: "
        return strip_directories(f"It failed: {kind}{error}")


def _prepare_item(path: Path, quick: bool) -> tuple[PaperItem, Config]:
    """Load the item with its `original` overrides if that data is available, else without."""
    item = read_item(open_config(path))

    def load_item(overrides: Mapping[str, Any]) -> tuple[PaperItem, Config]:
        file = open_config(path, {**overrides, **(item.quick if quick else {})})
        file.document.data.setdefault("name", f"{item.paper} {item.name}")
        file.document.data.setdefault("formats", ["png", "svg", "pdf"])
        if quick and item.quick:
            _mark_as_quick(file, item.quick)
        return read_item(file), check_config(file)

    if item.original:
        with suppress(UnavailableError):
            original_item, config = load_item({"data": "original", **item.original})
            make_plan(config)
            return original_item, config
    return load_item({})


def _mark_as_quick(file: ConfigFile, overrides: Mapping[str, Any]) -> None:
    keys = file.document.data
    full_description = (
        f" At the paper's size it shows: {keys['description']}" if "description" in keys else ""
    )
    keys["description"] = (
        f"{_QUICK_RUN_NOTICE} It has {format_settings(overrides, 'all')}.{full_description}"
    )
    for index, entry in enumerate(keys.get("figures") or []):
        name, options = parse_plugin_entry(entry, "figure")
        title = f"{_QUICK_RUN_NOTICE} {options.get('title', '')}".strip()
        keys["figures"][index] = {name: options | {"title": title}}


def _build_text_tables(outputs: Outputs, run: Run) -> dict[str, list[FormattedTable]]:
    """Return the tables of the run's figures that have no image, by figure name."""
    paths = [Path(name) for name in run.manifest["files"] if name.startswith("figures/")]
    names = {path.stem for path in paths if path.suffix == ".md"}
    names -= {path.stem for path in paths if path.suffix in (".png", ".svg")}
    if not names:
        return {}
    entries = tuple(entry for entry in outputs.figures if entry.name in names)
    run_tables = RunTables.read(RunDirectory(run.folder))
    return {
        entry.name: [
            FormattedTable(
                title=heading or entry.name,
                columns=list(map(str, frame.columns)),
                rows=frame.map(str).to_numpy().tolist(),
                note=" ".join(filter(None, [entry.title, *figure.notes])),
            )
            for heading, frame in figure.tables.items()
        ]
        for entry, figure in draw_figures(replace(outputs, figures=entries), run_tables)
        if entry.name in names
    }


def _describe_missing_results(run: Run) -> Iterator[str]:
    if missing_datasets := run.manifest["missing_datasets"]:
        yield f"These datasets are unavailable: {', '.join(missing_datasets)}."
    for method, rows in run.failures.groupby("method", sort=False):
        reason = rows["error"].iloc[0]
        yield f"{method} has no result on {rows['count'].sum():,} trials, left out: {reason}"
