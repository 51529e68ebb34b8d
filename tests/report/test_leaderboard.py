"""The leaderboard, on synthetic results with known rankings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchbench.report.drawing import render_figure_files
from benchbench.report.figures.leaderboard import leaderboard
from tests.report.synthetic import (
    draw_plugin_figure,
    extract_svg_texts,
    make_figure_entry,
    make_run_tables,
)

TRIAL_COUNT = 40
DATA_KINDS = {"arrays": "arrays_*", "counts": "counts_*"}
NULLS = {"whole": "self-contained", "score": "both", "random": "both"}


def sample_with_mean(mean, seed=0, sd=0.02):
    noise = np.random.default_rng(seed).normal(0, sd, TRIAL_COUNT)
    return mean + noise - noise.mean()


def make_experiment(name, metric, methods, **settings):
    """Build one experiment; `methods` maps each label to its per-trial values or their mean."""
    tables = {
        label: {metric: sample_with_mean(values, seed) if np.isscalar(values) else values}
        for seed, (label, values) in enumerate(methods.items())
    }
    return {"experiment": name, **settings}, tables


def make_tables(rates, powers, *extra_groups, details=()):
    groups = (
        make_experiment("null", "type1_error", rates),
        make_experiment("shift", "power", powers),
    )
    return make_run_tables(*groups, *extra_groups, nulls=NULLS, details=details)


def draw_leaderboard(tables, **options):
    return leaderboard(
        *(tables.metrics, tables.differences, tables.settings, tables.methods, tables.eligibility),
        **{"power": "power", **options},
    )


def get_statuses(result, metric, null="competitive", column="standing"):
    rows = result.numbers[(result.numbers["metric"] == metric) & (result.numbers["null"] == null)]
    return dict(zip(rows["method"], rows[column], strict=True))


def make_missing_result_row(name, method, metric, count=TRIAL_COUNT):
    return {
        "experiment": name,
        "method": method,
        "metric": metric,
        "value": count,
        "n": TRIAL_COUNT,
    }


def test_only_a_calibrated_method_of_the_same_null_leads_on_power():
    rates = {"liberal": 0.3, "unsure": sample_with_mean(0.11, sd=0.4), "good": 0.05, "weak": 0.01}
    rates |= {"whole": 0.05, "score": 0.05, "random": 0.05}
    powers = dict(zip(rates, [0.95, 0.9, 0.6, 0.3, 0.8, 0.4, 0.05], strict=True))
    result = draw_leaderboard(make_tables(rates, powers))
    assert list(get_statuses(result, "power").items()) == [
        ("good", "leads"), ("weak", "behind"), ("unsure", "barred"),
        ("liberal", "barred"), ("random", "control"),
    ]  # fmt: skip
    assert get_statuses(result, "power", "self-contained") == {
        "whole": "leads", "score": "behind", "random": "control",
    }  # fmt: skip
    calibration = get_statuses(result, "power", column="calibration")
    assert (calibration["liberal"], calibration["unsure"]) == ("fails", "doubtful")
    assert "Too many false positives: liberal (type-I error 0.3" in result.findings[0].text
    assert result.findings[1].text.startswith("On shift: good leads (0.600")


def test_ties_use_paired_trials():
    shared_values = sample_with_mean(0.5, sd=0.2)
    powers = {
        "best": shared_values + 0.02,
        "close": sample_with_mean(0.5, 1, 0.2),
        "paired": shared_values,
    }
    result = draw_leaderboard(make_tables(dict.fromkeys(powers, 0.05), powers))
    assert get_statuses(result, "power") == {"best": "tied", "close": "tied", "paired": "behind"}
    assert "best and close tie (0.5" in result.findings[1].text


def test_power_is_averaged_but_error_rates_are_not():
    groups = [
        make_experiment("study", metric, {"a": a, "b": b}, samples=samples)
        for metric, samples, a, b in [
            ("type1_error", 10, 0.09, 0.05), ("type1_error", 40, 0.0, 0.05),
            ("power", 10, 0.5, 0.2), ("power", 40, 0.9, 0.6),
        ]
    ]  # fmt: skip
    result = draw_leaderboard(make_run_tables(*groups), average="samples")
    assert get_statuses(result, "power") == {"b": "alone", "a": "barred"}
    assert set(result.numbers["criterion"]) == {
        "study",
        "study, samples = 10",
        "study, samples = 40",
    }
    row = result.numbers.query("method == 'b' and metric == 'power'").iloc[0]
    se = np.hypot(*(stats.sem(tables["b"]["power"]) for _, tables in groups[2:])) / 2
    assert row[["value", "se"]].tolist() == pytest.approx([0.4, se])
    assert row[["low", "high"]].tolist() == pytest.approx(
        stats.t.interval(0.95, TRIAL_COUNT - 1, 0.4, se)
    )


@pytest.mark.parametrize("trials, verdict", [(2, "doubtful"), (TRIAL_COUNT, "fails")])
def test_zero_variance_rate_fails_only_with_enough_trials(trials, verdict):
    result = draw_leaderboard(
        make_run_tables(make_experiment("null", "type1_error", {"a": np.full(trials, 0.125)}))
    )
    assert result.numbers["calibration"].tolist() == [verdict]


def test_score_is_evaluated_as_self_contained_test():
    null = {
        "score": {
            "type1_error": sample_with_mean(0.3),
            "type1_error_self_contained": sample_with_mean(0.05),
        }
    }
    shift = {
        "score": {"power": sample_with_mean(0.9), "power_self_contained": sample_with_mean(0.7)}
    }
    groups = ({"experiment": "null"}, null), ({"experiment": "shift"}, shift)
    result = draw_leaderboard(make_run_tables(*groups, nulls=NULLS))
    assert get_statuses(result, "power") == {}
    assert get_statuses(result, "power", "self-contained") == {"score": "alone"}
    assert get_statuses(result, "power", "self-contained", "value")["score"] == pytest.approx(0.7)


def test_missing_results_are_shown_and_never_lead():
    all_nan = np.full(TRIAL_COUNT, np.nan)
    rates = dict.fromkeys(["good", "counts", "crashes", "some", "shaky"], 0.05)
    powers = {"good": 0.3, "counts": all_nan, "crashes": 0.9, "some": 0.9, "shaky": 0.9}
    details = [
        make_missing_result_row("shift", "counts", "not_applicable_trials"),
        make_missing_result_row("shift", "crashes", "failed_trials", 3),
        make_missing_result_row("shift", "some", "not_applicable_trials", 3),
        make_missing_result_row("null", "shaky", "failed_trials", 3),
        make_missing_result_row("null", "unchecked", "not_applicable_trials"),
    ]
    result = draw_leaderboard(make_tables(rates, powers | {"unchecked": 0.9}, details=details))
    assert get_statuses(result, "power") == {
        "good": "alone", "counts": "not_applicable", "crashes": "failed", "some": "partial",
        "shaky": "barred", "unchecked": "barred",
    }  # fmt: skip
    fields = result.tables["Competitive null: power"].set_index("method")["shift"]
    assert fields["counts"] == "n/a" and "failed" in fields["crashes"].text
    assert {"n/a", "failed", "partial"} <= set(extract_svg_texts(result.figure))


def test_other_criteria_ignore_calibration_and_name_a_control_that_is_not_beaten():
    rates = {"liberal": 0.3, "good": 0.05, "random": 0.05}
    ranks = make_experiment("real", "target_rank", {"liberal": 20, "good": 30, "random": 10})
    result = draw_leaderboard(make_tables(rates, rates, ranks))
    assert get_statuses(result, "target_rank") == {
        "liberal": "leads", "good": "behind", "random": "control_not_beaten",
    }  # fmt: skip
    assert "not ahead of the control random" in result.findings[-1].text
    reversed_result = draw_leaderboard(
        make_tables(rates, rates, ranks), others={"target_rank": "higher"}
    )
    assert get_statuses(reversed_result, "target_rank")["good"] == "leads"


def test_evaluator_differences_are_averaged_and_used():
    def iter_rows(samples):
        shared_values = {"experiment": "shift", "samples": samples, "n": TRIAL_COUNT}
        name = "power_at_equal_error"
        yield shared_values | {"method": "a", "metric": name, "value": 0.55, "se": 0.1}
        yield shared_values | {"method": "b", "metric": name, "value": 0.5, "se": 0.1}
        difference = {"metric": f"{name}_difference", "value": 0.05, "se": 0.005}
        yield shared_values | {"method": "a", "other": "b"} | difference

    null = make_experiment("null", "type1_error", {"a": 0.05, "b": 0.05})
    tables = make_run_tables(null, details=[*iter_rows(10), *iter_rows(40)])
    tables = replace(tables, settings=["experiment", "samples"])
    result = draw_leaderboard(tables, power="power_at_equal_error", average="samples")
    assert get_statuses(result, "power_at_equal_error") == {"a": "leads", "b": "behind"}


def test_output_formats_agree():
    tables = make_tables(
        {"a|b": 0.05, "liberal": 0.3, "c": 0.05}, {"a|b": 0.6, "liberal": 0.9, "c": 0.1}
    )
    result = draw_plugin_figure("leaderboard", tables, power="power")
    files = render_figure_files(make_figure_entry("leaderboard", "Title"), result, ["svg"])
    markdown = files["figures/leaderboard.md"].replace("\N{NO-BREAK SPACE}", " ")
    assert markdown.startswith("# Title\n")
    assert "| a\\|b | passes | 0.60 ★ (0.59 to 0.61) |" in markdown
    assert "| liberal | fails | 0.90 † (0.89 to 0.91) |" in markdown
    assert {"0.60 ★", "0.90 †", "0.300 ✗"} <= set(extract_svg_texts(result.figure))
    assert files["figures/leaderboard.tex"].isascii()
    assert isinstance(table := files["figures/leaderboard.tsv"], pd.DataFrame) and len(table) == 6


def test_calibration_is_separate_for_each_data_kind():
    groups = [
        make_experiment("arrays_null", "type1_error", {"a": 0.05, "b": 0.05}),
        make_experiment("counts_null", "type1_error", {"a": 0.2, "b": 0.05}),
        *(make_experiment(f"{kind}_shift", "power", {"a": 0.9, "b": 0.5}) for kind in DATA_KINDS),
    ]
    rows = draw_leaderboard(make_run_tables(*groups), data=DATA_KINDS).numbers.query(
        "method == 'a' and metric == 'power'"
    )
    assert rows[["calibration", "standing"]].values.tolist() == [
        ["passes", "leads"], ["fails", "barred"],
    ]  # fmt: skip


@pytest.mark.parametrize("count", [3, TRIAL_COUNT])
def test_skipping_a_required_experiment_bars_a_method(count):
    rates = {"a": 0.05, "b": 0.05}
    hard_experiment = make_experiment(
        "hard",
        "type1_error",
        rates | ({"a": np.full(TRIAL_COUNT, np.nan)} if count == TRIAL_COUNT else {}),
    )
    details = [make_missing_result_row("hard", "a", "not_applicable_trials", count)]
    tables = make_tables(rates, {"a": 0.9, "b": 0.5}, hard_experiment, details=details)
    assert get_statuses(draw_leaderboard(tables), "power")["a"] == "leads"
    assert get_statuses(draw_leaderboard(tables, required="h*"), "power")["a"] == "barred"


def test_only_and_advisory_restrict_calibration():
    rates = {"a": 0.05, "whole": 0.05}
    tables = make_tables(
        rates, rates, make_experiment("hard", "type1_error", dict.fromkeys(rates, 0.5))
    )

    def get_calibration(**options):
        return (
            draw_leaderboard(tables, **options)
            .numbers.groupby("method")["calibration"]
            .first()
            .tolist()
        )

    assert get_calibration() == ["fails", "fails"]
    assert get_calibration(only={"competitive": "hard"}) == ["fails", "passes"]
    assert get_calibration(advisory="hard") == ["passes", "passes"]


def test_each_error_rate_has_its_own_alpha():
    tail = make_experiment(
        "tail",
        "tail_error",
        {"a": sample_with_mean(0.01, sd=0.001), "b": sample_with_mean(0.001, sd=0.001)},
    )
    tables = make_tables({"a": 0.05, "b": 0.05}, {"a": 0.9, "b": 0.5}, tail)
    result = draw_leaderboard(tables, calibration={"type1_error": 0.05, "tail_error": 0.001})
    assert get_statuses(result, "tail_error") == {"b": "holds", "a": "too_high"}


def test_the_summary_has_the_worst_error_and_the_mean_power():
    extra_groups = (
        make_experiment("hard", "type1_error", {"a": 0.2}),
        make_experiment("weak", "power", {"a": 0.2}),
    )
    result = draw_leaderboard(
        make_tables({"a": 0.05}, {"a": 0.6}, *extra_groups), summary=True, ours="a"
    )
    row = result.numbers.iloc[0]
    assert (row["error"], row["power"], row["criterion"]) == (
        pytest.approx(4),
        pytest.approx(0.4),
        "hard",
    )
    assert "a (ours)" in extract_svg_texts(result.figure)


def test_long_headers_are_not_truncated():
    names = [f"a very long name of an experiment, number {number}" for number in (1, 2)]
    result = draw_leaderboard(
        make_run_tables(*(make_experiment(name, "type1_error", {"a": 0.05}) for name in names))
    )
    assert set(names) <= set(extract_svg_texts(result.figure))


def test_no_leader_when_a_control_has_equal_power():
    rates = dict.fromkeys(["a", "b", "random"], 0.05)
    statuses = get_statuses(draw_leaderboard(make_tables(rates, rates)), "power")
    assert statuses == {"a": "chance", "b": "chance", "random": "control_not_beaten"}


def test_only_calibrated_method_is_not_ranked_first_with_the_power_of_a_control():
    rates = dict.fromkeys(["a", "random"], 0.05)
    assert get_statuses(draw_leaderboard(make_tables(rates, rates)), "power")["a"] == "chance"
