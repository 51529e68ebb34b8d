from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchbench.genewise.linear_model import fit_linear_model
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.protocols.group_effect import compute_log_values
from tests.protocols.support import (
    compute_mean_difference,
    generate_trials,
    make_paired_trial,
    make_trial,
    run_step,
)


def make_target_trial(per_group=3, genes=2000, effect=3.0, seed=0, paired=False, correlation=0.0):
    """Build sets of ten genes, of which the first is the target and goes up by `effect`."""
    rng = np.random.default_rng(seed)
    shared_noise = rng.standard_normal((genes // 10, 2 * per_group)).repeat(10, axis=0)
    values = np.sqrt(1 - correlation) * rng.standard_normal(shared_noise.shape)
    values += np.sqrt(correlation) * shared_noise
    values[:10, per_group:] += effect
    blocks = np.arange(2 * per_group) % per_group if paired else None
    trial = make_trial(per_group, per_group, blocks, values=values)
    return replace(trial, truth={"target": (np.arange(genes // 10) == 0).astype(float)})


def compute_t_p_values(values, design):
    fit = fit_linear_model(values, design)
    return 2 * stats.t.sf(abs(fit.group_effect) / np.sqrt(fit.variance), fit.df)


@pytest.mark.parametrize(("per_group", "paired"), [(2, False), (3, False), (4, True)])
def test_fraction_zero_is_an_exact_null_for_genes_and_correlated_sets(per_group, paired):
    trial = make_target_trial(per_group, genes=40_000, paired=paired, correlation=0.5)
    effects = np.random.default_rng(1).normal(0, 3, (40_000, 1))
    data = replace(trial.data, values=trial.data.values + effects * trial.data.design.case)
    (null,) = generate_trials("shrink_effect", replace(trial, data=data), fraction=0, times=1)
    assert null.data.n_samples == 2 * per_group - 1 - paired
    for values in (null.data.values[::10], null.sets.mean(null.data.values)):
        p_values = compute_t_p_values(values, null.data.design)
        assert (p_values < 0.05).mean() == approx(0.05, abs=3 * np.sqrt(0.05 * 0.95 / 4000))
        assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_the_effect_is_scaled_and_the_noise_is_not():
    trial = make_target_trial(genes=10_000)
    data = replace(trial.data, values=trial.data.values + 4 * trial.data.design.case)
    (shrunk,) = generate_trials("shrink_effect", replace(trial, data=data), fraction=0.25, times=1)
    differences = compute_mean_difference(shrunk.data)
    assert [differences.mean(), differences.std()] == approx([1, np.sqrt(1 / 2 + 1 / 3)], abs=0.03)


def test_a_rank_test_loses_power_as_the_fraction_falls():
    p_values = {fraction: [] for fraction in (1, 0.3, 0.1, 0)}
    for seed in range(40):
        trial = make_target_trial(genes=200, effect=2.5, seed=seed)
        for tags, shrunk in run_step("shrink_effect", trial, fraction=list(p_values), times=1):
            differences = compute_mean_difference(shrunk.data)
            test = stats.mannwhitneyu(differences[:10], differences[10:])
            p_values[tags["effect_fraction"]].append(test.pvalue)
    full, medium, weak, null = (np.mean(np.array(p) < 0.05) for p in p_values.values())
    assert full == 1 > medium > weak
    assert null <= 0.15


def test_counts_stay_counts_and_lose_their_effect():
    rng = np.random.default_rng(0)
    means = np.full((4000, 8), 300.0)
    means[:400, 4:] *= 8
    trial = make_trial(4, 4, values=rng.negative_binomial(20, 20 / (20 + means)), scale="counts")
    half, null = generate_trials("shrink_effect", trial, fraction=[0.5, 0], times=1)
    for shrunk, expected in [(half, 1.5), (null, 0)]:
        assert (shrunk.data.values % 1 == 0).all()
        changes = fit_linear_model(compute_log_values(shrunk.data), shrunk.data.design).coefficient
        assert changes[:400].mean() - changes[400:].mean() == approx(expected, abs=0.05)
    p_values = compute_t_p_values(compute_log_values(null.data), null.data.design)
    assert (p_values < 0.05).mean() == approx(0.05, abs=0.012)


def test_the_target_is_true_unless_the_replicate_is_null():
    trial = make_target_trial(genes=30)
    for null, expected in [(False, [1, np.nan, np.nan]), (True, [0, 0, 0])]:
        (shrunk,) = generate_trials("shrink_effect", trial, null=null, fraction=0.5, times=1)
        for column in ("enriched", "changed"):
            np.testing.assert_array_equal(shrunk.get_truth_columns()[column], expected)


def test_shrinking_drops_a_sample_of_the_larger_group_and_keeps_covariates():
    case = np.arange(9) >= 7
    trial = make_trial(7, 2, design=Design(case, covariates=np.arange(9.0) % 4))
    for shrunk in generate_trials("shrink_effect", trial, fraction=0.5, times=5):
        design = shrunk.data.design
        assert (design.n_cases, design.n_controls, design.residual_df) == (2, 6, 5)


def test_thinning_keeps_the_given_fraction_of_reads():
    trial = make_trial(values=np.full((500, 12), 1000), scale="counts")
    ((tags, thinned),) = run_step("thin_reads", trial, fraction=0.1, times=1)
    assert tags["read_fraction"] == 0.1
    assert [thinned.data.values.mean(), thinned.data.values.var()] == approx([100, 90], rel=0.05)


def test_keep_samples_keeps_pairs_whole():
    subsamples = generate_trials("keep_samples", make_paired_trial(8), per_group=3, times=5)
    assert all(
        np.bincount(subsample.data.design.blocks).tolist() == [2, 2, 2] for subsample in subsamples
    )
    assert len({tuple(subsample.data.samples) for subsample in subsamples}) > 1


def test_keep_samples_draws_both_groups_from_the_same_batches():
    trial = make_trial(18, 2, blocks=[*np.arange(18) % 3, 0, 1])
    for subsample in generate_trials("keep_samples", trial, per_group=4, times=5):
        design = subsample.data.design
        assert (design.n_cases, np.bincount(design.blocks).tolist()) == (2, [3, 3])


def test_corruption_replaces_members_by_genes_of_similar_expression():
    levels = np.repeat([0.0, 20.0], 1000)
    rows = [np.arange(400), np.arange(200, 600), np.arange(1000, 1400)]
    trial = make_trial(values=np.tile(levels[:, None], 12), sets=rows)
    unchanged, corrupted = generate_trials("corrupt_sets", trial, fraction=[0, 0.5], times=1)
    assert unchanged.sets.members.tolist() == trial.sets.members.tolist()
    first, second, _ = new_rows = list(corrupted.sets)
    assert np.intersect1d(first, second).size == 200
    for old, new in zip(rows, new_rows, strict=True):
        assert levels[new].tolist() == levels[old].tolist()
        # A substitute is itself a member with probability 0.4.
        assert np.isin(new, old).mean() == approx(0.5 + 0.5 * 0.4, abs=0.06)


@pytest.mark.parametrize(
    ("step", "trial", "options", "pattern"),
    [
        ("shrink_effect", make_paired_trial(2), {}, r"shrink_effect.*4 samples have 1"),
        ("shrink_effect", make_trial(6, 0), {}, r"shrink_effect.*0 tested"),
        ("shrink_effect", make_trial(), {"fraction": [0.5, 0.5]}, r"fraction.*\[0.5, 0.5\]"),
        ("thin_reads", make_trial(), {}, r"thin_reads.*log"),
        ("keep_samples", make_trial(6, 0), {}, r"keep_samples.*per_group"),
        ("hold_out", make_trial(9, 20), {}, r"per_group.*5.*20 cases and 9 controls"),
    ],
)
def test_unsuitable_input_is_rejected(step, trial, options, pattern):
    with pytest.raises(InputError, match=pattern):
        run_step(step, trial, **options)
