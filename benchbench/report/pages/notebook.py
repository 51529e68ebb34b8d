"""The HTML representation of a run in a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

import pandas as pd

from benchbench.report.pages.wide_table import pivot_estimates
from benchbench.report.rows import find_varying_columns

_MAX_ROWS = 60
_MAX_IMAGES = 8


def render_notebook_html(
    title: str, metrics: pd.DataFrame, notes: Sequence[str], images: Sequence[tuple[str, bytes]]
) -> str:
    """Render the metrics, notes and `images`, which are (name, content) of SVG or PNG files."""
    row_keys = [*find_varying_columns(metrics, ["method", "metric"]), "method"]
    table = pivot_estimates(metrics, row_keys, ["metric"]).map(str)
    parts = [f"<p><b>{escape(title)}</b></p>", table.to_html(index=False, max_rows=_MAX_ROWS)]
    parts += [f"<p>{escape(note)}</p>" for note in notes]
    for name, content in images[:_MAX_IMAGES]:
        subtype, width = ("svg+xml", "") if name.endswith(".svg") else ("png", ' width="640"')
        data_uri = f"data:image/{subtype};base64,{b64encode(content).decode()}"
        parts.append(f'<p><img src="{data_uri}" alt="{escape(name)}"{width}></p>')
    if len(images) > _MAX_IMAGES:
        parts.append(f"<p>The other {len(images) - _MAX_IMAGES} figures are in .figures.</p>")
    return "\n".join(parts)
