import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchbench.genewise import deseq, edger
from benchbench.genewise.normalise import compute_library_sizes, compute_size_factors
from benchbench.genewise.voom import compute_voom_log_cpm, compute_voom_weights
from benchbench.genewise.vst import estimate_glm_common_dispersion
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from tests.genewise.count_data import get_reference_rows, make_alternating_labels, simulate_counts
from tests.support import LEGACY_VOOM_SPAN, needs_r, parametrize_cases

EDGER_SCRIPT = """
suppressMessages(library(edgeR))
table <- as.matrix(read.table(file("stdin")))
group <- table[1, ]
design <- model.matrix(~ factor(table[2, ]) + group)
y <- calcNormFactors(DGEList(table[-(1:2), ], group = group))
classic <- estimateTagwiseDisp(estimateCommonDisp(y))
y$samples$group <- factor(1)
pooled <- estimateTagwiseDisp(estimateCommonDisp(y))
common <- estimateDisp(y, design, tagwise = FALSE, trend.method = "none")$common.dispersion
write.table(
  cbind(classic$tagwise.dispersion, exactTest(classic)$table$PValue, pooled$tagwise.dispersion,
        common, voom(y, design)$weights),
  row.names = FALSE, col.names = FALSE)
"""


@pytest.mark.parametrize("case", parametrize_cases("counts"))
def test_edger_agrees_with_r(case):
    arguments = case.data.values, case.design.case, compute_library_sizes(case.data.values)
    common = case.read_constant("edger_exact_classic.common_dispersion")
    assert edger.estimate_common_dispersion(*arguments) == pytest.approx(common, rel=1e-5)

    expected = case.read_expected("edger_exact_classic")
    rows = get_reference_rows(case, expected)
    dispersions = edger.estimate_tagwise_dispersions(*arguments)
    assert_allclose(dispersions[rows], expected["dispersion"], rtol=1e-5)
    p_values = edger.compute_exact_p_values(*arguments, dispersions)
    assert_allclose(p_values[rows], expected["p_value"], rtol=1e-5)


@needs_r
@pytest.mark.slow
@pytest.mark.parametrize(("log_mean", "dispersion"), [(-0.5, 1.0), (4.0, 4.0)])
def test_sparse_and_overdispersed_counts_in_unbalanced_blocks_agree_with_r(
    log_mean, dispersion, tmp_path
):
    counts = simulate_counts(600, 11, log_mean, dispersion)
    case = np.array([0, 1, 0, 0, 1, 1, 1, 0, 1, 0, 0], dtype=bool)
    blocks = np.array([0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 4])
    (tmp_path / "edger.R").write_text(EDGER_SCRIPT)
    table = "\n".join(" ".join(map(str, row)) for row in np.vstack([case, blocks, counts]))
    process = subprocess.run(
        ["Rscript", tmp_path / "edger.R"], input=table, capture_output=True, text=True, check=True
    )
    expected = np.loadtxt(process.stdout.splitlines())

    sizes = compute_library_sizes(counts)
    design = Design(case, blocks)
    assert_allclose(
        edger.estimate_tagwise_dispersions(counts, case, sizes), expected[:, 0], rtol=1e-4
    )
    assert_allclose(
        edger.compute_exact_p_values(counts, case, sizes, expected[:, 0]), expected[:, 1], 1e-6
    )
    assert_allclose(
        edger.estimate_tagwise_dispersions(counts, None, sizes), expected[:, 2], rtol=1e-4
    )
    assert estimate_glm_common_dispersion(counts, design, sizes) == pytest.approx(
        expected[0, 3], rel=1e-4
    )
    weights = compute_voom_weights(
        compute_voom_log_cpm(counts, sizes), sizes, design, LEGACY_VOOM_SPAN
    )
    assert_allclose(weights, expected[:, 4:], rtol=1e-6)


@pytest.mark.parametrize("case", parametrize_cases("counts"))
def test_deseq_agrees_with_r(case):
    counts = case.data.values
    labels = case.design.case
    factors = compute_size_factors(case.data.values)
    expected = case.read_expected("deseq")
    rows = get_reference_rows(case, expected)
    # Up to 15 samples, R corrects a bias from simulated tables, which a formula approximates.
    tolerance = 0.01 if labels.size <= 15 else 1e-5
    dispersions = deseq.estimate_pooled_dispersions(counts, labels, factors)
    assert_allclose(dispersions[rows], expected["dispersion"], rtol=tolerance)

    p_values = deseq.compute_exact_p_values(
        counts[rows], labels, factors, expected["dispersion"].to_numpy()
    )
    assert_allclose(p_values, expected["p_value"], rtol=1e-6)


def test_negative_trend_coefficient_is_fixed_at_zero():
    means = np.linspace(5, 100, 50)
    rising, steep = 0.3 - 1 / means, 4 / means - 0.02
    assert_allclose(deseq.fit_dispersion_trend(means, rising), [rising.mean(), 0])
    assert_allclose(deseq.fit_dispersion_trend(means, steep), [0, np.mean(steep * means)])
    assert_allclose(deseq.fit_dispersion_trend(means, 0.1 + 2 / means), [0.1, 2])
    assert_allclose(deseq.fit_dispersion_trend(means, -1 / means), [0, 0])


def run_edger(counts, case):
    sizes = compute_library_sizes(counts)
    return edger.compute_exact_p_values(
        counts, case, sizes, edger.estimate_tagwise_dispersions(counts, case, sizes)
    )


def run_deseq(counts, case):
    factors = compute_size_factors(counts)
    dispersions = deseq.estimate_pooled_dispersions(counts, case, factors)
    return deseq.compute_exact_p_values(counts, case, factors, dispersions)


@pytest.mark.parametrize("gene_test", [run_edger, run_deseq])
class TestExactTests:
    def test_all_zero_gene_has_p_of_one_and_all_zero_group_is_significant(self, gene_test):
        counts = simulate_counts(200, 10)
        case = make_alternating_labels(10)
        counts[0], counts[1] = 0, 500 * case
        p_values = gene_test(counts, case)
        assert p_values[0] == 1
        assert p_values[1] < 1e-6
        assert ((p_values > 0) & (p_values <= 1)).all()

    def test_tied_counts_give_p_of_one(self, gene_test):
        counts = np.repeat([[3.0], [70.0], [4e6]], 6, axis=1)
        assert_allclose(gene_test(counts, make_alternating_labels(6)), 1)

    def test_p_values_are_invariant_to_swapping_groups(self, gene_test):
        counts = simulate_counts(200, 7)
        case = make_alternating_labels(7)
        assert_allclose(gene_test(counts, case), gene_test(counts, ~case), rtol=1e-6)

    def test_one_sample_per_group_raises(self, gene_test):
        with pytest.raises(NotApplicableError, match=r"\b3\b.*\b2\b"):
            gene_test(simulate_counts(50, 2), make_alternating_labels(2))


def test_edger_raises_if_all_totals_are_below_threshold():
    with pytest.raises(NotApplicableError, match=r"\b5\b.*edgeR"):
        run_edger(np.ones((10, 4)), make_alternating_labels(4))
