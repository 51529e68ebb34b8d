"""The variance-stabilising transform of Geistlinger et al. (2021), and the dispersion it needs."""

import numpy as np

from benchbench.genewise.normalise import compute_log_cpm
from benchbench.kernels.block_glm import fit_block_glm, sum_by_group_and_block
from benchbench.kernels.spline import find_spline_maximum
from benchbench.kernels.threads import map_in_threads, split_range
from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError

_LOG2_GRID = np.log2(0.1) + np.arange(-10.0, 11.0)
_DISPERSIONS = np.exp2(_LOG2_GRID)
_MIN_TOTAL_COUNT = 5
_VALUES_PER_CHUNK = 1 << 14


def compute_vst(counts: Matrix, design: Design | None, sizes: Vector) -> Matrix:
    """Return log2 counts per million, with a prior count of 0.5 / common dispersion.

    The dispersion is adjusted for two groups and their blocks. Any other design is ignored.
    """
    design = design if design is not None and design.kind == "groups" else None
    return compute_log_cpm(
        counts, sizes, 0.5 / estimate_glm_common_dispersion(counts, design, sizes)
    )


def estimate_glm_common_dispersion(counts: Matrix, design: Design | None, sizes: Vector) -> float:
    """Maximise the Cox-Reid adjusted likelihood summed over genes (McCarthy et al. 2012).

    As in edgeR, the estimate is the maximum of a spline through 21 dispersions. Each affects the
    maximum, so all are fitted, each with a warm start from the previous fit.
    """
    case = np.zeros(sizes.size, dtype=bool) if design is None else design.case.copy()
    blocks = np.zeros(sizes.size, dtype=np.int64)
    if design is not None and design.blocks is not None:
        blocks[:] = design.blocks
    counts = counts[counts.sum(axis=1) >= _MIN_TOTAL_COUNT]

    def compute_likelihoods(chunk: slice) -> tuple[Vector, Mask]:
        return _compute_adjusted_likelihoods(counts[chunk].T, sizes, blocks, case)

    chunk_size = max(32, _VALUES_PER_CHUNK // sizes.size // 32 * 32)
    chunk_results = list(
        map_in_threads(compute_likelihoods, split_range(counts.shape[0], chunk_size))
    )
    if not any(has_replicates.any() for _, has_replicates in chunk_results):
        raise NotApplicableError(
            f"no gene has {_MIN_TOTAL_COUNT} or more reads and replicates to compare, so the "
            "dispersion of the counts cannot be estimated. Check that these are raw counts, and "
            "that the design leaves a residual degree of freedom."
        )
    curves, has_replicates = zip(*chunk_results, strict=True)
    curve = np.sum(curves, axis=0) + _sum_count_terms(counts[np.concatenate(has_replicates)])
    return float(np.exp2(find_spline_maximum(_LOG2_GRID, curve[None, :])[0]))


def _compute_adjusted_likelihoods(
    counts: Matrix, sizes: Vector, blocks: Indices, case: Mask
) -> tuple[Vector, Mask]:
    """Return the fit-dependent terms at each dispersion, summed over samples × genes.

    Also return the mask of the genes included: those with a residual degree of freedom.
    """
    n_blocks = int(blocks.max()) + 1
    counts = np.ascontiguousarray(counts, dtype=np.float64)
    totals = sum_by_group_and_block(counts, blocks, case, n_blocks)
    is_fitted, has_effect = _find_fitted_samples(totals, blocks, case)
    has_replicates = is_fitted.sum(axis=0) > totals.any(axis=0).sum(axis=0) + has_effect
    exposures = sizes[:, None] * (is_fitted & has_replicates)
    counts, totals = counts * has_replicates, totals * has_replicates
    has_effect &= has_replicates

    block_totals, case_totals = totals.sum(axis=0), totals[1].sum(axis=0)
    block_exposures = sum_by_group_and_block(exposures, blocks, case, n_blocks).sum(axis=0)
    # A block without counts has no exposure, so its rate is arbitrary; 1 has a finite log.
    rates = np.divide(
        block_totals, block_exposures, out=np.ones_like(block_totals), where=block_totals > 0
    )
    folds = np.ones(has_effect.size)

    curve = np.zeros(_DISPERSIONS.size)
    for index, dispersion in enumerate(_DISPERSIONS):
        inflations, pivots = fit_block_glm(
            counts, exposures, blocks, case, has_effect, dispersion, rates, folds
        )
        np.log(inflations, out=inflations)
        curve[index] += np.vdot(block_totals, np.log(rates)) + case_totals @ np.log(folds)
        curve[index] -= np.vdot(counts, inflations) + inflations.sum() / dispersion
        curve[index] -= np.log(pivots, out=pivots).sum() / 2
    return curve, has_replicates


def _find_fitted_samples(totals: Matrix, blocks: Indices, case: Mask) -> tuple[Mask, Mask]:
    """Return masks of the values with a positive fitted mean, and of genes with a finite effect.

    The mean is 0 in a block without counts, and in a group that has no counts in any block that
    contains both groups.
    """
    case_counts = np.bincount(blocks, case)
    has_both_groups = (case_counts > 0) & (case_counts < np.bincount(blocks))
    group_has_counts = totals[:, has_both_groups].sum(axis=1) > 0
    is_in_nonzero_group = group_has_counts[case.astype(np.intp)] | ~has_both_groups[blocks, None]
    has_nonzero_mean = (totals.sum(axis=0) > 0)[blocks] & is_in_nonzero_group
    return has_nonzero_mean, group_has_counts[0] & group_has_counts[1]


def _sum_count_terms(counts: Matrix) -> Vector:
    """Return the part of the log-likelihood that does not depend on the fit."""
    from scipy.special import gammaln

    values, frequencies = np.unique(counts, return_counts=True)
    shapes = 1 / _DISPERSIONS
    terms = (gammaln(values + shape) - gammaln(shape) - values * np.log(shape) for shape in shapes)
    return np.array([term @ frequencies for term in terms])
