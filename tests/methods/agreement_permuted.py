"""The permutation tests against their R packages."""

from dataclasses import replace

import numpy as np

from benchbench.resampling.permuted_labels import count_permutations
from tests.agreement import Comparison
from tests.support import run_test

PERMUTATIONS = Comparison.permutations
UNPAIRED = ("array", "counts")


def run_samgs_with_reference_s0(case):
    return case.run_test(
        "samgs", permutations=PERMUTATIONS, s0=case.read_expected("samgs")["s0"].iloc[0]
    )


def run_mst_ks_from_reference_root(case):
    """Run mst_ks from both roots, by reversing the samples, and select the one that GSAR used."""
    reversed_data = case.data.take_samples(np.arange(case.data.n_samples)[::-1])
    forward_result, reversed_result = (
        run_test("mst_ks", data, case.gene_sets, permutations=PERMUTATIONS)
        for data in (case.data, reversed_data)
    )
    expected = case.read_expected("mst_ks").loc[forward_result.index]
    matches = [
        np.isclose(result["statistic"], expected["statistic"])
        for result in (forward_result, reversed_result)
    ]
    rows = ~matches[0] & matches[1]
    forward_result.loc[rows] = reversed_result.loc[rows]
    return forward_result


def run_gsa_with_r_counting(case):
    """Run gsa counting neither ties nor the observed labels as exceedances, as GSA does."""
    actual = case.run_test("gsa", permutations=PERMUTATIONS, ties="strict")
    actual[["p_up", "p_down"]] -= 1 / min(count_permutations(case.design), PERMUTATIONS + 1)
    return actual


def use_absolute_error_for_small_p(actual, expected):
    """Use absolute differences below p = 0.01, since R's integral has an error of about 1e-8.

    Our integral is tested against closed forms in test_permuted.py.
    """
    difference = (actual["p_value"] - expected["p_value"]) / np.maximum(expected["p_value"], 0.01)
    return actual.assign(p_value=expected["p_value"] * (1 + difference))


def split_paired_counts_case(comparison):
    """Give paired counts their own tolerance: R fits the VST's GLM dispersion only to 1e-5."""
    return [
        replace(comparison, cases=("array", "paired", "counts")),
        replace(comparison, cases=("counts_paired",), tolerance=1e-4),
    ]


P_VALUE = {"exact": ("statistic",), "random": ("p_value",)}

COMPARISONS = [
    Comparison("safe", "safe", {"ties": "strict"}, **P_VALUE, tied_permutations=0),
    *split_paired_counts_case(
        Comparison(
            "gsa",
            "gsa",
            exact=("statistic", "s0"),
            random=("p_up", "p_down"),
            run=run_gsa_with_r_counting,
        )
    ),
    Comparison("samgs", "samgs", **P_VALUE, cases=UNPAIRED, run=run_samgs_with_reference_s0),
    *split_paired_counts_case(
        Comparison("padog", "padog", exact=(("padog0", "statistic"),), random=("p_value",))
    ),
    *split_paired_counts_case(
        Comparison(
            "globaltest", "globaltest", tolerance=1e-5, adjust=use_absolute_error_for_small_p
        )
    ),
    Comparison(
        "globaltest",
        "globaltest_permutation",
        {"reference": "permutation"},
        **P_VALUE,
        cases=UNPAIRED,
        tied_permutations=0,
    ),
    Comparison("n_statistic", "n_statistic", **P_VALUE, cases=UNPAIRED, tied_permutations=0),
    Comparison(
        "mst_ks",
        "mst_ks",
        exact=("statistic",),
        random=(("p_value", "p_ties"),),
        cases=UNPAIRED,
        run=run_mst_ks_from_reference_root,
    ),
]
