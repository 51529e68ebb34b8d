"""Scores from a regression, within each sample, of all genes' values on the sets' weights."""

from functools import lru_cache
from typing import Any

import numpy as np

from benchbench import register
from benchbench.kernels.moments import compute_sparse_sample_moments
from benchbench.kernels.set_sums import compute_weighted_sums
from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets

_DECOUPLER_CITATION = "Badia-i-Mompel et al. (2022), Bioinformatics Advances 2:vbac016"
# A sum of squares below this fraction of the total is treated as rounding error.
_TOLERANCE = 1e-12
# A set is collinear if the other sets leave less than this fraction of its variance.
_COLLINEARITY_TOLERANCE = 1e-9
# The joint fit takes memory quadratic, and time cubic, in the number of sets.
_MAX_JOINT_SETS = 5000


@register.score(sparse=True, citation=_DECOUPLER_CITATION)
def ulm(expression: Matrix, sets: GeneSets, set_weights: Vector | None) -> Matrix:
    """Univariate linear model: how well a set's weights predict the values of a sample's genes.

    In each sample, the values of all genes are regressed on the set's weights, which are 0 for
    genes outside the set, and 1 for the members of a set without weights. The score is the t
    statistic of the slope. It is high when genes of positive weight are high and genes of negative
    weight are low. It does not depend on other samples or sets. A column may also hold a statistic
    for each gene, such as the t of a comparison.
    """
    products, squares = _compute_centred_products(expression, sets)
    products *= _compute_standardising_factors(sets)[:, None]
    return _compute_t_values(products, squares - products**2, squares, sets.n_genes - 2)


@register.score(citation=_DECOUPLER_CITATION)
def mlm(expression: Matrix, sets: GeneSets, set_weights: Vector | None) -> Matrix:
    """Multivariate linear model: as `ulm`, but with all sets in one regression.

    The score is the t statistic of the set's coefficient. Each coefficient is adjusted for the
    overlapping sets, so a score depends on which other sets are scored. It suits a small collection
    of distinct sets, and takes at most 5,000. A set that is an exact linear combination of others,
    such as a duplicate, has no score, and nor have those others.
    """
    if len(sets) > _MAX_JOINT_SETS:
        raise NotApplicableError(
            f"mlm fits all sets jointly and supports at most {_MAX_JOINT_SETS:,} sets, got "
            f"{len(sets):,}. Use ulm, which fits each set separately."
        )
    factors = np.nan_to_num(_compute_standardising_factors(sets))
    weights = sets.weighted_matrix
    totals = weights.sum(axis=1)
    correlations = (weights @ weights.T).toarray() - np.outer(totals, totals / sets.n_genes)
    correlations *= np.outer(factors, factors)
    scores = np.full((len(sets), expression.shape[1]), np.nan)
    if not factors.any():
        return scores
    basis, whitening, is_distinct = _find_independent_sets(correlations)
    products, squares = _compute_centred_products(expression, sets)
    effects = whitening.T @ (products * factors[:, None])[basis]
    coefficients = whitening @ effects / np.linalg.norm(whitening, axis=1, keepdims=True)
    residual_squares = squares - np.square(effects).sum(axis=0)
    t_values = _compute_t_values(
        coefficients, residual_squares, squares, sets.n_genes - basis.size - 1
    )
    scores[basis[is_distinct]] = t_values[is_distinct]
    return scores


def _compute_centred_products(expression: Any, sets: GeneSets) -> tuple[Matrix, Vector]:
    """Return the weighted set sums of each centred sample, and each sample's sum of squares."""
    if not isinstance(expression, np.ndarray):
        return _compute_sparse_centred_products(expression, sets)
    # Subtracting the first gene makes a constant sample exactly 0.
    centred_values = np.subtract(expression, expression[0], order="C")
    centred_values -= centred_values.mean(axis=0)
    return sets.weighted_matrix @ centred_values, np.einsum(
        "ij,ij->j", centred_values, centred_values
    )


def _compute_sparse_centred_products(chunk: Any, sets: GeneSets) -> tuple[Matrix, Vector]:
    """Centre the sums instead of `chunk`, which would become dense."""
    means, squares = compute_sparse_sample_moments(chunk.data, chunk.indptr, sets.n_genes)
    products = compute_weighted_sums(chunk, sets)
    products -= np.outer(means, sets.weighted_matrix.sum(axis=1)).T
    return products, squares


@lru_cache(maxsize=1)  # reused across the chunks of a sparse matrix
def _compute_standardising_factors(sets: GeneSets) -> Vector:
    """Return 1 / the norm of each set's centred weights; NaN if the weights are constant."""
    weights = sets.weighted_matrix
    raw_squares = weights.power(2).sum(axis=1)
    centred_squares = raw_squares - weights.sum(axis=1) ** 2 / sets.n_genes
    return 1 / np.sqrt(
        np.where(centred_squares > _TOLERANCE * raw_squares, centred_squares, np.nan)
    )


def _compute_t_values(
    effects: Matrix, residual_squares: Matrix, squares: Vector, df: int
) -> Matrix:
    """Return t-statistics: NaN for a constant sample, and large but finite for a perfect fit."""
    if df < 1:
        raise NotApplicableError(
            f"the regression has {df} residual degrees of freedom: it requires at least 2 more "
            "genes than jointly fitted sets. Use more genes or fewer sets."
        )
    min_squares = np.where(squares > 0, _TOLERANCE * squares, np.nan)
    return effects / np.sqrt(np.maximum(residual_squares, min_squares) / df)


def _find_independent_sets(correlations: Matrix) -> tuple[Indices, Matrix, Mask]:
    """Return a basis of sets, its inverse Cholesky factor, and a mask of its identifiable sets."""
    from scipy.linalg.lapack import dpstrf, dtrtri

    factor, pivots, rank, _ = dpstrf(correlations, tol=_COLLINEARITY_TOLERANCE)
    whitening = np.triu(dtrtri(factor[:rank, :rank])[0])
    combinations = whitening @ factor[:rank, rank:]
    return pivots[:rank] - 1, whitening, (combinations**2 < _COLLINEARITY_TOLERANCE).all(axis=1)
