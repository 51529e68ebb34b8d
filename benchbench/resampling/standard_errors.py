"""Cluster-robust standard errors, with a replicate or a study as the cluster."""

import numpy as np

from benchbench.model.arrays import Indices, Matrix, Vector


def compute_clustered_means(values: Matrix, cluster_ids: Indices) -> tuple[Vector, Vector, Indices]:
    """Return each row's mean (ignoring NaN), its standard error, and its number of clusters.

    Values within a cluster may be dependent. With one value per cluster the standard error is
    sd / sqrt(n); with a single cluster it is NaN.
    """
    if not cluster_ids.size:
        return (
            np.full(len(values), np.nan),
            np.full(len(values), np.nan),
            np.zeros(len(values), int),
        )
    order = np.argsort(cluster_ids, kind="stable")
    starts = np.unique(cluster_ids[order], return_index=True)[1]
    values = values.take(order, axis=1)
    is_present = ~np.isnan(values)
    sums = np.add.reduceat(np.where(is_present, values, 0.0), starts, axis=1)
    counts = np.add.reduceat(is_present, starts, axis=1, dtype=np.int64)
    total = counts.sum(axis=1)
    n = np.count_nonzero(counts, axis=1)
    mean = sums.sum(axis=1) / np.where(total > 0, total, np.nan)
    squares = ((sums - counts * mean[:, None]) ** 2).sum(axis=1)
    return mean, np.sqrt(squares * n / np.where(n > 1, n - 1, np.nan)) / np.maximum(total, 1), n


def compute_clustered_mean(values: Vector, cluster_ids: Indices) -> tuple[float, float, int]:
    mean, error, n = compute_clustered_means(
        np.asarray(values, dtype=np.float64)[None], cluster_ids
    )
    return float(mean[0]), float(error[0]), int(n[0])
