import numpy as np
import pytest
from scipy.stats import ttest_ind

from benchbench.model.design import Design, Survival
from benchbench.model.errors import InputError
from benchbench.protocols.group_effect import fit_group_effect
from benchbench.resampling.permuted_labels import count_null_permutations
from tests.protocols.support import (
    compute_mean_difference,
    generate_trials,
    make_paired_trial,
    make_trial,
    run_step,
)


def get_labels(trials):
    return [tuple(result.data.design.case) for result in trials]


def make_count_trial(genes=2000, group=30):
    """Simulate counts whose first 200 genes have a fold change of 4."""
    rng = np.random.default_rng(1)
    means = rng.uniform(200, 2000, (genes, 1)) * np.ones(2 * group)
    means[:200, group:] *= 4
    counts = rng.poisson(rng.gamma(10, means / 10))
    return make_trial(group, group, values=counts, scale="counts")


@pytest.mark.parametrize(
    ("trial", "permutation_count"),
    [
        (make_trial(3, 3), 20 - 2),
        (make_trial(4, 2), 15 - 1),
        (make_paired_trial(4), 16 - 2),
        (make_trial(5, 3, blocks=[0, 1, 2, 3, 3, 0, 1, 2]), 8 - 2),
    ],
)
def test_shuffle_enumerates_all_permutations_except_observed(trial, permutation_count):
    design = trial.data.design
    assert count_null_permutations(design) == permutation_count
    shuffled = generate_trials("shuffle", trial, times=permutation_count)
    assert (
        len(set(get_labels(shuffled)) - {tuple(design.case), tuple(~design.case)})
        == permutation_count
    )
    by_block = design.matrix()[:, :-1]
    for result in shuffled:
        assert np.array_equal(result.data.design.case @ by_block, design.case @ by_block)


def test_shuffle_can_reuse_permutations_or_discard_blocks():
    reused = get_labels(generate_trials("shuffle", make_paired_trial(3), times=12, reuse=True))
    assert [reused.count(labels) for labels in set(reused)] == [2] * 6
    unblocked = generate_trials("shuffle", make_paired_trial(3), times=18, keep_blocks=False)
    assert len(set(get_labels(unblocked))) == 18
    assert unblocked[0].data.design.blocks is None
    assert count_null_permutations(Design([False, True])) == 0


def test_increasing_times_preserves_earlier_permutations():
    few, many = (get_labels(generate_trials("shuffle", make_trial(), times=n)) for n in (5, 40))
    assert few == many[-5:]


@pytest.mark.parametrize("remove_effect", [False, True])
def test_permuted_trials_share_matrix_and_are_null(remove_effect):
    trial = make_trial()
    *shuffled, (tags, full) = run_step(
        "shuffle", trial, times=2, remove_effect=remove_effect, reference=True
    )
    (_, first), (_, second) = shuffled
    assert first.data.values is second.data.values
    assert (first.data.values is trial.data.values) != remove_effect
    assert first.sets is trial.sets
    truth = first.get_truth_columns()
    assert not truth["changed"].any()
    assert not truth["enriched"].any()
    assert truth["relevance"] is trial.truth["relevance"]
    assert (tags, full) == ({"role": "full"}, trial)


def test_survival_times_are_permuted_with_events():
    times = np.arange(12.0)
    trial = make_trial(12, 0, survival=Survival(times, times % 3 == 0))
    (shuffled,) = generate_trials("shuffle", trial, times=1)
    survival = shuffled.data.survival
    assert sorted(survival.time) == list(times) != list(survival.time)
    assert np.array_equal(survival.event, survival.time % 3 == 0)


def test_removed_effect_is_adjusted_for_blocks():
    trial = make_trial(blocks=[0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1])
    (shuffled,) = generate_trials("shuffle", trial, times=1, remove_effect=True)
    coefficients = np.linalg.lstsq(trial.data.design.matrix(), shuffled.data.values.T)[0]
    np.testing.assert_allclose(coefficients[-1], 0, atol=1e-12)
    assert np.array_equal(shuffled.data.values[:, :6], trial.data.values[:, :6])


def test_thinning_removes_the_effect_from_counts():
    trial = make_count_trial()
    (shuffled,) = generate_trials("shuffle", trial, times=1, remove_effect=True)
    values = shuffled.data.values
    assert np.array_equal(values, values.round())
    assert (values <= trial.data.values).all()
    before = fit_group_effect(trial.data).coefficient
    after = fit_group_effect(make_trial(30, 30, values=values, scale="counts").data).coefficient
    assert before[:200].mean() > 1.9
    assert np.abs(after).max() < 0.1


def test_t_test_controls_type1_error_after_effect_removal():
    trial = make_trial(10, 10, genes=2000)
    rates = []
    for result in generate_trials("shuffle", trial, times=50, remove_effect=True):
        values, case = result.data.values, result.data.design.case
        rates.append((ttest_ind(values[:, case], values[:, ~case], axis=1).pvalue < 0.05).mean())
    assert np.mean(rates) == pytest.approx(0.05, abs=0.005)


@pytest.mark.parametrize(
    ("shift", "multipliers"), [("up", [1] * 8), ("both", [-1] * 4 + [1] * 4), ("few", [2, 2])]
)
def test_spike_in_effect_is_in_residual_standard_deviations(shift, multipliers):
    rng = np.random.default_rng(2)
    values = rng.standard_normal((200, 12)) * rng.uniform(0.1, 5, (200, 1))
    values[:, 6:] += 3
    trial = make_trial(values=values)
    residual_std = np.sqrt(
        (values[:, :6].var(axis=1, ddof=1) + values[:, 6:].var(axis=1, ddof=1)) / 2
    )
    options = {"times": 1, "shifts": [shift], "effect": 0.7, "de_fraction": 0.8, "sets": 3}
    (spiked,) = generate_trials("spike_in", trial, **options)
    (null,) = generate_trials("spike_in", trial, null=True, **options)
    np.testing.assert_allclose(
        compute_mean_difference(spiked.data) - compute_mean_difference(null.data),
        spiked.effects,
        atol=1e-12,
    )
    truth = spiked.get_truth_columns()
    assert set(truth) == {"enriched", "changed"}
    assert np.array_equal(truth["enriched"], truth["changed"])
    spiked_multipliers = (spiked.effects / residual_std / 0.7).reshape(-1, 10)[
        truth["enriched"] == 1
    ]
    assert len(spiked_multipliers) == 3
    for row in spiked_multipliers:
        np.testing.assert_allclose(np.sort(row[row != 0]), multipliers)
    assert not null.effects.any()
    assert not null.truth["enriched"].any()


def test_spike_in_on_counts_has_nominal_fold_change():
    (spiked,) = generate_trials("spike_in", make_count_trial(), times=1, shifts=["both"], effect=2)
    fit = fit_group_effect(spiked.data)
    changed = spiked.effects != 0
    assert np.array_equal(spiked.data.values, spiked.data.values.round())
    assert changed.sum() == 20 * 4
    assert np.mean(fit.coefficient[changed] / spiked.effects[changed]) == pytest.approx(1, abs=0.05)
    standardised = np.abs(fit.coefficient / np.sqrt(fit.variance))
    assert standardised[changed].mean() == pytest.approx(2, abs=0.1)


def test_spiked_sets_are_disjoint_and_overlapping_sets_have_missing_truth():
    windows = [np.arange(start, start + 10) for start in range(0, 390, 5)]
    trial = make_trial(genes=400, sets=windows)
    for spiked in generate_trials(
        "spike_in", trial, times=5, shifts=["up"], de_fraction=1, sets=50
    ):
        enriched = spiked.truth["enriched"]
        assert spiked.sets.take(enriched == 1).frequencies.max() == 1
        assert np.count_nonzero(spiked.effects) == 400 / 5
        changed_fractions = spiked.sets.mean((spiked.effects != 0) * 1.0)
        assert np.array_equal(np.isnan(enriched), (changed_fractions > 0.2) & (enriched != 1))
        assert np.isnan(enriched).any()


def test_all_zero_genes_get_no_effect():
    counts = make_count_trial(genes=400, group=5).data.values.copy()
    counts[::2] = 0
    trial = make_trial(5, 5, values=counts, scale="counts")
    for spiked in generate_trials("spike_in", trial, times=2, de_fraction=1):
        assert spiked.effects[1::2].any()
        assert not spiked.effects[::2].any()


@pytest.mark.parametrize(
    ("step", "trial", "options", "pattern"),
    [
        ("shuffle", make_trial(8, 0), {}, "shuffle.*groups.*survival"),
        ("spike_in", make_trial(8, 0), {}, "spike_in.*groups.*design"),
        ("spike_in", make_trial(), {"min_size": 11}, "`min_size`.*11"),
        ("spike_in", make_trial(), {"shifts": ["up", "up"]}, "`shifts`.*'up', 'up'"),
        ("spike_in", make_trial(), {"effect": 0}, "effect.*0"),
    ],
)
def test_invalid_options_are_named_in_error(step, trial, options, pattern):
    with pytest.raises(InputError, match=pattern):
        run_step(step, trial, **options)
