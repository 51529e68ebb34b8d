"""Simulated counts for the tests of count-based methods."""

import numpy as np


def simulate_counts(genes, samples, log_mean=4.0, dispersion=0.2, seed=0):
    """Return genes × samples with unequal means, dispersions and library sizes, and no effect."""
    rng = np.random.default_rng(seed)
    means = np.exp(rng.normal(log_mean, 2, (genes, 1)) + rng.normal(0, 0.4, samples))
    dispersions = dispersion * np.exp(rng.normal(0, 0.5, (genes, 1)))
    return rng.negative_binomial(1 / dispersions, 1 / (1 + dispersions * means)).astype(float)


def make_alternating_labels(n_samples):
    return np.arange(n_samples) % 2 == 1


def get_reference_rows(case, table):
    """Return the row indices in `case.expr` of the genes in a reference table."""
    return case.expr.index.get_indexer(table.index)
