"""Tests of `permutations: auto` on null distributions with known p-values."""

import numpy as np
import pytest
from scipy import stats

import benchbench as bb
from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.resampling.p_values import compute_sequential_p_values, make_resample_budget
from tests.support import draw_random_sets, make_frames

RESAMPLERS = ["gsea", "gsea_preranked", "padog", "safe", "gsa", "roast", "romer", "samgs"]
GROUPS = {"group": "group", "case": "b"}


def sample_correlated_normal(rng, n_rows, n_columns, correlation):
    common_factor, noise = rng.normal(size=n_columns), rng.normal(size=(n_rows, n_columns))
    return np.sqrt(correlation) * common_factor + np.sqrt(1 - correlation) * noise


def run_sequential_test(observed, rng, tail="upper", min_resamples=100, correlation=0.0):
    def sample_null(start, stop, rows):
        return [sample_correlated_normal(rng, observed[rows].size, stop - start, correlation)]

    return compute_sequential_p_values(
        observed, sample_null, make_resample_budget(min_resamples, True, observed.size, tail), tail
    )


@pytest.mark.parametrize("tail", ["upper", "absolute", "same-sign", "doubled"])
@pytest.mark.parametrize("changed", [0, 1, 10])
def test_null_p_values_are_valid_and_fdr_is_controlled(tail, changed):
    rng = np.random.default_rng(changed)
    n_repetitions = 500
    n_sets = 50
    null, false_discovery_proportions = [], []
    for _ in range(n_repetitions):
        observed = rng.normal(size=n_sets) + 4 * (np.arange(n_sets) < changed)
        p_value = run_sequential_test(observed, rng, tail).p_value
        is_rejected = adjust_benjamini_hochberg(p_value) < 0.05
        null.append(p_value[changed:])
        false_discovery_proportions.append(is_rejected[changed:].sum() / max(is_rejected.sum(), 1))
    null = np.concatenate(null)
    for alpha in (0.001, 0.003, 0.01, 0.05, 0.2):
        assert stats.binom.sf(np.sum(null <= alpha) - 1, null.size, alpha) > 1e-4
    assert np.mean(null <= 0.05) > 0.04
    assert np.mean(false_discovery_proportions) < 0.05 + 3 * stats.sem(false_discovery_proportions)


def test_fdr_is_controlled_for_correlated_sets():
    rng = np.random.default_rng(0)
    nulls = (sample_correlated_normal(rng, 50, 1, 0.7)[:, 0] for _ in range(1500))
    min_fdrs = [
        adjust_benjamini_hochberg(run_sequential_test(z, rng, correlation=0.7).p_value).min()
        for z in nulls
    ]
    assert stats.binom.sf(np.sum(np.array(min_fdrs) < 0.05) - 1, len(min_fdrs), 0.05) > 1e-3


def test_only_unresolved_sets_get_more_resamples():
    rng = np.random.default_rng(0)
    observed = np.zeros(400)

    def count_resamples(enriched_count):
        z = np.where(np.arange(400) < enriched_count, 9.0, observed)
        return run_sequential_test(z, rng, min_resamples=1000).extra["permutations"]

    assert set(count_resamples(0)) == set(count_resamples(200)) == {1000}
    assert count_resamples(1).tolist() == [10_000] + [1000] * 399


def simulate_enriched_study(n_genes, n_sets, n_samples):
    rng = np.random.default_rng(0)
    case = np.arange(n_samples) >= n_samples // 2
    values = rng.normal(8, 1, (n_genes, n_samples))
    values[:30, case] += 2
    expr, sample_table = make_frames(values, case)
    return (
        expr,
        sample_table,
        {"planted": list(expr.index[:30]), **draw_random_sets(expr.index, n_sets, rng)},
    )


# With 20 samples, all permutations fit the budget. With more, a random permutation close to the
# observed labels can mask a single discovery among thousands of sets.
@pytest.mark.parametrize("method", RESAMPLERS)
@pytest.mark.parametrize(
    "shape", [(1000, 150, 24), pytest.param((10_000, 3000, 20), marks=pytest.mark.slow)]
)
def test_single_enriched_set_is_discovered(method, shape):
    expr, sample_table, sets = simulate_enriched_study(*shape)
    table = bb.enrich(expr, sample_table, sets, method=method, shuffles=0, **GROUPS)
    assert table["fdr"][0] < 0.05


@pytest.mark.parametrize("method", ["gsea", "padog", "safe", "gsa"])
def test_exhausted_enumeration_gives_exact_p_value(method):
    inputs = simulate_enriched_study(300, 70, 14)
    auto = bb.enrich(*inputs, method=method, **GROUPS)
    exact = bb.enrich(*inputs, method=method, permutations=3432, **GROUPS)
    assert auto["permutations"][0] == (3431 if method == "gsa" else 3432 // 2 - 1)
    assert auto["p_value"][0] == pytest.approx(exact["p_value"][0])


def test_fixed_permutation_count_reports_minimum_p_value():
    table = bb.enrich(
        *simulate_enriched_study(1000, 150, 24), method="padog", permutations=199, **GROUPS
    )
    assert table["p_value"][0] == 1 / 200
    assert "at the floor: their p-value, 0.005," in table.attrs["audit"]


@pytest.mark.parametrize("method", ["padog", "gsea", "gsa", "n_statistic", "ebayes_fm"])
@pytest.mark.parametrize("pairs", [0, 4])
def test_too_few_permutations_raises_and_lists_alternative_methods(method, pairs):
    expr, sample_table, sets = simulate_enriched_study(300, 10, 2 * pairs or 6)
    sample_table["pair"] = np.arange(len(sample_table)) % (pairs or 1) + 1
    settings = {"method": method, "block": "pair" if pairs else None, **GROUPS}
    with pytest.raises(bb.NotApplicableError, match=r"\b(20|16)\b.*camera, .*fry.*roast, romer"):
        bb.enrich(expr, sample_table, sets, **settings)
    table = bb.enrich(expr, sample_table, sets, permutations=1000, **settings)
    assert table["p_value"][0] == pytest.approx(2 / (16 if pairs else 20))
    assert "at the floor" in table.attrs["audit"]


def test_config_accepts_auto_permutations(tmp_path):
    config = {"source": "linear_additive", "replicates": 2, "permutations": "auto"}
    run = bb.run(config | {"methods": ["padog", "roast"], "evaluators": ["power"]}, out=tmp_path)
    assert run.results("roast")["permutations"].min() == 1000
