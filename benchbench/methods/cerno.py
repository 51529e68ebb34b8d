"""CERNO: Fisher's method on gene ranks."""

import numpy as np

from benchbench import register
from benchbench.genewise.tails import compute_chi_square_tail
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Vector
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult


@register.test(
    null="competitive",
    independent_genes=True,
    directional=False,
    designs="any",
    citation="Zyla et al. (2019), Bioinformatics 35:5146",
)
def cerno(ranking: Vector, sets: GeneSets) -> SetResult:
    """Fisher's method on the ranks of the set's genes, with the smallest p-value ranked first.

    The null is that the set's ranks are a random sample, which assumes independent genes: -2 Σ
    ln(rank / G) is then chi-square with 2m degrees of freedom. Genes are ranked by the absolute
    value of the moderated t, or of a given ranking, and ties share their average rank.
    """
    ranks = compute_average_ranks(-abs(ranking)[None])[0]
    statistic = 2 * sets.sum(np.log(ranks.size / ranks))
    tail = compute_chi_square_tail(statistic, 2 * sets.sizes)
    return SetResult(tail.p, statistic, log_p=tail.log)
