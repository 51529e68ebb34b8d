from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

import benchbench as bb
from benchbench.analyses.correlation import correlate_depth
from benchbench.protocols.cells import keep_cells, pseudobulk, split_donors
from benchbench.sources.single_cells import single_cells


def simulate_cells(**options):
    default_options = {"genes": 300, "sets": 10, "donors": 6, "cells_per_donor": 50}
    return single_cells(np.random.default_rng(0), False, **default_options | options)


def test_simulated_depth_dropout_and_effect_match_options():
    constant_options = {"gene_sd": 0, "donor_sd": 0, "cell_sd": 0, "depth": 30_000}
    trial = simulate_cells(**constant_options, depth_sd=0, dropout=0.3, fold_change=2)
    counts = trial.data.values
    case = trial.data.design.case
    changed = trial.effects != 0
    assert (counts == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert counts[~changed].mean() == pytest.approx(70, rel=0.02)
    assert counts[changed][:, case].mean() == pytest.approx(140, rel=0.03)
    assert counts[changed][:, ~case].mean() == pytest.approx(70, rel=0.03)
    totals = simulate_cells(**constant_options, fold_change=1).data.values.sum(axis=0)
    assert np.log(totals).std() == pytest.approx(0.5, abs=0.06)


def test_donor_splits_are_distinct_and_keep_cells_together():
    trial = simulate_cells()

    def draw_split(number):
        result = split_donors(
            trial, {"split": number}, lambda tags: np.random.default_rng(len(tags))
        )
        case = result.data.design.case.reshape(6, 50)
        assert (case == case[:, :1]).all() and case.sum() == 150 and not result.effects.any()
        return tuple(case[:, 0] == case[0, 0])

    assert len({draw_split(number) for number in range(1, 11)}) == 10
    with pytest.raises(bb.InputError, match=r"`times`.* 10"):
        draw_split(11)


def test_pseudobulk_sums_by_donor_and_rejects_donor_in_both_groups():
    trial = simulate_cells()
    variant = {"replicates_are": "samples"}
    data = pseudobulk(trial, variant).data
    assert (data.values == trial.data.values.reshape(300, 6, 50).sum(axis=2)).all()
    assert (data.design.case.tolist(), data.cells) == ([False] * 3 + [True] * 3, False)
    ungrouped = replace(trial, data=trial.data.with_outcome(None, None))
    donor_data = keep_cells(ungrouped, column="donor", level="donor2").data
    assert (donor_data.values.sum(axis=1) == data.values[:, 1]).all()
    mixed_data = trial.data.with_outcome(bb.Design(np.arange(300) % 2), None)
    with pytest.raises(bb.InputError, match=r"'donor'.*`column`"):
        pseudobulk(replace(trial, data=mixed_data), variant)


def test_depth_correlation_matches_spearmanr():
    data = simulate_cells().data
    correlations = correlate_depth(data.values[:3], data.genes[:3], data)["depth_spearman"]
    expected = [spearmanr(row, data.values.sum(axis=0))[0] for row in data.values[:3]]
    np.testing.assert_allclose(correlations, expected)
