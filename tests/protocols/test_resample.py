from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchbench.model.design import Survival
from benchbench.model.errors import InputError
from tests.protocols.support import generate_trials, make_paired_trial, make_trial, run_step


def get_group_sizes(data):
    return data.design.n_controls, data.design.n_cases


def assert_columns_follow_names(data, original):
    columns = [int(name[1:].split("#")[0]) - 1 for name in data.samples]
    assert np.array_equal(data.values, original.values[:, columns])
    assert np.array_equal(data.design.case, original.design.case[columns])


@pytest.mark.parametrize(
    ("size", "groups", "expected"),
    [
        (40, "even", (24, 16)),
        (60, "even", (36, 24)),
        (60, "proportional", (37, 23)),
        (20, "equal", (10, 10)),
        (0.1, "proportional", (18, 11)),
    ],
)
def test_subsample_group_sizes(size, groups, expected):
    trial = make_trial(179, 115)
    *results, full = run_step("subsample", trial, sizes=[size], times=3, groups=groups)
    assert full == ({"role": "full"}, trial)
    assert len({tuple(result.data.samples) for _, result in results}) == 3
    for tags, result in results:
        assert tags["subsample_size"] == size
        assert get_group_sizes(result.data) == expected
        assert_columns_follow_names(result.data, trial.data)


def test_subsample_is_stratified_by_batch_with_equal_inclusion_probability():
    trial = make_trial(12, 12, blocks=np.tile([0] * 4 + [1] * 8, 2))
    results = generate_trials("subsample", trial, sizes=[12], times=400)
    for result in results:
        design = result.data.design
        assert np.bincount(2 * design.blocks + design.case).tolist() == [2, 2, 4, 4]
    sample_counts = Counter(name for result in results for name in result.data.samples)
    np.testing.assert_allclose([sample_counts[name] for name in trial.data.samples], 200, atol=40)


@pytest.mark.parametrize(
    ("step", "options", "count"),
    [
        ("subsample", {"sizes": [8, 0.4]}, 4),
        ("bootstrap", {}, 10),
        ("train_test", {}, 7),
        ("k_fold", {}, 8),
    ],
)
def test_pairs_stay_together(step, options, count):
    for result in generate_trials(step, make_paired_trial(10), times=3, **options):
        design = result.data.design
        assert design.n_blocks == count
        for block in range(count):
            names = result.data.samples[design.blocks == block]
            first, second = sorted(int(name[1:].split("#")[0]) for name in names)
            assert second - first == 10


def test_the_bootstrap_draws_with_replacement_within_groups():
    trial = make_trial(30, 20)
    results = generate_trials("bootstrap", trial, times=100)
    for result in results:
        assert get_group_sizes(result.data) == (30, 20)
        assert len(set(result.data.samples)) == 50
        assert_columns_follow_names(result.data, trial.data)
    mean_distinct_count = np.mean([np.unique(result.data.values[0]).size for result in results])
    expected = sum(n * (1 - (1 - 1 / n) ** n) for n in (30, 20))
    assert mean_distinct_count == pytest.approx(expected, abs=0.8)
    assert np.mean([result.data.design.case[:25].mean() for result in results]) == pytest.approx(
        0.4, abs=0.03
    )


def test_equal_groups_keeps_all_of_smaller_group():
    trial = make_trial(40, 29)
    (equal,) = generate_trials("equal_groups", trial)
    assert get_group_sizes(equal.data) == (29, 29)
    assert_columns_follow_names(equal.data, trial.data)


def test_repeats_are_the_same_trial():
    trial = make_trial()
    assert run_step("repeat", trial, times=2) == [({"repeat": 1}, trial), ({"repeat": 2}, trial)]


def test_train_test_is_stratified_by_group():
    trial = make_trial(20, 10)
    for result in generate_trials("train_test", trial, times=5):
        test = result.parts["test"]
        assert (get_group_sizes(result.data), get_group_sizes(test)) == ((14, 7), (6, 3))
        assert sorted([*result.data.samples, *test.samples]) == sorted(trial.data.samples)


def test_folds_partition_samples_and_are_stratified_by_event():
    trial = make_trial(23, 0, survival=Survival(np.arange(23.0), np.arange(23) < 10))
    held_out = {1: [], 2: []}
    for tags, result in run_step("k_fold", trial, times=2):
        test = result.parts["test"]
        assert test.survival.event.sum() == 2
        assert set(result.data.samples) == set(trial.data.samples) - set(test.samples)
        held_out[tags["split"]] += list(test.samples)
    assert sorted(held_out[1]) == sorted(held_out[2]) == sorted(trial.data.samples)
    assert held_out[1] != held_out[2]


def test_platforms_are_matched_by_name():
    trial = make_trial()
    rnaseq = trial.data.take_samples(np.array([9, 0, 7, 2]))
    (matched,) = generate_trials("matched_platforms", replace(trial, parts={"rnaseq": rnaseq}))
    assert matched.data.samples.tolist() == ["s1", "s3", "s8", "s10"]
    assert np.array_equal(matched.parts["rnaseq"].values, matched.data.values)
    unmatched_part = replace(rnaseq, samples=np.array(list("abcd")))
    with pytest.raises(InputError, match=r"'rnaseq'.* 0 "):
        run_step("matched_platforms", replace(trial, parts={"rnaseq": unmatched_part}))


@pytest.mark.parametrize(
    ("step", "trial", "options", "pattern"),
    [
        ("subsample", make_trial(), {"sizes": [13]}, "`sizes`.*13.*12"),
        (
            "subsample",
            make_trial(20, 4),
            {"sizes": [10], "groups": "equal"},
            "`sizes`.* 10.* 5 .* 4 ",
        ),
        ("subsample", make_trial(20, 4), {"sizes": [4]}, "`sizes`.* 4.* 1 .* 4 "),
        (
            "subsample",
            make_trial(),
            {"sizes": [7], "groups": "equal"},
            "`sizes`.*7.*`groups: equal`",
        ),
        ("subsample", make_paired_trial(6), {"sizes": [7]}, "`sizes`.*7.*paired"),
        ("subsample", make_paired_trial(6), {"sizes": [0.1]}, "`sizes`.*0.1.* 1 .* 6 "),
        ("subsample", make_trial(), {"sizes": []}, r"`sizes`.*\[\]"),
        ("subsample", make_trial(), {"sizes": [1]}, "sizes.*1"),
        ("k_fold", make_trial(20, 4), {}, "`folds: 5`.* test "),
        ("train_test", make_trial(), {"test_share": 0.95}, "`test_share: 0.95`.* training "),
        ("matched_platforms", make_trial(), {}, "matched_platforms.*pickrell_huang"),
    ],
)
def test_invalid_options_are_named_in_error(step, trial, options, pattern):
    with pytest.raises(InputError, match=pattern):
        run_step(step, trial, **options)
