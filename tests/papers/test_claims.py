"""Tests of the claim format and the decision rules, on tables with known verdicts."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchbench.engine.evaluate.rules import Estimate
from benchbench.io.yaml import parse_yaml
from benchbench.model.errors import InputError
from benchbench.papers import rules
from benchbench.papers.claim import read_claims
from benchbench.papers.evaluation import evaluate_claim
from benchbench.papers.observations import ItemResults, Observations
from benchbench.report.published import add_published_values

NOISE = np.random.default_rng(0).normal(size=(4, 200))
NOISE = (NOISE - NOISE.mean(axis=1, keepdims=True)) / NOISE.std(axis=1, ddof=1, keepdims=True)
NO_VALUES = pd.DataFrame(columns=["method", "metric", "value"])


def parse_claims(text, directory=None):
    return read_claims(parse_yaml(f"claims:\n{text}", "item.yaml"), directory)


def make_results(unit="unit", coverage=None, **by_method):
    values = pd.concat(
        pd.DataFrame(
            {
                "method": method,
                "metric": "m",
                unit: range(len(method_values)),
                "value": method_values,
            }
        )
        for method, method_values in by_method.items()
    )
    return ItemResults(pd.DataFrame({"metric": ["m"], "coverage": [coverage]}), values)


def evaluate_statement(statement, results, data="simulated", directory=None, **options):
    (claim,) = parse_claims(f"- {{id: c, metric: m, {statement}}}", directory)
    return evaluate_claim(claim, results, data, **options)


INLINE_TABLE = "|\n    size | method: a     star\n\n    10 | 0.050 -\n    20 | <0.3  7e-6"


@pytest.mark.parametrize("table", ["t.tsv", INLINE_TABLE], ids=["file", "as in release 0.1"])
def test_table_expands_to_one_claim_per_value_and_preserves_digits(table, tmp_path):
    rows = "\ufeffsize\tmethod\tvalue\r\n10\ta\t0.050\r\n20\ta\t<0.3\r\n20\tstar\t7e-6 \r\n\t\t\r\n"
    (tmp_path / "t.tsv").write_bytes(rows.encode())
    entry = "- id: e_{size}_{method}\n  metric: m\n  names: {star: camera*}\n  causes: {star: Why.}"
    claims = parse_claims(f"{entry}\n  table: {table}", tmp_path)
    assert {claim.id: claim.text for claim in claims} == {
        "e_10_a": "0.050",
        "e_20_a": "< 0.3",
        "e_20_star": "7e-6",
    }
    assert claims[2].where == {"metric": "m", "size": "20", "method": "camera*"}
    assert [claim.cause for claim in claims] == ["", "", "Why."]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{id: a, value: 1, margin: 9}", "'margin'"),
        ("{id: a, metric: m}", "'a'.*`value`.*`bound`.*`order`"),
        ("{id: a, value: high}", "`value`.*'high'"),
        ("{id: a, order: a b}", "`order`.*'a b'"),
        ("{id: a, bound: about 3}", "`bound`.*'about 3'"),
        ("{id: a, value: 1, for: {n: [1, 2]}}", "`id`.*'a'"),
        ("{id: 'a{n}', value: 1}", r"\{n\}.*`for`.*`table`"),
        ('{id: a, table: "n | value\\n1 | 2 3"}', r"`table`.*\b1\b.*\b2\b"),
        ("{id: a, table: none.tsv}", "`table`.*none.tsv"),
        ("{id: a, value: 1, cause: why.yaml}", "`cause`.*why.yaml"),
        ("{id: a, value: 1, among: few}", "'few'"),
    ],
)
def test_invalid_claim_raises_with_location(entry, message, tmp_path):
    with pytest.raises(InputError, match=f"item.yaml:2: .*{message}"):
        parse_claims(f"- {entry}", tmp_path)


@pytest.mark.parametrize(
    ("mean", "se", "extra", "verdict"),
    [
        (0.055, 0.002, "", "agrees"),
        (0.050, 0.020, "", "undecided"),  # equal, but the interval exceeds the margin
        (0.100, 0.002, "", "differs"),
        (0.070, 0.002, "", "undecided"),
        (0.065, 0.002, "", "undecided"),  # includes the paper's standard error
        (0.065, 0.002, ", paper_se: 0", "agrees"),
        (0.067, 0.002, ", about: true", "agrees"),
        (0.090, 0.002, ", about: true", "differs"),  # the margin is capped at half the value
    ],
)
def test_verdict_on_published_value(mean, se, extra, verdict):
    result = evaluate_statement(
        f'value: "0.050"{extra}', make_results(a=mean + se * np.sqrt(200) * NOISE[0])
    )
    assert (result.verdict, result.ours, result.se) == (verdict, *map(pytest.approx, (mean, se)))


@pytest.mark.parametrize("about", ["true", "false"])
@pytest.mark.parametrize("scale", rules.MARGINS)
@pytest.mark.parametrize("value", ["0.001", "0.020", "0.420", "3", "500"])
def test_neither_zero_nor_twice_the_value_agrees(value, scale, about):
    for ours in (0, 2 * float(value)):
        statement = f"value: '{value}', scale: {scale}, about: {about}"
        result = evaluate_statement(statement, make_results(a=[ours]), "original")
        assert result.verdict != "agrees"
        assert result.margin < result.reference == float(value)


def test_a_reference_of_zero_is_a_bound():
    for ours, verdict in [(1.5, "agrees"), (2.5, "differs")]:
        result = evaluate_statement("value: 0, scale: percent", make_results(a=[ours]), "original")
        assert (result.verdict, result.kind, result.margin) == (verdict, "bound", 2)


@pytest.mark.parametrize(
    ("value", "verdict"), [(79, "agrees"), (40, "differs"), (130, "not_comparable")]
)
def test_maximum_on_partial_data_is_comparable_once_reached(value, verdict):
    results = make_results("dataset", "3 of 4", a=[10, 50, 78.7])
    result = evaluate_statement(
        f"summary: max, scale: percent, value: {value}", results, "original"
    )
    assert result.verdict == verdict


def test_among_restricts_all_others():
    results = make_results(a=0.5 + 0.1 * NOISE[0], b=0.1 * NOISE[1], c=1 + 0.1 * NOISE[2])
    statement = "order: a > all others, terms: {two: {method: [a, b]}}"
    assert evaluate_statement(statement, results).verdict == "differs"
    assert evaluate_statement(f"{statement}, among: two", results).verdict == "agrees"


def test_rounding_widens_the_interval():
    results = make_results(a=0.116 + 1e-6 * NOISE[0])
    assert evaluate_statement('value: "0.100"', results).verdict == "agrees"
    assert evaluate_statement('value: "0.10"', results).verdict == "undecided"


def test_a_number_just_outside_the_margin_rarely_agrees():
    samples = np.random.default_rng(1).normal(0.0701, 0.01, size=(2000, 10))
    differences = [Estimate(sample.mean() - 0.05, stats.sem(sample), 10) for sample in samples]
    assert (
        np.mean(
            [rules.evaluate_equivalence(difference, 0.02) == "agrees" for difference in differences]
        )
        < 0.035
    )


def test_an_ordering_is_a_paired_t_test():
    a, b = NOISE[0] + 0.03, NOISE[0] + 0.1 * NOISE[1]
    results = make_results(a=a, b=b)
    assert evaluate_statement("order: a > b", results).verdict == "agrees"
    assert evaluate_statement("order: b > a", results).verdict == "differs"
    for using, expected in [
        ("paired", stats.ttest_rel(a, b)),
        ("welch", stats.ttest_ind(a, b, equal_var=False)),
        ("rank_sum", stats.mannwhitneyu(a, b)),
    ]:
        result = evaluate_statement(f"test: a > b, using: {using}, bound: < 0.05", results)
        assert result.ours == pytest.approx(expected.pvalue)
        assert result.verdict == ("agrees" if using == "paired" else "undecided")
    assert evaluate_statement("test: b > a, bound: < 0.05", results).verdict == "differs"


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("order: a > all others", "agrees"),
        ("order: 'a > b,c > d'", "agrees"),
        ("order: a > b > c", "undecided"),
        ("order: b > all others", "differs"),
        ("order: b ~ c", "agrees"),
        ("order: a ~ b", "differs"),
        ("order: c >= b", "agrees"),
        ("order: d >= b", "differs"),
        ("order: ends > b, terms: {ends: {method: [a, d]}}", "agrees"),
        ("order: 'a,b,d > c', at_least: 0.3", "agrees"),
        ("order: 'a,b,d > c', at_least: 0.5", "undecided"),
        ("order: 'a,b,d > c', at_least: 0.8", "differs"),
        ("order: a > b, each: {summary: [mean, median, max]}", "agrees"),
        ("bound: '> 0.1', each: [method]", "agrees"),
        ("bound: '< 0.6', each: [method]", "differs"),
        ("wins: a > all others, value: 3", "agrees"),
        ("wins: d > all others, value: 3", "differs"),
    ],
)
def test_verdicts_on_comparisons(statement, verdict):
    means = {"a": 0.9, "b": 0.5, "c": 0.5, "d": 0.2}
    results = make_results(
        **{k: v + 0.05 * e for (k, v), e in zip(means.items(), NOISE, strict=True)}
    )
    assert evaluate_statement(statement, results).verdict == verdict


def test_ordering_of_estimates_uses_stored_paired_difference():
    rows = [("a", "m", None, 0.55, 0.05), ("b", "m", None, 0.5, 0.05)]
    rows += [("a", "m_difference", "b", 0.05, 0.01)]
    table = pd.DataFrame(rows, columns=["method", "metric", "other", "value", "se"]).assign(n=100)
    assert (
        evaluate_statement("order: a > b", ItemResults(table[:2], NO_VALUES)).verdict == "undecided"
    )
    for relation in ">~":
        result = evaluate_statement(f"order: a {relation} b", ItemResults(table, NO_VALUES))
        assert (result.verdict, result.se) == ("agrees", 0.01)


def test_repeats_within_a_unit_do_not_reduce_standard_error():
    once, tenfold = (
        Observations(
            np.repeat(NOISE[0], k), pd.Index(np.repeat(range(200), k)), "median"
        ).estimate()
        for k in (1, 10)
    )
    assert tenfold.se == pytest.approx(once.se)
    assert once.se == pytest.approx(1.2533 / np.sqrt(200), rel=0.35)


def test_standard_error_of_maximum_matches_empirical_sd():
    samples = np.random.default_rng(2).normal(size=(200, 1000))
    errors = [Observations(sample, pd.RangeIndex(1000), "max").estimate().se for sample in samples]
    assert np.mean(errors) == pytest.approx(samples.max(axis=1).std(), rel=0.3)


def test_verdict_depends_on_data_origin_and_run_size():
    results = make_results(a=0.5 + 0.01 * NOISE[0], b=0.01 * NOISE[1])
    number = "where: {method: a}, value: '0.50'"
    assert evaluate_statement(number, results).verdict == "agrees"
    assert evaluate_statement(number, results, "substitute").verdict == "not_comparable"
    assert evaluate_statement("order: a > b", results, "substitute").verdict == "agrees"
    assert evaluate_statement("order: a > b", results, reduced=True).verdict == "undecided"
    assert evaluate_statement(number, make_results(a=[0.5]), "original").verdict == "agrees"
    assert evaluate_statement(number, make_results(a=[0.5])).verdict == "undecided"
    missing = evaluate_statement("order: a > z", results)
    assert (missing.verdict, missing.is_mistake) == ("not_run", True)
    assert "method=z" in missing.basis


def test_partial_compendium_is_compared_with_authors_on_shared_studies(tmp_path):
    reference = np.arange(1.0, 41)
    table = pd.DataFrame({"dataset": range(40), "method": "a", "metric": "m", "value": reference})
    (tmp_path / "a.tsv").write_text("# credit\n" + table.to_csv(sep="\t", index=False))
    claim = "summary: median, value: 20.5, scale: score"
    for factor, verdict in [(1.01, "agrees"), (1.5, "differs")]:
        results = make_results("dataset", "20 of 40", a=factor * reference[:20])
        assert evaluate_statement(claim, results, "original").verdict == "not_comparable"
        result = evaluate_statement(f"{claim}, authors: a.tsv", results, "original", tmp_path)
        assert (result.verdict, result.data) == (verdict, "partial")
        assert (result.reference, result.margin) == pytest.approx((10.5, 1.05))
        assert "same 20 studies" in result.basis


def make_histogram_results(heights, se, n=1000):
    rows = {"metric": "m", "bin": range(len(heights)), "value": heights, "se": se, "n": n}
    return ItemResults(pd.DataFrame(rows), NO_VALUES)


def test_verdicts_on_mode_count_and_uniformity():
    modes, bimodal = "summary: modes, scale: exact, value: ", [0, 3, 1, 3, 0]
    assert evaluate_statement(f"{modes}2", make_histogram_results(bimodal, 0.1)).verdict == "agrees"
    assert (
        evaluate_statement(f"{modes}1", make_histogram_results(bimodal, 0.1)).verdict == "differs"
    )
    assert (
        evaluate_statement(f"{modes}2", make_histogram_results(bimodal, 1.0)).verdict == "undecided"
    )
    assert (
        evaluate_statement("uniform: true", make_histogram_results([1.05, 0.95] * 5, 0.1)).verdict
        == "agrees"
    )
    assert (
        evaluate_statement(
            "uniform: true", make_histogram_results([1.05, 0.95] * 5, 0.1, n=20)
        ).verdict
        == "undecided"
    )
    assert (
        evaluate_statement(
            "uniform: true", make_histogram_results([1.26] * 5 + [0.74] * 5, 0.1)
        ).verdict
        == "differs"
    )
    assert (
        evaluate_statement("uniform: true", make_histogram_results([2] * 5 + [0] * 5, 0.1)).verdict
        == "differs"
    )


@pytest.mark.parametrize(("p_value", "verdict"), [(0.001, "agrees"), (0.4, "undecided")])
def test_pairwise_metric_is_evaluated_by_its_p_value(p_value, verdict):
    rows = {"method": "a", "other": "b", "metric": ["m", "m_p"], "value": [0.6, p_value]}
    results = ItemResults(pd.DataFrame(rows).assign(se=np.nan, n=1), NO_VALUES)
    assert evaluate_statement("order: a > b, even: 0.5", results, "original").verdict == verdict


@pytest.mark.parametrize(
    ("ours", "reference", "verdict"),
    [
        (5e-13, 4e-13, "agrees"),
        (8e-13, 4e-13, "undecided"),
        (1e-5, 4e-13, "differs"),
        (0.06, 0.04, "undecided"),
    ],
)
def test_verdict_on_published_p_value(ours, reference, verdict):
    assert rules.compare_p_values(ours, reference) == verdict


def test_published_value_is_joined_to_its_unique_row():
    metrics = pd.DataFrame({"size": [10, 20], "metric": "m", "value": 0.0})
    numbers = [
        {"where": {"metric": "m"}, "value": 9},
        {"where": {"metric": "m", "size": "20", "summary": "median"}, "value": 0.3},
    ]
    table, note = add_published_values(metrics, numbers)
    np.testing.assert_array_equal(table["published"], [np.nan, 0.3])
    assert "medians" in note
