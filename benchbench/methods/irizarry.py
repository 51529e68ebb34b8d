"""Irizarry's tests of the location and the scale of a set's t-statistics."""

import numpy as np

from benchbench import register
from benchbench.genewise.moderated import ModeratedFit
from benchbench.genewise.tails import compute_normal_tails
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult

_CITATION = "Irizarry et al. (2009), Statistical Methods in Medical Research 18:565"


@register.test(null="self-contained", independent_genes=True, designs="any", citation=_CITATION)
def irizarry_z(fit: ModeratedFit, sets: GeneSets) -> SetResult:
    """A z-test of the mean of the set's moderated t.

    The null is that the genes' statistics are independent and standard normal. With few samples t
    has heavier tails than that, so, unlike in the paper, each t is first converted to its normal
    score z. The statistic is sqrt(m) × mean(z). Its type I error is inflated if genes are
    correlated or if many genes change. Equal changes up and down cancel.
    """
    z = sets.sum(fit.z) / np.sqrt(sets.sizes)
    tail = compute_normal_tails(z)
    return SetResult(tail.p, z, log_p=tail.log)


@register.test(
    null="self-contained",
    independent_genes=True,
    directional=False,
    designs="any",
    citation=_CITATION,
)
def irizarry_chi2(fit: ModeratedFit, sets: GeneSets) -> SetResult:
    """A test of the variance of the set's moderated t, which finds changes both up and down.

    The null is that the genes' statistics are independent and standard normal, so, unlike in the
    paper, each t is first converted to its normal score z. The statistic, (Σ (z - mean z)² - (m -
    1)) / sqrt(2 (m - 1)), is referred to both tails of the normal. Its type I error is inflated if
    genes are correlated or if many genes change. Constant genes are excluded from m, since their z
    of 0 would bias the variance downwards.
    """
    varying_counts = sets.sum(((fit.variance > 0) | (fit.t != 0)).astype(np.float64))
    z = fit.z
    squares = sets.sum(z**2)
    squared_deviations = squares - sets.sum(z) ** 2 / np.maximum(varying_counts, 1)
    df = np.where(squared_deviations > 1e-12 * (squares + 1), varying_counts - 1, np.nan)
    statistic = (squared_deviations - df) / np.sqrt(2 * df)
    reason = "it needs two varying genes whose statistics differ"
    tail = compute_normal_tails(statistic)
    return SetResult(tail.p, statistic, untested=reason, log_p=tail.log)
