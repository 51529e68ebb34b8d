"""Explain a result of `enrich` in which no set is significant."""

import numpy as np
from scipy.special import ndtri, stdtrit

from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.inference.gene_statistics import GeneStatistics
from benchbench.inference.method import Method
from benchbench.io.read_options import format_setting
from benchbench.model.arrays import Ids, Vector
from benchbench.model.audit import Audit
from benchbench.model.results import DEFAULT_ALPHA

_MIN_CHANGED_GENE_COUNT = 50
_POWER = 0.8
_LISTED_SET_COUNT = 3


def record_no_discoveries(
    p_values: Vector, names: Ids, gene_statistics: GeneStatistics, method: Method, audit: Audit
) -> None:
    """If no tested set has an FDR below `DEFAULT_ALPHA`, note the likely cause and next step."""
    tested_count = np.count_nonzero(~np.isnan(p_values))
    if not tested_count or (adjust_benjamini_hochberg(p_values) < DEFAULT_ALPHA).any():
        return
    audit.add_note(
        "sets",
        f"none has an FDR below {DEFAULT_ALPHA}. {_describe_power(gene_statistics, method)}. The "
        f"smallest p-value is {np.nanmin(p_values):.2g}; treat the top sets as hypotheses",
        names[np.argsort(p_values, kind="stable")[: min(_LISTED_SET_COUNT, tested_count)]],
    )


def _describe_power(gene_statistics: GeneStatistics, method: Method) -> str:
    inputs = gene_statistics.inputs
    if not inputs.data.kind.has_samples or inputs.data.design is None:
        return (
            f"Whether the study was too small cannot be told from {inputs.data.kind.description}. "
            f"Pass the expression matrix as {format_setting('expr')}, or test fewer sets"
        )
    changed_count = np.count_nonzero(inputs.significance[1] < DEFAULT_ALPHA)
    summary = (
        f"{changed_count:,} of {inputs.data.n_genes:,} genes have an FDR below {DEFAULT_ALPHA}"
    )
    if changed_count >= _MIN_CHANGED_GENE_COUNT:
        advice = f"Look at the genes in {format_setting('gene_table')}, or try other sets"
        if method.plugin.name != "omnibus":
            advice += ", or the method omnibus for sets that change in both directions"
        elif gene_statistics.has_signs:
            advice += ", or the method moderated_camera, which has more power in small studies"
        return (
            f"{summary}, so the study is large enough to show changes, but they do not stand out "
            f"in these sets. {advice}"
        )
    fit, sensitivity = inputs.fit, ""
    if gene_statistics.has_signs:
        standard_error = np.median(fit.unscaled_sd * np.sqrt(fit.posterior_variance))
        effect = standard_error * (stdtrit(fit.total_df, 1 - DEFAULT_ALPHA / 2) + ndtri(_POWER))
        sensitivity = (
            f": the median gene needs a log2 fold change of {effect:.2g} for {_POWER:.0%} power at "
            f"p < {DEFAULT_ALPHA}"
        )
    return (
        f"Only {summary}, so the effect is absent, or {inputs.data.n_samples:,} samples are too "
        f"few to tell{sensitivity}. Check for a missing block or covariate, or add samples"
    )
