from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchbench.kernels.threads import use_threads
from benchbench.model.design import Design
from benchbench.resampling.p_values import compute_p_values
from benchbench.resampling.permutation import Permuter
from benchbench.resampling.permuted_labels import count_permutations, sample_permuted_labels

BLOCKED_DESIGN = Design(np.array([1, 0, 0, 1, 1, 0, 0], bool), np.array([0, 1, 0, 1, 0, 2, 1]))


def make_permuted_labels(design, count, seed, batch_size):
    permuted_labels = Permuter(
        design, count, False, np.random.default_rng(seed), 1
    ).make_permuted_labels(1, "upper")
    return replace(permuted_labels, batch_size=batch_size)


def flatten_batches(batches):
    return [tuple(column) for batch in batches for column in batch.T.astype(bool)]


def test_small_design_enumerates_each_within_block_permutation_once():
    expected = {
        tuple(BLOCKED_DESIGN.case[list(order)])
        for order in permutations(range(7))
        if (BLOCKED_DESIGN.blocks[list(order)] == BLOCKED_DESIGN.blocks).all()
    }
    labels = flatten_batches(make_permuted_labels(BLOCKED_DESIGN, 1000, seed=0, batch_size=3))
    assert count_permutations(BLOCKED_DESIGN) == len(expected) == 9
    assert sorted([*labels, tuple(BLOCKED_DESIGN.case)]) == sorted(expected)


def test_random_permutations_are_uniform_within_blocks():
    labels = sample_permuted_labels(BLOCKED_DESIGN, 9000, np.random.default_rng(0))
    counts = np.unique(labels, axis=0, return_counts=True)[1]
    assert counts.size == 9
    assert stats.chisquare(counts).pvalue > 0.001


@given(st.integers(1, 40))
def test_permutations_are_independent_of_batch_size(size):
    design = Design(np.arange(20) < 8)
    assert flatten_batches(make_permuted_labels(design, 40, 1, size)) == flatten_batches(
        make_permuted_labels(design, 40, 1, 40)
    )


@pytest.mark.parametrize(("tail", "alternative"), [("upper", "greater"), ("doubled", "two-sided")])
def test_exact_p_values_match_scipy(tail, alternative):
    values = np.random.default_rng(1).integers(0, 4, (20, 9)) / 10
    design = Design(np.arange(9) < 4)
    rng = np.random.default_rng(0)
    actual = Permuter(design, 999, False, rng, 20)(lambda labels: values @ labels, tail)
    expected = stats.permutation_test(
        (values[:, :4], values[:, 4:]),
        lambda cases, _, axis: cases.sum(axis=axis),
        alternative=alternative,
        axis=1,
    )
    np.testing.assert_allclose(actual.p_value, expected.pvalue)


@pytest.mark.parametrize(
    ("tail", "strict", "expected"),
    [
        ("upper", False, [4 / 7, 6 / 7]),
        ("upper", True, [3 / 7, 5 / 7]),
        ("absolute", False, [6 / 7, 6 / 7]),
        ("same-sign", False, [4 / 5, 4 / 4]),
    ],
)
def test_p_values_with_ties_and_nan_null_statistic(tail, strict, expected):
    null = np.tile([-3.0, -2.0, 1.0, 2.0 - 1e-15, 3.0, np.nan], (2, 1))
    result = compute_p_values(np.array([2.0, -2.0]), [null[:, :4], null[:, 4:]], tail, strict)
    np.testing.assert_allclose(result.p_value, expected)


def test_p_values_are_independent_of_thread_count():
    values = np.random.default_rng(2).normal(size=(50, 30))

    def run_test(thread_count):
        design = Design(np.arange(30) < 15)
        rng = np.random.default_rng(0)
        with use_threads(thread_count):
            permute = Permuter(design, 999, True, rng, 10**6)
            return permute(lambda labels: values @ labels, threadsafe=True).p_value

    np.testing.assert_array_equal(run_test(1), run_test(3))
