"""The generators' noise: a factor model with unit variance for every gene."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.gene_sets import GeneSets

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The standard deviation of the members' loadings on a set's factor, relative to their mean. The
# squared correlations within sets then exceed the others by 0.005; real studies have 0.001 to 0.03.
_RELATIVE_LOADING_SD = 0.8
# The factors of its sets explain at most this fraction of a gene's variance.
_MAX_SET_VARIANCE = 0.9
# Each shared factor has this fraction of the previous one's variance; the first of five real
# principal components has about as much as the next two.
_FACTOR_DECAY = 0.6
_SHARED_FACTOR_COUNT = 5


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """The sum of factors and of residual noise.

    correlation: of the residual noise within a set. A gene loads equally on all of its sets.
    loadings: genes × factors blocks, dense or sparse. Every factor is standard normal.
    residual_variance: each gene's variance that the factors leave; None without factors.
    """

    sets: GeneSets
    correlation: float = 0.0
    loadings: tuple[Matrix | csr_array, ...] = ()
    residual_variance: Vector | None = None

    def draw(self, rng: np.random.Generator, column_count: int) -> Matrix:
        """Draw independent columns (genes × `column_count`)."""
        sets = self.sets
        noise = rng.standard_normal((sets.n_genes, column_count))
        if self.correlation:
            shared_variance = np.where(sets.frequencies > 0, self.correlation, 0.0)
            factors = sets.matrix.T @ rng.standard_normal((len(sets), column_count))
            noise *= np.sqrt(1 - shared_variance)[:, None]
            noise += np.sqrt(shared_variance / np.maximum(sets.frequencies, 1))[:, None] * factors
        if self.residual_variance is not None:
            noise *= np.sqrt(self.residual_variance)[:, None]
        for block in self.loadings:
            noise += block @ rng.standard_normal((block.shape[1], column_count))
        return noise

    def draw_samples(
        self, rng: np.random.Generator, design: Design, pair_correlation: float
    ) -> Matrix:
        """Draw genes × samples, correlated within the design's pairs."""
        noise = self.draw(rng, design.case.size)
        if design.blocks is not None:
            pair_noise = self.draw(rng, design.n_blocks)
            noise *= np.sqrt(1 - pair_correlation)
            noise += np.sqrt(pair_correlation) * pair_noise[:, design.blocks]
        return noise

    def draw_nuisance_shifts(self, rng: np.random.Generator, nuisance: Matrix) -> Matrix:
        """Draw nuisance effects (genes × samples), with coefficients correlated like the noise."""
        return self.draw(rng, nuisance.shape[1]) @ nuisance.T

    def compute_covariances(self, members: Indices, weights: Vector) -> Vector:
        """Return each member's covariance with the weighted sum of `members`.

        `correlation` is ignored, since it adds about the same to every member.
        """
        variances = 1.0 if self.residual_variance is None else self.residual_variance[members]
        covariances = variances * weights
        for block in self.loadings:
            member_loadings = block[members]
            covariances = covariances + member_loadings @ (member_loadings.T @ weights)
        return covariances


@dataclass(frozen=True)
class NoiseOptions:
    """The fields are the generators' options of the same names."""

    correlation: float = 0.0
    coexpression: float = 0.0
    shared_variance: float = 0.0

    def draw_model(self, rng: np.random.Generator, sets: GeneSets) -> NoiseModel:
        """Draw the loadings. Without `coexpression` and `shared_variance`, `rng` is not used."""
        model = NoiseModel(sets, self.correlation)
        if self.coexpression:
            model = _add_set_factors(model, self.coexpression, rng)
        if self.shared_variance:
            model = _add_shared_factors(model, self.shared_variance, rng)
        return model


def _add_set_factors(model: NoiseModel, mean: float, rng: np.random.Generator) -> NoiseModel:
    """Add a factor for each set, whose mean correlation is chi-square with 1 degree of freedom."""
    from scipy.sparse import csr_array

    sets = model.sets
    set_loadings = np.sqrt(mean * rng.chisquare(1, len(sets)))
    entries = set_loadings[sets.set_indices] * rng.normal(
        1, _RELATIVE_LOADING_SD, sets.members.size
    )
    variances = np.bincount(sets.members, entries**2, sets.n_genes)
    entries /= np.sqrt(np.maximum(variances / _MAX_SET_VARIANCE, 1))[sets.members]
    loadings = csr_array((entries, (sets.members, sets.set_indices)), (sets.n_genes, len(sets)))
    residual_variance = 1 - np.minimum(variances, _MAX_SET_VARIANCE)
    return NoiseModel(sets, model.correlation, (loadings,), residual_variance)


def _add_shared_factors(model: NoiseModel, variance: float, rng: np.random.Generator) -> NoiseModel:
    """Add factors that affect all genes. Their loadings are correlated like the noise."""
    from scipy.sparse import diags_array

    weights = _FACTOR_DECAY ** np.arange(_SHARED_FACTOR_COUNT)
    odds = variance / (1 - variance)
    loadings = model.draw(rng, weights.size) * np.sqrt(odds * weights / weights.sum())
    squared_scales = 1 / (1 + (loadings**2).sum(axis=1))
    scaling = diags_array(np.sqrt(squared_scales), format="csr")
    return NoiseModel(
        model.sets,
        model.correlation,
        tuple(scaling @ block for block in (*model.loadings, loadings)),
        squared_scales * (1.0 if model.residual_variance is None else model.residual_variance),
    )
