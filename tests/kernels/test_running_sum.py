import numpy as np

from benchbench.kernels.order import compute_descending_order
from benchbench.kernels.running_sum import compute_running_sum, compute_running_sum_by_position
from benchbench.model.gene_sets import GeneSets
from tests.naive_running_sum import compute_naive_running_sum


def test_extrema_match_naive_running_sum():
    rng = np.random.default_rng(2)
    statistics = rng.normal(size=(4, 60))
    position_weights = rng.random(60)
    rows = [rng.choice(60, size, replace=False) for size in (1, 2, 7, 30, 59)]
    sets = GeneSets.from_rows("abcde", rows, 60)
    order = compute_descending_order(statistics)
    for extrema, weights in [
        (
            compute_running_sum(order, statistics, sets),
            np.take_along_axis(abs(statistics), order, 1),
        ),
        (compute_running_sum_by_position(order, position_weights, sets), [position_weights] * 4),
    ]:
        sums = [
            [compute_naive_running_sum(*pair, s) for s in sets]
            for pair in zip(order, weights, strict=True)
        ]
        np.testing.assert_allclose(extrema.peak, np.max(sums, axis=2), atol=1e-13)
        np.testing.assert_allclose(extrema.trough, np.min(sums, axis=2), atol=1e-13)


def test_zero_weight_sets_score_zero_and_empty_or_full_sets_score_nan():
    statistics = np.array([[2.0, 0.0, 0.0, -1.0]])
    sets = GeneSets.from_rows("abc", [[1, 2], [], range(4)], 4)
    scores = compute_running_sum(
        compute_descending_order(statistics), statistics, sets
    ).get_enrichment_scores()
    np.testing.assert_array_equal(scores, [[0.0, np.nan, np.nan]])
