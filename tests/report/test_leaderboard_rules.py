"""The leaderboard's rules on many noisy rates, on rejected data, on `check` and on real data."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.checks import run_checks
from benchbench.engine.evaluate.calibration import CalibrationScenarios
from benchbench.engine.evaluate.leaderboard import (
    ComparisonTables,
    PerformanceMeasure,
    compute_leaderboard,
)
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.report.rendering import render_figure
from tests.report.synthetic import make_run_tables
from tests.report.test_leaderboard import draw_leaderboard, make_experiment

KINDS = {kind: [f"{kind}_*"] for kind in ("arrays", "counts", "rankings")}
SCENARIO_COUNT = 60
PLUGINS = """
import numpy as np
from scipy import special

import benchbench as bb

register = bb.register.test(null="self-contained")

def compute_p_values(ranking, sets):
    return 2 * special.ndtr(-abs(sets.sum(ranking)) / np.sqrt(2 * sets.sizes))

@register
def needs_ten_samples(ranking, sets, design):
    if design.n_samples < 10:
        raise bb.TooFewSamplesError("too few")
    return compute_p_values(ranking, sets)

@register
def rejects_large_studies(ranking, sets, design):
    if design.n_samples > 10:
        raise bb.TooFewSamplesError("too few")
    return compute_p_values(ranking, sets)

@register
def rejects_without_reason(ranking, sets, design):
    if design.n_samples < 10:
        raise bb.NotApplicableError("too few")
    return compute_p_values(ranking, sets)

@register
def tests_one_set(ranking, sets):
    p_values = np.where(np.arange(len(sets)) == 0, 0.5, np.nan)
    return bb.SetResult(p_values, untested="by design")
"""


def estimate_pass_rates(fdr_by_case, run_count=300):
    """Simulate binomial rates, the noisiest possible, and return how often each case passes.

    Each simulated run of a case is one method. Its type I error is always exactly 0.05.
    """
    rng = np.random.default_rng(0)
    tables = []
    labels = [f"{case} {run}" for case in fdr_by_case for run in range(run_count)]
    fdr = np.repeat(
        [np.broadcast_to(rates, SCENARIO_COUNT) for rates in fdr_by_case.values()],
        run_count,
        axis=0,
    )
    for index, n in enumerate(np.linspace(100, 300, SCENARIO_COUNT).astype(int)):
        for metric, rates in {"observed_fdr": fdr[:, index], "type1_error": 0.05}.items():
            value = rng.binomial(n, rates, len(labels)) / n
            columns = {"experiment": f"{list(KINDS)[index % 3]}_{index}", "metric": metric, "n": n}
            se = np.sqrt(value * (1 - value) / (n - 1))
            tables.append(pd.DataFrame({"method": labels, "value": value, "se": se, **columns}))
    methods = {label: MethodRecord(label, "", "", "competitive", False, "") for label in labels}
    differences = pd.DataFrame(columns=["method", "other", "metric", "difference", "se", "n"])
    table = compute_leaderboard(
        ComparisonTables(pd.concat(tables), differences, ["experiment"], methods),
        [PerformanceMeasure(metric, "level") for metric in ("observed_fdr", "type1_error")],
        scenarios=CalibrationScenarios(KINDS),
    )
    passes = (table["calibration"] == "passes").groupby(table["method"]).all()
    return passes.groupby(passes.index.str.partition(" ").get_level_values(0)).mean()


def test_valid_method_passes_120_noisy_rates_and_inflated_fdr_does_not():
    one_scenario = [0.25] + [0.05] * (SCENARIO_COUNT - 1)
    pass_rates = estimate_pass_rates({"valid": 0.05, "all": 0.1, "one": one_scenario})
    assert pass_rates["valid"] >= 0.95
    assert pass_rates["all"] == 0 and pass_rates["one"] <= 0.05


def test_conservative_null_scenarios_do_not_offset_the_power_trials():
    noise = np.resize([-0.1, 0.1], 40)
    groups = [
        make_experiment(f"arrays_{name}{index}", "type1_error", {"a": rate + noise})
        for name, rate in {"null": 0.01, "shift": 0.074}.items()
        for index in range(8)
    ]
    for _, methods in groups[8:]:
        methods["a"]["power"] = 0.5 + noise
    rows = draw_leaderboard(make_run_tables(*groups), data=KINDS).numbers.set_index("criterion")
    assert rows.index[rows["standing"] == "too_high"].tolist() == ["arrays_pooled_power_trials"]
    assert rows.loc["arrays_pooled", "value"] == pytest.approx(0.01)


def test_real_data_comes_first_and_needs_calibration_on_its_own_kinds():
    powers = {"a": 0.9, "b": 0.5}
    groups = [
        make_experiment("arrays_null", "type1_error", {"a": 0.05, "b": 0.05}),
        make_experiment("counts_null", "type1_error", {"a": 0.2, "b": 0.05}),
        make_experiment("rankings_null", "type1_error", {"a": 0.05, "b": 0.2}),
        *(make_experiment(name, "power", powers) for name in ("mixed", "ranked", "microarrays")),
        make_experiment("equal", "power", {"a": 0.5, "b": 0.5}),
    ]
    data = {
        "arrays": ["arrays_*", "mixed", "microarrays", "equal"],
        "counts": ["counts_*", "mixed"],
        "rankings": ["rankings_*", "ranked"],
    }
    result = draw_leaderboard(make_run_tables(*groups), data=data, real="[!ac]*", ours="a")
    rows = result.numbers.query("metric == 'power'").set_index(["criterion", "method"])["standing"]
    assert rows["mixed"].to_dict() == {"a": "barred", "b": "alone"}
    assert rows["ranked"].to_dict() == {"a": "alone", "b": "barred"}
    assert result.numbers["metric"].iloc[0] == "power"
    title, table = next(iter(result.tables.items()))
    assert "real data" in title and "a (ours)" in set(table["method"])
    assert result.findings[1].text.startswith("1 of the 4 criteria")
    assert result.findings[1].text.endswith("microarrays.")


def test_scenario_without_null_sets_is_omitted():
    missing = np.full(40, np.nan)
    groups = [
        make_experiment("null", "type1_error", {"a": 0.05, "random": 0.05}),
        make_experiment("all changed", "type1_error", {"a": missing, "random": missing}),
    ]
    assert set(draw_leaderboard(make_run_tables(*groups)).numbers["calibration"]) == {"passes"}


def test_large_figure_omits_single_error_rates():
    rates = {f"method{index}": 0.05 for index in range(40)}
    group = make_experiment("arrays_0", "type1_error", rates)
    tables = make_run_tables(group)
    metrics = pd.concat(tables.metrics.assign(experiment=f"arrays_{index}") for index in range(60))
    result = draw_leaderboard(replace(tables, metrics=metrics), data=KINDS)
    assert len(result.numbers) == 61 * 40
    assert len(render_figure(result.figure, "svg")) < 100_000
    assert "single scenarios" in result.notes[-1]


def read_leaderboard(run):
    return pd.read_csv(run.folder / "figures/leaderboard.tsv", sep="\t")


def test_only_rejecting_the_smallest_studies_is_allowed(tmp_path):
    (tmp_path / "plugins.py").write_text(PLUGINS)
    source = {"genes": 200, "sets": 10, "de_sets": 2, "correlation": 0, "effect": 3}
    config = {
        "experiments": {
            f"n{count}": {"source": {"correlated_sets": source | {"samples": count}}}
            for count in (6, 8, 20)
        },
        "replicates": 8, "permutations": "auto", "formats": ["svg"],
        "methods": ["samgs"], "evaluators": ["type1_error", "planted_power"],
        "figures": [{"leaderboard": {"power": "planted_power"}}],
    }  # fmt: skip
    run = bb.run(config, add=str(tmp_path / "plugins.py"), out=tmp_path / "run", jobs=1, quiet=True)
    table = read_leaderboard(run)
    calibration = table.groupby("method")["calibration"].first()
    assert calibration.drop("samgs").to_dict() == {
        "needs_ten_samples": "passes",
        "rejects_large_studies": "fails",
        "rejects_without_reason": "fails",
        "tests_one_set": "unknown",
    }
    power = run.metrics.query("metric == 'planted_power'").set_index(["method", "experiment"])
    assert power.loc["needs_ten_samples", "value"].to_dict() == {"n6": 0, "n8": 0, "n20": 1}
    assert power.loc[("samgs", "n6"), "value"] == 0
    # 4 against 4 gives p >= 2 / 70, so 6 of the 10 sets must reach it.
    assert "On n8, samgs: at least 6 sets." in " ".join(run.manifest["findings"])


def test_method_that_fails_check_cannot_lead_and_is_checked_once(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "import benchbench as bb\n"
        "@bb.register.test(null='competitive')\n"
        "def needs_many_genes(ranking, sets):\n"
        "    assert ranking.size > 500\n"
        "    return 0.5 / (1 + abs(sets.mean(ranking)))\n"
    )
    config = {
        "source": {"correlated_sets": {"genes": 600, "sets": 10, "de_sets": 2}},
        "replicates": 3, "methods": ["random"], "evaluators": ["auc"], "check": True,
        "figures": [{"leaderboard": {"calibration": [], "power": [], "others": {"auc": "higher"}}}],
        "formats": ["svg"],
    }  # fmt: skip
    monkeypatch.setattr(run_checks, "run_checks", counter := Mock(wraps=run_checks.run_checks))
    for seed in (1, 2):
        run = bb.run(
            config,
            add=str(tmp_path / "mine.py"),
            out=tmp_path / "run",
            seed=seed,
            jobs=1,
            quiet=True,
        )
    assert counter.call_count == 1
    assert read_leaderboard(run)["standing"].tolist() == ["barred", "control"]
    checks = pd.read_csv(run.folder / "checks.tsv", sep="\t")
    assert checks.query("verdict == 'failed'")["check"].tolist() == ["output"]
    assert "needs_many_genes (output)" in " ".join(run.manifest["findings"])


def test_minimum_sample_size_may_depend_on_the_permutation_setting(tmp_path):
    experiments = {
        "fixed": {"source": {"linear_additive": {"genes": 100, "samples": 4}}, "permutations": 19},
        "auto": {
            "source": {"linear_additive": {"genes": 100, "samples": 6}},
            "permutations": "auto",
        },
    }
    config = {"experiments": experiments, "methods": ["samgs"], "evaluators": ["power"]}
    run = bb.run(
        config | {"skip_inapplicable": True, "figures": []}, out=tmp_path, jobs=1, quiet=True
    )
    assert set(run.failures["experiment"]) == {"auto"}
    assert run.manifest["eligibility"]["samgs"]["rejected_experiments"] == []
