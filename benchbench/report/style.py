"""The matplotlib style of all figures, and the colour and marker of each method."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from benchbench.engine.plan.experiment_index import MethodRecord

BLACK, GREY, LIGHT_GREY = "#222222", "#777777", "#e6e6e6"

RC_PARAMS: dict[Any, Any] = {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,
    # Hinting changes text widths with the resolution, and all formats share one layout.
    "text.hinting": "no_hinting",
    "figure.constrained_layout.w_pad": 0.06,
    "axes.titlesize": 8,
    # Automatic title positioning would cost an extra layout pass.
    "axes.titley": 1.0,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": LIGHT_GREY,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "lines.markeredgewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    **{f"{axis}tick.labelsize": 7.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    "savefig.dpi": 300,
    "svg.fonttype": "none",
    "svg.hashsalt": "benchbench",
    "pdf.fonttype": 42,
}

# The Okabe-Ito palette, then some of Tol's colours. No 11 colours are distinguishable by every
# reader, so a marker or a label always repeats the information.
_COLOURS = {
    "blue": "#0072b2", "vermilion": "#d55e00", "green": "#009e73", "orange": "#e69f00",
    "pink": "#cc79a7", "sky": "#56b4e9", "black": BLACK, "indigo": "#332288", "wine": "#882255",
    "olive": "#999933", "brown": "#8c510a",
}  # fmt: skip
_MARKERS = "os^DvPX<>ph"
DASHES = ("-", (0, (1, 1.2)), (0, (4, 1.5)), (0, (4, 1.2, 1, 1.2)), (0, (7, 2)))

# Methods that one paper compares differ in both colour and marker.
_BUILT_IN = {
    "gsva": "blue o", "ssgsea": "orange s", "plage": "green ^", "zscore": "pink D",
    "gene": "black X", "camera": "vermilion v", "ora": "sky P", "gsea": "indigo <",
    "padog": "wine >", "safe": "olive p", "gsa": "orange h", "globaltest": "pink s",
    "samgs": "green X", "roast": "black D", "romer": "sky v", "n_statistic": "vermilion ^",
    "mst_ks": "pink P", "seqgsea": "indigo >", "edger_fm": "wine p", "deseq_fm": "olive <",
    "ebayes_fm": "brown h", "fry": "orange ^", "gsea_avg": "vermilion s",
    "gsea_preranked": "sky <", "aucell": "wine v", "ucell": "olive P", "singscore": "brown X",
    "mean_score": "sky h", "cerno": "green p", "irizarry_z": "black >",
    "irizarry_chi2": "indigo P", "random": "grey X", "set_size": "grey P",
    "gene_frequency": "grey D", "corrected_ora": "blue P", "moderated_camera": "blue ^",
}  # fmt: skip


class Style(NamedTuple):
    colour: str
    marker: str


BUILT_IN_STYLES = {
    name: Style(_COLOURS.get(text.split()[0], GREY), text[-1]) for name, text in _BUILT_IN.items()
}
_UNRESERVED_STYLES = [
    style for pair in product(_COLOURS.values(), _MARKERS)
    if (style := Style(*pair)) not in BUILT_IN_STYLES.values()
]  # fmt: skip


def assign_method_styles(methods: Mapping[str, MethodRecord]) -> dict[str, Style]:
    """Return a style for each method label.

    A built-in method under its own name has a fixed style. Any other label takes the style that
    differs most from those already assigned; a hash of the label breaks ties.
    """
    styles: dict[str, Style] = {}
    for label in sorted(methods, key=lambda label: (label not in BUILT_IN_STYLES, label)):
        built_in_style = BUILT_IN_STYLES.get(plugin := methods[label].plugin)
        if (
            built_in_style
            and _normalize_name(label) == _normalize_name(plugin)
            and built_in_style not in styles.values()
        ):
            styles[label] = built_in_style
    for label in sorted(methods.keys() - styles.keys()):
        used_styles = list(styles.values())
        colours = {style.colour for style in used_styles}
        markers = {style.marker for style in used_styles}
        styles[label] = min(
            _UNRESERVED_STYLES,
            key=lambda style: (
                used_styles.count(style),
                style.colour in colours,
                style.marker in markers,
                sha256(f"{label} {style.colour} {style.marker}".encode()).digest(),
            ),
        )
    return {label: styles[label] for label in methods}


def assign_level_styles(levels: Sequence[str]) -> dict[str, Style]:
    """Return styles for series that are not methods, such as sets or sample sizes."""
    colours = list(_COLOURS.values())
    return {
        level: Style(
            colours[index % len(colours)], _MARKERS[(index + index // len(colours)) % len(_MARKERS)]
        )
        for index, level in enumerate(levels)
    }


def _normalize_name(name: str) -> str:
    return re.sub(r"[ _-]", "", name.casefold())
