import numpy as np
import pytest

from benchbench.evaluators.size_matched import matched_relevance, matched_target_rank
from tests.evaluators.tables import NAN, make_results, make_rng


def test_a_worked_example():
    # The target of size 30 is compared with sizes 20, 30 and 40: one ranks higher, one ties and one
    # is untested.
    table = make_results(
        size=[10, 20, 30, 30, 40, 50],
        p_value=[0.001, 0.01, 0.01, 0.01, NAN, 0.001],
        statistic=[1, -3, 2, -2, 9, 1],
        target=[0, 0, 1, 0, 0, 0],
    )
    assert matched_target_rank(table, neighbours=1).tolist() == [50]
    assert matched_target_rank(table).tolist() == [70]


@pytest.mark.parametrize("sign", [1, -1])
def test_size_alone_scores_chance_however_much_the_truth_favours_large_sets(sign):
    sizes = make_rng().integers(5, 300, (20, 200))
    truth = (make_rng(1).random(sizes.shape) < (sizes / 300) ** 4) * make_rng(2).integers(
        1, 9, sizes.shape
    )
    table = make_results(
        size=sizes,
        p_value=0.5 + sign * sizes / 1000,
        statistic=NAN,
        relevance=truth,
        target=truth > 0,
    )
    np.testing.assert_allclose(matched_relevance(table), 50)
    np.testing.assert_allclose(matched_target_rank(table), 50)


def test_relevant_sets_count_by_their_relevance_and_a_study_without_any_has_no_value():
    table = make_results(
        size=10, p_value=[0.1, 0.5, 0.9], statistic=0, relevance=[[3, 0, 1], [NAN] * 3]
    )
    np.testing.assert_allclose(matched_relevance(table), [75, NAN])
