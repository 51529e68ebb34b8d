"""Multiple testing correction, implemented here because the libraries are slow to import."""

import numpy as np

from benchbench.model.arrays import Matrix


def adjust_benjamini_hochberg(p: Matrix) -> Matrix:
    """Adjust p-values along the last axis. NaN is preserved and is not counted as a test."""
    p = np.asarray(p, dtype=np.float64)
    order = np.argsort(p, axis=-1)  # NaN sorts last
    test_counts = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True)
    scaled_p = np.take_along_axis(p, order, axis=-1) * (test_counts / np.arange(1, p.shape[-1] + 1))
    adjusted_p = np.empty_like(p)
    suffix_minima = np.fmin.accumulate(scaled_p[..., ::-1], axis=-1)[..., ::-1]
    np.put_along_axis(adjusted_p, order, suffix_minima, axis=-1)
    return adjusted_p
