"""The global test: the fraction of a set's variance that the groups explain."""

from typing import Literal

import numpy as np

from benchbench import register
from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.quadratic_form import compute_positive_probability
from benchbench.kernels.threads import map_in_threads, split_range
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import MIN_P_VALUE, SetResult
from benchbench.resampling.permutation import Permuter

_TOLERANCE = 1e-11
_MAX_VALUES_PER_BATCH = 2**19


@register.test(
    null="self-contained",
    counts="vst",
    directional=False,
    designs="any",
    citation="Goeman, van de Geer, de Kort and van Houwelingen (2004), Bioinformatics 20:93-99",
)
def globaltest(
    expression: Matrix,
    sets: GeneSets,
    design: Design,
    permute: Permuter,
    reference: Literal["asymptotic", "permutation"] = "asymptotic",
) -> SetResult:
    """The global test: the percentage of a set's variance that lies between the groups.

    The null is that no gene of the set is associated with the groups. Genes are not scaled, so
    variable ones weigh more, and there is no direction. Blocks and covariates enter linearly. R's
    logistic model gives the same where every block has the same fraction of cases, as pairs do.

    reference: `asymptotic` treats the labels' residuals as normal, which is fast and resolves tiny
        p-values but is approximate with few samples. `permutation` is exact; beyond two groups it
        rotates, and does not support a term of several columns.
    """
    genes, sets = sets.drop_unused_genes()
    contrast = GroupContrast(expression[genes], design.blocks, design.nuisance)
    totals = sets.sum(contrast.sums_of_squares)
    percent_scales = 100 / np.where(totals > 0, totals, np.inf)[:, None]

    def compute_percent_explained(labelings: Matrix) -> Matrix:
        between_squares = sets.sum(np.square(contrast.compute_products(labelings).T, order="C"))
        between_squares /= contrast.compute_information(labelings)
        between_squares *= percent_scales
        return between_squares

    if reference == "permutation":
        if design.n_tested > 1:
            raise NotApplicableError(
                "globaltest does not support `reference: permutation` for a term of "
                f"{design.n_tested} columns. Use `reference: asymptotic`."
            )
        return permute(compute_percent_explained, threadsafe=True)
    columns = design.labeling
    if design.n_tested > 1:
        columns = np.linalg.qr(design.matrix())[0][:, -design.n_tested :]
    statistic = compute_percent_explained(columns).sum(axis=1)
    return SetResult(
        _compute_asymptotic_p_values(
            contrast, sets, statistic / 100 / design.n_tested, design.n_tested
        ),
        statistic,
        untested="the groups explain all of its variance, so only `reference: permutation` applies",
    )


def _compute_asymptotic_p_values(
    contrast: GroupContrast, sets: GeneSets, explained_fractions: Vector, n_tested: int
) -> Vector:
    """Return P(Σ (eigenvalue - `explained_fractions`) × chi-square >= 0) over the residual space.

    Several tested columns are treated as independent, which is conservative.
    """
    dimensions, n_samples = contrast.df + 1, contrast.centred.shape[1]

    def compute_equal_size_batch(set_indices: Indices) -> Vector:
        size = sets.sizes[set_indices[0]]
        rows = sets.members[sets.offsets[set_indices, None] + np.arange(size)]
        ratios = _compute_explained_variance_ratios(contrast.centred[rows])[:, -dimensions:]
        # The last column represents the zero eigenvalues of a set with fewer genes than
        # `dimensions`.
        dfs = n_tested * np.append(np.ones(ratios.shape[1]), dimensions - ratios.shape[1])
        weights = (
            np.column_stack([ratios, np.zeros(set_indices.size)])
            - explained_fractions[set_indices, None]
        )
        weights[abs(weights) < _TOLERANCE] = 0
        p_values = np.maximum(compute_positive_probability(weights, dfs), MIN_P_VALUE)
        is_exact_fit = (weights[:, -2] == 0) & ((weights < 0) @ dfs > 0)
        return np.where(is_exact_fit, np.nan, p_values)

    size_order = np.argsort(sets.sizes, kind="stable")
    batches = [
        size_group[chunk]
        for size_group in np.split(size_order, np.flatnonzero(np.diff(sets.sizes[size_order])) + 1)
        for chunk in split_range(
            size_group.size,
            max(1, _MAX_VALUES_PER_BATCH // (sets.sizes[size_group[0]] * n_samples)),
        )
    ]
    p_values = np.empty(len(sets))
    p_values[size_order] = np.concatenate(list(map_in_threads(compute_equal_size_batch, batches)))
    return p_values


def _compute_explained_variance_ratios(stack: Matrix) -> Matrix:
    """Return each principal component's variance ratio, ascending, for sets × genes × samples."""
    transposed_stack = stack.transpose(0, 2, 1)
    eigenvalues = np.linalg.eigvalsh(
        stack @ transposed_stack if stack.shape[1] < stack.shape[2] else transposed_stack @ stack
    )
    totals = eigenvalues.sum(axis=1, keepdims=True)
    return eigenvalues / np.where(totals > 0, totals, 1)
