"""Style, lay out and render matplotlib figures reproducibly."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from benchbench.report.style import RC_PARAMS

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

# Omit timestamps, so that a redrawn figure has identical bytes.
_METADATA: dict[str, Any] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_NOTES_GID = "notes"


def render_figure(figure: Figure, suffix: str, bbox: Bbox | None = None) -> bytes:
    """Return the figure, or the region `bbox` of it, in the file format `suffix`."""
    buffer = io.BytesIO()
    with use_style():
        # Cap the longer side at 4,000 pixels: a very large raster takes seconds and gigabytes.
        dpi = min(RC_PARAMS["savefig.dpi"], int(4000 / max(figure.get_size_inches())))
        figure.savefig(buffer, format=suffix, dpi=dpi, metadata=_METADATA[suffix], bbox_inches=bbox)
    return buffer.getvalue()


def render_without_notes(figure: Figure) -> bytes:
    """Return an SVG without the notes, which an HTML page shows as text that can wrap."""
    from matplotlib.transforms import Bbox

    with use_style():
        note_tops = [
            text.get_window_extent().y1 for text in figure.texts if text.get_gid() == _NOTES_GID
        ]
        legend_bottoms = [legend.get_window_extent().y0 for legend in figure.legends]
    bottom = min([*legend_bottoms, max(note_tops, default=0)]) / figure.dpi
    return render_figure(figure, "svg", Bbox.from_extents(0, bottom, *figure.get_size_inches()))


@contextmanager
def use_style() -> Iterator[None]:
    """Apply `RC_PARAMS` over matplotlib's defaults within the context."""
    import matplotlib as mpl

    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # a matplotlibrc must not change a run's files
        mpl.rcParams.update(RC_PARAMS)
        # A missing glyph is drawn as a box in PNG, but is correct in SVG.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def finalize_layout(figure: Figure, title: str = "", notes: str = "") -> None:
    """Add the title and notes, then compute the layout once and freeze it for all formats."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    width, height = figure.get_size_inches()
    if title:
        lines = textwrap.wrap(title, int(width / 0.088))
        figure.suptitle("\n".join(lines), x=0.06 / width, ha="left", size=9.5, weight="bold")
        height += 0.1 + 0.16 * len(lines)
    if notes:
        x_label = figure.get_supxlabel()
        lines = [*filter(None, [x_label]), *textwrap.wrap(notes, int(width / 0.054))]
        text = figure.supxlabel("\n".join(lines), x=0.06 / width, ha="left", size=6.5)
        text.set(color="#555555", gid=None if x_label else _NOTES_GID)
        height += 0.08 + 0.11 * len(lines)
    figure.set_size_inches(width, height)
    FigureCanvasAgg(figure)
    if figure.get_layout_engine() is None:
        figure.set_layout_engine("tight")
    if figure.axes and (engine := figure.get_layout_engine()):
        engine.execute(figure)
    figure.set_layout_engine(None)
