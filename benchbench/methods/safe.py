"""SAFE: a rank sum of gene statistics, referred to permutations of the samples."""

from dataclasses import dataclass

import numpy as np

from benchbench import register
from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.compiled import kernel
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.gene_sets import GeneSets
from benchbench.resampling.p_values import Rows

# Correlations are rounded to a grid, so that t values that differ only by rounding error tie.
_GRID_SCALE = 2.0**36


@dataclass(frozen=True)
class _PreparedSafe:
    contrast: GroupContrast
    gene_scales: Vector


def _prepare_safe(
    expression: Matrix, blocks: Indices | None, nuisance: Matrix | None
) -> _PreparedSafe:
    contrast = GroupContrast(expression, blocks, nuisance)
    norms = np.sqrt(contrast.sums_of_squares)
    return _PreparedSafe(contrast, _GRID_SCALE / np.where(norms > 0, norms, 1))


@register.statistic(
    null="competitive",
    tail="upper",
    counts="vst",
    designs="contrast",
    prepare=_prepare_safe,
    threadsafe=True,
    citation="Barry, Nobel and Wright (2005), Bioinformatics 21:1943-1949",
)
def safe(labelings: Matrix, prepared: _PreparedSafe, sets: GeneSets, open_sets: Rows) -> Matrix:
    """SAFE: the sum of the members' ranks of |t| among all genes.

    It tests whether a set's genes change more than the others, in either direction, and so has no
    direction itself. The t is Student's, with blocks as fixed effects (for pairs, the paired t).
    Permuting samples preserves the correlation between genes, but simulates the complete null, in
    which no gene changes. Ties with the observed sum count as exceedances; R's safe excludes them.
    """
    # |t| is monotone in the absolute correlation with the labels, which needs no residual variance.
    products = prepared.contrast.compute_products(labelings)
    label_scales = 1 / np.sqrt(prepared.contrast.compute_information(labelings))
    _convert_to_correlations(products, label_scales, prepared.gene_scales)
    genes, sets = sets.take(open_sets).drop_unused_genes()
    return sets.sum(compute_average_ranks(products).T[genes])


@kernel
def _convert_to_correlations(products: Matrix, label_scales: Vector, gene_scales: Vector) -> None:
    for b in range(products.shape[0]):
        scale = label_scales[b]
        for g in range(products.shape[1]):
            products[b, g] = np.rint(abs(products[b, g]) * gene_scales[g] * scale)
