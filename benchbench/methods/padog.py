"""PADOG: mean absolute moderated t, with less weight on genes that are in many sets."""

from dataclasses import dataclass

import numpy as np

from benchbench import register
from benchbench.genewise.contrast import GroupContrast
from benchbench.genewise.moderated import fit_variance_prior
from benchbench.kernels.compiled import reduction_kernel
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets

_TOLERANCE = 1e-12


@dataclass(frozen=True)
class _PreparedPadog:
    contrast: GroupContrast
    gene_weights: Vector
    genes: Indices
    sets: GeneSets


def _prepare_padog(
    expression: Matrix, blocks: Indices | None, nuisance: Matrix | None, sets: GeneSets
) -> _PreparedPadog:
    if len(sets) < 3:
        raise NotApplicableError(
            "padog standardises its scores across sets, so it requires at least 3 sets, got "
            f"{len(sets)}."
        )
    genes, compact_sets = sets.drop_unused_genes()
    weights = np.ones(sets.n_genes)
    weights[genes] = _compute_gene_weights(compact_sets.frequencies.astype(np.float64))
    return _PreparedPadog(GroupContrast(expression, blocks, nuisance), weights, genes, compact_sets)


def _compute_gene_weights(frequencies: Vector) -> Vector:
    """Return weights from 1, for the genes in the most sets, to 2, for those in the fewest."""
    cap = np.quantile(frequencies, 0.99)
    if frequencies.size > 1 and cap > frequencies.mean() + 3 * frequencies.std(ddof=1):
        frequencies = np.minimum(frequencies, cap)
    return 1 + np.sqrt((frequencies.max() - frequencies) / (np.ptp(frequencies) or 1))


def _report_raw_score(prepared: _PreparedPadog, design: Design) -> dict[str, Vector]:
    return {"padog0": _compute_raw_scores(design.labeling, prepared)[0]}


@register.statistic(
    null="competitive",
    tail="upper",
    counts="vst",
    designs="contrast",
    prepare=_prepare_padog,
    finish=_report_raw_score,
    threadsafe=True,
    citation="Tarca, Draghici, Bhatti and Romero (2012), BMC Bioinformatics 13:136",
)
def padog(labelings: Matrix, prepared: _PreparedPadog) -> Matrix:
    """PADOG: the members' absolute moderated t, weighted towards genes that are in few sets.

    Weighted |t| is standardised over all genes, summed over a set and divided by the root of its
    size; that is the column `padog0`. The statistic is padog0 standardised across sets. Every
    permutation refits the variance prior and repeats both steps. It has no direction, and both
    the weights and the p-value depend on the whole collection.
    """
    scores = _compute_raw_scores(labelings, prepared)
    scores -= scores.mean(axis=1, keepdims=True)
    sds = np.sqrt(np.einsum("bs,bs->b", scores, scores) / (scores.shape[1] - 1))
    scores /= np.where(sds > _TOLERANCE, sds, np.inf)[:, None]
    return scores.T


def _compute_raw_scores(labelings: Matrix, prepared: _PreparedPadog) -> Matrix:
    """Return `padog0` (permutations × sets)."""
    contrast, sets = prepared.contrast, prepared.sets
    values, variances = contrast.fit(labelings)
    prior_df, prior_variance = fit_variance_prior(variances, contrast.df)
    data_fractions = contrast.df / (contrast.df + prior_df)
    _standardise_weighted_t(
        values, variances, data_fractions, prior_variance, prepared.gene_weights
    )
    return np.divide(sets.sum(values.T[prepared.genes]).T, np.sqrt(sets.sizes), order="C")


@reduction_kernel
def _standardise_weighted_t(
    effects: Matrix,
    variances: Matrix,
    data_fractions: Vector,
    prior_variances: Vector,
    weights: Vector,
) -> None:
    """Overwrite each row of `effects` with weight × |moderated t|, at mean 0 and sd 1."""
    n_genes = effects.shape[1]
    for b in range(effects.shape[0]):
        row, data_fraction = effects[b], data_fractions[b]
        prior_term = (1 - data_fraction) * prior_variances[b]
        total = squares = 0.0
        for g in range(n_genes):
            value = weights[g] * abs(row[g]) / np.sqrt(data_fraction * variances[b, g] + prior_term)
            row[g] = value
            total += value
            squares += value * value
        mean = total / n_genes
        deviations = squares - mean * total
        scale = np.sqrt((n_genes - 1) / deviations) if deviations > _TOLERANCE * squares else 0.0
        for g in range(n_genes):
            row[g] = (row[g] - mean) * scale
