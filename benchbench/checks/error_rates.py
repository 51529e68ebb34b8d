"""Check that a method detects a simulated effect and controls its type I error."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchbench.checks.datasets import (
    CORRELATION,
    has_effect,
    simulate_background_trial,
    simulate_effect_trial,
    simulate_null_trial,
)
from benchbench.checks.harness import MethodHarness
from benchbench.checks.report import CheckOutcome
from benchbench.engine.evaluate.rules import BRADLEY_MODERATE_LIMIT, Estimate, is_inflated
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.model.trial import Trial
from benchbench.resampling.standard_errors import compute_clustered_mean

_MIN_DETECTABLE_RATE = 0.10
_REPLICATE_COUNTS = (20, 40, 80, 160, 320)
# A method has up to 14 rates, and each is tested whenever its replicates double.
_TEST_COUNT = 14 * len(_REPLICATE_COUNTS)
_EFFECT_REPLICATE_COUNT = 6
_MAX_INEXACT_RATE = 0.5
# For each null hypothesis: its truth column, the sets for which it holds, and a hint on failure.
_NULL_HYPOTHESES = {
    "competitive": (
        "enriched",
        "random sets",
        'Compare a set with the other genes, or declare `null="self-contained"`.',
    ),
    "self-contained": (
        "changed",
        "sets with no changed gene",
        'Use the genes of the set alone, or declare `null="competitive"`.',
    ),
}


def is_rate_inflated(rate: Estimate) -> bool:
    """Test `rate` against a relaxed alpha, so that a merely approximate test does not fail."""
    return is_inflated(rate, BRADLEY_MODERATE_LIMIT * DEFAULT_ALPHA, _TEST_COUNT)


def format_rate(rate: Estimate) -> str:
    return f"{rate.value:.1%} (SE {rate.se:.1%}, {rate.n} replicates)"


def estimate_error_rate(
    harness: MethodHarness, simulate: Callable[[int], Trial], truth_column: str = "changed"
) -> Estimate:
    """Estimate the fraction of null sets with p ≤ 0.05.

    The replicates are doubled until the rate is shown to be inflated or below
    `_MIN_DETECTABLE_RATE`. `truth_column` is 0 for a null set.
    """
    rates: list[float] = []
    for replicate_count in _REPLICATE_COUNTS:
        for replicate in range(len(rates), replicate_count):
            trial = simulate(replicate)
            output = harness.run_method(trial, seed=replicate)
            assert trial.effects is not None
            non_null_names = [
                *trial.sets.names[trial.get_truth_columns()[truth_column] > 0],
                *trial.data.genes[trial.effects != 0],
            ]
            p_values = output.p_value[
                ~np.isin(output.names, non_null_names) & ~np.isnan(output.p_value)
            ]
            rates.append(np.count_nonzero(p_values <= DEFAULT_ALPHA) / max(p_values.size, 1))
        estimate = Estimate(*compute_clustered_mean(np.array(rates), np.arange(replicate_count)))
        if is_rate_inflated(estimate) or estimate.compute_interval(0.002)[1] < _MIN_DETECTABLE_RATE:
            break
    return estimate


def check_effect(harness: MethodHarness) -> CheckOutcome:
    for data_kind in harness.data_kinds:
        detection_rates, directions = [], []
        for replicate in range(_EFFECT_REPLICATE_COUNT):
            trial = simulate_effect_trial(data_kind, replicate)
            output = harness.run_method(trial, seed=replicate)
            is_non_null = has_effect(trial, output.names)
            is_rejected = output.p_value[is_non_null] <= DEFAULT_ALPHA
            detection_rates.append(is_rejected.mean())
            directions += output.direction[is_non_null][is_rejected].tolist()
        if np.mean(detection_rates) < 0.5:
            return "failed", (
                f"On {data_kind}, a set with half its genes strongly up has p ≤ {DEFAULT_ALPHA} "
                f"in only {np.mean(detection_rates):.0%} of {_EFFECT_REPLICATE_COUNT} replicates. "
                "Look for the wrong tail, unused labels, or p-values in another order than "
                "`sets.names`."
            )
        if sum(directions) < 0:
            return "failed", (
                f"On {data_kind}, a set that is up in cases is reported as down. A positive "
                "statistic or `direction` means higher in cases: reverse the sign."
            )
    return "passed", "A simulated effect is detected."


def check_calibration(harness: MethodHarness) -> CheckOutcome:
    is_inflated_rate, rates = _evaluate_null_rates(harness, 0.0)
    if not is_inflated_rate:
        return "passed", f"Null sets with p ≤ {DEFAULT_ALPHA}, of independent genes:\n{rates}"
    return "failed", (
        f"With no gene changed and genes independent, too many sets have p ≤ "
        f"{DEFAULT_ALPHA}:\n{rates}\nThe null distribution is too narrow. Look for a large-sample "
        "approximation, or the better of two one-sided p-values. `register.statistic` gives "
        "valid p-values by permuting."
    )


def check_correlation(harness: MethodHarness) -> CheckOutcome:
    is_inflated_rate, rates = _evaluate_null_rates(harness, CORRELATION)
    summary = f"Null sets with p ≤ {DEFAULT_ALPHA}, of genes correlated by {CORRELATION}:\n{rates}"
    if not is_inflated_rate:
        return "passed", summary
    if harness.method.tags.independent_genes:
        return (
            "reported",
            f"{summary}\nToo many, but it declares that it assumes independent genes.",
        )
    return "failed", (
        f"{summary}\nThat is too many. Permute samples, which keeps the correlation, or model it; "
        "or declare the assumption, with `independent_genes=True`."
    )


def check_declared_null(harness: MethodHarness) -> CheckOutcome:
    """Check that the method tests the null hypothesis that it declares.

    A test of the other null rejects most of these sets and fails. An inexact test rejects fewer
    than `_MAX_INEXACT_RATE` and is reported.
    """
    tags, data_kind = harness.method.tags, harness.data_kinds[0]
    is_plain_score = tags.form == "score" and tags.null == "both"
    nulls = (
        ["self-contained"]
        if is_plain_score
        else [name for name in _NULL_HYPOTHESES if tags.null in (name, "both")]
    )
    outcome: CheckOutcome = "passed", "It controls type I error when half of all genes change."
    for null in nulls:
        truth_column, set_description, hint = _NULL_HYPOTHESES[null]
        simulate = partial(simulate_background_trial, data_kind, null)
        rate = estimate_error_rate(harness, simulate, truth_column)
        summary = (
            f"On {data_kind} with half of all genes changed, {format_rate(rate)} of "
            f"{set_description} have p ≤ {DEFAULT_ALPHA}."
        )
        if is_rate_inflated(rate) and rate.value > _MAX_INEXACT_RATE and not is_plain_score:
            return "failed", f"{summary} It is declared {null}, but does not test that null. {hint}"
        if is_rate_inflated(rate):
            outcome = (
                "reported",
                f"{summary} So it is no exact {null} test where many genes change.",
            )
    return outcome


def _evaluate_null_rates(harness: MethodHarness, correlation: float) -> tuple[bool, str]:
    """Return whether any kind of data has an inflated error rate, and the rates as text."""
    rates = {
        data_kind: estimate_error_rate(
            harness, partial(simulate_null_trial, data_kind, correlation=correlation)
        )
        for data_kind in harness.data_kinds
    }
    lines = "\n".join(f"{data_kind}: {format_rate(rate)}" for data_kind, rate in rates.items())
    return any(map(is_rate_inflated, rates.values())), lines
