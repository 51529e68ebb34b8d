import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import mannwhitneyu

from benchbench.evaluators.bias import de_share_bias, length_bias, size_bias
from benchbench.evaluators.by_set import (
    correlation_by_set,
    score_table,
    set_table,
    significant_by_set,
)
from benchbench.evaluators.discoveries import overlap
from benchbench.evaluators.distributions import (
    correlation_histogram,
    null_histogram,
    p_value_histogram,
    score_histogram,
    statistic_histogram,
)
from benchbench.evaluators.downstream import (
    adjusted_rand,
    concordance,
    permutation_fdr,
    platform_correlation,
)
from benchbench.model.errors import InputError
from benchbench.plugins.discovery import find_plugin, get_built_in_modules
from benchbench.plugins.options import configure_plugin
from tests.evaluators.tables import NAN, concat_results, get_row, make_results, make_rng


def test_overlap_uses_common_trials():
    table = concat_results(
        make_results(p_value=[[0, 0, 0, 1], [0, 0, 0, 0]]),
        make_results("b", p_value=[1, 0, 0, 0]),
        make_results("c", p_value=[0, 0, NAN, 1]),
    )
    estimates = overlap(table, among=(("a", "b", "c"),))
    assert get_row(estimates, "detected").value == 3.5
    assert get_row(estimates, "shared", other="b").value == 2
    assert get_row(estimates, "jaccard", "b", other="a").value == 2 / 4
    assert get_row(estimates, "shared_by_all", other="b, c").value == 1
    with pytest.raises(InputError, match=r"among.*'d'"):
        overlap(table, among=(("a", "d"),))


@pytest.mark.parametrize(
    ("evaluate", "column", "name"),
    [
        (size_bias, "size", "size"),
        (de_share_bias, "de_share", "de_share"),
        (length_bias, "mean_length", "length"),
    ],
)
def test_bias_equals_scipy(evaluate, column, name):
    values = make_rng().integers(5, 30, size=60).astype(float)
    rejected_by_a = make_rng(1).random(60) < values / 40
    rejected_by_b = make_rng(2).random(60) < 0.4
    methods = {"a": rejected_by_a, "b": rejected_by_b, "c": np.zeros(60)}
    tables = [
        make_results(method, p_value=[*(1.0 - rejections), 0], **{column: [*values, NAN]})
        for method, rejections in methods.items()
    ]
    estimates = evaluate(concat_results(*tables))
    u = mannwhitneyu(values[rejected_by_a], values[~rejected_by_a]).statistic
    assert get_row(estimates, f"{name}_bias").value == approx(
        u / rejected_by_a.sum() / (~rejected_by_a).sum()
    )
    assert get_row(estimates, f"detected_{name}", quantile=0.25).value == np.quantile(
        values[rejected_by_a], 0.25
    )
    test = mannwhitneyu(values[rejected_by_a], values[rejected_by_b])
    probability = test.statistic / rejected_by_a.sum() / rejected_by_b.sum()
    assert get_row(estimates, f"{name}_superiority", other="b").value == approx(probability)
    assert get_row(estimates, f"{name}_superiority_p", other="b").value == approx(test.pvalue)
    assert estimates.query("method == 'c'")["value"].isna().all()


def test_fractions_by_set_are_paired_on_common_trials():
    first = make_results("a", p_value=[[0.01], [0.01], [0.5], [0.01]])
    estimates = significant_by_set(
        concat_results(first, make_results("b", p_value=[[0.01], [NAN], [0.5]])), paired=True
    )
    difference = get_row(estimates, "significant_by_set_difference", set="s0", other="b")
    assert difference[["value", "se", "n"]].tolist() == approx([1 / 3, 1 / 3, 3])


def test_tables_by_set():
    table = concat_results(
        make_results(p_value=[[0.01, 0.5, 0.2], [NAN, 0.01, 0.2]], statistic=[[1], [3]])
    )
    estimates = significant_by_set(table)
    assert get_row(estimates, "significant_by_set", set="s0")[["value", "se"]].tolist() == [
        0.5,
        0.5,
    ]
    assert get_row(estimates, "tested_by_set", set="s0").value == 0.5
    assert set_table(table, top=2)[["set", "value"]].to_numpy().tolist() == [
        ["s0", 0.01], ["s0", 2], ["s2", 0.2], ["s2", 2],
    ]  # fmt: skip
    with pytest.raises(InputError, match=r"sets.*'s9'.*s0, s1"):
        significant_by_set(table, sets=("s0", "s9"))


def test_permutation_p_values_fill_the_bins_evenly():
    estimates = p_value_histogram(make_results(p_value=[*np.arange(1, 201) / 200, NAN]))
    assert estimates.query("metric == 'p_value_density'")["value"].tolist() == approx([1] * 20)


@pytest.mark.parametrize(
    ("evaluate", "column"), [(statistic_histogram, "statistic"), (score_histogram, "score")]
)
def test_histograms_equal_numpy(evaluate, column):
    values = make_rng().normal(size=(50, 3))
    table = concat_results(make_results(**{column: values}))
    pooled = evaluate(table, bins=5)
    density, edges = np.histogram(values, 5, density=True)
    bars = pooled.dropna(subset="bin")
    assert bars["value"].tolist() == approx(density)
    assert bars["bin"].tolist() == approx((edges[1:] + edges[:-1]) / 2)
    assert get_row(pooled, f"{column}_sd").value == approx(values.std())
    bar = get_row(
        evaluate(table, bins=1, limits=(0, 2), sets=("s1",)), f"{column}_density", set="s1"
    )
    in_range_density = ((values[:, 1] > 0) & (values[:, 1] < 2)) / 2
    assert [bar.value, bar.se] == approx(
        [in_range_density.mean(), in_range_density.std(ddof=1) / np.sqrt(50)]
    )


def test_null_histogram_clusters_by_trial():
    table = make_results(statistic=[[0], [0]]).assign(null=[np.full(9, -0.5), np.full(9, 0.5)])
    bar = get_row(null_histogram(table, bins=2, limits=(-1, 1)), "null_density", bin=0.5)
    assert bar[["value", "se", "n"]].tolist() == [0.5, 0.5, 2]


def test_reversed_limits_are_rejected_at_configuration():
    with pytest.raises(InputError, match=r"limits.*\[1.0, 0.0\]"):
        configure_plugin(find_plugin("evaluator", "score_histogram"), {"limits": [1, 0]})


def test_analysis_outputs_are_reported_unchanged():
    table = make_results(
        concordance=[[0.6], [0.7]], train_concordance=0.9, adjusted_rand=[[1], [0]]
    )
    assert concordance(table).to_numpy().tolist() == [[0.6, 0.9], [0.7, 0.9]]
    assert adjusted_rand(table).tolist() == [1, 0]
    scores = make_results(score=[1.5, 2.5], part="main", sample="x", is_case=NAN)
    assert get_row(score_table(concat_results(scores)), "score", set="s1").value == 2.5


def test_a_constant_score_counts_as_no_correlation():
    table = make_results(spearman=[[0.9, 0.3, NAN], [NAN] * 3], pearson=[[0.6, 0, NAN], [NAN] * 3])
    np.testing.assert_allclose(platform_correlation(table), [[0.4, 0.2], [NAN, NAN]])
    assert get_row(correlation_by_set(table, ("s0",)), "pearson").value == 0.6
    assert get_row(correlation_histogram(table, 2), "spearman_density", bin=0.5).value == 1


def test_permutation_fdr_has_no_value_without_discoveries():
    table = make_results(
        threshold=[0.001, 0.01], discoveries=[0, 20], null_discoveries=4, null_discoveries_se=1
    )
    estimates = permutation_fdr(table)
    assert get_row(estimates, "permutation_fdr", threshold=0.01)[["value", "se"]].tolist() == [
        0.2,
        0.05,
    ]
    assert np.isnan(get_row(estimates, "permutation_fdr", threshold=0.001).value)


@pytest.mark.parametrize("name", get_built_in_modules("evaluator"))
def test_evaluator_reads_only_declared_columns_and_accepts_all_nan_method(name):
    plugin = find_plugin("evaluator", name)
    roles = ["", "", "", *plugin.evaluator_tags.roles]
    text = {"role": np.array(roles)[:, None], "disease": "x", "part": "main", "sample": "y"}
    fixed_columns = {**text, "origin": 0, "size": 10, "truth": [1, 0, 1, 0], "set": list("wxyz")}
    required_columns = plugin.evaluator_tags.needs
    tables = []
    for method, values in [("a", make_rng().random((len(roles), 4))), ("b", NAN)]:
        columns = {column: fixed_columns.get(column, values) for column in required_columns}
        tables.append(make_results(method, shape=np.zeros((len(roles), 4)), **columns))
    if "null" in required_columns:
        tables[0]["null"] = [np.arange(3.0)] * len(tables[0])
    table = concat_results(*tables)[["trial", "method", "unit", *required_columns]]
    call = configure_plugin(plugin, {}).call
    if plugin.evaluator_tags.scope == "group":
        estimates = call({"results": table, "rng": make_rng()})
        assert {"method", "metric", "value", "se", "n"} <= set(estimates)
        assert "a" in set(estimates["method"])
    else:
        for _, rows in table.groupby("method", observed=True):
            assert pd.DataFrame(call({"results": rows})).index.tolist() == [0, 1, 2]
