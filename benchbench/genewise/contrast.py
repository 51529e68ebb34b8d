"""The group effect on every gene, for a batch of permuted labels in one matrix product."""

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix, Vector, as_readonly
from benchbench.model.errors import TooFewSamplesError

# If the labels fit a gene exactly, its residual sum of squares is only rounding error.
_MIN_RESIDUAL_FRACTION = 1e-12


class GroupContrast:
    """Least squares fit of each gene on blocks and a group, for 0/1 labels (samples × batch).

    A gene's *effect* is its case-minus-control coefficient times `sqrt(information)`, so that
    t = effect / sqrt(variance): Student's t without blocks, the paired t for pairs. A gene that is
    constant within every block has an effect, variance and t of exactly 0.

    The matrix product has no rounding error. A label vector therefore gives bit-identical results
    in any batch, and swapping the groups changes only their sign.

    With `nuisance` columns, the fit adjusts for them, and the labels may be any real numbers.
    """

    def __init__(
        self, values: Matrix, blocks: Indices | None = None, nuisance: Matrix | None = None
    ) -> None:
        n_samples = values.shape[1]
        codes = np.zeros(n_samples, dtype=np.int64) if blocks is None else blocks.astype(np.int64)
        self._block_sizes = np.bincount(codes)
        self._by_block = np.argsort(codes, kind="stable")
        self._block_starts = np.cumsum(self._block_sizes) - self._block_sizes
        self.df = n_samples - self._block_sizes.size - 1
        first_samples = self._by_block[self._block_starts][codes]
        rows = as_readonly(np.ascontiguousarray(values, dtype=np.float64))
        self.centred, self.sums_of_squares = _centre_within_blocks(
            rows, codes, first_samples, self._block_sizes
        )
        self._basis = None if nuisance is None else np.linalg.qr(nuisance)[0]
        if self._basis is not None:
            self.df = n_samples - self._basis.shape[1] - 1
            self.centred -= (self.centred @ self._basis) @ self._basis.T
            residual_squares = np.einsum("gj,gj->g", self.centred, self.centred)
            has_residual = residual_squares > _MIN_RESIDUAL_FRACTION**2 * self.sums_of_squares
            self.centred *= has_residual[:, None]
            self.sums_of_squares = residual_squares * has_residual

    def compute_information(self, labels: Matrix) -> Vector:
        """Return each label vector's within-block sum of squares: n0 n1 / n without blocks."""
        if self._basis is not None:
            return np.square(labels - self._basis @ (self._basis.T @ labels)).sum(axis=0)
        cases = np.add.reduceat(labels[self._by_block], self._block_starts)
        sizes = self._block_sizes[:, None]
        # cumsum adds in the same order for any batch size, unlike sum.
        return np.cumsum(cases * (sizes - cases) / sizes, axis=0)[-1]

    def compute_products(self, labels: Matrix) -> Matrix:
        """Return the coefficient times the information, as batch × genes."""
        return (labels - 0.5).T @ self.centred.T

    def fit(self, labels: Matrix) -> tuple[Matrix, Matrix]:
        """Return the effects and the residual variances, each as batch × genes."""
        if self.df < 1:
            raise TooFewSamplesError(
                f"the design has {self.df} residual degrees of freedom, and a gene's variance "
                f"needs at least 1. Provide at least three samples, or two pairs."
            )
        effects = self.compute_products(labels)
        scales = 1 / np.sqrt(self.compute_information(labels))
        return effects, _compute_effects_and_variances(
            effects, scales, self.sums_of_squares, self.df
        )

    def compute_t(self, labels: Matrix, s0: float = 0.0) -> Matrix:
        """Return coefficient / (standard error + s0) as batch × genes; t if `s0` is 0."""
        effects, variances = self.fit(labels)
        _divide_by_standard_errors(
            effects, variances, s0 * np.sqrt(self.compute_information(labels))
        )
        return effects


@kernel
def _centre_within_blocks(
    values: Matrix, blocks: Indices, first_samples: Indices, block_sizes: Indices
) -> tuple[Matrix, Vector]:
    """Subtract block means, and round to a grid on which any sum of a gene's values is exact."""
    n_genes, n_samples = values.shape
    centred, sums_of_squares = np.empty((n_genes, n_samples)), np.empty(n_genes)
    means = np.empty(block_sizes.size)
    for g in range(n_genes):
        row = centred[g]
        means[:] = 0.0
        for j in range(n_samples):
            # Subtracting the block's first sample makes a constant gene exactly 0.
            row[j] = values[g, j] - values[g, first_samples[j]]
            means[blocks[j]] += row[j]
        for block in range(means.size):
            means[block] /= block_sizes[block]
        absolute_sum = 0.0
        for j in range(n_samples):
            row[j] -= means[blocks[j]]
            absolute_sum += abs(row[j])
        # Adding and subtracting 1.5 × 2^k rounds to a multiple of that number's ulp.
        shift = 6.0 * 2.0 ** np.floor(np.log2(absolute_sum)) if absolute_sum > 0 else 0.0
        total = 0.0
        for j in range(n_samples):
            row[j] = (row[j] + shift) - shift
            total += row[j] * row[j]
        sums_of_squares[g] = total
    return centred, sums_of_squares


@kernel
def _compute_effects_and_variances(
    products: Matrix, scales: Vector, sums_of_squares: Vector, df: int
) -> Matrix:
    """Scale `products` to effects in place, and return the residual variances."""
    variances = np.empty(products.shape)
    inverse_df = 1.0 / df
    for b in range(products.shape[0]):
        scale = scales[b]
        for g in range(products.shape[1]):
            effect, total = products[b, g] * scale, sums_of_squares[g]
            products[b, g] = effect
            variances[b, g] = (
                max(total - effect * effect, total * _MIN_RESIDUAL_FRACTION) * inverse_df
            )
    return variances


@kernel
def _divide_by_standard_errors(effects: Matrix, variances: Matrix, offsets: Vector) -> None:
    for b in range(effects.shape[0]):
        offset = offsets[b]
        for g in range(effects.shape[1]):
            effects[b, g] /= max(np.sqrt(variances[b, g]) + offset, 1e-300)
