"""Properties of the permutation tests that the comparisons with R do not cover."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from scipy.spatial.distance import pdist, squareform

from benchbench.genewise.contrast import GroupContrast
from benchbench.genewise.sam import choose_s0
from benchbench.kernels.distances import fill_tree_orders
from benchbench.kernels.quadratic_form import compute_positive_probability
from benchbench.kernels.threads import use_threads
from benchbench.methods import multivariate
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.resampling.permuted_labels import count_permutations, sample_permuted_labels
from tests.support import run_test

PERMUTATION_METHODS = ("safe", "gsa", "samgs", "padog", "globaltest", "n_statistic", "mst_ks")
parametrize_methods = pytest.mark.parametrize("method", PERMUTATION_METHODS)
parametrize_pairing = pytest.mark.parametrize("paired", [False, True], ids=["unpaired", "paired"])
UNEVEN_BLOCKS = Design(
    np.array([1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0]), np.repeat(range(4), [3, 5, 2, 1])
)


def make_alternating_design(samples, paired=False):
    return Design(np.arange(samples) % 2, np.arange(samples) // 2 if paired else None)


def make_dataset(values, design):
    genes, samples = values.shape
    return Dataset(
        values, make_numbered_ids("g", genes), make_numbered_ids("s", samples), "log", design
    )


def make_gene_sets(rows, genes):
    return GeneSets.from_rows(make_numbered_ids("set", len(rows)), rows, genes)


def make_disjoint_sets(genes, size):
    return make_gene_sets(np.arange(genes).reshape(-1, size), genes)


def run_permutation_test(method, values, design, sets, **options):
    if method == "globaltest":
        options["reference"] = "permutation"
    return run_test(method, make_dataset(values, design), sets, **options)


def fit_least_squares(values, design):
    """Return each gene's coefficient and its standard error."""
    matrix = design.matrix()
    coefficients, residuals, *_ = np.linalg.lstsq(matrix, values.T, rcond=None)
    unscaled = np.linalg.inv(matrix.T @ matrix)[-1, -1]
    return coefficients[-1], np.sqrt(residuals / design.residual_df * unscaled)


@pytest.mark.parametrize(
    "design", [make_alternating_design(11), make_alternating_design(12, True), UNEVEN_BLOCKS]
)
def test_contrast_is_least_squares(design):
    values = np.random.default_rng(0).normal(8, 1, (30, design.case.size))
    coefficient, error = fit_least_squares(values, design)
    contrast = GroupContrast(values, design.blocks)
    np.testing.assert_allclose(contrast.compute_t(design.labeling)[0], coefficient / error)
    np.testing.assert_allclose(
        contrast.compute_t(design.labeling, 0.3)[0], coefficient / (error + 0.3)
    )


@parametrize_pairing
def test_contrast_is_bit_identical_across_batches_and_antisymmetric(paired):
    rng = np.random.default_rng(0)
    design = make_alternating_design(226, paired)
    contrast = GroupContrast(rng.normal(8, 1, (101, 226)), design.blocks)
    batch = sample_permuted_labels(design, 37, rng).T.astype(float)
    expected = np.vstack([contrast.compute_t(batch[:, [b]]) for b in range(37)])
    np.testing.assert_array_equal(contrast.compute_t(batch), expected)
    np.testing.assert_array_equal(contrast.compute_t(1 - batch), -expected)


def test_contrast_is_zero_for_a_constant_gene_and_finite_for_a_perfect_fit():
    design = UNEVEN_BLOCKS
    values = np.array([np.full(11, 0.1), 0.1 * design.blocks, 0.1 * design.case])
    t = GroupContrast(values, design.blocks).compute_t(design.labeling)[0]
    assert t[0] == t[1] == 0
    assert 1e5 < t[2] < np.inf


def test_s0_ignores_constant_genes():
    rng = np.random.default_rng(0)
    labels = make_alternating_design(10).labeling
    values = rng.normal(size=(700, 10)) * rng.lognormal(size=(700, 1))
    padded = np.vstack([values, np.ones((900, 10))])
    s0 = choose_s0(GroupContrast(values), labels)
    assert choose_s0(GroupContrast(padded), labels) == s0 > 0


def test_s0_of_a_few_genes_is_their_median_error():
    values = np.random.default_rng(0).normal(size=(9, 10))
    design = make_alternating_design(10)
    expected = np.median(fit_least_squares(values, design)[1])
    assert choose_s0(GroupContrast(values), design.labeling) == pytest.approx(expected)


def test_samgs_with_blocks_matches_formula():
    values = np.random.default_rng(0).normal(size=(20, 11))
    coefficient, error = fit_least_squares(values, UNEVEN_BLOCKS)
    result = run_permutation_test("samgs", values, UNEVEN_BLOCKS, make_disjoint_sets(20, 5), s0=0.2)
    expected = ((coefficient / (error + 0.2)) ** 2).reshape(-1, 5).sum(axis=1)
    np.testing.assert_allclose(result["statistic"], expected)


@pytest.mark.parametrize("dimensions", [2, 3, 5, 22, 225, 999])
def test_imhof_integral_matches_beta_distribution_tails(dimensions):
    tails = np.array([1 - 1e-9, 0.999, 0.9, 0.5, 0.05, 1e-4, 1e-10, 1e-30, 1e-100, 1e-250])
    for ones in {1, min(2, dimensions - 1), dimensions // 2, dimensions - 1}:
        distribution = stats.beta(ones / 2, (dimensions - ones) / 2)
        fractions = distribution.isf(tails)
        fractions = fractions[(fractions > 0) & (fractions < 1)]
        dfs = np.array([ones, dimensions - ones], dtype=float)
        actual = compute_positive_probability(np.column_stack([1 - fractions, -fractions]), dfs)
        np.testing.assert_allclose(actual, distribution.sf(fractions), rtol=1e-8)


def test_imhof_integral_gives_the_closed_form_for_unequal_exponentials():
    weights = np.array([1e-7, 3e-6, -0.01, -0.3, -1, -40])
    expected = sum(np.prod([w / (w - v) for v in weights if v != w]) for w in weights[:2])
    assert compute_positive_probability(weights[None], np.full(6, 2.0)) == pytest.approx(
        expected, 1e-8, 0
    )


@pytest.mark.parametrize(
    "design",
    [
        make_alternating_design(3),
        make_alternating_design(1000),
        make_alternating_design(226, True),
        UNEVEN_BLOCKS,
    ],
)
def test_globaltest_of_one_gene_is_the_t_test(design):
    values = np.random.default_rng(0).normal(size=(6, design.case.size))
    values += np.linspace(0, 2, 6)[:, None] * design.case
    coefficient, error = fit_least_squares(values, design)
    expected = 2 * stats.t.sf(abs(coefficient / error), design.residual_df)
    result = run_test("globaltest", make_dataset(values, design), make_disjoint_sets(6, 1))
    np.testing.assert_allclose(result["p_value"], expected, rtol=1e-7)


def test_globaltest_gives_nan_for_a_set_with_zero_residual():
    design = make_alternating_design(4)
    result = run_test(
        "globaltest", make_dataset(design.labeling.T, design), make_disjoint_sets(1, 1)
    ).iloc[0]
    assert np.isnan(result["p_value"])
    assert "reference: permutation" in result["note"]


def test_n_statistic_with_pairs_matches_formula():
    values = np.random.default_rng(0).normal(size=(7, 8))
    design = make_alternating_design(8, True)
    distances = squareform(pdist(values.T))

    def compute_naive_statistic(case):
        within = distances[case][:, case].mean() + distances[~case][:, ~case].mean()
        return 2 * np.sqrt(distances[case][:, ~case].mean() - within / 2)

    permuted_labels = [np.isin(range(8), cases) for cases in combinations(range(8), 4)]
    null = np.array(
        [
            compute_naive_statistic(case)
            for case in permuted_labels
            if (case[::2] != case[1::2]).all()
        ]
    )
    result = run_permutation_test("n_statistic", values, design, make_disjoint_sets(7, 7)).iloc[0]
    assert result["statistic"] == pytest.approx(compute_naive_statistic(design.case))
    assert result["p_value"] == np.mean(null > compute_naive_statistic(design.case) - 1e-9)


def test_n_statistic_does_not_depend_on_how_many_sets_fit_in_memory(monkeypatch):
    arguments = (
        np.random.default_rng(0).normal(size=(50, 40)),
        make_alternating_design(40),
        make_disjoint_sets(50, 5),
    )
    unchunked_result = run_permutation_test("n_statistic", *arguments)
    monkeypatch.setattr(multivariate, "_MAX_DISTANCES_IN_MEMORY", 3 * 780)
    assert run_permutation_test("n_statistic", *arguments).equals(unchunked_result)


@pytest.mark.parametrize(("genes", "samples"), [(1, 2), (1, 9), (3, 40), (50, 60)])
def test_tree_order_matches_definition(genes, samples):
    distances = pdist(np.random.default_rng(0).normal(size=(samples, genes)))
    tree = minimum_spanning_tree(squareform(distances))
    lengths, steps = (shortest_path(tree, directed=False, unweighted=u) for u in (False, True))
    root = min(np.unravel_index(lengths.argmax(), lengths.shape))
    heights = steps[root] + lengths[root] / lengths.max()

    def list_preorder(node):
        children = np.flatnonzero((steps[node] == 1) & (steps[root] > steps[root, node]))
        branches = sorted(map(list_preorder, children), key=lambda branch: heights[branch].max())
        return [node, *(descendant for branch in branches for descendant in branch)]

    actual = np.empty((1, samples), dtype=np.int32)
    fill_tree_orders(distances[None], actual)
    assert actual[0].tolist() == list_preorder(root)


@parametrize_methods
@parametrize_pairing
@pytest.mark.parametrize("tied", [False, True], ids=["continuous", "tied"])
def test_exhaustive_p_value_is_invariant_to_swapping_groups(method, paired, tied):
    rng = np.random.default_rng(0)
    design = make_alternating_design(10, paired)
    sets = make_disjoint_sets(300, 5)
    values = np.log2(1 + rng.poisson(0.4, (300, 10))) if tied else rng.normal(8, 1, (300, 10))
    result = run_permutation_test(method, values, design, sets)
    swapped_result = run_permutation_test(method, values, Design(~design.case, design.blocks), sets)
    np.testing.assert_array_equal(result["p_value"], swapped_result["p_value"])
    np.testing.assert_array_equal(result["direction"], -swapped_result["direction"])
    assert result["p_value"].min() >= 2 / count_permutations(design)


@parametrize_methods
@parametrize_pairing
@pytest.mark.parametrize("samples", [4, 8])
@pytest.mark.filterwarnings("error")
def test_degenerate_sets_get_a_p_value_or_a_note(method, paired, samples):
    values = np.random.default_rng(0).normal(size=(40, samples))
    values[:25] = 0.1
    values[25] = np.arange(samples) // 2
    values[26] = np.arange(samples) % 2
    rows = [range(5), [], range(40), [25], [26], [30], range(20, 35), range(20, 35)]
    result = run_permutation_test(
        method, values, make_alternating_design(samples, paired), make_gene_sets(rows, 40)
    )
    assert ((result["note"] == "") == result["p_value"].between(0, 1, "right")).all()
    assert result["p_value"].iloc[:2].isna().all()
    assert result["p_value"].iloc[3:].notna().all()


@pytest.mark.parametrize("method", ["gsa", "padog"])
def test_duplicated_sets_give_no_discovery_and_a_single_set_raises(method):
    values = np.random.default_rng(0).normal(size=(40, 12))
    values[:7] += 3 * make_alternating_design(12).case
    result = run_permutation_test(
        method, values, make_alternating_design(12), make_gene_sets([range(7)] * 3, 40)
    )
    assert result["p_value"].tolist() == [1, 1, 1]
    with pytest.raises(NotApplicableError, match=rf"{method}.*\b1\b"):
        run_permutation_test(
            method, values, make_alternating_design(12), make_gene_sets([range(7)], 40)
        )


@parametrize_methods
def test_results_are_independent_of_thread_count(method):
    values = np.random.default_rng(0).normal(size=(600, 60))
    arguments = method, values, make_alternating_design(60), make_disjoint_sets(600, 3)
    with use_threads(2):
        threaded_result = run_permutation_test(*arguments)
    assert threaded_result.equals(run_permutation_test(*arguments))


def estimate_type1_error(method, design, replicates, **options):
    """Return the fraction of null sets with p <= 0.05, and its standard error.

    The genes are correlated within sets and have unequal variances.
    """
    rng = np.random.default_rng(0)
    sets = make_disjoint_sets(400, 10)
    samples = design.case.size
    fractions = np.empty(replicates)
    for replicate in range(replicates):
        values = rng.normal(size=(400, samples)) + rng.normal(0, 0.5, (40, samples)).repeat(10, 0)
        if design.blocks is not None:
            values += rng.normal(size=(400, design.n_blocks))[:, design.blocks]
        values *= rng.lognormal(0, 0.5, (400, 1))
        result = run_test(
            method, make_dataset(values, design), sets, replicate, permutations=199, **options
        )
        fractions[replicate] = np.mean(result["p_value"] <= 0.05)
    return fractions.mean(), stats.sem(fractions)


@pytest.mark.parametrize("method", ["gsa", "samgs"])
@parametrize_pairing
def test_s0_from_observed_labels_preserves_type1_error(method, paired):
    rate, error = estimate_type1_error(method, make_alternating_design(20, paired), 200)
    assert abs(rate - 0.05) < 3.3 * error
