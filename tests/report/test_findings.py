import numpy as np

from benchbench.report.pages.findings import compute_findings
from tests.report.synthetic import make_evaluators, make_run_tables

UNIFORM_VALUES = np.random.default_rng(0).random(1000)
NOISE = np.random.default_rng(1).normal(size=(2, 1000))


def make_rejections(fraction):
    return (np.arange(1000) < 1000 * fraction).astype(float)


def get_findings(*groups, **options):
    """Return the text of each finding, keyed by topic."""
    tables = make_run_tables(*groups, **options)
    evaluators = make_evaluators(*tables.metrics["metric"].unique())
    return {finding.topic: finding.text for finding in compute_findings({"": evaluators}, tables)}


def test_method_with_inflated_error_cannot_lead_on_power():
    rates = {"loose": (0.9, 0.3), "good": (0.6, 0.05), "weak": (0.2, 0.055)}
    findings = get_findings(
        (
            {},
            {
                m: {"power": make_rejections(p), "type1_error": make_rejections(e)}
                for m, (p, e) in rates.items()
            },
        )
    )
    assert findings == {
        "Competitive null, calibration": "Passed by good and weak. Too many false positives: "
        "loose (type-I error 0.300 ± 0.014).",
        "Competitive null, power": "good leads (0.600 ± 0.015).",
    }


def test_error_rate_applies_across_experiments_and_with_few_trials():
    tables = make_run_tables(
        (
            {"experiment": "null"},
            {"a": {"type1_error": [1, 0, 0, 0]}, "b": {"type1_error": [0] * 4}},
        ),
        (
            {"experiment": "shift"},
            {"a": {"power": make_rejections(0.9)}, "b": {"power": make_rejections(0.1)}},
        ),
    )
    rates, power = compute_findings(
        {"shift": make_evaluators("power"), "null": make_evaluators("type1_error")}, tables
    )
    assert "too few trials to be sure: a (" in rates.text
    assert "More trials would be needed" in rates.text
    assert power.text.startswith("Only b can be ranked here")


def test_power_without_type1_error_has_a_warning():
    findings = get_findings(
        ({}, {"a": {"power": make_rejections(0.9)}, "b": {"power": make_rejections(0.1)}})
    )
    assert findings["Competitive null, power"].startswith("a leads")
    assert "Type-I error was not measured" in findings["Competitive null, power"]


def test_ties_use_the_paired_difference():
    unpaired = {"a": {"auc": UNIFORM_VALUES + 0.001}, "b": {"auc": UNIFORM_VALUES[::-1]}}
    findings = get_findings(({}, unpaired))
    assert findings["AUC"].startswith("a and b tie")
    paired = {"a": {"auc": UNIFORM_VALUES + 0.001 + NOISE[0] / 1000}, "b": {"auc": UNIFORM_VALUES}}
    assert get_findings(({}, paired))["AUC"].startswith("a leads")
    assert get_findings(({}, {"a": {"auc": UNIFORM_VALUES}, "b": {"auc": UNIFORM_VALUES}}))[
        "AUC"
    ].startswith("a and b tie")


def test_few_equal_differences_or_one_trial_give_no_leader():
    assert " tie" in get_findings(({}, {"a": {"auc": [1, 1, 1]}, "b": {"auc": [0, 0, 0]}}))["AUC"]
    assert "cannot be ranked" in get_findings(({}, {"a": {"auc": [1]}, "b": {"auc": [0]}}))["AUC"]


def test_leads_are_counted_over_settings_when_lower_is_better():
    groups = [
        (
            {"n_": difference},
            {"a": {"runtime": 5 + NOISE[0]}, "b": {"runtime": 5 + difference + NOISE[0][::-1]}},
        )
        for difference in range(10)
    ]
    assert get_findings(*groups)["Runtime (s)"] == (
        "There are 10 settings. Leading: a in 9. Tied for the lead: a in 1 and b in 1."
    )


def test_nulls_are_ranked_separately_with_scores_as_self_contained():
    fractions = {"a": 0.5, "b": 0.2, "fry": 0.9, "score": 0.7, "random": 0.6}
    methods = {label: {"power": make_rejections(fraction)} for label, fraction in fractions.items()}
    findings = get_findings(({}, methods), nulls={"fry": "self-contained", "score": "both"})
    assert findings["Competitive null, power"].startswith(
        "a leads (0.500 ± 0.016), not ahead of the control random."
    )
    assert findings["Self-contained null, power"].startswith("fry leads (0.9000 ± 0.0095). ")


def test_metric_without_preferred_direction_reports_its_range():
    methods = {
        "a": {"significant_share": make_rejections(0.1)},
        "b": {"significant_share": make_rejections(0.5)},
    }
    text = get_findings(({}, methods))["Share of sets detected"]
    assert text == "It runs from 0.1000 ± 0.0095 (a) to 0.500 ± 0.016 (b)."
