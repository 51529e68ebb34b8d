"""Render a self-contained HTML page of text, findings, sortable tables and figures."""

import gzip
import math
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import pandas as pd

from benchbench.io.writing.tables import as_tsv
from benchbench.report.pages.local_paths import strip_directories
from benchbench.utils.formatting import format_setting

MAX_ROWS = 10_000
_MAX_UNCOMPRESSED_BYTES = 3_000_000
# The maximum width of a table on each medium, in characters.
_MAX_TABLE_CHARACTERS = {"phone": 42, "paper": 106}
_MAX_UNBROKEN_CHARACTERS = 18
_MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "gz": "application/gzip",
}


class SortableText(NamedTuple):
    """Text that sorts by a number, such as `0.52 ± 0.03`."""

    text: str
    number: float

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Finding:
    text: str
    is_warning: bool = False
    topic: str = ""


@dataclass(frozen=True)
class Findings:
    findings: Sequence[Finding]
    title: str = ""


@dataclass(frozen=True)
class Text:
    """A paragraph. `style` is `note` (small), `quote` (text to copy) or `code` (collapsed)."""

    text: str
    style: str = ""
    title: str = ""


@dataclass(frozen=True)
class Facts:
    """A definition list of names and values."""

    facts: Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Table:
    """A sortable table of numbers, text or `SortableText`; `file` names its full download."""

    frame: pd.DataFrame
    title: str = ""
    note: str = ""
    file: str = ""
    is_collapsed: bool = False

    @cached_property
    def rows(self) -> list[list[str | tuple[str, float]]]:
        first_rows = self.frame.head(MAX_ROWS).itertuples(index=False, name=None)
        return [[_format_field(value) for value in row] for row in first_rows]

    @cached_property
    def columns(self) -> list[tuple[str, int]]:
        """Each column's CSS class (`number`, `long` or none) and width in characters."""
        columns = []
        for index, name in enumerate(self.frame.columns):
            fields = [row[index] for row in self.rows]
            max_length = max(
                (len(value if isinstance(value, str) else value[0]) for value in fields), default=0
            )
            is_number = not all(isinstance(value, str) for value in fields)
            css_class = (
                "number" if is_number else ("long" if max_length > _MAX_UNBROKEN_CHARACTERS else "")
            )
            word_lengths = map(len, str(name).split())
            columns.append(
                (
                    css_class,
                    max(
                        [
                            max_length if is_number else min(max_length, _MAX_UNBROKEN_CHARACTERS),
                            *word_lengths,
                        ]
                    ),
                )
            )
        return columns

    @property
    def too_wide_for(self) -> list[str]:
        """The media on which the table does not fit, so that each row is laid out as a card."""
        table_width = sum(width + 2 for _, width in self.columns)
        return [
            medium for medium, max_width in _MAX_TABLE_CHARACTERS.items() if table_width > max_width
        ]


@dataclass(frozen=True, eq=False)
class Picture:
    """A figure. `files` maps names such as `power.svg` to contents, all offered for download.

    description: the alternative text.
    caption: the legend and notes, as text.
    svg: the image to show; by default, the first SVG or PNG in `files`.
    """

    title: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    description: str = ""
    caption: str = ""
    svg: bytes = b""

    @property
    def data_uri(self) -> str | None:
        files = {".svg": self.svg} if self.svg else self.files
        names = (name for suffix in ("svg", "png") for name in files if name.endswith(f".{suffix}"))
        return next((_build_data_uri(name, files[name]) for name in names), None)


@dataclass(frozen=True, eq=False)
class CollapsibleSection:
    """Elements under a collapsible heading. All are expanded for printing."""

    title: str
    elements: Sequence[PageElement]
    is_open: bool = False


PageElement = Findings | Text | Facts | Table | Picture | CollapsibleSection


def render_page(
    title: str,
    lead: Sequence[str],
    sections: Mapping[str, Sequence[PageElement]],
    files: Mapping[str, bytes | pd.DataFrame] | None = None,
) -> str:
    """Return the HTML of a page. Empty sections are omitted.

    lead: the lines below the title.
    files: tables and other text to embed for download, keyed by name.
    """
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # A macro returns Markup, whose parts have already been finalized.
        finalize=lambda value: strip_directories(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        title=title,
        lead=[line for line in lead if line],
        sections={name: elements for name, elements in sections.items() if elements},
        files={name: _build_download(name, content) for name, content in (files or {}).items()},
        build_data_uri=_build_data_uri,
    )


def _build_data_uri(name: str, content: bytes) -> str:
    media_type = _MEDIA_TYPES.get(name.rpartition(".")[2], "text/plain;charset=utf-8")
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _build_download(name: str, content: bytes | pd.DataFrame) -> tuple[str, str]:
    """Return the file name and data URI of a download, gzipped if it is large."""
    text = (as_tsv(content) if isinstance(content, pd.DataFrame) else content).decode()
    name = PurePosixPath(name).name
    content = strip_directories(text).encode()
    if len(content) > _MAX_UNCOMPRESSED_BYTES:
        name = f"{name}.gz"
        content = gzip.compress(content, 6, mtime=0)
    return name, _build_data_uri(name, content)


def _format_field(value: Any) -> str | tuple[str, float]:
    if isinstance(value, SortableText):
        return (value.text, float(value.number)) if math.isfinite(value.number) else value.text
    if pd.api.types.is_integer(value):
        return f"{value:,}", int(value)
    if pd.api.types.is_float(value):
        text = (
            "NA"
            if math.isnan(value)
            else f"{value:,.0f}"
            if 1e4 <= abs(value) < 1e12
            else f"{value:.4g}"
        )
        return _format_field(SortableText(text, value))
    return strip_directories(format_setting(value))
