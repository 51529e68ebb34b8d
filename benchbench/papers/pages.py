"""Render the Markdown pages of a reproduction: an overview, and one page per paper."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from benchbench.papers.item import ClaimRow
from benchbench.papers.rules import VERDICTS
from benchbench.report.pages.typeset import escape_markdown


def render_markdown_page(template: str, **values: Any) -> str:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(loader=loader, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"text": escape_markdown, "count_values": count_values, "path": Path}
    text = environment.get_template(f"{template}.md.j2").render(VERDICTS=VERDICTS, **values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def count_values(rows: Iterable[ClaimRow], column: str = "verdict") -> Mapping[str, int]:
    return Counter(row.get(column, "") for row in rows)
