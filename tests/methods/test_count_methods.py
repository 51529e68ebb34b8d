from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from benchbench.genewise.normalise import compute_size_factors
from benchbench.inference.applicability import check_applicable
from benchbench.inference.method import configure_method
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from tests.genewise.count_data import get_reference_rows, make_alternating_labels, simulate_counts
from tests.support import LEGACY_VOOM_SPAN, Case, parametrize_cases, run_test

FISHER = ["edger_fm", "deseq_fm", "ebayes_fm"]
SETS = GeneSets.from_rows("abcd", [range(10), range(8, 30), range(40, 45), [50]], 80)


def make_dataset(counts, blocks=None):
    genes, samples = counts.shape
    design = Design(make_alternating_labels(samples), blocks)
    return Dataset(
        counts, make_numbered_ids("g", genes), make_numbered_ids("s", samples), "counts", design
    )


def enumerate_balanced_labels(samples):
    return [
        np.isin(range(samples), case_indices)
        for case_indices in combinations(range(samples), samples // 2)
    ]


def check_fisher_against_r(case, method, file, tolerance):
    """Compare with R's p-values, on sets built from the genes that the reference file lists."""
    expected = case.read_expected(file)
    parts = np.array_split(np.arange(len(expected)), 8)
    rows = get_reference_rows(case, expected)
    sets = GeneSets.from_rows("abcdefgh", [rows[part] for part in parts], case.data.n_genes)
    result = run_test(method, case.data, sets, reference="chi_square", voom_span=LEGACY_VOOM_SPAN)
    statistics = [-2 * np.log(expected["p_value"].iloc[part]).sum() for part in parts]
    assert_allclose(result["statistic"], statistics, rtol=tolerance)
    assert_allclose(result["p_value"], stats.chi2.sf(result["statistic"], 2 * sets.sizes), 1e-9)
    assert not result["direction"].any()


@pytest.mark.parametrize("case", parametrize_cases("counts"))
def test_count_statistics_combine_the_gene_p_values_of_r(case):
    check_fisher_against_r(case, "edger_fm", "edger_exact_classic", 1e-5)
    check_fisher_against_r(case, "deseq_fm", "deseq", 0.01 if case.data.n_samples <= 15 else 1e-5)


@pytest.mark.parametrize("case", parametrize_cases("array", "paired", "counts", "counts_paired"))
def test_ebayes_statistic_combines_the_gene_p_values_of_r(case):
    file = "voom_limma" if case.data.scale == "counts" else "limma"
    check_fisher_against_r(case, "ebayes_fm", file, 1e-6)


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("method", FISHER)
def test_refit_matches_exhaustive_permutation_within_blocks(method, paired):
    blocks = np.arange(6) // 2 if paired else None
    data = make_dataset(simulate_counts(80, 6), blocks)
    permuted_labels = enumerate_balanced_labels(6)
    if paired:
        permuted_labels = [np.ravel(pairs) for pairs in product([(0, 1), (1, 0)], repeat=3)]

    def compute_statistic(case):
        design = Design(case, blocks if method == "ebayes_fm" else None)
        result = run_test(method, replace(data, design=design), SETS, reference="chi_square")
        return result["statistic"]

    null = np.array([compute_statistic(case) for case in permuted_labels])
    expected = (null >= compute_statistic(data.design.case).to_numpy()).mean(axis=0)
    assert expected.min() >= 2 / len(permuted_labels)
    assert_allclose(run_test(method, data, SETS, refit=True)["p_value"], expected)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {}) for method in FISHER),
        ("edger_fm", {"dispersion": "common"}),
        ("deseq_fm", {"dispersion": "gene"}),
    ],
)
def test_batched_statistic_approximates_refitted_statistic(method, options):
    counts = simulate_counts(400, 17)
    counts[:10, make_alternating_labels(17)] *= 3
    counts[10] = 0
    sets = GeneSets.from_rows("abcdefgh", np.split(np.arange(400), 8), 400)
    batched_result, refitted_result = (
        run_test(method, make_dataset(counts), sets, permutations=19, refit=refit, **options)
        for refit in (False, True)
    )
    assert_allclose(batched_result["statistic"], refitted_result["statistic"], rtol=0.1)
    assert_allclose(batched_result["p_value"], refitted_result["p_value"], atol=0.101)


@pytest.mark.parametrize("method", FISHER)
def test_batched_p_values_are_uniform_over_all_permutations(method):
    """Each p-value occurs twice: for a permutation and for its complement."""
    data = make_dataset(simulate_counts(80, 6))
    p_values = [
        run_test(method, replace(data, design=Design(case)), SETS, refit=False)["p_value"]["b"]
        for case in enumerate_balanced_labels(6)
    ]
    assert_allclose(sorted(p_values), np.repeat(np.arange(1, 11) / 10, 2))


@pytest.mark.parametrize("method", ["edger_fm", "deseq_fm"])
def test_chi_square_reference_rejects_blocks(method):
    data = Case("small", "counts_paired").data
    check_applicable(configure_method(method, {}), data, SETS)
    with pytest.raises(NotApplicableError, match=r"blocks.*`reference: chi_square`"):
        check_applicable(configure_method(method, {"reference": "chi_square"}), data, SETS)


@pytest.mark.parametrize("method", ["edger_fm", "deseq_fm", "seqgsea"])
def test_log_values_are_rejected(method):
    with pytest.raises(NotApplicableError, match=rf"{method}.*counts"):
        Case("small", "array").run_test(method)


@pytest.mark.parametrize("method", FISHER)
def test_all_zero_gene_does_not_change_the_statistic(method):
    counts = simulate_counts(80, 6)
    counts[0] = 0
    sets = GeneSets.from_rows("ab", [range(5), range(1, 5)], 80)
    statistic = run_test(method, make_dataset(counts), sets, reference="chi_square")["statistic"]
    assert statistic["a"] == statistic["b"] > 0


@pytest.mark.parametrize("method", [*FISHER, "seqgsea"])
def test_low_counts_with_two_samples_per_group_give_p_values(method):
    result = run_test(method, make_dataset(simulate_counts(80, 4, log_mean=-0.5)), SETS)
    assert result["p_value"][:3].between(2 / 6, 1).all()


@pytest.mark.parametrize("method", [*FISHER, "seqgsea"])
def test_all_zero_sample_is_rejected(method):
    with pytest.raises(NotApplicableError, match=r"zero.*\b1\b"):
        run_test(method, make_dataset(simulate_counts(80, 6) * (np.arange(6) > 0)), SETS)


def compute_naive_gene_scores(counts, case):
    factors = compute_size_factors(counts)
    means, variances = [], []
    for group in (case, ~case):
        scaled = counts[:, group] / factors[group]
        mean = scaled.mean(axis=1)
        min_variance = mean * np.mean(1 / factors[group]) + 1e-8 * mean**2
        means.append(mean)
        variances.append(np.maximum(scaled.var(axis=1, ddof=1), min_variance) / group.sum())
    return (means[0] - means[1]) ** 2 / np.maximum(sum(variances), 1e-300)


def compute_naive_peaks(scores):
    order = np.argsort(-scores, kind="stable")
    peaks = []
    for rows in SETS:
        is_member = np.isin(order, rows)
        steps = np.where(is_member, scores[order] / scores[rows].sum(), -1 / np.sum(~is_member))
        peaks.append(max(0, steps.cumsum().max()))
    return peaks


@pytest.mark.parametrize("samples", [7, 8])
def test_seqgsea_matches_formula_over_all_permutations(samples):
    counts = simulate_counts(80, samples)
    counts[3] = 0
    data = make_dataset(counts)
    permuted_labels = enumerate_balanced_labels(samples)
    scores = np.array([compute_naive_gene_scores(counts, case) for case in permuted_labels])
    peaks = np.array(
        [compute_naive_peaks(row) for row in scores / scores.mean(axis=0).clip(1e-300)]
    )
    is_observed = (permuted_labels == data.design.case).all(axis=1)
    observed = peaks[is_observed][0]

    result = run_test("seqgsea", data, SETS, details=True)

    assert_allclose(result["statistic"], observed)
    assert_allclose(result["p_value"], (peaks >= observed - 1e-12).mean(axis=0))
    assert_allclose(result["nes"], observed / peaks[~is_observed].mean(axis=0))
    unscaled_result = run_test("seqgsea", data, SETS, permutations=0)
    assert_allclose(unscaled_result["statistic"], compute_naive_peaks(scores[is_observed][0]))


def test_seqgsea_correlates_with_the_version_using_deseq2_dispersions():
    case = Case("small", "counts")
    expected = case.read_expected("seqgsea")
    actual = case.run_test("seqgsea").loc[expected.index]
    assert actual["statistic"].corr(expected["es_scaled"]) > 0.8
    assert actual["p_value"].corr(expected["p_value"]) > 0.8


def test_seqgsea_requires_two_samples_per_group():
    with pytest.raises(NotApplicableError, match=r"seqgsea.*\b2\b.*\b1\b"):
        run_test("seqgsea", make_dataset(simulate_counts(80, 3)), SETS)
