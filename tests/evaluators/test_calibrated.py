import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import ndtr, ndtri

from benchbench.evaluators.calibrated import pooled_null_power, power_at_equal_error
from benchbench.model.errors import InputError
from tests.evaluators.tables import (
    NAN,
    concat_results,
    get_row,
    make_results,
    make_rng,
    shift_trials,
)

METRIC = "power_at_equal_error"


def make_trials(enriched, null, method="a", size=10, null_size=10):
    ordinary = make_results(method, p_value=enriched, truth=1, size=size, role="")
    return concat_results(
        ordinary,
        shift_trials(
            ordinary, make_results(method, p_value=null, truth=0, size=null_size, role="null")
        ),
    )


def draw_correlated_z(rng, replicates, sets=20):
    shared = rng.normal(size=(replicates, 1))
    return np.sqrt(0.5) * (shared + rng.normal(size=(replicates, sets)))


def evaluate(table, **options):
    return power_at_equal_error(table, make_rng(), **{"resamples": 20, **options})


def test_worked_example_with_ties_and_untested_set():
    # 19 null sets and the set itself give 20 ranks, of which the first 2 are below alpha.
    null = [0.01, 0.02, 0.02, 0.02] + [0.5] * 15 + [NAN]
    table = evaluate(make_trials([0.001, 0.015, 0.02, 0.03, NAN], null), alpha=0.1)
    assert get_row(table, METRIC).value == approx((1 + 1 + 1 / 4 + 0 + 0) / 5)
    assert np.isnan(get_row(table, METRIC).se)
    assert get_row(table, "nominal_power").value == approx(4 / 5)
    assert get_row(table, "nominal_error").value == approx(4 / 19)


@pytest.mark.parametrize("values", [[0.001] * 7, [0.1, 0.1, 0.1, 0.5, 0.5, 1, 1], range(7)])
def test_level_is_exact_over_leave_one_out_null_sets(values):
    values = np.array(values) / 10
    powers = [
        get_row(evaluate(make_trials(values[i], np.delete(values, i))), METRIC).value
        for i in range(7)
    ]
    assert np.mean(powers) == approx(0.05)


def test_inflating_p_values_gains_nominal_power_only():
    enriched = ndtr(-draw_correlated_z(make_rng(1), 40) - 1.5)
    null = ndtr(-draw_correlated_z(make_rng(2), 40))
    table = evaluate(
        concat_results(make_trials(enriched, null), make_trials(enriched**3, null**3, "liberal"))
    )
    assert (
        get_row(table, "nominal_power", "liberal").value
        > get_row(table, "nominal_power").value + 0.2
    )
    difference = get_row(table, METRIC + "_difference", other="liberal")
    assert (difference.value, difference.se) == (0, 0)
    assert get_row(table, METRIC).se > 0


def test_threshold_uses_size_matched_null_sets():
    uniform = (np.arange(99) + 0.5) / 99
    sizes = np.repeat([10, 200], 99)
    null = np.append(uniform, uniform / 1000)
    small = evaluate(make_trials([0.01, 0.2], null, size=12, null_size=sizes))
    large = evaluate(make_trials([0.01, 0.2], null, size=200, null_size=sizes))
    assert get_row(small, METRIC).value == approx(0.5)
    assert get_row(small, "nominal_error").value == approx(5 / 99)
    assert (get_row(large, METRIC).value, get_row(large, "nominal_error").value) == (0, approx(1))


def test_power_is_nan_without_null_sets_and_zero_without_tested_sets():
    assert np.isnan(get_row(evaluate(make_trials([0.01], [NAN])), METRIC).value)
    assert get_row(evaluate(make_trials([NAN], [0.5, 0.2])), METRIC).value == 0


def test_estimates_are_independent_of_other_methods():
    first_results = make_trials(make_rng(1).random((8, 5)) ** 4, make_rng(2).random((8, 5)))
    second_results = make_trials(make_rng(3).random((12, 5)), make_rng(4).random((3, 5)), "b")
    combined_table = evaluate(concat_results(second_results, first_results)).query(
        "method == 'a' and other.isna()"
    )
    pd.testing.assert_frame_equal(
        combined_table.drop(columns="other").reset_index(drop=True), evaluate(first_results)
    )


@pytest.mark.slow
def test_the_interval_covers_the_true_power_with_correlated_sets():
    true_power = ndtr(2 + ndtri(0.05))
    rng = make_rng(5)
    is_covered = []
    for _ in range(300):
        enriched, null = (ndtr(-2 * (draw_correlated_z(rng, 60) + shift)) for shift in (2, 0))
        table = power_at_equal_error(make_trials(enriched, null), rng, resamples=100)
        estimate = get_row(table, METRIC)
        is_covered.append(abs(estimate.value - true_power) < 1.96 * estimate.se)
    assert np.mean(is_covered) == approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / 300))


@pytest.mark.parametrize(
    ("tail", "expected"), [("same-sign", 1 / 4), ("absolute", 2 / 4), ("upper", 1 / 4)]
)
def test_pooled_null_power(tail, expected):
    null_values = np.array([0.3] + [0.1] * 17 + [-0.1] * 2, dtype=np.float32)
    table = make_results(statistic=[[0.5], [-0.5], [0.3], [NAN]])
    table["null"] = list(null_values.reshape(4, 5))
    table.loc[2, "statistic"] = 0.30000002  # rounds to the null's 0.3, and ties with it
    estimates = pooled_null_power(table, make_rng(), alpha=0.06, tail=tail, resamples=20)
    assert get_row(estimates, "pooled_null_power", set="s0").value == expected


def test_pooled_null_power_pairs_the_methods_and_keeps_the_order_of_its_sets():
    table = make_results(statistic=make_rng().normal(1.5, size=(30, 2)))
    table["null"] = list(make_rng(1).normal(size=(60, 20)))
    combined_table = concat_results(table, table.assign(method="b"))
    estimates = pooled_null_power(combined_table, make_rng(), resamples=20, sets=("s1", "s0"))
    assert estimates["set"].unique().tolist() == ["s1", "s0"]
    assert get_row(estimates, "pooled_null_power", set="s0").se > 0.05
    difference = get_row(estimates, "pooled_null_power_difference", set="s0", other="b")
    assert (difference.value, difference.se) == (0, 0)


def test_pooled_null_power_requires_keep_null():
    with pytest.raises(InputError, match="keep_null"):
        pooled_null_power(make_results(statistic=[1.0], null=NAN), make_rng())
