"""The stored record of one item of a reproduction, and migrations from its earlier formats."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from benchbench.model.errors import InputError
from benchbench.papers.item import ClaimRow


@dataclass(frozen=True)
class FormattedTable:
    """A table of formatted values, as report.html shows it."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str


@dataclass
class ItemRecord:
    """The outcome of an item. The field names are the keys of its JSON file.

    tables: the Markdown of each figure that has tables, by figure name.
    text_tables: the tables of each figure that has no image, by figure name.
    seconds: elapsed time, summed over the runs that computed any result.
    format: in format 1, claims have no kind, reference, margin or cause test. Formats 1 and 2 are
        stored without `text_tables`.
    """

    description: str = ""
    data: str = ""
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    failed: bool = False
    claims: list[ClaimRow] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    tables: dict[str, str] = field(default_factory=dict)
    text_tables: dict[str, list[FormattedTable]] = field(default_factory=dict)
    seconds: float = 0.0
    machine: str = ""
    format: int = 3

    @property
    def is_done(self) -> bool:
        return bool(self.files) or not self.problem


def load_record(path: Path) -> ItemRecord:
    """Load a record of any format."""
    try:
        fields = {"format": 1} | json.loads(path.read_bytes())
        stored_tables = fields.pop("text_tables", None)
        record = ItemRecord(**fields)
        if stored_tables is None:
            for name, markdown in record.tables.items():
                record.text_tables[name] = [_migrate_markdown_table(name, markdown)]
        else:
            for name, tables in stored_tables.items():
                record.text_tables[name] = [FormattedTable(**table) for table in tables]
    except ValueError, TypeError, AttributeError:
        raise InputError(f"{path} is corrupt. Delete it: no result is lost.") from None
    return record


def _migrate_markdown_table(name: str, markdown: str) -> FormattedTable:
    """Recover a table from formats 1 and 2, which stored only its Markdown."""

    def strip_markup(text: str) -> str:
        return re.sub(r"\\(.)|\*\*", r"\1", text).strip()

    lines = markdown.splitlines()
    columns, *rows = (
        list(map(strip_markup, line[2:-2].split(" | "))) for line in lines if line.startswith("| ")
    )
    note = " ".join(strip_markup(line) for line in lines if line and not line.startswith("|"))
    return FormattedTable(name, columns, [row for row in rows if len(row) == len(columns)], note)
