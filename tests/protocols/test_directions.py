from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchbench.genewise.linear_model import fit_linear_model
from benchbench.model.design import Design
from benchbench.protocols.directions import swap_labels
from tests.protocols.support import generate_trials, make_trial


def make_shifted_trial(per_group=20, blocks=None):
    """Set 0 goes up, set 1 goes down, and the other 198 are unchanged."""
    values = np.random.default_rng(0).standard_normal((2000, 2 * per_group))
    values[:10, per_group:] += 2
    values[10:20, per_group:] -= 2
    return make_trial(per_group, per_group, blocks, values=values)


@pytest.mark.parametrize("blocks", [None, np.arange(40) % 20])
def test_directions_are_competitive_and_tested_across_samples(blocks):
    trial = make_shifted_trial(blocks=blocks)
    data = replace(trial.data, values=trial.data.values + 0.5 * trial.data.design.case)
    (described,) = generate_trials("describe_directions", replace(trial, data=data))
    directions = described.truth["observed_direction"]
    assert directions[:2].tolist() == [1, -1]
    assert abs(directions[2:]).mean() < 0.05 + 3 * np.sqrt(0.05 * 0.95 / 198)


def test_held_out_directions_do_not_depend_on_the_kept_samples():
    trial = make_shifted_trial(blocks=np.arange(40) % 20)
    (subset,) = generate_trials("hold_out", trial, per_group=3, times=1)
    assert np.bincount(subset.data.design.blocks).tolist() == [2, 2, 2]
    assert subset.truth["held_out_direction"][:2].tolist() == [1, -1]
    is_kept = np.isin(trial.data.samples, subset.data.samples)
    data = replace(trial.data, values=np.where(is_kept, -9, 1) * trial.data.values)
    (altered,) = generate_trials("hold_out", replace(trial, data=data), per_group=3, times=1)
    np.testing.assert_array_equal(
        altered.truth["held_out_direction"], subset.truth["held_out_direction"]
    )


CASE = np.arange(12) >= 6
TRAIT = np.arange(12.0) % 5


@pytest.mark.parametrize(
    "design",
    [
        Design(CASE, np.arange(12) % 6),
        Design(CASE, covariates=TRAIT),
        Design.linear(np.column_stack([np.ones(12), TRAIT]), [0, 1]),
        None,
    ],
    ids=["pairs", "covariate", "trait", "ranking"],
)
def test_swap_reverses_the_data_and_the_truth_together(design):
    def compute_changes(data):
        return fit_linear_model(data.values, data.design).coefficient if design else data.values

    trial = make_trial(design=design) if design else make_trial(1, 0, scale="ranking")
    truth = {"target": np.ones(20), "target_direction": np.ones(20)}
    trial = replace(trial, truth=truth, effects=np.ones(200))
    signs = []
    for seed in range(40):
        swapped = swap_labels(trial, np.random.default_rng(seed))
        signs.append(sign := swapped.truth["target_direction"][0])
        assert (swapped.effects[0], swapped.truth["target"][0]) == (sign, 1)
        np.testing.assert_allclose(
            compute_changes(swapped.data), sign * compute_changes(trial.data)
        )
    assert np.mean(signs) == approx(0, abs=3 / np.sqrt(40))
