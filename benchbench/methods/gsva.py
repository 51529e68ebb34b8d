"""Gene set variation analysis."""

from typing import Literal

import numpy as np

from benchbench import register
from benchbench.kernels.by_sample import score_by_sample
from benchbench.kernels.kernel_cdf import compute_gaussian_log_odds, compute_poisson_log_odds
from benchbench.kernels.moments import compute_gene_sds
from benchbench.kernels.order import compute_descending_order, compute_ranks_from_order
from benchbench.kernels.running_sum import compute_running_sum_by_position
from benchbench.model.arrays import Matrix
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError, TooFewSamplesError
from benchbench.model.gene_sets import GeneSets

_MIN_SAMPLES_WITHOUT_KERNEL = 200


def _get_tags(*, kernel: str) -> dict[str, str]:
    # Unsmoothed ranks take few values, so genes tie on any data.
    return {"none": {"uses_order": "genes"}, "poisson": {"counts": "counts"}}.get(kernel, {})


@register.score(
    declares=_get_tags,
    citation="Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7",
)
def gsva(
    expression: Matrix,
    sets: GeneSets,
    data: Dataset,
    kernel: Literal["auto", "gaussian", "poisson", "none"] = "auto",
    statistic: Literal["difference", "classic", "absolute"] = "difference",
) -> Matrix:
    """Gene set variation analysis: how high a set's genes are in a sample, relative to the others.

    Each value is transformed by its gene's kernel-smoothed CDF over the samples. In each sample the
    G genes are sorted by the result, and a running sum is taken with the weight |G/2 + 1 - rank|. A
    score therefore depends on which other samples and genes are present. Constant genes are dropped
    first. The Gaussian and Poisson kernels take time quadratic in the number of samples.

    kernel: `auto` is `gaussian`, or with `input: counts` it is `poisson`. That is R's choice for
        counts, but it is confounded by sequencing depth. From 200 samples on, `auto` is `none`, as
        in GSVA 2. `none` uses unsmoothed ranks over the samples: fast for many samples, but with
        few of them most genes tie.
    statistic: `difference` adds the running sum's maximum and minimum, so that a set whose genes
        change in both directions scores near 0. `classic` takes the one farther from 0. `absolute`
        takes the distance between them, which is large for changes in either direction; a test's
        `up` then means larger changes.
    """
    if kernel == "auto" and data.n_samples >= _MIN_SAMPLES_WITHOUT_KERNEL:
        kernel = "none"
    elif kernel == "auto":
        kernel = "poisson" if data.scale == "counts" else "gaussian"
    if kernel == "poisson" and data.scale != "counts":
        raise NotApplicableError(
            f"`kernel: poisson` needs counts, but the data's scale is {data.scale!r}. Use "
            "`kernel: auto`, or set `scale: counts` if the values are counts."
        )
    if data.n_samples < 3:
        raise TooFewSamplesError(
            "gsva compares each sample with the others, so it requires at least 3 samples, got "
            f"{data.n_samples}. ssgsea and singscore can score a single sample."
        )
    sds = compute_gene_sds(expression)
    if not (is_varying := sds > 0).all():
        expression = expression[is_varying]
        sds = sds[is_varying]
        sets = sets.take_genes(is_varying)

    if kernel == "gaussian":
        relative_expression = compute_gaussian_log_odds(expression, sds)
    elif kernel == "poisson":
        relative_expression = compute_poisson_log_odds(expression)
    else:
        relative_expression = compute_ranks_from_order(
            expression, compute_descending_order(expression), tie_fraction=1.0
        )
    weights = sets.n_genes / 2 - np.arange(sets.n_genes, dtype=np.float64)

    def score_samples(samples: Matrix) -> Matrix:
        extrema = compute_running_sum_by_position(compute_descending_order(samples), weights, sets)
        if statistic == "classic":
            return extrema.get_enrichment_scores()
        peak, trough = extrema
        return peak + trough if statistic == "difference" else peak - trough

    return score_by_sample(score_samples, relative_expression, len(sets))
