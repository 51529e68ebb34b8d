"""Fit a linear model to every gene by least squares.

In a two-group design, block effects are removed by centring within blocks, so the cost does not
depend on the number of blocks.
"""

from dataclasses import dataclass

import numpy as np

from benchbench.genewise.general_effects import compute_general_effects, compute_residual_basis
from benchbench.kernels.compiled import kernel, reduction_kernel
from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Indices, Matrix, Vector, as_readonly
from benchbench.model.design import Design
from benchbench.model.errors import TooFewSamplesError

_VALUES_PER_CHUNK = 1 << 17


@dataclass(frozen=True, eq=False)
class LinearFit:
    """Per-gene estimates. They are exactly 0 for a gene that is constant within blocks.

    coefficient: case minus control, or the contrast. Unsigned for a term of several columns.
    unscaled_sd: the coefficient's standard error for a residual variance of 1.
    variance: the residual variance, on `df` degrees of freedom.
    all_effects: the effects, if the fit computed them (any design other than two groups).
    """

    values: Matrix
    design: Design
    weights: Matrix | None
    coefficient: Vector
    unscaled_sd: Vector
    variance: Vector
    all_effects: Matrix | None

    @property
    def df(self) -> int:
        return self.design.residual_df

    @property
    def group_effect(self) -> Vector:
        """The coefficient on the scale of one residual; for a term, the norm of its effects."""
        return self.coefficient / self.unscaled_sd

    @property
    def effects(self) -> Matrix:
        """The result of `compute_effects` for all genes."""
        return self.compute_effects(np.arange(self.coefficient.size))

    def compute_effects(self, genes: Indices) -> Matrix:
        """Return genes × (tested columns + df): the tested effects, then orthonormal residuals.

        As in R, the basis is from the Householder QR of the weighted design. The choice of basis
        affects fry's robust variance, and any comparison of genes with different weights.
        """
        genes = np.array(genes, dtype=np.int64)
        if self.all_effects is not None:
            return self.all_effects[genes]
        effects = np.empty((genes.size, self.df + 1))
        effects[:, 0] = self.group_effect[genes]
        layout = _build_block_layout(self.design)
        column_count = self.design.n_blocks + 1
        shared_basis = (
            compute_residual_basis(self.design.matrix()) if self.weights is None else None
        )

        def fill_chunk(chunk: slice) -> None:
            weights = _get_weight_rows(self.weights, genes[chunk], self.design)
            values = as_readonly(self.values.take(genes[chunk], axis=0))
            residuals = np.empty(values.shape)
            _fit_genes(values, weights, *layout, residuals, np.empty((len(values), 3)))
            if shared_basis is None:
                _apply_householder_reflections(residuals, weights, *layout)
            else:
                residuals[:, column_count:] -= residuals[:, :column_count] @ shared_basis
            effects[chunk, 1:] = residuals[:, column_count:]

        run_in_chunks(fill_chunk, genes.size, _get_chunk_size(self.design))
        return effects


def fit_linear_model(values: Matrix, design: Design, weights: Matrix | None = None) -> LinearFit:
    """Fit genes × samples, with positive `weights` of the same shape if given."""
    if design.residual_df < 1:
        raise TooFewSamplesError(
            f"{design.n_samples} samples leave no residual degree of freedom to estimate a "
            f"variance. This design needs at least {design.n_samples - design.residual_df + 1} "
            f"samples."
        )
    values = as_readonly(np.ascontiguousarray(values, dtype=np.float64))
    if design.kind != "groups":
        return _fit_general_design(values, design, weights)
    layout = _build_block_layout(design)
    summaries = np.empty((len(values), 3))

    def fill_chunk(chunk: slice) -> None:
        rows, scratch = _get_weight_rows(weights, chunk, design), np.empty((1, design.case.size))
        _fit_genes(values[chunk], rows, *layout, scratch, summaries[chunk])

    run_in_chunks(fill_chunk, len(values), _get_chunk_size(design))
    coefficient, information, squares = summaries.T
    return LinearFit(
        values,
        design,
        weights,
        coefficient=as_readonly(coefficient.copy()),
        unscaled_sd=as_readonly(1 / np.sqrt(information)),
        variance=as_readonly(squares / design.residual_df),
        all_effects=None,
    )


def _fit_general_design(values: Matrix, design: Design, weights: Matrix | None) -> LinearFit:
    effects, unscaled_sd = compute_general_effects(values, design, weights)
    tested_effects, residuals = np.hsplit(effects, [design.n_tested])
    effect_size = (
        tested_effects[:, 0] if design.n_tested == 1 else np.linalg.norm(tested_effects, axis=1)
    )
    variance = np.einsum("ge,ge->g", residuals, residuals) / design.residual_df
    summaries = map(as_readonly, (effect_size * unscaled_sd, unscaled_sd, variance, effects))
    return LinearFit(values, design, weights, *summaries)


def _get_chunk_size(design: Design) -> int:
    return max(1, _VALUES_PER_CHUNK // design.case.size)


def _build_block_layout(design: Design) -> tuple[Vector, Indices, Indices]:
    """Return `(labels, samples, starts)`; block `b` is `samples[starts[b]:starts[b + 1]]`."""
    blocks = np.zeros(design.case.size, np.int64) if design.blocks is None else design.blocks
    starts = np.zeros(design.n_blocks + 1, np.uint64)
    starts[1:] = np.bincount(blocks).cumsum()
    samples = np.argsort(blocks, kind="stable").astype(np.uint64)
    return design.case.astype(np.float64), samples, starts


def _get_weight_rows(weights: Matrix | None, genes: slice | Indices, design: Design) -> Matrix:
    """Return the weights of `genes`, or a single row of ones if there are no weights."""
    rows = np.ones((1, design.case.size)) if weights is None else weights[genes]
    return as_readonly(np.ascontiguousarray(rows, dtype=np.float64))


@kernel
def _fit_genes(
    values: Matrix,
    weights: Matrix,
    case: Vector,
    samples: Indices,
    starts: Indices,
    residuals: Matrix,
    summaries: Matrix,
) -> None:
    """Fill `residuals`, and `summaries` with (coefficient, information, sum of squares).

    A single row of `weights` applies to all genes. A single row of `residuals` is scratch space.
    """
    for gene in range(values.shape[0]):
        w = gene if weights.shape[0] > 1 else 0
        r = gene if residuals.shape[0] > 1 else 0
        information = covariance = 0.0
        for block in range(starts.size - 1):
            start, stop = starts[block], starts[block + 1]
            # Subtracting the first sample makes a constant gene exactly 0.
            origin = values[gene, samples[start]]
            total = case_weight = block_value = case_value = 0.0
            for i in range(start, stop):
                j = samples[i]
                weighted_value = weights[w, j] * (values[gene, j] - origin)
                total += weights[w, j]
                case_weight += weights[w, j] * case[j]
                block_value += weighted_value
                case_value += weighted_value * case[j]
            case_fraction = case_weight / total
            information += case_weight * (1 - case_fraction)
            covariance += case_value - case_fraction * block_value
        coefficient = covariance / information
        squares = 0.0
        for block in range(starts.size - 1):
            start, stop = starts[block], starts[block + 1]
            origin = values[gene, samples[start]]
            total = block_value = 0.0
            for i in range(start, stop):
                j = samples[i]
                residuals[r, j] = (values[gene, j] - origin) - coefficient * case[j]
                total += weights[w, j]
                block_value += weights[w, j] * residuals[r, j]
            block_value /= total
            for i in range(start, stop):
                j = samples[i]
                residuals[r, j] -= block_value
                squares += weights[w, j] * residuals[r, j] * residuals[r, j]
        summaries[gene, 0] = coefficient
        summaries[gene, 1] = information
        summaries[gene, 2] = squares


@kernel
def _apply_householder_reflections(
    residuals: Matrix, weights: Matrix, case: Vector, samples: Indices, starts: Indices
) -> None:
    """Weight each gene's residuals, and apply the Householder reflections of its weighted design.

    For q columns, only the elements after the first q are valid. There the reflections subtract a
    linear combination of the design's columns, which the first q rows determine.
    """
    n_blocks = starts.size - 1
    column_count = n_blocks + 1
    top_rows = np.empty((column_count + 1, column_count))
    totals, combination = np.empty(column_count), np.empty(column_count)
    centred_labels = np.empty(case.size)
    for gene in range(residuals.shape[0]):
        w, r = weights[gene], residuals[gene]
        for k in range(column_count + 1):
            for i in range(column_count):
                top_rows[k, i] = 0.0
        information = totals[n_blocks] = 0.0
        for block in range(n_blocks):
            total = case_weight = 0.0
            for i in range(starts[block], starts[block + 1]):
                total += w[samples[i]]
                case_weight += w[samples[i]] * case[samples[i]]
            totals[block] = total
            information += case_weight * (1 - case_weight / total)
            for i in range(starts[block], starts[block + 1]):
                j = samples[i]
                centred_labels[j] = case[j] - case_weight / total
                if j < column_count:
                    root = np.sqrt(w[j])
                    top_rows[0, j] = top_rows[block, j] = root
                    top_rows[n_blocks, j] = root * centred_labels[j]
                    top_rows[column_count, j] = root * r[j]
        _compute_reflected_combination(top_rows, totals, information, combination)
        for block in range(n_blocks):
            block_offset = combination[0] + (combination[block] if block else 0.0)
            for i in range(starts[block], starts[block + 1]):
                j = samples[i]
                r[j] = np.sqrt(w[j]) * (
                    r[j] - block_offset - combination[n_blocks] * centred_labels[j]
                )


@reduction_kernel
def _compute_reflected_combination(
    top: Matrix, totals: Vector, information: float, out: Vector
) -> None:
    """Run Householder QR on the first q rows of the intercept, blocks, group and residuals.

    The group column is centred. The other rows contribute only norms and inner products, which
    follow from the blocks' total weights. A dense QR updates every later column at every step. Here
    block column j is `top[j] + totals[j] * common`, and `top[j]` is updated only once it is
    non-zero in a
    pivot row.
    """
    column_count = totals.size
    common = np.empty(column_count)
    common_steps = np.empty(column_count)
    column = np.empty(column_count)
    remaining_weight = 0.0
    for k in range(column_count):
        common[k] = out[k] = 0.0
        remaining_weight += totals[k]
    for k in range(column_count):
        # `overlap` is the inner product with a later block's column, divided by its total weight.
        if k == 0:
            squares, overlap = remaining_weight, 1.0
        elif k < column_count - 1:
            overlap = -totals[k] / remaining_weight
            remaining_weight -= totals[k]
            squares = -overlap * remaining_weight
        else:
            squares, overlap = information, 0.0
        start, stop = np.uint64(k + 1), np.uint64(column_count)  # unsigned loops run in SIMD lanes
        diagonal = top[k, k] + totals[k] * common[k]
        norm = np.sqrt(squares) if diagonal >= 0 else -np.sqrt(squares)
        step = common_steps[k] = (overlap / norm + common[k]) / (norm + diagonal)
        for i in range(start, stop):
            column[i] = top[k, i] + totals[k] * common[i]
            common[i] -= step * column[i]
        for j in range(k + 1, column_count + 1):
            if top[j, k] != 0:
                step = top[j, k] = top[j, k] / (norm + diagonal)
                for i in range(start, stop):
                    top[j, i] -= step * column[i]

    # Back-substitute, to express the reflected columns in terms of the design's columns.
    common_coefficient = 0.0
    for k in range(column_count - 1, -1, -1):
        out[k] += top[column_count, k] - common_steps[k] * common_coefficient
        common_coefficient += totals[k] * out[k]
        step = out[k]
        for i in range(k):
            out[i] -= step * top[k, i]
