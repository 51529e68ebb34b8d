"""Library sizes and log transforms of genes × samples counts. None depends on the labels."""

from typing import Any

import numpy as np

from benchbench.kernels.threads import run_in_chunks
from benchbench.kernels.tmm import compute_trimmed_log_ratios
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.errors import NotApplicableError

_VALUES_PER_CHUNK = 1 << 16
_CELL_TOTAL = 1e4


def compute_column_totals(counts: Matrix) -> Vector:
    """Return each sample's total count. Raise NotApplicableError if one is 0."""
    totals: Vector = counts.sum(axis=0)
    if empty_count := np.count_nonzero(totals == 0):
        raise NotApplicableError(
            f"every count is zero in {empty_count} of the {totals.size} samples, so their "
            f"library size is 0. Such a sample has probably failed: remove it from the input."
        )
    return totals


def compute_tmm_factors(counts: Matrix) -> Vector:
    """Return TMM factors (Robinson and Oshlack 2010), scaled to a geometric mean of 1."""
    totals = compute_column_totals(counts)
    samples = np.ascontiguousarray(counts[counts.any(axis=1)].T, dtype=np.float64)
    reference = _select_reference_sample(samples, totals)
    log_factors = np.empty(totals.size)

    def fill_chunk(chunk: slice) -> None:
        log_factors[chunk] = compute_trimmed_log_ratios(
            samples[chunk], totals[chunk], samples[reference], totals[reference]
        )

    run_in_chunks(fill_chunk, totals.size, max(1, _VALUES_PER_CHUNK // samples.shape[1]))
    return np.exp2(log_factors - log_factors.mean())


def _select_reference_sample(samples: Matrix, totals: Vector) -> int:
    """Return the sample whose upper quartile is nearest the mean.

    If the median upper quartile is 0, return the sample with the largest sum of square-root counts.
    """
    quartiles = np.quantile(samples, 0.75, axis=1) / totals
    if np.median(quartiles) < 1e-20:
        return int(np.sqrt(samples).sum(axis=1).argmax())
    return int(np.abs(quartiles - quartiles.mean()).argmin())


def compute_library_sizes(counts: Matrix) -> Vector:
    """Return effective library sizes: the column totals times the TMM factors."""
    return compute_column_totals(counts) * compute_tmm_factors(counts)


def compute_size_factors(counts: Matrix) -> Vector:
    """Return DESeq's median of ratios (Anders and Huber 2010), over genes with no zero count."""
    compute_column_totals(counts)
    log_counts = np.log(counts[counts.all(axis=1)])
    if not log_counts.size:
        raise NotApplicableError(
            "every gene has a zero count in some sample, and DESeq's size factors need genes "
            "with none. Remove the samples with the lowest depth, or use a method that normalises "
            "by TMM."
        )
    log_counts -= log_counts.mean(axis=1, keepdims=True)
    factors: Vector = np.exp(np.median(log_counts, axis=0))
    return factors


def compute_log_cpm(counts: Matrix, sizes: Vector, prior_count: float) -> Matrix:
    """Return log2 counts per million, with a prior count proportional to each library size."""
    priors = prior_count * sizes / sizes.mean()
    values: Matrix = counts + priors
    values *= 1e6 / (sizes + 2 * priors)
    return np.log2(values, out=values)


def normalise_cells(chunk: Any) -> Any:
    """Transform sparse cells × genes in place: log(1 + counts per 10,000), rescaled to 10,000.

    A cell of greater depth detects more genes, so its log values still have a larger sum. The
    second scaling removes that dependence (Booeshaghi et al. 2022).
    """
    lengths = np.diff(chunk.indptr)
    starts, lengths = chunk.indptr[:-1][lengths > 0], lengths[lengths > 0]

    def scale_totals() -> None:
        chunk.data *= np.repeat(_CELL_TOTAL / np.add.reduceat(chunk.data, starts), lengths)

    scale_totals()
    np.log1p(chunk.data, out=chunk.data)
    scale_totals()
    return chunk


def compute_log_rpkm(counts: Matrix, lengths: Vector) -> Matrix:
    """Return log2(1 + RPKM), from unnormalised column totals and gene `lengths` in bases."""
    values: Matrix = counts * (1e9 / compute_column_totals(counts))
    values /= lengths[:, None]
    values += 1
    return np.log2(values, out=values)
