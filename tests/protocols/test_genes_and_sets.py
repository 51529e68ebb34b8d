from dataclasses import replace

import numpy as np
import pytest

from benchbench.model.errors import InputError
from tests.protocols.support import compute_mean_difference, generate_trials, make_trial, run_step

# Each column sums to a million, so these are also counts per million.
COUNTS = make_trial(
    2,
    2,
    values=np.array(
        [
            [0, 0, 0, 12],
            [3, 3, 0, 0],
            [2, 2, 2, 2],
            [0, 0, 0, 0],
            [999_995, 999_995, 999_998, 999_986],
        ]
    ),
    sets=[[0, 1], [1, 3]],
    scale="counts",
    lengths=np.array([100, np.nan, 300, 400, 500]),
)


@pytest.mark.parametrize(
    ("options", "expected_genes"),
    [
        ({"mean_cpm": 1.5}, "g1 g3 g5"),
        ({"cpm": 2}, "g2 g5"),
        ({"cpm": 2, "in_share": 0.25}, "g1 g2 g5"),
        ({"lengths_known": True}, "g1 g3 g4 g5"),
        ({"annotated": True}, "g1 g2 g4"),
        ({"mean_cpm": 0.1, "lengths_known": True, "annotated": True}, "g1"),
    ],
)
def test_count_filters_keep_expected_genes(options, expected_genes):
    (filtered,) = generate_trials("filter_genes", COUNTS, **options)
    assert filtered.data.genes.tolist() == expected_genes.split()
    first_set = filtered.data.genes[next(iter(filtered.sets))]
    assert set(first_set) == {"g1", "g2"} & set(expected_genes.split())


def test_top_fractions_apply_to_remaining_genes():
    means = np.arange(10.0)
    widths = np.array([9, 9, 9, 9, 9, 1, 5, 2, 4, 3])
    trial = make_trial(2, 2, values=means[:, None] + np.outer(widths, [-1, 1, -1, 1]))
    (filtered,) = generate_trials("filter_genes", trial, top_mean=0.5, top_iqr=0.4)
    assert filtered.data.genes.tolist() == ["g7", "g9"]


def test_terciles_are_ordered_by_absolute_fold_change():
    terciles = generate_trials("terciles", make_trial())
    changes = [np.abs(compute_mean_difference(tercile.data)) for tercile in terciles]
    assert [values.size for values in changes] == [67, 67, 66]
    assert changes[0].max() < changes[1].min() < changes[1].max() < changes[2].min()


def test_random_sets_replace_the_sets_and_their_truth():
    trial = replace(make_trial(), effects=np.eye(200)[0])
    variants = run_step("random_sets", trial, sizes=[5, 50], times=2, sets=400)
    assert len({result.sets.members.tobytes() for _, result in variants}) == 4
    for tags, result in variants:
        assert result.data is trial.data
        assert result.sets.sizes.tolist() == [tags["set_size"]] * 400
        truth = result.get_truth_columns()
        assert set(truth) == {"enriched", "changed"}
        assert not truth["enriched"].any()
        assert truth["changed"].sum() == result.sets.frequencies[0]
    np.testing.assert_allclose(variants[-1][1].sets.frequencies, 100, atol=35)


def test_sets_are_filtered_by_name_and_size():
    trial = make_trial(sets=[range(size) for size in range(1, 13)])
    (filtered,) = generate_trials(
        "filter_sets", trial, names=["set1*", "set3"], min_size=2, max_size=11
    )
    assert filtered.sets.names.tolist() == ["set3", "set10", "set11"]
    assert filtered.truth["relevance"].tolist() == [2, 9, 10]
    assert filtered.data is trial.data
    bracketed = replace(COUNTS, sets=replace(COUNTS.sets, names=np.array(["a[b]", "ab"])))
    assert generate_trials("filter_sets", bracketed, names=["a[b]"])[0].sets.names.tolist() == [
        "a[b]"
    ]


@pytest.mark.parametrize("scale", ["log", "counts"])
def test_sets_are_described_by_de_share_and_length(scale):
    rng = np.random.default_rng(3)
    means = rng.uniform(500, 600, (200, 1)) * np.ones(12)
    means[:14, 6:] *= 8
    counts = rng.poisson(means)
    lengths = np.where(np.arange(200) < 12, np.nan, np.arange(200.0))
    values = counts if scale == "counts" else np.log2(counts)
    trial = make_trial(values=values, scale=scale, lengths=lengths)
    (described,) = generate_trials("describe_sets", trial, alpha=1e-9)
    np.testing.assert_allclose(described.truth["de_share"], [1, 0.4] + [0] * 18)
    np.testing.assert_allclose(described.truth["mean_length"][:3], [np.nan, 15.5, 24.5])


@pytest.mark.parametrize(
    ("step", "trial", "options", "pattern"),
    [
        ("filter_genes", make_trial(), {"cpm": 1}, "`cpm`.*log"),
        ("filter_genes", make_trial(), {"lengths_known": True}, "`lengths_known`"),
        ("filter_genes", COUNTS, {"mean_cpm": 1e6}, "`mean_cpm`.* 5 "),
        ("random_sets", make_trial(), {"times": 1}, "`sizes`.*250.*200"),
        ("filter_sets", make_trial(), {"names": ["MYC"]}, "`names`.*'MYC'"),
        ("filter_sets", make_trial(), {"min_size": 11}, "`min_size`.*11"),
    ],
)
def test_invalid_options_are_named_in_error(step, trial, options, pattern):
    with pytest.raises(InputError, match=pattern):
        run_step(step, trial, **options)
