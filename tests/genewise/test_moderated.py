import numpy as np
import pytest
from scipy import stats

from benchbench.genewise.moderated import fit_moderated_model, fit_variance_prior
from benchbench.model.design import Design
from tests.support import parametrize_cases

DESIGN = Design(np.arange(8) < 3)


@pytest.mark.parametrize("trend", [False, True])
@pytest.mark.parametrize("case", parametrize_cases("array", "paired"))
def test_agrees_with_limma(case, trend):
    name = "limma_trend" if trend else "limma"
    fit = fit_moderated_model(case.expr.to_numpy(), case.design, trend=trend)
    expected = case.read_expected(name)
    rows = case.expr.index.get_indexer(expected.index)
    actual = np.column_stack([fit.coefficient, fit.t, fit.p_value])[rows]
    np.testing.assert_allclose(actual, expected[["log_fc", "statistic", "p_value"]], rtol=1e-6)
    assert fit.prior_df == pytest.approx(case.read_constant(f"{name}.df_prior"), rel=1e-6)


def test_batched_prior_matches_row_wise_prior():
    rng = np.random.default_rng(1)
    variances = np.stack([rng.f(6, 4, 5000), rng.uniform(1, 1.1, 5000), rng.f(6, 20, 5000)])
    variances[2, :5] = 0
    prior_df, prior = fit_variance_prior(variances, 6)
    expected = np.array([fit_variance_prior(row, 6) for row in variances])
    np.testing.assert_allclose(np.column_stack([prior_df, prior]), expected, rtol=1e-12)
    assert (prior_df[0], prior[0]) == pytest.approx((4, 1), rel=0.1)
    assert (prior_df[1], prior[1]) == (np.inf, pytest.approx(variances[1].mean()))


def test_single_gene_reduces_to_students_t():
    values = np.random.default_rng(2).normal(size=(1, 8))
    fit = fit_moderated_model(values, DESIGN)
    student = stats.ttest_ind(values[0, :3], values[0, 3:])
    assert (fit.t[0], fit.p_value[0]) == pytest.approx((student.statistic, student.pvalue))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("trend", [False, True])
@pytest.mark.parametrize(("genes", "constant"), [(1, 1), (2, 1), (4, 1), (40, 30), (40, 40)])
def test_constant_genes_get_t_of_zero(genes, constant, trend):
    values = np.random.default_rng(3).normal(size=(genes, 8))
    values[:constant] = 0.1
    fit = fit_moderated_model(values, DESIGN, trend=trend)
    np.testing.assert_array_equal(fit.t[:constant], 0)
    np.testing.assert_array_equal(fit.p_value[:constant], 1)
    assert np.isfinite(fit.t).all()
