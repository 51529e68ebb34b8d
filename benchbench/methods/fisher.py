"""Fisher's method: a set's statistic is -2 Σ ln p over its gene-level p-values."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Le

from benchbench import register
from benchbench.genewise import deseq, edger
from benchbench.genewise.moderated import (
    compute_two_sided_p,
    fit_moderated_model,
    fit_variance_prior,
    shrink_variances,
)
from benchbench.genewise.normalise import compute_library_sizes, compute_size_factors
from benchbench.genewise.tails import compute_chi_square_tail
from benchbench.genewise.voom import (
    compute_blind_voom_weights,
    compute_voom_log_cpm,
    compute_voom_weights,
)
from benchbench.kernels.count_tails import TABLE_POINTS, interpolate_table
from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult
from benchbench.resampling.permutation import Permuter

Reference = Literal["permutation", "chi_square"]

_MIN_GENE_P_VALUE = 1e-300
_MAX_REFITS = 10_000


def _get_linear_model_tags(*, reference: Reference, refit: bool) -> dict[str, bool]:
    is_chi_square = reference == "chi_square"
    return {"independent_genes": is_chi_square, "blocks": is_chi_square or refit}


def _get_exact_test_tags(*, reference: Reference) -> dict[str, bool]:
    """Return the tags. The exact tests do not model blocks, so blocks require permutation."""
    return {"independent_genes": reference == "chi_square", "blocks": reference == "permutation"}


@register.test(
    null="self-contained",
    scale="counts",
    directional=False,
    declares=_get_exact_test_tags,
    citation="Robinson and Smyth (2008), Biostatistics 9:321-332; Rahmatallah, Emmert-Streib and "
    "Glazko (2016), Briefings in Bioinformatics 17:393-407",
)
def edger_fm(
    expression: Matrix,
    sets: GeneSets,
    design: Design,
    permute: Permuter,
    reference: Reference = "permutation",
    refit: bool = False,
    dispersion: Literal["tagwise", "common"] = "tagwise",
) -> SetResult:
    """Fisher's method on the p-values of edgeR's exact test, for counts.

    The null is that no gene of the set differs between the groups. The statistic is -2 Σ ln p, with
    TMM library sizes and classic tagwise dispersions; it has no direction. The gene test has no
    model for blocks, so labels are permuted within blocks.

    reference: `permutation` permutes the labels. `chi_square` needs one fit, but assumes
        independent genes and does not support blocks.
    refit: repeat the whole gene-level test for each permutation, which is hundreds of times slower.
        By default only the genewise dispersion is re-estimated, and the tail of the exact test is
        approximated. Observed and permuted labels are treated alike, so both settings are valid.
    dispersion: `tagwise` estimates one per gene; `common` estimates one for all genes.
    """
    sizes = compute_library_sizes(expression)
    is_tagwise = dispersion == "tagwise"
    if reference == "permutation" and not refit:
        compute_gene_statistics = edger.make_permutation_statistic(
            expression, design.case, sizes, is_tagwise
        )
        return _test_with_batched_statistics(compute_gene_statistics, np.inf, sets, permute)

    def compute_gene_p_values(case: Mask, genes: Indices) -> Vector:
        estimate_dispersions = (
            edger.estimate_tagwise_dispersions if is_tagwise else edger.estimate_common_dispersion
        )
        dispersions = np.broadcast_to(
            estimate_dispersions(expression, case, sizes), len(expression)
        )
        return edger.compute_exact_p_values(expression[genes], case, sizes, dispersions[genes])

    return _test_with_refitting(compute_gene_p_values, sets, design, permute, reference)


@register.test(
    null="self-contained",
    scale="counts",
    directional=False,
    declares=_get_exact_test_tags,
    citation="Anders and Huber (2010), Genome Biology 11:R106; Rahmatallah, Emmert-Streib and "
    "Glazko (2016), Briefings in Bioinformatics 17:393-407",
)
def deseq_fm(
    expression: Matrix,
    sets: GeneSets,
    design: Design,
    permute: Permuter,
    reference: Reference = "permutation",
    refit: bool = False,
    dispersion: Literal["maximum", "gene"] = "maximum",
) -> SetResult:
    """Fisher's method on the p-values of DESeq's exact test, for counts.

    The null is that no gene of the set differs between the groups. The statistic is -2 Σ ln p; it
    has no direction. A gene's dispersion is the larger of its genewise estimate and the trend a + b
    / mean. Where DESeq would stop because a or b is not positive, that coefficient is fixed at 0.
    Size factors need some genes without a zero. Labels are permuted within blocks.

    reference: `permutation` permutes the labels. `chi_square` needs one fit, but assumes
        independent genes and does not support blocks.
    refit: repeat the whole gene-level test for each permutation, which is hundreds of times slower.
        By default only the genewise dispersion is re-estimated, and the tail of the exact test is
        approximated. Observed and permuted labels are treated alike, so both settings are valid.
    dispersion: `maximum` is DESeq's default; `gene` uses the genewise estimate, without the trend.
    """
    factors = compute_size_factors(expression)
    is_shared = dispersion == "maximum"
    if reference == "permutation" and not refit:
        compute_gene_statistics = deseq.make_permutation_statistic(
            expression, design.case, factors, is_shared
        )
        return _test_with_batched_statistics(compute_gene_statistics, np.inf, sets, permute)

    def compute_gene_p_values(case: Mask, genes: Indices) -> Vector:
        dispersions = deseq.estimate_pooled_dispersions(expression, case, factors, is_shared)
        return deseq.compute_exact_p_values(expression[genes], case, factors, dispersions[genes])

    return _test_with_refitting(compute_gene_p_values, sets, design, permute, reference)


@register.test(
    null="self-contained",
    counts="counts",
    directional=False,
    declares=_get_linear_model_tags,
    citation="Smyth (2004), Statistical Applications in Genetics and Molecular Biology 3:3; "
    "Rahmatallah, Emmert-Streib and Glazko (2016), Briefings in Bioinformatics 17:393-407",
)
def ebayes_fm(
    data: Dataset,
    sets: GeneSets,
    design: Design,
    permute: Permuter,
    reference: Reference = "permutation",
    refit: bool = True,
    voom_span: Annotated[float, Gt(0), Le(1)] | None = None,
) -> SetResult:
    """Fisher's method on the p-values of the moderated t, after voom if the data are counts.

    The null is that no gene of the set differs between the groups. The statistic is -2 Σ ln p; it
    has no direction. Blocks are part of the linear model. A gene with no reads is excluded from the
    fit and has p = 1.

    reference: `permutation` permutes the labels. `chi_square` needs one fit, but assumes
        independent genes.
    refit: refit the prior and voom's weights for each permutation. Otherwise they are fitted once,
        without the labels, which is as valid and much faster, but does not support blocks.
    voom_span: the lowess span of voom's trend. By default it depends on the number of genes.
    """
    values, sizes = data.values, None
    is_fitted = np.ones(data.n_genes, dtype=bool)
    if data.scale == "counts":
        sizes = compute_library_sizes(values)
        is_fitted = values.sum(axis=1) > 0
        values = compute_voom_log_cpm(values[is_fitted], sizes)
    if reference == "permutation" and not refit:
        weights = (
            np.ones_like(values)
            if sizes is None
            else compute_blind_voom_weights(values, sizes, voom_span)
        )
        compute_t, df = _build_t_function(values, weights)
        return _test_with_batched_statistics(compute_t, df, sets.take_genes(is_fitted), permute)

    def compute_gene_p_values(case: Mask, genes: Indices) -> Vector:
        permuted_design = Design(case, design.blocks)
        weights = (
            None
            if sizes is None
            else compute_voom_weights(values, sizes, permuted_design, voom_span)
        )
        fit = fit_moderated_model(values, permuted_design, weights)
        t = np.zeros(data.n_genes)
        t[is_fitted] = fit.t
        return compute_two_sided_p(t[genes], fit.total_df)

    return _test_with_refitting(compute_gene_p_values, sets, design, permute, reference)


def _build_t_function(values: Matrix, weights: Matrix) -> tuple[Callable[[Matrix], Matrix], float]:
    """Return a function from a batch of labels to |moderated t| under a fixed prior, and its df."""
    df = values.shape[1] - 2
    total_weights = weights.sum(axis=1)
    centred_values = values - ((weights * values).sum(axis=1) / total_weights)[:, None]
    weighted_values = weights * centred_values
    squares = (weighted_values * centred_values).sum(axis=1)
    prior_df, prior = fit_variance_prior(squares / (df + 1), df + 1)

    def compute_t(labelings: Matrix) -> Matrix:
        case_weights = labelings.T @ weights.T
        explained_squares = (
            (labelings.T @ weighted_values.T) ** 2
            * total_weights
            / (case_weights * (total_weights - case_weights))
        )
        variances = np.maximum(squares - explained_squares, 0) / df
        return np.sqrt(explained_squares / shrink_variances(variances, df, prior_df, prior))

    return compute_t, float(df + prior_df)


def _test_with_batched_statistics(
    compute_gene_statistics: Callable[[Matrix], Matrix],
    df: float,
    sets: GeneSets,
    permute: Permuter,
) -> SetResult:
    """Run a permutation test, given a function from labels to t (permutations × genes)."""
    terms = -2 * np.log(np.maximum(compute_two_sided_p(TABLE_POINTS, df), _MIN_GENE_P_VALUE))

    def compute_statistic(labelings: Matrix) -> Matrix:
        return sets.sum(
            np.ascontiguousarray(interpolate_table(compute_gene_statistics(labelings), terms).T)
        )

    return permute(compute_statistic, threadsafe=True)


def _test_with_refitting(
    compute_gene_p_values: Callable[[Mask, Indices], Vector],
    sets: GeneSets,
    design: Design,
    permute: Permuter,
    reference: Reference,
) -> SetResult:
    """Test the sets, given a function that fits all genes and returns selected genes' p-values."""
    genes, compact_sets = sets.drop_unused_genes()

    def compute_statistic(labelings: Matrix) -> Matrix:
        # Code the groups relative to the first sample, so that a permutation and its complement
        # give bit-identical fits and therefore tie.
        cases = (labelings != labelings[0]).T
        p_values = np.column_stack([compute_gene_p_values(case, genes) for case in cases])
        return compact_sets.sum(-2 * np.log(np.maximum(p_values, _MIN_GENE_P_VALUE)))

    if reference == "permutation":
        return permute(compute_statistic, threadsafe=True, most=_MAX_REFITS)
    observed = compute_statistic(design.labeling)[:, 0]
    tail = compute_chi_square_tail(observed, 2 * sets.sizes)
    return SetResult(tail.p, observed, log_p=tail.log)
