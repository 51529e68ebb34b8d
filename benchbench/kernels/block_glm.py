"""Fit the negative binomial model mean = library size × block rate × fold change of the cases.

Blocks are disjoint, so the information matrix is diagonal except for the group's row and column,
and a Newton step costs one pass over the samples. Matrices are samples × genes or blocks × genes,
so that the inner loops over genes vectorise.
"""

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Mask, Matrix, Vector

# A Newton step of this length leaves an error of half its square, and only in the gene of a chunk
# that converges last.
_STEP_TOLERANCE = 0.02
_MAX_ITERATIONS = 200


@kernel
def sum_by_group_and_block(values: Matrix, blocks: Indices, case: Mask, n_blocks: int) -> Matrix:
    """Return the sums over the controls and over the cases of each block (2 × blocks × genes)."""
    totals = np.zeros((2, n_blocks, values.shape[1]))
    for sample in range(values.shape[0]):
        group_total, row = totals[int(case[sample]), blocks[sample]], values[sample]
        for gene in range(row.size):
            group_total[gene] += row[gene]
    return totals


@kernel
def fit_block_glm(
    counts: Matrix,
    exposures: Matrix,
    blocks: Indices,
    case: Mask,
    has_effect: Mask,
    dispersion: float,
    rates: Matrix,
    folds: Vector,
) -> tuple[Matrix, Matrix]:
    """Update `rates` and `folds` in place to their maximum likelihood estimates at `dispersion`.

    `exposures` are the library sizes, with 0 where a sample is excluded for a gene. The fold change
    is held fixed where `has_effect` is false.

    Return the variance-to-mean ratio of each count, and (blocks + 1) × genes pivots whose product
    is the determinant of the gene's expected information.
    """
    n_blocks, n_genes = rates.shape
    ones = np.ones(n_genes)
    scores = np.empty((2, n_blocks, n_genes))
    information = np.empty((2, n_blocks, n_genes))
    for _ in range(_MAX_ITERATIONS):
        scores.fill(0.0)
        information.fill(0.0)
        for sample in range(counts.shape[0]):
            group, block = int(case[sample]), blocks[sample]
            count, exposure, rate = counts[sample], exposures[sample], rates[block]
            fold = folds if group else ones
            score, weight = scores[group, block], information[group, block]
            for gene in range(n_genes):
                mean = exposure[gene] * rate[gene] * fold[gene]
                inverse_inflation = 1 / (1 + dispersion * mean)
                score[gene] += (count[gene] - mean) * inverse_inflation
                weight[gene] += (
                    mean * (1 + dispersion * count[gene]) * inverse_inflation * inverse_inflation
                )
        if _take_newton_step(scores, information, has_effect, rates, folds) < _STEP_TOLERANCE:
            break

    inflations = np.empty(counts.shape)
    information.fill(0.0)
    for sample in range(counts.shape[0]):
        group, block = int(case[sample]), blocks[sample]
        exposure, rate, fold = exposures[sample], rates[block], folds if group else ones
        inflation, weight = inflations[sample], information[group, block]
        for gene in range(n_genes):
            mean = exposure[gene] * rate[gene] * fold[gene]
            inflation[gene] = 1 + dispersion * mean
            weight[gene] += mean / (1 + dispersion * mean)
    return inflations, _compute_pivots(information, has_effect)


@kernel
def _take_newton_step(
    scores: Matrix, information: Matrix, has_effect: Mask, rates: Matrix, folds: Vector
) -> float:
    """Take a Newton step on the log scale, and return the maximum undamped step length.

    `scores` and `information` are overwritten. The third derivative of the log-likelihood is
    bounded by the second, so a step that changes no log mean by more than 1 always increases it.
    Longer steps are scaled down to that length.
    """
    n_blocks, n_genes = rates.shape
    fold_steps, fold_information = np.zeros(n_genes), np.zeros(n_genes)
    for block in range(n_blocks):
        control_score, case_score = scores[0, block], scores[1, block]
        control_weight, case_weight = information[0, block], information[1, block]
        for gene in range(n_genes):
            weight = control_weight[gene] + case_weight[gene]
            inverse = 1 / weight if weight > 0 else 0.0
            score = control_score[gene] + case_score[gene]
            case_fraction = case_weight[gene] * inverse
            fold_steps[gene] += case_score[gene] - case_fraction * score
            fold_information[gene] += case_fraction * control_weight[gene]
            control_score[gene], case_weight[gene] = score * inverse, case_fraction
    rate_steps, case_fractions = scores[0], information[1]

    for gene in range(n_genes):
        fold_steps[gene] = fold_steps[gene] / fold_information[gene] if has_effect[gene] else 0.0
    lengths = np.zeros(n_genes)
    for block in range(n_blocks):
        steps, fractions = rate_steps[block], case_fractions[block]
        for gene in range(n_genes):
            step = steps[gene] - fractions[gene] * fold_steps[gene]
            steps[gene] = step
            lengths[gene] = max(lengths[gene], abs(step), abs(step + fold_steps[gene]))

    max_length = 0.0
    damping = np.empty(n_genes)
    for gene in range(n_genes):
        max_length = max(max_length, lengths[gene])
        damping[gene] = 1 / max(1.0, lengths[gene], abs(fold_steps[gene]))
        folds[gene] *= _compute_taylor_exp(fold_steps[gene] * damping[gene])
    for block in range(n_blocks):
        steps, rate = rate_steps[block], rates[block]
        for gene in range(n_genes):
            rate[gene] *= _compute_taylor_exp(steps[gene] * damping[gene])
    return max_length


@kernel
def _compute_taylor_exp(x: float) -> float:
    """Approximate exp on [-1, 1] by a polynomial that vectorises and keeps Newton's fixed point."""
    return 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))


@kernel
def _compute_pivots(information: Matrix, has_effect: Mask) -> Matrix:
    """Return each block's information, then the group's given the blocks; 1 if a term is absent."""
    _, n_blocks, n_genes = information.shape
    pivots = np.zeros((n_blocks + 1, n_genes))
    group_pivot = pivots[n_blocks]
    for block in range(n_blocks):
        controls, cases, pivot = information[0, block], information[1, block], pivots[block]
        for gene in range(n_genes):
            weight = controls[gene] + cases[gene]
            pivot[gene] = weight if weight > 0 else 1.0
            group_pivot[gene] += controls[gene] * cases[gene] / pivot[gene]
    for gene in range(n_genes):
        if not has_effect[gene]:
            group_pivot[gene] = 1.0
    return pivots
