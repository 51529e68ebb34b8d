import numpy as np
import pytest
from scipy import stats

from benchbench.analyses.score_tests import welch, wilcoxon
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError

SCORES = np.random.default_rng(0).normal(size=(30, 14)) * np.linspace(1, 3, 14)
UNPAIRED = Design(np.arange(14) >= 8)
PAIRED = Design(np.arange(14) >= 7, np.r_[np.arange(7), np.arange(7)[::-1]])


def test_welch_matches_scipy():
    actual = welch(SCORES, UNPAIRED)
    expected = stats.ttest_ind(SCORES[:, 8:], SCORES[:, :8], axis=1, equal_var=False)
    np.testing.assert_allclose(
        [actual.statistic, actual.p_value], [expected.statistic, expected.pvalue]
    )


def test_welch_on_pairs_is_the_paired_t_test():
    actual = welch(SCORES, PAIRED)
    expected = stats.ttest_rel(SCORES[:, :6:-1], SCORES[:, :7], axis=1)
    np.testing.assert_allclose(
        [actual.statistic, actual.p_value], [expected.statistic, expected.pvalue]
    )


def test_scores_that_vary_only_between_groups_get_no_p_value():
    assert np.isnan(welch(UNPAIRED.case[None] * 0.1, UNPAIRED).p_value).all()


def test_wilcoxon_is_exact_for_each_set_without_ties():
    scores = np.vstack([SCORES, SCORES.round()])
    expected = [stats.mannwhitneyu(row[8:], row[:8]).pvalue for row in scores]
    np.testing.assert_allclose(wilcoxon(scores, UNPAIRED).p_value, expected)


def test_wilcoxon_on_pairs_is_the_signed_rank_test():
    actual = wilcoxon(SCORES + 9 * PAIRED.case * (np.arange(30) == 0)[:, None] * 9, PAIRED)
    expected = stats.wilcoxon(SCORES[1:, :6:-1], SCORES[1:, :7], axis=1, method="exact").pvalue
    np.testing.assert_allclose(actual.p_value, [2 / 2**7, *expected])
    assert actual.statistic[0] == 1


def test_wilcoxon_rejects_blocks_that_are_not_pairs():
    with pytest.raises(NotApplicableError, match=r"\b2 blocks.*moderated_t"):
        wilcoxon(SCORES, Design(PAIRED.case, np.arange(14) % 2))
