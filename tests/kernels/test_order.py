import numpy as np
import pytest
from scipy.stats import rankdata

from benchbench.kernels.order import (
    compute_average_ranks,
    compute_descending_integer_order,
    compute_descending_order,
    compute_ranks_from_order,
)

rng = np.random.default_rng(1)
ROWS = {
    "distinct, in several chunks": rng.normal(size=(70, 1000)),
    "tied": rng.integers(-3, 4, size=(5, 300)).astype(float),
    "distinct only in trailing bits": np.array([[1.0], [-1.0]])
    + rng.integers(900, size=(2, 5000)) * 2e-16,
    "zeros and infinities": rng.choice([0.0, -0.0, np.inf, -np.inf, 5e-324, -5e-324], (4, 64)),
    "transposed": rng.normal(size=(33, 3)).T,
    "one column": np.ones((3, 1)),
    "no rows": np.ones((0, 4)),
}


@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
def test_orders_and_ranks_match_numpy_and_scipy(rows):
    order = compute_descending_order(rows)
    np.testing.assert_array_equal(order, np.argsort(-rows, axis=1, kind="stable"))
    np.testing.assert_array_equal(compute_average_ranks(rows), rankdata(rows, axis=1))
    np.testing.assert_array_equal(
        compute_ranks_from_order(rows, order, 0.0), rankdata(rows, "min", axis=1)
    )


@pytest.mark.parametrize("bound", [0, 7, 10_000])
def test_counting_sort_matches_comparison_sort(bound):
    rows = np.random.default_rng(2).integers(-bound, bound + 1, size=(3, 200)).astype(float)
    np.testing.assert_array_equal(
        compute_descending_integer_order(rows, bound), compute_descending_order(rows)
    )
