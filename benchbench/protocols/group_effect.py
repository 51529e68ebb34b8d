"""Estimate and add group differences, on log values or counts."""

from dataclasses import replace

import numpy as np

from benchbench.genewise.linear_model import LinearFit, fit_linear_model
from benchbench.genewise.moderated import ModeratedFit, fit_moderated_model
from benchbench.genewise.normalise import compute_library_sizes
from benchbench.genewise.voom import compute_voom_log_cpm, compute_voom_weights
from benchbench.model.arrays import Mask, Matrix, Vector
from benchbench.model.dataset import Dataset


def compute_log_values(data: Dataset) -> Matrix:
    """Return the values or, for counts, their log2 CPM with TMM library sizes."""
    if data.scale == "counts":
        return compute_voom_log_cpm(data.values, compute_library_sizes(data.values))
    return data.values


def fit_group_effect(data: Dataset) -> LinearFit:
    """Fit each gene's log fold change and residual variance, adjusted for blocks and covariates."""
    design = data.require_design()
    return fit_linear_model(compute_log_values(data), design)


def fit_moderated_effect(
    data: Dataset, voom_span: float | None = None
) -> tuple[Mask, ModeratedFit]:
    """Return the fitted genes and their fit. Counts use voom, without the all-zero genes."""
    design = data.require_design()
    if data.scale != "counts":
        return np.ones(data.n_genes, dtype=bool), fit_moderated_model(data.values, design)
    is_expressed = np.asarray(data.values.any(axis=1))
    counts = data.values[is_expressed]
    sizes = compute_library_sizes(counts)
    values = compute_voom_log_cpm(counts, sizes)
    weights = compute_voom_weights(values, sizes, design, voom_span)
    return is_expressed, fit_moderated_model(values, design, weights)


def add_fold_changes(data: Dataset, changes: Vector, rng: np.random.Generator) -> Dataset:
    """Add a log2 fold change to each gene, in cases or per unit of the first tested column.

    Counts are binomially thinned (Gerard 2020): the samples with the largest change keep all their
    reads, and the others keep each read with a probability below 1. The result is integer counts
    with the noise of real data.
    """
    rows = np.flatnonzero(changes)
    sample_changes = changes[rows, None] * data.require_design().tested[:, 0]
    values = data.values.copy()
    if data.scale == "counts":
        keep_probabilities = np.exp2(sample_changes - sample_changes.max(axis=1, keepdims=True))
        values[rows] = thin_counts(values[rows], keep_probabilities, rng)
    else:
        values[rows] += sample_changes
    return replace(data, values=values)


def thin_counts(counts: Matrix, keep_probabilities: Matrix, rng: np.random.Generator) -> Matrix:
    # Estimated counts have a fractional part, which is scaled.
    fractions, reads = np.modf(counts)
    return rng.binomial(reads.astype(np.int64), keep_probabilities) + fractions * keep_probabilities
