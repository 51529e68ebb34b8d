"""Plot elements shared by the figures of a run and the plots of one study."""

import io
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchbench.report.style import BLACK

CHARACTER_WIDTH = 0.066  # inches, on average


def estimate_text_width(texts: Sequence[str]) -> float:
    """Return the approximate width of the longest text, in inches."""
    return CHARACTER_WIDTH * max(map(len, texts), default=0)


def truncate_label(label: str) -> str:
    return label if len(label) <= 36 else f"{label[:22]}…{label[-13:]}"


def draw_heat_map(
    axes: Axes, matrix: pd.DataFrame, groups: Sequence[str], limit: float, colorbar_label: str
) -> None:
    """Draw `matrix` from blue at `-limit` to red at `limit`. `groups` has a label per column."""
    # Without interpolation, a vector file stores one pixel per value.
    interpolation = "none" if matrix.shape[1] <= 1000 else "antialiased"
    image = axes.imshow(
        matrix, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto", interpolation=interpolation
    )
    axes.figure.colorbar(image, ax=axes, label=colorbar_label, aspect=30)
    runs = [(truncate_label(name), len(list(run))) for name, run in groupby(groups)]
    names = [name for name, _ in runs]
    counts = np.array([count for _, count in runs])
    ends = counts.cumsum() - 0.5
    axes.vlines(ends[:-1], -0.5, len(matrix) - 0.5, color=BLACK)
    is_crowded = bool(runs) and estimate_text_width(names) > 2.6 * counts.min() / counts.sum()
    axes.set_xticks(ends - counts / 2, names, rotation=90 * is_crowded)
    axes.set_yticks(range(len(matrix)), [truncate_label(str(name)) for name in matrix.index])
    axes.tick_params(length=0)
    axes.grid(False)


class NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        """Display in a notebook, which a plain `Figure` does only after pyplot has been used."""
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=130)
        return buffer.getvalue()
