"""Test every step on designs with covariates, a trait or a term, and test rotation nulls."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchbench.catalogues.serialization import PreparedStudy, deserialize_study, serialize_study
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import configure_method
from benchbench.inference.method_run import run_method
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.model_matrix import compute_residuals
from benchbench.protocols.group_effect import fit_group_effect
from tests.protocols.support import generate_trials, make_paired_trial, make_trial

CASE = np.arange(24) >= 12
AGE = np.random.default_rng(0).normal(50, 8, 24) + 10 * CASE
NUISANCE = np.column_stack([np.ones(24), AGE])
DESIGNS = {
    "covariate": Design(CASE, covariates=AGE),
    "pairs": Design(CASE, np.arange(24) % 12, AGE),
    "trait": Design.from_columns(AGE[:, None], np.column_stack([np.ones(24), CASE])),
    "term": Design.from_columns(np.eye(3)[np.arange(24) // 8, 1:], NUISANCE),
}
any_design = pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
any_scale = pytest.mark.parametrize("scale", ["log", "counts"])


def simulate_trial(design, scale="log", genes=1000, seed=1):
    """Simulate a trial in which every design column has a large effect on a third of the genes."""
    rng = np.random.default_rng(seed)
    columns = design.matrix()[:, 1:]
    slopes = rng.normal(size=(genes, columns.shape[1])) * (rng.random((genes, 1)) < 1 / 3)
    values = 0.3 * slopes @ stats.zscore(columns).T + 0.3 * rng.normal(size=(genes, len(columns)))
    if scale == "counts":
        values = rng.poisson(np.exp2(values + rng.uniform(8, 11, (genes, 1))))
    return make_trial(len(columns), 0, values=values, design=design, scale=scale)


def compute_rejection_rate(name, trial):
    method = configure_method(name, {})
    cache = DatasetCache(trial.data, trial.sets)
    return np.mean(run_method(method, cache, np.random.default_rng).columns["p_value"] < 0.05)


def assert_nominal_error_rate(rejection_rates):
    assert abs(np.mean(rejection_rates) - 0.05) < 3.5 * stats.sem(rejection_rates) < 0.015


@any_design
@any_scale
def test_fry_controls_type1_error_on_permuted_data(design, scale):
    shuffled = generate_trials(
        "shuffle", simulate_trial(design, scale), times=40, remove_effect=True
    )
    assert_nominal_error_rate([compute_rejection_rate("fry", result) for result in shuffled])


def test_rotations_are_exact_on_four_pairs_and_permutations_are_not():
    def iter_rejection_rates(**options):
        for seed in range(40):
            trial = simulate_trial(make_paired_trial(4).data.design, seed=seed)
            for result in generate_trials("shuffle", trial, times=2, remove_effect=True, **options):
                fit = fit_group_effect(result.data)
                yield np.mean(fit.group_effect**2 / fit.variance > stats.f.isf(0.05, 1, fit.df))

    assert np.mean([*iter_rejection_rates(rotate=True)]) == pytest.approx(0.05, abs=0.003)
    assert np.mean([*iter_rejection_rates()]) > 0.055


def test_rotations_follow_exhausted_permutations_and_keep_values():
    trial = make_paired_trial(4)
    shuffled = generate_trials("shuffle", trial, times=20, remove_effect=True)[::-1]
    assert [result.data.design.kind for result in shuffled] == ["groups"] * 14 + ["contrast"] * 6
    assert shuffled[-1].data.values is trial.data.values
    with pytest.raises(InputError, match=r"\b4\b.*\b5\b"):
        generate_trials("shuffle", make_paired_trial(2), times=3, remove_effect=True)


@any_design
@pytest.mark.parametrize(
    ("step", "options"),
    [
        ("shuffle", {}), ("shuffle", {"keep_blocks": False}), ("spike_in", {}),
        ("subsample", {}), ("bootstrap", {}), ("train_test", {}),
        ("k_fold", {"folds": 2}),
    ],
)  # fmt: skip
def test_no_step_drops_a_covariate(design, step, options):
    trial = simulate_trial(design, genes=100)
    for result in generate_trials(step, trial, times=2, **options):
        names = [name.split("#")[0] for name in result.data.samples]
        covariate = CASE * 1.0 if design is DESIGNS["trait"] else AGE
        resampled_covariate = covariate[[list(trial.data.samples).index(name) for name in names]]
        assert result.data.design.n_tested == design.n_tested
        np.testing.assert_allclose(
            compute_residuals(resampled_covariate, result.data.design.untested_basis), 0, atol=1e-9
        )


@any_design
@pytest.mark.parametrize("step", ["terciles", "describe_sets", "describe_data", "add_vst"])
def test_non_resampling_steps_accept_any_design(design, step):
    assert generate_trials(step, simulate_trial(design, "counts", 100))[0].data.design is design


def test_two_group_steps_reject_trait():
    for step, options in [("equal_groups", {}), ("subsample", {"groups": "equal"})]:
        with pytest.raises(InputError, match=step):
            generate_trials(step, simulate_trial(DESIGNS["trait"], genes=100), **options)


def test_subsample_is_stratified_by_factor_level():
    for result in generate_trials("subsample", simulate_trial(DESIGNS["term"], genes=100), times=5):
        assert result.data.design.tested.sum(axis=0).tolist() == [4, 4]


@any_design
@any_scale
def test_spike_in_has_nominal_effect_size(design, scale):
    (spiked,) = generate_trials(
        "spike_in", simulate_trial(design, scale), times=1, shifts=["both"], effect=8
    )
    changed = spiked.effects != 0
    effect_ratios = fit_group_effect(spiked.data).coefficient[changed] / spiked.effects[changed]
    assert np.mean(abs(effect_ratios) if design.kind == "term" else effect_ratios) == pytest.approx(
        1, abs=0.05
    )


def make_signed_trial():
    trial = make_trial()
    weights = np.resize([2.0, -0.5], 200)
    return replace(trial, sets=replace(trial.sets, weights=weights)), weights


def test_spike_in_follows_weight_signs():
    trial, weights = make_signed_trial()
    (spiked,) = generate_trials("spike_in", trial, times=1, shifts=["up"], de_fraction=1)
    changed = spiked.effects != 0
    assert changed.sum() == 40
    assert np.array_equal(np.sign(spiked.effects[changed]), np.sign(weights[changed]))


def test_change_background_leaves_spared_sets_unchanged():
    (shuffled,) = generate_trials("shuffle", simulate_trial(DESIGNS["trait"]), times=1)
    (spared,) = generate_trials("change_background", shuffled, share=1, spared_sets=7)
    assert np.count_nonzero(spared.get_truth_columns()["changed"] == 0) == 7


def test_scrambled_sets_keep_their_overlaps_signs_and_expression():
    values = np.random.default_rng(0).normal(size=(400, 12)) + np.repeat([20, 0], 200)[:, None]
    rows, weights = [np.arange(30), np.arange(20, 60)], [np.ones(30), -np.ones(40)]
    trial = replace(make_trial(values=values), sets=GeneSets.from_rows("ab", rows, 400, weights))
    (scrambled,) = generate_trials("scramble_sets", trial, times=1)
    first, second = scrambled.sets
    assert (first.size, second.size, np.intersect1d(first, second).size) == (30, 40, 10)
    assert 100 < scrambled.sets.members.max() < 200
    assert np.array_equal(scrambled.sets.weights, trial.sets.weights)


@any_design
def test_design_survives_serialization_round_trip(design):
    restored_design = deserialize_study(
        serialize_study(PreparedStudy(simulate_trial(design, genes=10).data))
    ).data.design
    np.testing.assert_array_equal(restored_design.matrix(), design.matrix())
