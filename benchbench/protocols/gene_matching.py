"""Match each gene to a random gene of similar mean expression."""

import numpy as np

from benchbench.model.arrays import Indices
from benchbench.model.dataset import Dataset


def match_genes_by_expression(data: Dataset, rng: np.random.Generator) -> Indices:
    """Return a permutation of the rows. It is uniformly random for data without samples."""
    values = np.log2(data.values + 0.5) if data.scale == "counts" else data.values
    mean_expression = values.mean(axis=1) * data.kind.has_samples
    # Jitter by one log2 unit: an effect also shifts a gene's mean, and must not be matched on.
    source_order, target_order = np.argsort(
        mean_expression + rng.standard_normal((2, data.n_genes))
    )
    permutation: Indices = target_order[np.argsort(source_order)]
    return permutation
