"""The classification of methods and its text, on synthetic performance data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchbench.advice.performance import (
    EFFECT_PATTERNS,
    MethodPerformance,
    TrialPlan,
    average_columns,
)
from benchbench.advice.summary import build_recommendation_sections
from benchbench.advice.verdicts import (
    build_advice_table,
    find_inconclusive_rates,
    recommend_methods,
)

PLAN = TrialPlan("10 against 10", 18, 5000, 200, 184_754, 100, 30, 0.67, 20, 199)
SMALL_PLAN = replace(PLAN, residual_df=4, distinct_permutation_count=18)


def make_error_rates(error_rates, fdr=0.0):
    return pd.DataFrame({"type1_error": error_rates, "observed_fdr": fdr})


def make_performance(
    label, error=0.05, power=0.5, deviation=0.02, shuffles=100, nulls=(), **fields
):
    """Return a performance whose estimates equal `error` and `power`, with deterministic noise."""
    null_error_rates = {
        "shuffle": make_error_rates(error + np.resize([-deviation, deviation], shuffles)),
        **dict(nulls),
    }
    detection_rates = np.resize([-0.04, 0.04], 30)[:, None] + np.broadcast_to(power, 3)
    return MethodPerformance(
        label,
        "competitive",
        null_error_rates,
        pd.DataFrame(detection_rates, columns=[*EFFECT_PATTERNS]),
        200,
        **fields,
    )


def get_categories(*methods, trials=PLAN):
    return {item.method.label: item.category for item in recommend_methods(methods, trials)}


def format_advice(*methods, trials=PLAN):
    return " ".join(
        " ".join(
            map(str, build_recommendation_sections(recommend_methods(methods, trials)))
        ).split()
    )


def test_liberal_method_is_excluded_despite_highest_power():
    methods = (
        make_performance("liberal", 0.2, 0.9),
        make_performance("good"),
        make_performance("weak", power=0.3),
    )
    assert get_categories(*methods) == {"good": "best", "weak": "weaker", "liberal": "liberal"}
    # The upper end is the binomial one for 20,000 tests, which is wider here than the t interval.
    assert "liberal rejected 20.0% [19.6, 20.6] of unchanged sets" in format_advice(*methods)


@pytest.mark.parametrize(("error", "deviation"), [(0.055, 0.15), (0.063, 0.02), (0.075, 0.15)])
def test_a_method_that_is_not_proven_is_neither_recommended_nor_avoided(error, deviation):
    method = make_performance("unclear", error, deviation=deviation)
    assert get_categories(method) == {"unclear": "unproven"}
    assert find_inconclusive_rates(method)


def test_conclusive_rates_need_no_follow_up():
    assert not find_inconclusive_rates(make_performance("good"))
    assert not find_inconclusive_rates(make_performance("liberal", 0.2))


def test_zero_rejections_in_few_tests_are_inconclusive():
    method = replace(make_performance("one set", 0, deviation=0, shuffles=34), tested_set_count=1)
    assert method.type1_error.compute_interval()[1] == pytest.approx(1 - 0.025 ** (1 / 34))
    assert get_categories(method) == {"one set": "unproven"}


def test_a_method_that_finds_nothing_is_not_recommended():
    assert get_categories(make_performance("mute", 0, 0.05, deviation=0)) == {"mute": "powerless"}


def test_tied_methods_are_all_recommended():
    noisy = make_performance("noisy", power=0.46)
    noisy = replace(
        noisy, detection_rates=noisy.detection_rates + np.resize([0.3, -0.3], 30)[:, None]
    )
    methods = (
        make_performance("first"),
        make_performance("near", power=0.49),
        noisy,
        make_performance("weak", power=0.46),
    )
    assert get_categories(*methods) == {
        "first": "best",
        "near": "best",
        "noisy": "best",
        "weak": "weaker",
    }
    assert "Use first, near or noisy: they tie in power." in format_advice(*methods)


def test_a_method_that_wins_on_one_kind_of_effect_is_named():
    text = format_advice(
        make_performance("broad"), make_performance("narrow", power=[0.9, 0.1, 0.2])
    )
    assert "all up, narrow finds more: 90%, against 50% for broad" in text


def test_twice_the_power_on_one_kind_of_effect_is_recommended_too():
    methods = (
        make_performance("broad", power=[0.6, 0.6, 0.1]),
        make_performance("narrow", power=[0, 0, 0.25]),
    )
    assert (
        build_advice_table(recommend_methods(methods, PLAN))["verdict"].tolist()
        == ["recommended"] * 2
    )
    assert "Use broad." in format_advice(*methods)
    assert "few genes, narrow finds more: 25%, against 10% for broad" in format_advice(*methods)


def test_a_tie_on_average_does_not_hide_a_difference():
    text = format_advice(
        make_performance("a", power=[0.8, 0.2, 0.5]), make_performance("b", power=[0.2, 0.8, 0.5])
    )
    assert "up and down, b finds more: 80%, against 20% for a" in text


@pytest.mark.parametrize(
    ("null", "trials", "expected_text"),
    [
        (
            "scramble_sets",
            make_error_rates(np.resize([0.9, 1.0], 30)),
            "95.0% [93.1, 96.9] of random sets",
        ),
        (
            "change_background",
            make_error_rates(np.resize([0.2, 0.3], 30)),
            "on a changed background",
        ),
        (
            "shuffle",
            make_error_rates(np.resize([0.04, 0.05], 100), np.resize([0, 1], 100)),
            "rate of 50.0%",
        ),
    ],
)
def test_any_inflated_rate_makes_method_liberal(null, trials, expected_text):
    method = make_performance("m", nulls={null: trials})
    assert get_categories(method) == {"m": "liberal"}
    assert expected_text in format_advice(method)


def test_stability_does_not_affect_category():
    methods = make_performance("a", stability=0.0), make_performance("b", power=0.4, stability=1.0)
    assert get_categories(*methods) == {"a": "best", "b": "weaker"}


def test_too_few_samples_recommend_nothing_and_allow_for_the_lost_degree_of_freedom():
    rates = {"good": 0.05, "biased": 0.068, "liberal": 0.3}
    methods = [
        make_performance(label, rate, deviation=0.01, shuffles=18) for label, rate in rates.items()
    ]
    expected = {"good": "unproven", "biased": "unproven", "liberal": "liberal"}
    assert get_categories(*methods, trials=SMALL_PLAN) == expected
    assert "too few to tell" in format_advice(*methods, trials=SMALL_PLAN)
    rotated = make_performance("biased", 0.068, deviation=0.01, is_rotated=True)
    assert get_categories(rotated, trials=SMALL_PLAN) == {"biased": "liberal"}


def test_a_method_with_missing_results_is_not_judged_on_the_rest():
    assert get_categories(make_performance("flaky", failure_message="gave no result")) == {
        "flaky": "failed"
    }


def test_inapplicable_method_keeps_its_reason_and_liberal_alternatives_are_excluded():
    reason = "m needs counts. Alternatives: good, inflated."
    text = format_advice(
        make_performance("m", inapplicable_reason=reason),
        make_performance("good"),
        make_performance("inflated", 0.2),
    )
    assert reason in text
    assert "Do not switch to inflated:" in text


def test_standard_error_excludes_variance_between_effect_patterns():
    estimate = average_columns(pd.DataFrame({"up": [0.8, 1.0], "both": [0.0, 0.2]}))
    assert (estimate.value, estimate.se) == pytest.approx((0.5, 0.1 / np.sqrt(2)))


@pytest.mark.parametrize("shape", [0.1, 1.0, 10.0])
def test_misclassification_rates_are_low(shape):
    """A small `shape` mimics a self-contained test on real data, whose rejections cluster."""
    rng = np.random.default_rng(0)

    def estimate_frequency(category, rate):
        error_rates = rng.beta(shape, shape * (1 - rate) / rate, (150, 100))
        method = make_performance("m")
        return np.mean(
            [
                get_categories(
                    replace(method, null_error_rates={"shuffle": make_error_rates(rates)})
                )["m"]
                == category
                for rates in error_rates
            ]
        )

    assert estimate_frequency("liberal", 0.05) <= 0.025
    assert estimate_frequency("best", 0.10) <= 0.025


def test_method_with_only_nominal_power_is_named_but_not_recommended():
    method = make_performance("small", power=0.05, nominal_power=0.6)
    text = format_advice(method)
    assert get_categories(method) == {"small": "powerless"}
    assert "Use small" not in text and "small gave p < 0.05 to 60%" in text


def test_doubtful_fdr_prevents_a_recommendation():
    trials = make_error_rates(np.resize([0.04, 0.05], 400), np.resize([1] + [0] * 9, 400))
    assert get_categories(make_performance("m", nulls={"shuffle": trials})) == {"m": "unproven"}
