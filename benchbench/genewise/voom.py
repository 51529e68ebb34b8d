"""voom (Law et al. 2014): log counts per million, with weights from their mean-variance trend."""

import numpy as np

from benchbench.kernels.lowess import fit_lowess, interpolate_in_place
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import TooFewSamplesError

# Noise-free data has a trend of 0, which would make the weights infinite.
_MIN_TREND = 1e-3


def compute_voom_log_cpm(counts: Matrix, sizes: Vector) -> Matrix:
    """Return log2 counts per million, with a prior count of 0.5."""
    values: Matrix = counts + 0.5
    values *= 1e6 / (sizes + 1)
    return np.log2(values, out=values)


def compute_voom_weights(
    log_values: Matrix, sizes: Vector, design: Design, span: float | None = None
) -> Matrix:
    """Return each value's inverse variance, from the trend at its fitted count.

    span: the lowess span of the trend. By default it decreases with the number of genes, as in
        limma 3.66 and later.
    """
    if design.residual_df < 1:
        raise TooFewSamplesError(
            f"voom needs replicates to estimate variances, and the design has "
            f"{design.residual_df} residual degrees of freedom with {design.n_samples} samples. "
            f"Add samples, or remove `block`."
        )
    return _compute_weights(log_values, sizes, design.matrix(), design.residual_df, span)


def compute_blind_voom_weights(
    log_values: Matrix, sizes: Vector, span: float | None = None
) -> Matrix:
    """Return the weights of `compute_voom_weights` for an intercept-only design."""
    return _compute_weights(log_values, sizes, np.ones((sizes.size, 1)), sizes.size - 1, span)


def _compute_weights(
    log_values: Matrix, sizes: Vector, model_matrix: Matrix, df: int, span: float | None
) -> Matrix:
    if span is None:
        span = min(0.3 + 0.7 * (50 / len(log_values)) ** (1 / 3), 1.0)
    basis = np.linalg.qr(model_matrix)[0]
    fitted = (log_values @ basis) @ basis.T
    residuals = log_values - fitted
    root_sd = np.sqrt(np.sqrt(np.einsum("gj,gj->g", residuals, residuals) / df))

    log_count_offsets = np.log2((sizes + 1) / 1e6)
    mean_log_count = log_values.mean(axis=1) + log_count_offsets.mean()
    # An all-zero gene has log2(0.5) in every sample, and is uninformative about the trend.
    is_expressed = mean_log_count > -1 + 1e-9
    knots, heights = fit_lowess(mean_log_count[is_expressed], root_sd[is_expressed], span)

    fitted += log_count_offsets
    interpolate_in_place(knots, np.maximum(heights, _MIN_TREND), fitted.reshape(-1))
    fitted *= fitted
    fitted *= fitted
    weights: Matrix = np.reciprocal(fitted, out=fitted)
    return weights
