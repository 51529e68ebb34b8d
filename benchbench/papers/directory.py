"""The output directory of a reproduction. Large or machine-specific files are under `work/`."""

import io
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from threading import Event, Thread

import pandas as pd

from benchbench.io.writing.atomic import write_atomically
from benchbench.io.writing.locks import acquire_lock
from benchbench.io.writing.suffixes import check_directory_suffix
from benchbench.io.writing.tables import write_table
from benchbench.model.errors import InputError
from benchbench.papers.item import CLAIM_COLUMNS, NOTE_COLUMNS
from benchbench.papers.pages import render_markdown_page
from benchbench.papers.paper import Paper
from benchbench.papers.record import ItemRecord, load_record
from benchbench.papers.report_page import render_report_page

_SAVE_INTERVAL_SECONDS = 10


class PapersDirectory:
    def __init__(self, path: Path, quick: bool) -> None:
        self.path, self.quick = path, quick
        self.work_directory = path / "work"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Lock the directory, which must be empty or hold a reproduction of the same size."""
        check_directory_suffix(self.path)
        marker = self.work_directory / ("quick" if self.quick else "full")
        other_marker = self.work_directory / ("full" if self.quick else "quick")
        if other_marker.is_file():
            raise InputError(
                f"{self.path} contains a {other_marker.name} run, which a {marker.name} run "
                f"would overwrite. Set `out` to another directory."
            )
        is_empty = not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir()))
        if not (is_empty or marker.is_file()):
            raise InputError(
                f"{self.path} is not empty and contains no reproduction. Set `out` to a new or "
                f"empty directory."
            )
        self.work_directory.mkdir(parents=True, exist_ok=True)
        marker.touch()
        write_atomically(self.work_directory / ".gitignore", "*\n")
        with acquire_lock(self.work_directory / ".lock", self.path):
            yield

    def read_record(self, paper: Paper, item: str) -> ItemRecord | None:
        path = self._get_record_path(paper, item)
        return load_record(path) if path.is_file() else None

    def read_records(self, paper: Paper) -> dict[str, ItemRecord]:
        return {item: record for item in paper.items if (record := self.read_record(paper, item))}

    @contextmanager
    def track_time(self, paper: Paper, item: str) -> Iterator[None]:
        """Save the item's elapsed time periodically, so that a killed run's time is included."""
        previous_record = self.read_record(paper, item) or ItemRecord(problem="Not finished.")
        start = time.monotonic()
        stop_event = Event()

        def save_time() -> None:
            seconds = previous_record.seconds + time.monotonic() - start
            self._write_record(paper, item, replace(previous_record, seconds=seconds))

        def save_periodically() -> None:
            while not stop_event.wait(_SAVE_INTERVAL_SECONDS):
                save_time()

        saver = Thread(target=save_periodically)
        saver.start()
        try:
            yield
        finally:
            stop_event.set()
            saver.join()
            save_time()

    def write_item(
        self, paper: Paper, item: str, record: ItemRecord, files: Mapping[str, Path]
    ) -> ItemRecord:
        """Replace an item's record and files. Return the record, updated to list the files."""
        item_directory = self.path / paper.name / item
        for name in (self.read_record(paper, item) or ItemRecord()).files:
            if name not in files:
                (item_directory / Path(name).name).unlink(missing_ok=True)
        for name, source in files.items():
            write_atomically(item_directory / name, _read_compressed(source))
        tables = {
            Path(name).stem: path.read_text("utf-8")
            for name, path in files.items()
            if path.suffix == ".md"
        }
        record = replace(record, files=list(files), tables=tables)
        self._write_record(paper, item, record)
        return record

    def write_index(self, papers: Mapping[str, Paper]) -> None:
        """Write the tables and pages for every item in the directory, including earlier runs'."""
        paper_records = [
            (paper, records) for paper in papers.values() if (records := self.read_records(paper))
        ]
        rows = [
            row
            for _, records in paper_records
            for record in records.values()
            for row in record.claims
        ]
        note_columns = ["paper", "item", "claim", "what", "verdict", *NOTE_COLUMNS[1:]]
        for name, columns in {"claims.tsv": CLAIM_COLUMNS, "claim_notes.tsv": note_columns}.items():
            write_table(pd.DataFrame(rows, columns=columns), self.path / name)
        write_atomically(
            self.path / "README.md",
            render_markdown_page("overview", papers=paper_records, quick=self.quick),
        )
        write_atomically(
            self.path / "report.html", render_report_page(self.path, paper_records, self.quick)
        )
        for paper, records in paper_records:
            text = render_markdown_page("paper", paper=paper, records=records, quick=self.quick)
            write_atomically(self.path / paper.name / "README.md", text)

    def _write_record(self, paper: Paper, item: str, record: ItemRecord) -> None:
        write_atomically(self._get_record_path(paper, item), json.dumps(asdict(record), indent=1))

    def _get_record_path(self, paper: Paper, item: str) -> Path:
        return self.work_directory / paper.name / "_records" / f"{item}.json"


def _read_compressed(path: Path) -> bytes:
    """Return a file's bytes. A PNG is quantised to a palette, for a third of the size."""
    if path.suffix != ".png":
        return path.read_bytes()
    from PIL import Image

    buffer = io.BytesIO()
    with Image.open(path) as image:
        # Median cut preserves the colours of large areas, and k-means refines the edges.
        quantised_image = image.convert("RGB").quantize(method=Image.Quantize.MEDIANCUT, kmeans=1)
        quantised_image.save(buffer, "png", dpi=image.info.get("dpi"))
    return buffer.getvalue()
