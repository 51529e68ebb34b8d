"""Predict the variance inflation factor (VIF) of a gene set from the co-expression reference."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from benchbench.genewise.coexpression import load_reference
from benchbench.model.arrays import Ids, Matrix, Vector
from benchbench.model.gene_sets import GeneSets

# docs/moderated-camera.md says on which data these constants were chosen.
MIN_GENES = 10
_MIN_ALIGNMENT = 3.0
_REFERENCE_SCALE = 1.2
REFERENCE_DF = 15.0
UNCOVERED_CORRELATION = 0.03
_FALLBACK_CORRELATION, _FALLBACK_DF = 0.05, 6.0


class SetScorer:
    """Sums of centred gene scores, scaled to a variance of 1 for independent genes."""

    def __init__(self, sets: GeneSets) -> None:
        self.sets = sets
        matrix = sets.weighted_matrix
        self.squared_matrix = matrix if sets.weights is None else matrix.power(2)
        self.absolute_matrix = matrix if sets.weights is None else abs(matrix)
        self.square_sums = self.squared_matrix.sum(axis=1)
        variances = self.square_sums - matrix.sum(axis=1) ** 2 / sets.n_genes
        self.variances = np.where(variances > 1e-9 * self.square_sums, variances, np.nan)

    def compute_scores(self, centred_scores: Vector) -> Vector:
        return self.sets.weighted_matrix @ centred_scores / np.sqrt(self.variances)

    def compute_square_sums(self, centred_columns: Matrix) -> Vector:
        """Return the sum of squared set scores over the columns of genes × columns."""
        sums = self.sets.weighted_matrix.astype(centred_columns.dtype) @ centred_columns
        return np.einsum("sc,sc->s", sums, sums) / self.variances

    def count_pairs(self, is_included: Vector) -> Vector:
        """Return Σ|wᵢwⱼ| over the ordered pairs of distinct members that `is_included` marks."""
        return (self.absolute_matrix @ is_included) ** 2 - self.squared_matrix @ is_included


class NullModel(NamedTuple):
    """Each set's variance inflation factor (VIF), and the degrees of freedom of that estimate."""

    vif: Vector
    df: float


def predict_vif(
    scorer: SetScorer, ids: Ids, fold: int | None, centred_columns: Matrix | None, notes: list[str]
) -> Vector | None:
    """Return the reference's VIFs, or None if it does not describe `ids` or `centred_columns`."""
    reference = load_reference()
    rows = reference.gene_index.find_rows(ids)
    if np.count_nonzero(rows >= 0) < MIN_GENES:
        return None
    loadings = reference.compute_loadings(rows, fold)
    is_covered = loadings.any(axis=1)
    loadings -= loadings.sum(axis=0) / max(int(is_covered.sum()), 1)
    loadings[~is_covered] = 0
    squared_norms = np.einsum("gf,gf->g", loadings, loadings).astype(np.float64)
    if centred_columns is not None:
        # The ratio of these two is 1 on average if the ids are assigned to the values at random.
        projected_squares = np.square(loadings.T @ centred_columns.astype(np.float32)).sum()
        expected_squares = squared_norms @ np.square(centred_columns).sum(axis=1)
        if projected_squares <= _MIN_ALIGNMENT * expected_squares:
            return None
    covariance = scorer.compute_square_sums(loadings)
    covariance -= scorer.squared_matrix @ squared_norms / scorer.square_sums
    covariance = _REFERENCE_SCALE * covariance.clip(0)
    covered_pairs = scorer.count_pairs(is_covered.astype(np.float64)) / scorer.square_sums
    all_pairs = scorer.count_pairs(np.ones(ids.size)) / scorer.square_sums
    correlation = np.maximum(covariance / np.maximum(covered_pairs, 1), UNCOVERED_CORRELATION)
    if (uncovered_count := np.count_nonzero(~is_covered & (scorer.sets.frequencies > 0))) > 0:
        notes.append(
            f"{uncovered_count:,} of the sets' genes are not in the co-expression reference, and "
            f"are assumed to have a correlation of at least {UNCOVERED_CORRELATION} within a set"
        )
    return 1 + covariance + correlation * (all_pairs - covered_pairs)


def fit_fallback_model(scorer: SetScorer, set_scores: Vector, notes: list[str]) -> NullModel:
    """Assume one correlation for all sets: that which explains the median set, or a minimum."""
    pairs = scorer.count_pairs(np.ones(scorer.sets.n_genes)) / scorer.square_sums
    is_informative = (pairs > 0) & ~np.isnan(set_scores)
    estimates = (set_scores[is_informative] ** 2 / chdtri(1, 0.5) - 1) / pairs[is_informative]
    # Three pseudo-sets keep the median conservative if there are few sets.
    estimate = np.median(np.append(estimates, [0.2] * 3))
    correlation = float(np.clip(estimate, _FALLBACK_CORRELATION, 0.3))
    notes.append(
        "the co-expression reference does not describe this input: the ids are not human or "
        "mouse genes, or the values do not follow their co-expression. The test uses a fallback "
        f"model, with a correlation of {correlation:.2g} within every set"
    )
    return NullModel(1 + correlation * pairs, _FALLBACK_DF)
