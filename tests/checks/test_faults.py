"""Each deliberate defect fails the expected checks and no others."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import benchbench as bb
from benchbench.checks.datasets import DATA_KINDS, simulate_null_trial
from benchbench.checks.error_rates import estimate_error_rate, is_rate_inflated
from benchbench.checks.harness import MethodHarness
from benchbench.inference.method import configure_method
from benchbench.plugins.registry import REGISTERED


@pytest.fixture(scope="module")
def faulty():
    from tests.checks import faulty

    yield faulty
    for key, plugin in list(REGISTERED.items()):
        if plugin.function.__module__ == faulty.__name__:
            del REGISTERED[key]


@pytest.mark.parametrize(
    ("name", "failed_checks", "expected_text"),
    [
        ("anti_conservative", ["calibration", "correlation"], "too many sets"),
        ("unseeded", ["seed"], "unseeded generator"),
        ("global_numpy", ["seed"], "global state of `np.random`"),
        ("global_python", ["seed"], "global state of `random`"),
        ("gene_order", ["order"], "order of the genes"),
        ("sample_order", ["order"], "order of the samples"),
        ("set_order", ["order"], "order of the sets"),
        ("writes_to_input", ["input"], "faulty.py:"),
        ("makes_input_writeable", ["input"], "changed `expression`"),
        ("p_of_zero", ["output", "degenerate"], "p-value of 0"),
        ("p_above_one", ["output"], "outside [0, 1]"),
        ("wrong_shape", ["output"], "shape (29,) for 30 sets"),
        ("exits", ["output"], "gave up"),
        ("one_sided", ["swap"], "one-sided"),
        ("unsigned", ["swap"], "does not flip"),
        ("reversed_sign", ["effect"], "reported as down"),
        ("powerless", ["effect"], "in only 0%"),
        ("undeclared_independence", ["correlation"], "independent_genes=True"),
        ("crashes_on_one_gene", ["degenerate"], "a set of one gene"),
        ("unexplained_nan", ["degenerate"], "NaN and no reason"),
        ("warns_on_constant_genes", ["degenerate"], "UserWarning: constant genes"),
        ("ties_follow_labels", ["ties"], "average rank"),
    ],
)
def test_defect_fails_the_expected_check(faulty, name, failed_checks, expected_text):
    report = bb.check(getattr(faulty, name))
    assert report[failed_checks[0]].verdict == "failed", report
    assert expected_text in report[failed_checks[0]].explanation
    # Miscalibration also fails `ties` if that check has enough replicates to detect it.
    allowed_failures = (
        {*failed_checks, "ties"} if "calibration" in failed_checks else set(failed_checks)
    )
    assert {result.check for result in report.failures} <= allowed_failures, report
    with pytest.raises(AssertionError, match=f"FAILED +{failed_checks[0]}"):
        report.assert_passed()


def test_stochastic_method_is_compared_over_seeds(faulty):
    assert "mean over 10 seeds" in bb.check(faulty.random_and_order_dependent)["order"].explanation


@pytest.mark.parametrize("name", ["valid", "seeds_global_generator", "requires_three_cases"])
def test_valid_method_passes(faulty, name):
    report = bb.check(name)
    assert {result.verdict for result in report.results} == {"passed"}, report


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("declared_independence", "correlation"),
        ("ties_follow_position", "ties"),
        ("declared_order", "order"),
    ],
)
def test_allowed_weakness_is_reported(faulty, name, check):
    report = bb.check(name)
    report.assert_passed()
    assert report[check].verdict == "reported"


def test_declared_sample_order_does_not_exempt_gene_order(faulty):
    assert bb.check(faulty.declared_order, of_genes=True)["order"].verdict == "failed"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("hangs_on_few_samples", "--timeout"), ("dies_on_few_samples", "signal 9")],
)
@pytest.mark.skipif(sys.platform == "win32", reason="the faults use POSIX functions")
def test_timeout_or_crash_fails_the_check_even_outside_the_main_thread(faulty, name, cause):
    with ThreadPoolExecutor(1) as executor:
        report = executor.submit(bb.check, getattr(faulty, name), timeout=2).result()
    assert [result.check for result in report.failures] == ["degenerate"]
    assert "two samples a group" in report["degenerate"].explanation
    assert cause in report["degenerate"].explanation
    assert report["ties"].verdict == "skipped"


def test_global_random_state_is_restored(faulty):
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    bb.check(faulty.valid)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "min_count", "max_count"), [(1.0, 0, 0), (2.0, 90, 100)])
def test_calibration_distinguishes_5_from_10_percent_across_seeds(
    faulty, factor, min_count, max_count
):
    harness = MethodHarness(configure_method("anti_conservative", {"factor": factor}))

    def simulate(start, replicate):
        return simulate_null_trial(DATA_KINDS[0], start + replicate)

    rates = [estimate_error_rate(harness, partial(simulate, 1000 * start)) for start in range(100)]
    inflated_count = sum(map(is_rate_inflated, rates))
    assert min_count <= inflated_count <= max_count
