"""Test each simulator against its formulas. Tolerances are about four standard errors."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchbench.engine.config.named_sources import resolve_source
from benchbench.model.errors import InputError
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin
from benchbench.plugins.project import Project
from benchbench.sources.pools import draw_genes, load_pool
from benchbench.utils.paths import find_yaml_files
from tests.support import ROOT, needs_shared

NO_RANDOM_EFFECTS = {"gene_sd": 0, "sample_sd": 0, "effect_sd": 0}


def generate_trial(name, null=False, seed=0, **options):
    plugin, default_options = resolve_source(name, ROOT, Project(ROOT))
    source = configure_plugin(plugin, default_options | options)
    loaded = source.call({}, "load") if "load" in plugin.hooks else None
    return source.call({"rng": np.random.default_rng(seed), "null": null, "loaded": loaded})


def split_groups(data):
    return data.values[:, ~data.design.case], data.values[:, data.design.case]


def count_changed_genes(trial):
    return trial.sets.sum((trial.effects != 0) * 1.0)


def test_sample_effect_is_replaced_for_changed_genes_in_cases():
    trial = generate_trial(
        "linear_additive", genes=8, set_size=4, samples=200_000, effect=1, gene_sd=0
    )
    controls, cases = split_groups(trial.data)
    assert trial.effects.tolist() == [1, 1, 0, 0, 0, 0, 0, 0]
    np.testing.assert_allclose(controls.mean(axis=1), 0, atol=0.02)
    np.testing.assert_allclose(cases.mean(axis=1), trial.effects, atol=0.02)
    np.testing.assert_allclose(np.cov(controls), 1 + np.eye(8), atol=0.035)
    shared_covariance = np.zeros((8, 8))
    shared_covariance[:2, :2], shared_covariance[2:, 2:] = 0.5**2, 1
    np.testing.assert_allclose(np.cov(cases), shared_covariance + np.eye(8), atol=0.035)


def test_gene_effect_is_constant_across_samples():
    values = generate_trial(
        "linear_additive", genes=40_000, samples=4, gene_sd=2, null=True
    ).data.values
    np.testing.assert_allclose(np.cov(values.T), 4 + np.eye(4), atol=0.15)


@pytest.mark.parametrize("overlap", [False, True])
def test_noise_is_correlated_in_sets_and_pairs(overlap):
    design = {
        "genes": 14,
        "sets": 3 + 3 * overlap,
        "set_size": 4,
        "overlap": overlap,
        **NO_RANDOM_EFFECTS,
    }
    trial = generate_trial(
        "linear_additive",
        samples=200_000,
        correlation=0.4,
        paired=True,
        pair_correlation=0.3,
        **design,
    )
    membership = trial.sets.matrix.toarray()
    assert (membership.sum(axis=0).max() > 1) == overlap
    loadings = membership / np.sqrt(np.maximum(membership.sum(axis=0), 1))
    expected = 0.4 * loadings.T @ loadings
    np.fill_diagonal(expected, 1)
    blocks, case = trial.data.design.blocks, trial.data.design.case
    assert np.array_equal(blocks[case], blocks[~case])
    covariance = np.cov(np.vstack(split_groups(trial.data)))
    np.testing.assert_allclose(covariance, np.kron([[1, 0.3], [0.3, 1]], expected), atol=0.02)


@pytest.mark.parametrize(
    ("shift", "multipliers"), [("up", [1] * 8), ("both", [1] * 4 + [-1] * 4), ("few", [2, 2])]
)
def test_shift_sets_effect_pattern(shift, multipliers):
    options = {
        "genes": 32,
        "set_size": 16,
        "samples": 40_000,
        "case_fraction": 0.25,
        **NO_RANDOM_EFFECTS,
    }
    trial = generate_trial("linear_additive", shift=shift, **options)
    controls, cases = split_groups(trial.data)
    assert cases.shape[1] == 10_000
    assert trial.effects[trial.effects != 0].tolist() == [
        0.5 * multiplier for multiplier in multipliers
    ]
    np.testing.assert_allclose(cases.mean(axis=1) - controls.mean(axis=1), trial.effects, atol=0.05)


@pytest.mark.parametrize(("de_fraction", "changed_count"), [(0.5, 15), (0.8, 24)])
def test_de_sets_sample_from_pool_of_changed_genes(de_fraction, changed_count):
    trial = generate_trial("hanzelmann_many_sets", de_fraction=de_fraction, samples=4)
    counts = count_changed_genes(trial)
    truth = trial.get_truth_columns()
    assert np.flatnonzero(trial.effects).tolist() == list(range(2000))
    assert set(trial.sets.sizes) == {30}
    assert set(counts[:500]) == {changed_count}
    assert counts[500:].mean() == pytest.approx(30 * 0.2, abs=0.4)
    assert truth["enriched"].tolist() == [1] * 500 + [0] * 500
    assert np.array_equal(truth["changed"], counts > 0)


def test_set_equal_to_background_is_changed_but_not_enriched():
    for options in [{"de_sets": 2, "genes": 60}, {"de_genes": 500, "overlap": True}]:
        truth = generate_trial("linear_additive", **options).get_truth_columns()
        assert truth["changed"].tolist() == [1, 1]
        assert truth["enriched"].tolist() == [0, 0]


def test_de_gene_pool_supports_both_directions():
    trial = generate_trial("overlapping_sets", shift="both")
    assert trial.effects.sum() == 0
    assert not trial.sets.sum(trial.effects)[:5].any()
    assert count_changed_genes(trial)[:5].tolist() == (trial.sets.sizes[:5] // 4 * 2).tolist()


def test_survival_times_and_the_test_part():
    trial = generate_trial("hanzelmann_survival", samples=25)
    assert count_changed_genes(trial).tolist() == [5] + [0] * 49
    assert trial.sets.frequencies[:10].tolist() == [1] * 10
    test = trial.parts["test"]
    assert test.design.n_cases == trial.data.design.n_cases == 12
    assert abs(np.corrcoef(test.values[:, 0], trial.data.values[:, 0])[0, 1]) < 0.13
    assert not np.isin(test.survival.time, trial.data.survival.time).any()

    data = generate_trial("hanzelmann_survival", genes=20, samples=100_000).data
    assert data.survival.time.min() > 0
    for group, mean in [(data.design.case, 6), (~data.design.case, 10)]:
        events = stats.norm.cdf(10 - mean, scale=np.hypot(2, 3))
        beyond_seven = stats.norm.sf(7, mean, 2) * stats.norm.sf(7, 10, 3)
        assert data.survival.event[group].mean() == pytest.approx(events, abs=0.01)
        assert (data.survival.time[group] > 7).mean() == pytest.approx(beyond_seven, abs=0.01)


def test_noise_scenario_is_standard_normal():
    trial = generate_trial("hanzelmann_noise")
    assert stats.kstest(trial.data.values.ravel()[::7], "norm").pvalue > 0.001
    assert set(trial.sets.sizes) == set(range(10, 101))


@pytest.mark.parametrize("name", [*find_yaml_files("simulations"), "correlated_blocks"])
def test_a_null_replicate_has_the_same_shape_and_no_effect(name):
    trial, null = generate_trial(name), generate_trial(name, null=True, seed=1)
    assert null.data.values.shape == trial.data.values.shape
    assert np.array_equal(null.sets.sizes, trial.sets.sizes)
    assert not null.effects.any()
    assert not any(column.any() for column in null.get_truth_columns().values())
    assert np.array_equal(generate_trial(name).data.values, trial.data.values)


@pytest.fixture
def constant_pool_options(monkeypatch):
    """Every gene has mu = 50 and phi = 0.25."""
    from benchbench.sources import pools

    def draw_constant_genes(pool, size, rng):
        return pools.GenePool(np.full(size, 50.0), np.full(size, 0.25), None)

    monkeypatch.setattr(pools, "draw_genes", draw_constant_genes)
    return {"sets": 2, "de_sets": 1, "set_size": 4, "de_fraction": 0.5, "samples": 60_000}


@pytest.mark.parametrize("correlation", [0, 0.5])
def test_counts_are_negative_binomial(constant_pool_options, correlation):
    trial = generate_trial(
        "negative_binomial", fold_change=3, correlation=correlation, **constant_pool_options
    )
    np.testing.assert_allclose(trial.effects, np.log2([3, 1 / 3] + [1] * 6))
    controls, cases = split_groups(trial.data)
    for values, up_row in [(cases, 0), (controls, 1)]:
        means = np.where(np.arange(8) == up_row, 150, 50)
        np.testing.assert_allclose(values.mean(axis=1), means, rtol=0.015)
        np.testing.assert_allclose(values.var(axis=1), means + 0.25 * means**2, rtol=0.05)
    for count in (15, 50, 120):
        expected = stats.nbinom.cdf(count, 4, 4 / (4 + 50))
        assert (trial.data.values[-1] <= count).mean() == pytest.approx(expected, abs=0.008)


def compute_count_correlation(normal_correlation, mu=50, phi=0.25):
    """Compute the correlation of two counts by Gauss-Hermite quadrature over the copula."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    weights = weights / weights.sum()

    def compute_gamma_quantile(normal):
        return stats.gamma.isf(stats.norm.sf(normal), 1 / phi, scale=phi)

    second_nodes = normal_correlation * nodes[:, None] + np.sqrt(1 - normal_correlation**2) * nodes
    covariance = (
        weights
        @ (compute_gamma_quantile(nodes)[:, None] * compute_gamma_quantile(second_nodes))
        @ weights
        - 1
    )
    return covariance / (1 / mu + phi)


def test_counts_are_correlated_in_sets_and_pairs(constant_pool_options):
    options = {"correlation": 0.5, "paired": True, "pair_correlation": 0.8}
    trial = generate_trial("negative_binomial", null=True, **options, **constant_pool_options)
    correlations = np.corrcoef(np.vstack(split_groups(trial.data)))[0]
    expected = [compute_count_correlation(correlation) for correlation in (0.5, 0, 0.8, 0.4)]
    np.testing.assert_allclose(correlations[[1, 4, 8, 9]], expected, atol=0.025)


def test_library_sizes_are_log_normal_with_mean_one(constant_pool_options):
    options = constant_pool_options | {"genes": 300, "samples": 4000, "library_sd": 0.5}
    sizes = generate_trial("negative_binomial", null=True, **options).data.values.mean(axis=0) / 50
    assert sizes.mean() == pytest.approx(1, abs=0.035)
    assert np.log(sizes).std() == pytest.approx(0.5, abs=0.025)


def test_parametric_pool_matches_its_formula():
    pool = draw_genes(None, 400_000, np.random.default_rng(0))
    quantiles = np.quantile(np.log(pool.means), [0.1, 0.25, 0.5, 0.75, 0.9])
    np.testing.assert_allclose(quantiles, [1.00, 2.66, 4.66, 5.74, 6.58], atol=0.04)
    logs = np.log([pool.dispersions / (0.093 + 1.07 / pool.means), pool.lengths])
    np.testing.assert_allclose(logs.mean(axis=1), [0, 8.07], atol=0.005)
    np.testing.assert_allclose(np.cov(logs), np.diag([0.73, 0.62]) ** 2, atol=0.005)


@needs_shared
@pytest.mark.slow
def test_parametric_pool_approximates_pickrell_pool():
    rng = np.random.default_rng(0)
    real, stand_in = (
        draw_genes(load_pool(pool=name), 50_000, rng) for name in ("pickrell", "stand_in")
    )
    for field in ("means", "dispersions", "lengths"):
        quartiles = [
            np.quantile(getattr(pool, field), [0.25, 0.5, 0.75]) for pool in (real, stand_in)
        ]
        np.testing.assert_allclose(*quartiles, rtol=0.25)


def test_pool_is_fitted_to_counts_file_and_refitted_after_edit(tmp_path):
    rng = np.random.default_rng(0)
    means, dispersions = np.repeat([[100, 1000], [0.4, 0.05]], 150, axis=1)
    counts = rng.poisson(rng.gamma(1 / dispersions, means * dispersions, (30, 300))).T
    table = pd.DataFrame(counts, [f"g{i}" for i in range(300)]).add_prefix("s")
    table.loc["silent"] = 0
    files = {"counts": tmp_path / "counts.tsv", "lengths": tmp_path / "lengths.tsv"}
    table.to_csv(files["counts"], sep="\t", index_label="gene")
    lengths = pd.Series([*means * 2, 1], table.index, name="length")
    lengths.to_csv(files["lengths"], sep="\t", index_label="gene")

    pool = draw_genes(load_pool(pool="stand_in", **files), 5000, rng)
    assert set(pool.lengths) == {200, 2000}
    for mean, dispersion in [(100, 0.4), (1000, 0.05)]:
        gene_mask = pool.lengths == 2 * mean
        assert pool.means[gene_mask].mean() == pytest.approx(mean, rel=0.04)
        assert pool.dispersions[gene_mask].mean() == pytest.approx(dispersion, rel=0.12)

    (table * 10).to_csv(files["counts"], sep="\t", index_label="gene")
    data = generate_trial("negative_binomial", null=True, sets=100, **files).data
    assert data.values[data.lengths == 200].mean() == pytest.approx(1000, rel=0.05)
    with pytest.raises(InputError, match=r"`counts`.*`pool: pickrell`"):
        generate_trial("negative_binomial", pool="pickrell", **files)
    with pytest.raises(InputError, match=r"`lengths`.*`counts`"):
        generate_trial("negative_binomial", lengths=files["lengths"])


def test_correlated_blocks_means_and_covariance():
    trial = generate_trial("correlated_blocks", samples=20_000)
    controls, cases = split_groups(trial.data)
    signed_effects = [0.5] * 10 + [-0.5] * 10
    effects = (
        [0] * 420 + np.repeat([0.5, 0.25, 0.1] * 2, 20).tolist() + signed_effects * 2 + [0] * 20
    )
    assert trial.effects.tolist() == effects
    np.testing.assert_allclose(cases.mean(axis=1) - controls.mean(axis=1), effects, atol=0.06)
    expected = np.zeros((600, 600))
    for start, signs in [(480, 1), (500, 1), (520, 1), (540, np.sign(signed_effects)), (580, 1)]:
        expected[start : start + 20, start : start + 20] = 0.6 * np.outer(signs, signs)
    np.fill_diagonal(expected, 1)
    np.testing.assert_allclose(np.cov(cases), expected, atol=0.06)


def test_correlated_blocks_set_composition():
    trial = generate_trial("correlated_blocks")
    rows = dict(zip(trial.sets.names, trial.sets, strict=True))
    assert "".join(rows) == "abcdefghijklmnopqrstu"
    assert set(trial.sets.sizes) == {20}
    assert not set(rows["l"]) & set(rows["q"])
    expected_sums = [0, 10, 5, 2, 10, 5, 2, 0, 0, 0, 10, 5, 5.85, 5.85, 6.1, 5, 5, 3, 5, 5, 3.2]
    np.testing.assert_allclose(trial.sets.sum(trial.effects), expected_sums, atol=1e-12)
    for column in trial.get_truth_columns().values():
        assert trial.sets.names[column == 0].tolist() == ["a", "j"]


@pytest.mark.parametrize("name", ["linear_additive", "negative_binomial"])
@pytest.mark.parametrize(
    ("options", "option", "pattern"),
    [
        ({"de_sets": 11}, "de_sets", "`sets`.*10.*11"),
        ({"genes": 99}, "genes", "100.*`genes`.*99"),
        ({"genes": 15, "overlap": True}, "genes", "20.*`genes`.*15"),
        ({"de_genes": 201, "overlap": True}, "de_genes", "`genes`.*200.*201"),
        ({"de_genes": 3, "overlap": True}, "de_genes", "`de_genes`.* 3 .*200"),
        ({"de_genes": 50}, "de_genes", "overlap: true"),
        ({"max_set_size": 9}, "max_set_size", "`set_size`.*10.*9"),
        ({"samples": 3}, "samples", "`samples: 3`.*`case_fraction: 0.5`"),
        ({"samples": 11, "paired": True}, "paired", "`paired`.* 5 .* 6 "),
        ({"correlation": 1}, "correlation", "correlation.*1"),
    ],
)
def test_invalid_options_are_rejected_at_configuration(name, options, option, pattern):
    valid_options = {"genes": 200, "sets": 10, "de_sets": 1, "set_size": 10, "de_fraction": 0.5}
    with pytest.raises(InputError, match=pattern) as exc_info:
        configure_plugin(find_plugin("source", name), valid_options | options)
    assert exc_info.value.option == option
