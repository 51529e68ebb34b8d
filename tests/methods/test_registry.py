"""Every built-in method passes the checks of `benchbench check`."""

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.checks.datasets import DataKind, simulate_null_trial
from benchbench.plugins.discovery import get_built_in_modules

METHODS = sorted(get_built_in_modules("method"))
# These methods refit every gene for each permutation, and 19 is the minimum that attains p = 0.05.
# The exact tests still take minutes, so the fast tests use their chi-square reference.
MIN_PERMUTATIONS = {"permutations": 19}
FAST_OPTIONS = {
    "ebayes_fm": MIN_PERMUTATIONS,
    "edger_fm": {"reference": "chi_square"},
    "deseq_fm": {"reference": "chi_square"},
}
VARIANTS = [
    ("camera", {"correlation": "estimate"}),
    ("camera", {"ranks": True}),
    ("camera", {"ranks": True, "correlation": "estimate"}),
    ("edger_fm", MIN_PERMUTATIONS),
    ("deseq_fm", MIN_PERMUTATIONS),
    ("ebayes_fm", {"reference": "chi_square"}),
    *[(name, {"alternative": "mixed"}) for name in ["fry", "roast", "romer"]],
    *[("roast", {"statistic": value}) for value in ["floormean", "mean50", "msq"]],
    *[("romer", {"statistic": value}) for value in ["floormean", "mean50"]],
    ("globaltest", {"reference": "permutation"}),
    ("gsea", {"metric": "mann_whitney"}),
    ("gsea_avg", {"metric": "signal_to_noise", "splits": 3}),
    ("gsva", {"kernel": "none"}),
    *[("gsva", {"statistic": value}) for value in ["classic", "absolute"]],
    *[("ora", {"selection": value}) for value in ["nominal", "switching"]],
    *[("zscore", {"analysis": value}) for value in ["welch", "wilcoxon"]],
]
# docs/checks.md gives the causes.
DOCUMENTED_FAILURES = [
    ("roast", {"alternative": "mixed"}, "ties"),
    ("roast", {"statistic": "floormean"}, "ties"),
    ("roast", {"statistic": "mean50"}, "ties"),
    ("romer", {"alternative": "mixed"}, "ties"),
    ("gsva", {"statistic": "absolute"}, "effect"),
    ("gsea", {"metric": "mann_whitney"}, "swap"),
]


@pytest.mark.parametrize("method", METHODS)
def test_builtin_method_passes_checks(method):
    bb.check(method, options=FAST_OPTIONS.get(method)).assert_passed()


@pytest.mark.slow
@pytest.mark.parametrize(("method", "options"), VARIANTS, ids=str)
def test_variants_fail_only_their_documented_checks(method, options):
    report = bb.check(method, options=options)
    expected = [check for *variant, check in DOCUMENTED_FAILURES if variant == [method, options]]
    assert [failure.check for failure in report.failures] == expected, report


@pytest.mark.parametrize(("correlation", "verdict"), [(0.01, "reported"), ("estimate", "passed")])
def test_camera_correlation_check_depends_on_its_declared_assumption(correlation, verdict):
    assert bb.check("camera", correlation=correlation)["correlation"].verdict == verdict


def test_controls_are_exempt_from_the_checks_of_validity():
    skipped = [
        result.check for result in bb.check("set_size").results if result.verdict == "skipped"
    ]
    assert skipped == ["effect", "calibration", "correlation", "null", "ties"]


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("method", METHODS)
def test_results_are_invariant_to_input_order_with_ties(method, paired):
    trial = simulate_null_trial(DataKind("counts", paired))
    data = trial.data
    design = trial.data.require_design()
    expr = pd.DataFrame(data.values // 20, index=data.genes, columns=data.samples)
    samples = pd.DataFrame({"group": np.where(design.case, "b", "a")}, index=data.samples)
    if paired:
        samples["pair"] = [f"pair{block}" for block in design.blocks]
    sets = {
        name: list(data.genes[rows])
        for name, rows in zip(trial.sets.names, trial.sets, strict=True)
    }

    def enrich(*tables):
        table = bb.enrich(
            *tables, method=method, group="group", case="b", block="pair" if paired else None,
            scale="counts", permutations=19, jobs=1,
        )  # fmt: skip
        return table.set_index("set").sort_index()

    first = enrich(expr, samples, sets)
    second = enrich(
        expr.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2),
        samples.sample(frac=1, random_state=3),
        {name: genes[::-1] for name, genes in reversed(sets.items())},
    )
    assert first["p_value"].notna().any()
    pd.testing.assert_frame_equal(first, second, check_exact=True)
