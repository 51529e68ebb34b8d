import numpy as np
from statsmodels.stats.multitest import multipletests

from benchbench.genewise.adjust import adjust_benjamini_hochberg


def test_rows_match_statsmodels_on_non_missing_values():
    rng = np.random.default_rng(1)
    p = np.round(rng.random((6, 40)) ** 3, 2)
    p[rng.random(p.shape) < 0.2] = np.nan
    for row, adjusted in zip(p, adjust_benjamini_hochberg(p), strict=True):
        is_present = ~np.isnan(row)
        expected = multipletests(row[is_present], method="fdr_bh")[1]
        np.testing.assert_allclose(adjusted[is_present], expected, rtol=1e-14)
        assert np.isnan(adjusted[~is_present]).all()


def test_empty_and_all_nan_input():
    assert adjust_benjamini_hochberg(np.array([])).size == 0
    assert np.isnan(adjust_benjamini_hochberg(np.array([np.nan, np.nan]))).all()
