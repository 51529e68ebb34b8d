"""The realistic scenarios, `real_residuals`, and the steps that make null sets and rankings."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchbench.engine.config.named_sources import resolve_source
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.model_matrix import compute_residuals
from benchbench.plugins.options import OptionError, configure_plugin
from benchbench.plugins.project import Project
from benchbench.protocols.background import change_background
from benchbench.protocols.genes import filter_genes
from benchbench.protocols.group_effect import compute_log_values, fit_group_effect
from benchbench.protocols.lengths import add_gene_lengths
from benchbench.protocols.ranking import rank_genes
from benchbench.protocols.sets import random_sets
from benchbench.sources.noise import NoiseOptions
from benchbench.sources.pools import compute_pool_checksum
from tests.sources.test_generators import generate_trial
from tests.support import ROOT, needs_shared


def compute_unit_residuals(data):
    residuals = compute_residuals(compute_log_values(data).T, data.design.matrix()).T
    return residuals / np.linalg.norm(residuals, axis=1, keepdims=True)


def compute_set_correlations(trial):
    sets = trial.sets.take(trial.sets.sizes >= 5)
    squared_means = (sets.mean(compute_unit_residuals(trial.data)) ** 2).sum(axis=1)
    return (sets.sizes * squared_means - 1) / (sets.sizes - 1)


def draw_top_sets(trial, genes):
    return random_sets(trial, {"set_size": 50}, np.random.default_rng(0), 200, genes)


@pytest.mark.parametrize("name", ["realistic_arrays", "realistic_counts"])
def test_realistic_scenarios_have_the_properties_of_real_studies(name):
    trials = [filter_genes(generate_trial(name, seed=seed), enough_reads=True) for seed in range(8)]
    correlations = np.concatenate([compute_set_correlations(trial) for trial in trials])
    assert 0.02 < correlations.mean() < 0.05 < np.quantile(correlations, 0.9) < 0.23
    assert 10 < np.mean([trial.sets.frequencies.mean() for trial in trials]) < 12
    first_components = [
        np.linalg.norm(compute_unit_residuals(trial.data), 2) ** 2 / trial.data.n_genes
        for trial in trials
    ]
    assert 0.12 < np.mean(first_components) < 0.45


def test_noise_has_unit_variance_and_the_stated_covariances():
    rng = np.random.default_rng(0)
    sets = generate_trial("realistic_arrays", genes=100, sets=30).sets
    model = NoiseOptions(0, 0.1, 0.5).draw_model(rng, sets)
    noise = model.draw(rng, 20_000)
    members = next(iter(sets))
    np.testing.assert_allclose(noise.var(axis=1), 1, atol=0.05)
    np.testing.assert_allclose(
        model.compute_covariances(members, np.ones(members.size)),
        np.cov(noise[members]).sum(axis=1),
        atol=0.2,
    )


def test_coexpressed_effects_follow_the_covariance_with_the_set():
    trial = generate_trial(
        "realistic_arrays", genes=100, sets=10, de_sets=1, de_fraction=1, shift="coexpressed",
        samples=10_000, variance_df=None,
    )  # fmt: skip
    members = trial.sets.take(trial.truth["enriched"] == 1).members
    covariances = np.cov(trial.data.values[members][:, ~trial.data.design.case]).sum(axis=1)
    assert abs(np.corrcoef(covariances, trial.effects[members])[0, 1]) > 0.97
    assert np.sqrt(np.mean(trial.effects[members] ** 2)) == pytest.approx(0.5)


def test_null_sets_are_null_and_no_property_reveals_the_de_sets():
    excesses, differences = [], []
    for seed in range(100):
        trial = generate_trial("realistic_arrays", seed=seed, sets=60, de_sets=5, spared_sets=5)
        trial = change_background(trial, np.random.default_rng(seed))
        truth = trial.get_truth_columns()
        sets = trial.sets
        is_changed = trial.effects != 0
        is_spared, is_de = truth["spared"] == 1, truth["enriched"] == 1
        assert is_spared.sum() == 5 and not truth["changed"][is_spared].any()
        assert np.isnan(truth["enriched"][is_spared]).all()
        excesses.append(
            is_changed[sets.take(truth["enriched"] == 0).members].mean() - is_changed.mean()
        )
        properties = np.c_[
            np.arange(60), sets.sizes, sets.mean(sets.frequencies * 1.0), sets.mean(trial.effects)
        ]
        differences.append(properties[is_de].mean(axis=0) - properties.mean(axis=0))
    assert (stats.ttest_1samp(np.c_[excesses, differences], 0).pvalue > 0.001).all()


@pytest.mark.parametrize(
    ("option", "value"), [("shift", "coexpressed"), ("spared_sets", 1), ("effect_range", 2)]
)
def test_options_of_random_sets_require_overlap_all(option, value):
    with pytest.raises((InputError, OptionError), match=f"{option}.*overlap: all"):
        generate_trial("linear_additive", **{option: value})


def test_sets_of_top_genes_have_the_background_fraction_of_changes():
    trial = generate_trial("realistic_counts", de_sets=8, fold_change=20)
    expressed, long = draw_top_sets(trial, "expressed"), draw_top_sets(trial, "long")
    is_changed = trial.effects != 0
    totals = trial.data.values.sum(axis=1)
    assert is_changed[expressed.sets.members].mean() == pytest.approx(is_changed.mean(), abs=0.015)
    assert totals[expressed.sets.members].min() > np.median(totals)
    assert trial.data.lengths[long.sets.members].min() > np.median(trial.data.lengths)


def test_sets_of_top_genes_require_lengths_and_known_effects():
    trial = generate_trial("realistic_arrays")
    with pytest.raises(InputError, match=r"genes: long.*add_gene_lengths"):
        draw_top_sets(trial, "long")
    with pytest.raises(InputError, match=r"genes: expressed.*shuffle"):
        draw_top_sets(replace(trial, effects=None), "expressed")


@pytest.mark.parametrize("name", ["realistic_arrays", "realistic_counts"])
def test_rank_genes_gives_the_ranking_that_methods_compute(name):
    trial = generate_trial(name)
    fit = DatasetCache(trial.data, trial.sets).get_transformed_data("voom", blind=False).fit
    ranked = rank_genes(trial)
    assert ranked.data.scale == "ranking" and ranked.data.design is None
    np.testing.assert_allclose(ranked.data.values[:, 0], fit.t)
    np.testing.assert_allclose(
        rank_genes(trial, "log_fold_change").data.values[:, 0], fit.coefficient
    )
    with pytest.raises(InputError, match="rank_genes"):
        rank_genes(ranked)


@needs_shared
def test_pool_checksum_of_a_catalogue_without_use():
    assert compute_pool_checksum("stand_in", ROOT / "compendia/tcga_counts.yaml", None)


@needs_shared
@pytest.mark.parametrize(
    ("catalogue", "dataset"), [("geo2kegg", "GSE4107"), ("tcga_counts", "BLCA")]
)
def test_real_residuals_keeps_the_study_and_is_null_without_effects(catalogue, dataset):
    plugin, _ = resolve_source("real_residuals", ROOT, Project(ROOT))
    source = configure_plugin(plugin, {"catalogue": catalogue, "samples": 60, "spared_sets": 3})
    study = source.call({"variant": {"dataset": dataset}, "audit": Audit()}, "load")
    trial, null = (
        source.call({"rng": np.random.default_rng(0), "null": is_null, "loaded": study})
        for is_null in (False, True)
    )
    assert trial.data.fold == study.trial.data.fold is not None and trial.about["study"]
    assert trial.data.scale == study.trial.data.scale
    correlations = [compute_set_correlations(study_trial) for study_trial in (null, study.trial)]
    assert np.corrcoef(correlations)[0, 1] > 0.85
    assert np.linalg.matrix_rank(null.data.values) == 60
    assert not null.effects.any() and not null.get_truth_columns()["changed"].any()
    truth = trial.get_truth_columns()
    is_changed = trial.effects != 0
    assert (truth["enriched"] == 1).sum() == 5 and not truth["changed"][
        truth["enriched"] == 0
    ].any()
    estimates = fit_group_effect(trial.data).coefficient - fit_group_effect(null.data).coefficient
    assert np.corrcoef(estimates[is_changed], trial.effects[is_changed])[0, 1] > 0.7
    assert np.isfinite(add_gene_lengths(null).data.lengths).mean() > 0.8
