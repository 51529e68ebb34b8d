"""Scores that are weighted sums of a set's expression values."""

from typing import Any

import numpy as np

from benchbench import register
from benchbench.kernels.moments import compute_gene_sds
from benchbench.kernels.set_sums import compute_weighted_sums, sum_entries_by_set
from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.errors import TooFewSamplesError
from benchbench.model.gene_sets import GeneSets

_SETS_PER_CHUNK = 128


@register.score(sparse=True, citation="Lee et al. (2008), PLoS Computational Biology 4:e1000217")
def zscore(
    expression: Any,
    sets: GeneSets,
    set_weights: Vector | None,
    gene_moments: tuple[Vector, Vector] | None,
) -> Matrix:
    """The combined z-score: the sum of a set's m standardised genes, divided by sqrt(m).

    Each gene is standardised over the samples, and constant genes are dropped. Genes outside the
    set have no effect, so a shift of a whole sample moves all of its scores. Equal changes up and
    down cancel, unless the set has signs that give each gene's expected direction. With signs or
    weights w, the score is the sum of w times z, divided by the square root of the sum of w^2. It
    needs at least three samples.
    """
    if gene_moments is None:
        z_scores, sets = _standardise_members(expression, sets)
        return _divide_rows(
            compute_weighted_sums(z_scores, sets), np.sqrt(_sum_weight_powers(sets, 2))
        )
    # Centring a sparse chunk would make it dense, so centre the sums instead.
    means, sds = gene_moments
    factors = np.divide(1, sds, out=np.zeros(sds.size), where=(is_varying := sds > 0))
    scaled_entries = expression.data * factors.take(expression.indices)
    sums = sum_entries_by_set(
        scaled_entries, expression.indices, expression.indptr, sets, weighted=True
    ).T
    sums -= (sets.weighted_matrix @ (means * factors))[:, None]
    return _divide_rows(sums, np.sqrt(sets.weighted_matrix.power(2) @ is_varying))


@register.score(citation="Tomfohr, Lu and Kepler (2005), BMC Bioinformatics 6:225")
def plage(expression: Matrix, sets: GeneSets, set_weights: Vector | None) -> Matrix:
    """Pathway level analysis of gene expression: a set's first principal component.

    The scores are the first right singular vector, of unit length, of the set's standardised genes;
    constant genes are dropped. It captures the genes' dominant common variation, which need not be
    the difference between groups. Its sign is chosen to agree with `zscore`, so the direction means
    little for a set whose genes change in both directions, unless the set has signs. Signs and
    weights have no other effect. It needs at least three samples.
    """
    z_scores, sets = _standardise_members(expression, sets)
    scores = np.full((len(sets), expression.shape[1]), np.nan)
    members = list(sets)

    def fill_scores(chunk: slice) -> None:
        for s in range(chunk.start, chunk.stop):
            if members[s].size:
                scores[s] = _compute_first_component(z_scores.take(members[s], axis=0))

    run_in_chunks(fill_scores, len(sets), _SETS_PER_CHUNK)
    alignment = np.einsum("ij,ij->i", scores, sets.weighted_matrix @ z_scores)
    norms = np.linalg.norm(scores, axis=1)
    return scores / np.where(alignment < 0, -norms, norms)[:, None]


@register.score(sparse=True)
def mean_score(expression: Matrix, sets: GeneSets, set_weights: Vector | None) -> Matrix:
    """The mean log expression of a set's genes: the simplest score, as a baseline.

    Genes are not standardised, so the most variable ones dominate. With signs or weights w, the
    score is the sum of w times the expression, divided by the sum of |w|.
    """
    return _divide_rows(compute_weighted_sums(expression, sets), _sum_weight_powers(sets, 1))


@register.score(
    rows="genes", citation="Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7"
)
def gene(expression: Matrix) -> Matrix:
    """Each gene's expression, with no use of sets: the baseline for prediction and clustering.

    Its rows are genes, so it suits analyses that select rows, and not metrics that evaluate sets.
    """
    return expression


def _sum_weight_powers(sets: GeneSets, power: int) -> Any:
    if sets.weights is None:
        return sets.sizes
    return np.bincount(sets.set_indices, abs(sets.weights) ** power, len(sets))


def _divide_rows(sums: Matrix, divisors: Vector) -> Matrix:
    return sums / np.where(divisors > 0, divisors, np.nan)[:, None]


def _standardise_members(expression: Matrix, sets: GeneSets) -> tuple[Matrix, GeneSets]:
    """Return the z-scores of the non-constant member genes, and the sets reindexed to them."""
    if expression.shape[1] < 3:
        raise TooFewSamplesError(
            f"standardising each gene requires at least 3 samples, got {expression.shape[1]}: "
            "with 2, every gene becomes +0.71 and -0.71 whatever its values. ssgsea and "
            "singscore can score a single sample."
        )
    genes, sets = sets.drop_unused_genes()
    values = expression.take(genes, axis=0)
    sds = compute_gene_sds(values)
    if not (is_varying := sds > 0).all():
        values = values[is_varying]
        sds = sds[is_varying]
        sets = sets.take_genes(is_varying)
    values -= values.mean(axis=1, keepdims=True)
    values /= sds[:, None]
    return values, sets


def _compute_first_component(values: Matrix) -> Vector:
    """Return a multiple of the first right singular vector, using the smaller Gram matrix."""
    if values.shape[0] < values.shape[1]:
        return _compute_top_eigenvector(values @ values.T) @ values
    return _compute_top_eigenvector(values.T @ values)


def _compute_top_eigenvector(gram: Matrix) -> Vector:
    from scipy.linalg.lapack import dsyevr

    _, vectors, vector_count, _, info = dsyevr(gram, range="I", il=len(gram), iu=len(gram))
    # dsyevr can return no vector when the largest eigenvalue is repeated.
    return vectors[:, 0] if vector_count == 1 and not info else np.linalg.eigh(gram)[1][:, -1]
