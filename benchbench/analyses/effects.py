"""Correlate the group effects between two measurements of the same genes."""

from collections.abc import Mapping
from typing import Annotated, TypedDict

import numpy as np
from annotated_types import Gt, Le

from benchbench import register
from benchbench.analyses.correlation import normalise_rows
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.genewise.normalise import compute_library_sizes
from benchbench.genewise.voom import compute_voom_log_cpm, compute_voom_weights
from benchbench.model.arrays import Ids, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError, format_suggestion
from benchbench.model.results import SampleScores


class EffectCorrelations(TypedDict):
    fold_change_correlation: Vector
    log_p_correlation: Vector


@register.analysis()
def correlate_effects(
    names: Ids,
    data: Dataset,
    parts: Mapping[str, SampleScores],
    part: str = "vst",
    voom_span: Annotated[float, Gt(0), Le(1)] | None = None,
) -> EffectCorrelations:
    """Pearson's correlation of the genes' results on the dataset with those on one of its parts.

    It requires the score `gene`. Each side gets the moderated t, with voom if it holds counts.
    Returns one row, with the correlation of the log fold changes and that of the -log10 p-values.

    part: the part to compare with, such as the one that the step `add_vst` makes.
    voom_span: the lowess span of voom's trend. By default it depends on the number of genes.
    """
    if part not in parts:
        raise NotApplicableError(
            f"the dataset has no part {part!r}. {format_suggestion(part, parts)}"
        )
    is_scored = np.isin(data.genes, names)
    if np.count_nonzero(is_scored) != names.size:
        raise NotApplicableError(
            "correlate_effects compares genes, so it requires the score `gene`."
        )
    first, second = (
        normalise_rows(_fit_gene_effects(dataset, voom_span)[:, is_scored])
        for dataset in (data, parts[part].data)
    )
    fold_change, log_p = np.einsum("ij,ij->i", first, second)[:, None]
    return {"fold_change_correlation": fold_change, "log_p_correlation": log_p}


def _fit_gene_effects(data: Dataset, voom_span: float | None) -> Matrix:
    """Return 2 × genes: log fold changes and -log10 p."""
    values = data.values
    weights = None
    design = data.require_design()
    if data.scale == "counts":
        sizes = compute_library_sizes(values)
        values = compute_voom_log_cpm(values, sizes)
        weights = compute_voom_weights(values, sizes, design, voom_span)
    fit = fit_moderated_model(values, design, weights)
    return np.stack([fit.coefficient, -np.log10(fit.p_value)])
