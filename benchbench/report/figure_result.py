"""The return type of figure plugins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from benchbench.report.pages.page import Finding


@dataclass(frozen=True, eq=False)
class FigureResult:
    """A figure, the numbers that it shows, and the notes to print below it.

    tables: tables of text for Markdown, LaTeX and HTML, keyed by heading.
    findings: if not empty, these replace the default findings at the top of the report.
    """

    figure: Figure | None
    numbers: pd.DataFrame
    notes: Sequence[str] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    findings: Sequence[Finding] = ()
