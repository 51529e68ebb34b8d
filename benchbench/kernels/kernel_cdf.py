"""GSVA's first step: a kernel estimate of each gene's CDF, evaluated at each of its values.

Both kernels take genes × samples and return the log odds of the CDF. Many genes tie in exact
arithmetic, so rounding determines their order. To round as the GSVA package does, terms are added
in sample order, divided by the number of samples, and then converted to log odds.
"""

import math
from functools import cache

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.kernels.order import compute_descending_order
from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Indices, Matrix, Vector, as_readonly

# The normal CDF and density at 0, 0.001, ..., up to where the CDF rounds to 1.
_STEPS_PER_UNIT = 1000
_MAX_NODE_INDEX = 8300
_NODES = np.arange(_MAX_NODE_INDEX + 1) / _STEPS_PER_UNIT
_NORMAL_CDF = np.array([1 - math.erfc(node / math.sqrt(2)) / 2 for node in _NODES.tolist()])
_NORMAL_PDF = np.exp(-(_NODES**2) / 2) / math.sqrt(2 * math.pi)

# For a Poisson mean below _TABLE_MEAN_LIMIT, P(count > _MAX_TABLE_COUNT) < 1e-17.
_TABLE_MEAN_LIMIT = 256
_MAX_TABLE_COUNT = 415

_GENES_PER_CHUNK = 512


def compute_gaussian_log_odds(values: Matrix, sds: Vector) -> Matrix:
    """Use a Gaussian kernel of bandwidth sd / 4, flooring distances to 0.001 of it like GSVA."""
    log_odds = np.empty(values.shape)
    values, scales = as_readonly(values), 4 * _STEPS_PER_UNIT / sds
    run_in_chunks(
        lambda genes: _fill_gaussian_log_odds(
            values[genes], scales[genes], _NORMAL_CDF, log_odds[genes]
        ),
        len(values),
        _GENES_PER_CHUNK,
    )
    return log_odds


def compute_poisson_log_odds(counts: Matrix) -> Matrix:
    """Use a Poisson kernel of mean count + 0.5 at each sample. Counts need not be integers."""
    log_odds = np.empty(counts.shape)
    counts, table = as_readonly(counts), _build_poisson_table()
    run_in_chunks(
        lambda genes: _fill_poisson_log_odds(
            counts[genes], compute_descending_order(counts[genes]), table, log_odds[genes]
        ),
        len(counts),
        _GENES_PER_CHUNK,
    )
    return log_odds


@kernel
def _compute_log_odds(total: float, n_samples: int) -> float:
    probability = total / n_samples
    return -math.log((1 - probability) / probability)


@kernel
def _fill_gaussian_log_odds(
    values: Matrix, scales: Vector, normal_cdf: Vector, log_odds: Matrix
) -> None:
    """Visit each pair of samples once, vectorised over a chunk of genes."""
    n_genes, n_samples = values.shape
    width = 64
    chunk, totals = np.zeros((n_samples, width)), np.empty((n_samples, width))
    scale, total, upper = np.zeros(width), np.empty(width), np.empty(width)
    steps = np.empty(width, dtype=np.uint32)
    for start in range(0, n_genes, width):
        gene_count = min(width, n_genes - start)
        for g in range(gene_count):
            scale[g] = scales[start + g]
            for j in range(n_samples):
                chunk[j, g] = values[start + g, j]
                totals[j, g] = 0.0
        for j in range(n_samples):
            for g in range(gene_count):
                total[g] = totals[j, g] + 0.5
            for k in range(j + 1, n_samples):
                # The lookup has a separate loop and reads an argument: SIMD gathers are much
                # slower.
                for g in range(gene_count):
                    distance = abs(chunk[j, g] - chunk[k, g]) * scale[g]
                    steps[g] = np.int32(distance if distance < _MAX_NODE_INDEX else _MAX_NODE_INDEX)
                for g in range(gene_count):
                    upper[g] = normal_cdf[steps[g]]
                for g in range(gene_count):
                    high, low, is_above = upper[g], 1.0 - upper[g], chunk[j, g] > chunk[k, g]
                    total[g] += high if is_above else low
                    totals[k, g] += low if is_above else high
            for g in range(gene_count):
                log_odds[start + g, j] = _compute_log_odds(total[g], n_samples)


@cache
def _build_poisson_table() -> Matrix:
    """Return a table whose row `k` is the Poisson CDF for the mean k + 0.5."""
    table = np.empty((_TABLE_MEAN_LIMIT, _MAX_TABLE_COUNT + 1))
    for count, row in enumerate(table):
        _fill_poisson_cdf(count + 0.5, row)
    return table


@kernel
def _fill_poisson_cdf(mean: float, row: Vector) -> None:
    term = total = math.exp(-mean)
    count = 0
    while count < _MAX_TABLE_COUNT and (count < mean or term > 1e-18):
        row[count] = total
        count += 1
        term *= mean / count
        total += term
    # The upper tail must reach 1 exactly, or its rounding error would break ties between genes.
    for i in range(count):
        row[i] /= total
    for j in range(count, row.size):
        row[j] = 1.0


@kernel
def _compute_normal_cdf(z: float) -> float:
    """Return the normal CDF to within 1e-14, by a Taylor expansion about the nearest node."""
    magnitude = abs(z)
    magnitude = (
        magnitude
        if magnitude < _MAX_NODE_INDEX / _STEPS_PER_UNIT
        else _MAX_NODE_INDEX / _STEPS_PER_UNIT
    )
    index = np.uint32(magnitude * _STEPS_PER_UNIT + 0.5)
    node = index * (1 / _STEPS_PER_UNIT)
    offset = magnitude - node
    increment = offset * (1 + offset * (offset * (node * node - 1) * (1 / 6) - node * 0.5))
    upper = _NORMAL_CDF[index] + _NORMAL_PDF[index] * increment
    return upper if z > 0 else 1.0 - upper


@kernel
def _compute_poisson_deviate(y: float, e: float) -> float:
    """Return h such that P(count < a) = Phi(-h sqrt(a)), for e = 1 / a, y = (mean / a)^(1/3) - 1.

    That probability is the upper tail of a gamma variable of shape a. Equating the densities gives
    h^2 / 2 - e log(dh/dy) = (1 + y)^3 - 1 - 3 log(1 + y) + e (log((1 + y) / 3) + e / 12 - ...),
    solved here as a power series in y and e. Its first terms are the Wilson-Hilferty approximation.
    For means of 256 or more the probability is accurate to 1e-12.
    """
    h0 = 337 / 3200 + y * (-101 / 1120 + y * (253991 / 3225600))
    h0 = y * (3 + y * y * (1 / 4 + y * (-1 / 5 + y * (5 / 32 + y * (-53 / 420 + y * h0)))))
    h1 = 1 / 45 + y * (-107 / 6048 + y * (6457 / 604800))
    h1 = 1 / 3 + y * (-1 / 12 + y * (-1 / 180 + y * h1))
    h2 = 13 / 1620 + y * (119 / 12960 + y * (-151 / 11340 + y * (14389 / 1814400)))
    h3 = -619 / 163296 + y * (215827 / 48988800)
    return h0 + e * (h1 + e * (h2 + e * (h3 - e * (379313 / 440899200))))


@kernel
def _fill_poisson_log_odds(counts: Matrix, order: Indices, table: Matrix, log_odds: Matrix) -> None:
    """Accumulate the CDF once per distinct integer count of each gene, in descending order."""
    n_genes, n_samples = counts.shape
    unique_index = np.empty(n_samples, dtype=np.int64)
    table_column = np.empty(n_samples, dtype=np.uint32)
    unique_counts, totals = np.empty(n_samples), np.empty(n_samples)
    inverse, root, inverse_cube_root = np.empty(n_samples), np.empty(n_samples), np.empty(n_samples)
    starts, stops = np.empty(n_samples, dtype=np.int64), np.empty(n_samples, dtype=np.int64)
    fractional_cdf = np.empty(_MAX_TABLE_COUNT + 1)
    for g in range(n_genes):
        n_unique = 0
        for j in order[g]:
            integer_count = np.floor(counts[g, j] + 1e-7)
            if n_unique == 0 or integer_count < unique_counts[n_unique - 1]:
                unique_counts[n_unique], totals[n_unique] = integer_count, 0.0
                table_column[n_unique] = min(integer_count, _MAX_TABLE_COUNT)
                n_unique += 1
            unique_index[j] = n_unique - 1
        if unique_counts[0] >= _TABLE_MEAN_LIMIT:
            for i in range(n_unique):
                inverse[i], root[i] = 1 / (unique_counts[i] + 1), math.sqrt(unique_counts[i] + 1)
                inverse_cube_root[i] = inverse[i] ** (1 / 3)

        # Sample k adds 1 to the totals before starts[k], and 0 to those from stops[k] on.
        window_start = window_stop = 0
        for k in order[g]:
            half_width = 8.3 * math.sqrt(counts[g, k] + 0.5)
            while unique_counts[window_start] > counts[g, k] + half_width + 16:
                window_start += 1
            while (
                window_stop < n_unique and unique_counts[window_stop] >= counts[g, k] - half_width
            ):
                window_stop += 1
            starts[k], stops[k] = window_start, window_stop

        for k in range(n_samples):
            count = counts[g, k]
            start, stop = np.uint64(starts[k]), np.uint64(stops[k])
            for i in range(start):
                totals[i] += 1.0
            if count >= _TABLE_MEAN_LIMIT:
                cube_root = (count + 0.5) ** (1 / 3)
                for i in range(start, stop):
                    deviate = _compute_poisson_deviate(
                        cube_root * inverse_cube_root[i] - 1, inverse[i]
                    )
                    totals[i] += _compute_normal_cdf(-root[i] * deviate)
            elif count == int(count):
                for i in range(start, stop):
                    totals[i] += table[int(count), table_column[i]]
            else:
                _fill_poisson_cdf(count + 0.5, fractional_cdf)
                for i in range(start, stop):
                    totals[i] += fractional_cdf[table_column[i]]

        for i in range(n_unique):
            totals[i] = _compute_log_odds(totals[i], n_samples)
        for j in range(n_samples):
            log_odds[g, j] = totals[unique_index[j]]
