"""The step `add_vst`, which adds variance-stabilised values as a part of a count trial."""

from dataclasses import replace

from benchbench import register
from benchbench.genewise.normalise import compute_library_sizes
from benchbench.genewise.vst import compute_vst
from benchbench.model.errors import InputError
from benchbench.model.trial import Trial


@register.protocol(citation="Geistlinger et al. (2021), Brief Bioinform 22:545")
def add_vst(trial: Trial) -> Trial:
    """Add the part `vst`: the counts as log2 CPM, with a prior count of 0.5 / common dispersion.

    The dispersion is estimated under the groups and blocks. To run a method on such values, set its
    `input: vst` instead.
    """
    data = trial.data
    if data.scale != "counts":
        raise InputError(f"add_vst requires counts, but the data has {data.scale} values.")
    values = compute_vst(data.values, data.design, compute_library_sizes(data.values))
    return replace(trial, parts={**trial.parts, "vst": replace(data, values=values, scale="log")})
