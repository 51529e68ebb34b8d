import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import rankdata

from benchbench.genewise.moderated import fit_moderated_model
from benchbench.genewise.normalise import (
    compute_library_sizes,
    compute_log_cpm,
    compute_log_rpkm,
    compute_size_factors,
    compute_tmm_factors,
)
from benchbench.genewise.voom import compute_voom_log_cpm, compute_voom_weights
from benchbench.genewise.vst import compute_vst, estimate_glm_common_dispersion
from benchbench.kernels.threads import use_threads
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from tests.genewise.count_data import get_reference_rows, make_alternating_labels, simulate_counts
from tests.support import LEGACY_VOOM_SPAN, Case, parametrize_cases

COUNT_CASES = parametrize_cases("counts", "counts_paired")


@pytest.mark.parametrize("case", COUNT_CASES)
def test_normalisation_factors_agree_with_r(case):
    expected = case.read_expected("norm_factors")
    assert_allclose(compute_tmm_factors(case.data.values), expected["tmm"], rtol=1e-6)
    assert_allclose(compute_size_factors(case.data.values), expected["size_factor"], rtol=1e-6)


def test_tmm_trims_tied_values_by_their_average_rank():
    counts = simulate_counts(400, 2, log_mean=0.5)
    counts = counts[counts.any(axis=1)]
    shared_counts = counts[counts.all(axis=1)]
    totals = counts.sum(axis=0)
    fractions = shared_counts / totals
    ratios = np.log2(fractions[:, 1] / fractions[:, 0])
    abundances = np.log2(fractions).sum(axis=1) / 2
    keep_mask = np.ones(len(shared_counts), dtype=bool)
    for values, trim in [(ratios, 0.3), (abundances, 0.05)]:
        trim_count = int(trim * len(shared_counts))
        ranks = rankdata(values)
        keep_mask &= (ranks >= trim_count + 1) & (ranks <= len(shared_counts) - trim_count)
    precisions = 1 / (1 / shared_counts - 1 / totals).sum(axis=1)

    factors = compute_tmm_factors(counts)

    expected = np.average(ratios[keep_mask], weights=precisions[keep_mask])
    assert np.log2(factors[1] / factors[0]) == pytest.approx(expected)


def test_all_zero_genes_do_not_change_factors():
    counts = simulate_counts(200, 6)
    padded = np.vstack([counts, np.zeros((900, 6))])
    assert_allclose(compute_tmm_factors(padded), compute_tmm_factors(counts))
    assert_allclose(compute_size_factors(padded), compute_size_factors(counts))


def test_samples_that_share_no_gene_keep_their_totals():
    assert_allclose(compute_library_sizes(np.diag([3.0, 5.0, 9.0])), [3, 5, 9])


@pytest.mark.parametrize(
    "normalise",
    [
        compute_library_sizes,
        compute_size_factors,
        lambda counts: compute_log_rpkm(counts, np.ones(20)),
    ],
)
def test_all_zero_sample_raises(normalise):
    counts = simulate_counts(20, 4)
    counts[:, 2] = 0
    with pytest.raises(NotApplicableError, match=r"\b1\b.*\b4\b"):
        normalise(counts)


def test_size_factors_raise_if_every_gene_has_a_zero():
    with pytest.raises(NotApplicableError, match="DESeq"):
        compute_size_factors(7 - 7 * np.eye(4))


def test_log_rpkm_and_log_cpm_of_known_counts():
    counts = np.array([[3.0, 0.0], [999_997.0, 3e6]])
    assert_allclose(compute_log_rpkm(counts, np.array([1000.0, 500.0]))[0], [2, 0])
    expected = np.log2([4e6 / (1e6 + 2), 3e6 / (3e6 + 6)])
    assert_allclose(compute_log_cpm(counts, counts.sum(axis=0), 2)[0], expected)


def test_voom_log_cpm_agrees_with_r():
    case = Case("small", "counts")
    values = compute_voom_log_cpm(case.data.values, compute_library_sizes(case.data.values))
    expected = case.read_expected("voom_logcpm")
    assert_allclose(values[get_reference_rows(case, expected)], expected, rtol=1e-6)


@pytest.mark.parametrize("case", COUNT_CASES)
def test_voom_weights_and_their_fit_agree_with_r(case):
    sizes = compute_library_sizes(case.data.values)
    values = compute_voom_log_cpm(case.data.values, sizes)
    weights = compute_voom_weights(values, sizes, case.design, LEGACY_VOOM_SPAN)
    expected = case.read_expected("voom_weights")
    assert_allclose(weights[get_reference_rows(case, expected)], expected, rtol=1e-6)

    fit = fit_moderated_model(values, case.design, weights)
    expected = case.read_expected("voom_limma")
    assert_allclose(fit.p_value[get_reference_rows(case, expected)], expected["p_value"], rtol=1e-6)
    assert fit.prior_df == pytest.approx(case.read_constant("voom_limma.df_prior"))


def compute_weights(counts):
    sizes = compute_library_sizes(counts)
    return compute_voom_weights(
        compute_voom_log_cpm(counts, sizes),
        sizes,
        Design(make_alternating_labels(counts.shape[1])),
        span=0.5,
    )


def test_all_zero_genes_do_not_change_voom_trend():
    counts = simulate_counts(200, 6)
    assert_allclose(
        compute_weights(np.vstack([counts, np.zeros((300, 6))]))[:200], compute_weights(counts)
    )


@pytest.mark.parametrize(
    "counts", [np.full((30, 4), 7.0), simulate_counts(1, 4), simulate_counts(2, 4)]
)
def test_voom_weights_are_finite_and_positive_for_degenerate_data(counts):
    weights = compute_weights(counts)
    assert np.isfinite(weights).all()
    assert (weights > 0).all()


@pytest.mark.parametrize("case", COUNT_CASES)
def test_vst_agrees_with_r(case):
    counts = case.data.values
    sizes = compute_library_sizes(counts)
    dispersion = estimate_glm_common_dispersion(counts, case.design, sizes)
    assert dispersion == pytest.approx(case.read_constant("edger.common_dispersion"), rel=1e-5)
    expected = case.read_expected("vst_edger")
    values = compute_vst(counts, case.design, sizes)
    assert_allclose(values[get_reference_rows(case, expected)], expected, rtol=1e-6)


def test_common_dispersion_is_independent_of_thread_count():
    counts = simulate_counts(1000, 40)
    arguments = (
        counts,
        Design(make_alternating_labels(40), np.arange(40) // 2),
        compute_library_sizes(counts),
    )
    with use_threads(2):
        threaded = estimate_glm_common_dispersion(*arguments)
    with use_threads(1):
        assert threaded == estimate_glm_common_dispersion(*arguments)


@pytest.mark.parametrize("counts", [np.eye(4), 9 * np.eye(4)])
def test_vst_raises_without_replicated_counts(counts):
    with pytest.raises(NotApplicableError, match=r"\b5\b.*dispersion"):
        compute_vst(counts, Design(make_alternating_labels(4), np.arange(4) // 2), np.ones(4))
