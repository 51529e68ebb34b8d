"""Scores based on the ranks of the genes within each sample."""

from functools import lru_cache
from math import ceil
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Le

from benchbench import register
from benchbench.kernels.by_sample import score_by_sample
from benchbench.kernels.rank_sums import compute_rank_sums, sum_top_gene_weights
from benchbench.kernels.running_sum_area import compute_running_sum_areas
from benchbench.model.arrays import Indices, Matrix, Vector, make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.gene_sets import GeneSets


def _get_ssgsea_tags(normalise: bool) -> dict[str, bool]:
    return {"sparse": not normalise}


@register.score(
    counts="counts",
    filter="unless_fixed",
    sparse=True,
    declares=_get_ssgsea_tags,
    citation="Barbie et al. (2009), Nature 462:108",
)
def ssgsea(expression: Matrix, sets: GeneSets, normalise: bool = False) -> Matrix:
    """Single-sample GSEA: the area under the running sum down each sample's own ranking.

    Genes are sorted by expression and weighted by rank^0.25; tied ranks are averaged and rounded
    down, as in the GSVA package. Genes are compared with each other, so a set of highly expressed
    genes scores high in every sample.

    normalise: divide all scores by their range, as the GSVA package does. A score then depends on
        which other sets and samples were scored, and a sparse matrix is made dense.
    """
    rank_weights = np.sqrt(np.sqrt(np.arange(sets.n_genes + 1.0)))

    def score_samples(samples: Matrix) -> Matrix:
        return compute_running_sum_areas(samples, rank_weights, sets)

    scores = score_by_sample(score_samples, expression, len(sets))
    if normalise:
        score_range = np.fmax.reduce(scores, axis=None) - np.fmin.reduce(scores, axis=None)
        scores /= score_range if score_range > 0 else 1.0
    return scores


@register.score(
    counts="counts",
    filter="unless_fixed",
    sparse=True,
    citation="Foroutan et al. (2018), BMC Bioinformatics 19:404",
)
def singscore(
    expression: Matrix, sets: GeneSets, set_weights: Vector | None, data: Dataset
) -> Matrix:
    """The mean rank of a set's genes within a sample, scaled to run from -0.5 to 0.5.

    For m of G genes the score is (mean rank - (m + 1) / 2) / (G - m) - 0.5. Tied genes share their
    lowest rank, so many ties, such as zeros, can take a score below -0.5. In single cells that
    would mostly measure depth, so there they share their average rank. A score does not depend on
    other samples.

    In a set with signs, the up genes and the down genes are scored separately, and the second score
    is subtracted from the first, so the result runs from -1 to 1. The magnitude of a weight is
    ignored.
    """
    signed_subsets = _split_by_sign(sets)
    other_counts = _mask_nonpositive(signed_subsets.n_genes - signed_subsets.sizes)
    tie_fraction = 0.5 if data.cells else 0.0

    def score_samples(samples: Matrix) -> Matrix:
        means = compute_rank_sums(samples, signed_subsets, tie_fraction) / _mask_nonpositive(
            signed_subsets.sizes
        )
        return (means - (signed_subsets.sizes + 1) / 2) / other_counts - 0.5

    return _subtract_down_scores(
        score_by_sample(score_samples, expression, len(signed_subsets)), signed_subsets, sets
    )


@register.score(
    counts="counts",
    filter="never",
    sparse=True,
    citation="Aibar et al. (2017), Nature Methods 14:1083",
)
def aucell(
    expression: Matrix, sets: GeneSets, top_fraction: Annotated[float, Gt(0), Le(1)] = 0.05
) -> Matrix:
    """AUCell: the area under a set's recovery curve in a sample's top genes, from 0 to 1.

    With r a gene's rank from the top and T the number of top genes, the score is the sum of max(T -
    r, 0) over the set, divided by the maximum for a set of its size. Changes below the top genes
    are not detected. Ties follow one gene order in all samples, where the R package breaks them at
    random.

    top_fraction: T as a fraction of all genes, rounded up.
    """
    top_count = ceil(round(top_fraction * sets.n_genes, 9))
    top_weights = np.arange(top_count - 1.0, -1.0, -1.0)
    capped_sizes = np.minimum(sets.sizes, top_count)
    max_areas = _mask_nonpositive(capped_sizes * top_count - capped_sizes * (capped_sizes + 1) / 2)

    def score_samples(samples: Matrix) -> Matrix:
        return sum_top_gene_weights(samples, sets, top_weights) / max_areas

    return score_by_sample(score_samples, expression, len(sets))


@register.score(
    counts="counts",
    filter="never",
    sparse=True,
    citation="Andreatta and Carmona (2021), Computational and Structural Biotechnology Journal "
    "19:3796",
)
def ucell(
    expression: Matrix,
    sets: GeneSets,
    set_weights: Vector | None,
    max_rank: Annotated[int, Ge(2)] = 1500,
) -> Matrix:
    """UCell: the Mann-Whitney statistic of a set's ranks in a sample, capped, from 0 to 1.

    With ranks r counted from the top and capped at R, U = sum(r) - m (m + 1) / 2 and the score is 1
    - U / (m R - m (m + 1) / 2). Changes below the top R genes are not detected. Only measured genes
    count, where the R package gives a missing one the rank R. A set of more than R genes has no
    score.

    In a set with signs, the up genes and the down genes are scored separately, and the second score
    is subtracted from the first. A result below 0 becomes 0, so a set needs up genes to have a
    score. The magnitude of a weight is ignored.

    max_rank: R, or the number of genes if that is less.
    """
    signed_subsets = _split_by_sign(sets)
    rank_cap = min(max_rank, sets.n_genes)
    sizes = signed_subsets.sizes
    min_rank_sums = sizes * (sizes + 1) / 2
    max_u = _mask_nonpositive((sizes * rank_cap - min_rank_sums) * (sizes <= rank_cap))

    def score_samples(samples: Matrix) -> Matrix:
        ascending_sums = compute_rank_sums(
            samples, signed_subsets, tie_fraction=0.5, min_rank=sets.n_genes + 1 - rank_cap
        )
        return 1 - (sizes * (sets.n_genes + 1) - min_rank_sums - ascending_sums) / max_u

    scores = _subtract_down_scores(
        score_by_sample(score_samples, expression, len(signed_subsets)), signed_subsets, sets
    )
    scores[sizes[: len(sets)] == 0] = np.nan
    return np.maximum(scores, 0, out=scores)


@lru_cache(maxsize=1)  # reused across the chunks of a sparse matrix
def _split_by_sign(sets: GeneSets) -> GeneSets:
    """Return all sets' positive-weight subsets, followed by their negative-weight subsets."""
    if sets.weights is None:
        return sets
    subset_indices = sets.set_indices + len(sets) * (sets.weights < 0)
    return GeneSets.from_pairs(
        make_numbered_ids("part", 2 * len(sets)), subset_indices, sets.members, sets.n_genes
    )


def _subtract_down_scores(scores: Matrix, signed_subsets: GeneSets, sets: GeneSets) -> Matrix:
    """Return up minus down scores. An empty subset scores 0; the result is NaN if both are."""
    if signed_subsets is sets:
        return scores
    is_empty = signed_subsets.sizes == 0
    scores[is_empty] = 0.0
    up, down = np.split(scores, 2)
    up[is_empty.reshape(2, -1).all(axis=0)] = np.nan
    return up - down


def _mask_nonpositive(divisors: Vector | Indices) -> Vector:
    return np.where(divisors > 0, divisors, np.nan)
