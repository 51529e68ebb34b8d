from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import spearmanr

from benchbench.evaluators.agreement import stability, study_agreement
from benchbench.evaluators.subsampling import ccds, subsample_rates
from benchbench.model.errors import InputError
from tests.evaluators.tables import (
    NAN,
    concat_results,
    get_row,
    make_results,
    make_rng,
    shift_trials,
)


def make_subsample_results(full, subsamples, origin=0):
    subsample_results = make_results(p_value=subsamples, role="", origin=origin)
    return concat_results(
        subsample_results,
        shift_trials(subsample_results, make_results(p_value=full, role="full", origin=origin)),
    )


def test_subsample_rates_count_missing_set_as_false_negative():
    table = make_subsample_results([0, 0, 1, 1, NAN], [[0, 1, 0, 1, 1], [0, 0, NAN, 0, 0]])
    estimates = subsample_rates(table.drop(index=6))
    assert get_row(estimates, "subsample_tpr").value == 1 / 2
    assert get_row(estimates, "subsample_fpr")[["value", "se", "n"]].tolist() == approx(
        [2 / 3, 1 / 3, 2]
    )
    assert get_row(estimates, "subsample_detected").value == 2.5


def test_subsample_is_compared_with_full_trial_of_same_dataset():
    first = make_subsample_results([0, 1], [[0, 1]], origin=40)
    second = shift_trials(first, make_subsample_results([1, 0], [[1, 0]], origin=3))
    orphan = shift_trials(second, make_results(p_value=[0, 0], role="", origin=9))
    estimates = subsample_rates(concat_results(first, second, orphan))
    assert get_row(estimates, "subsample_tpr")[["value", "n"]].tolist() == [1, 2]
    assert get_row(estimates, "subsample_fpr")[["value", "n"]].tolist() == [0, 2]


def test_subsample_rates_reject_two_full_trials():
    with pytest.raises(InputError, match=r"subsample_rates.*'full'.*protocol"):
        subsample_rates(make_subsample_results([[0, 1], [1, 0]], [[0, 1]]))


DETECTIONS = np.array([[1, 1, 1, 0, 0], [1, 1, 0, 1, 0], [1, 1, 0, 0, 0], [1, 0, 0, 0, 0]])


def test_ccds_of_a_worked_example():
    estimates = ccds(make_results(p_value=1 - DETECTIONS, origin=0), make_rng(), most=0.75)
    assert estimates.query("metric == 'sets_detected'")["value"].tolist() == [2, 0, 1, 1]
    assert estimates.query("metric == 'ccds'")["value"].tolist() == approx([2 / 9, 2 / 9, 5 / 9, 1])
    assert estimates[estimates["b"].isna()].set_index("metric")["value"].to_dict() == approx(
        {"recurrent_share": 7 / 9, "always_detected": 1, "detections": 9}
    )
    assert get_row(estimates, "detections").se == approx(2 * DETECTIONS.sum(axis=1).std(), rel=0.2)


def test_ccds_averages_datasets_and_has_no_curve_without_detections():
    first = make_results(p_value=1 - DETECTIONS, origin=0)
    second = shift_trials(first, make_results(p_value=np.zeros((4, 5)), origin=1))
    no_detections = make_results("b", p_value=np.ones((4, 5)), origin=0)
    estimates = ccds(concat_results(first, second, no_detections), make_rng())
    assert get_row(estimates, "always_detected")[["value", "se", "n"]].tolist() == [3, 2, 2]
    assert np.isnan(get_row(estimates, "recurrent_share", "b").value)


def test_ccds_of_a_method_ignores_the_others():
    single_results = make_results(p_value=1 - DETECTIONS, origin=0)
    estimates = ccds(
        concat_results(make_results("b", p_value=DETECTIONS, origin=0), single_results), make_rng()
    )
    pd.testing.assert_frame_equal(
        estimates.query("method == 'a'").reset_index(drop=True), ccds(single_results, make_rng())
    )


def compute_mean_spearman(rows):
    return np.mean([spearmanr(*pair).statistic for pair in combinations(rows, 2)])


def test_stability_equals_scipy_with_a_jackknife_error():
    p_value = np.round(make_rng().random(30) + make_rng(1).random((6, 30)), 1) / 2
    p_value[0, :3] = NAN
    estimate = get_row(stability(make_results(p_value=p_value, origin=0)), "stability")
    sort_keys = np.nan_to_num(p_value, nan=2)
    jackknife_values = [compute_mean_spearman(np.delete(sort_keys, i, axis=0)) for i in range(6)]
    assert estimate.value == approx(compute_mean_spearman(sort_keys))
    assert estimate.se == approx(np.sqrt(5 * np.var(jackknife_values)))


def test_a_ranking_of_ties_is_not_stable_and_one_pair_has_no_error():
    assert (
        get_row(stability(make_results(p_value=np.ones((3, 4)), origin=0)), "stability").value == 0
    )
    pair = get_row(stability(make_results(p_value=[[0.1, 0.2], [0.3, 0.4]], origin=0)), "stability")
    assert pair.value == approx(1) and np.isnan(pair.se)
    assert get_row(stability(make_results(p_value=[0.1, 0.2], origin=0)), "stability").n == 0


def make_studies(p_value, diseases):
    column = np.array(diseases)[:, None]
    return concat_results(
        make_results(p_value=p_value, disease=column, origin=np.arange(len(column))[:, None])
    )


def test_study_agreement_equals_scipy_on_the_shared_sets():
    p_value = make_rng().random((7, 12))
    table = make_studies(p_value, ["x", "y", "x", "x", "y", "z", ""]).drop(index=11)
    estimates = study_agreement(table)
    correlations = spearmanr(p_value[:6, :11], axis=1).statistic
    groups = [[0, 2, 3], [1, 4]]
    within = np.array([compute_mean_spearman(p_value[indices, :11]) for indices in groups])
    across = [np.delete(correlations[indices], indices, axis=1).mean() for indices in groups]
    assert get_row(estimates, "study_agreement")[["value", "n"]].tolist() == approx(
        [within.mean(), 2]
    )
    assert get_row(estimates, "disease_specificity").value == approx((within - across).mean())


def test_one_ranking_for_every_study_agrees_but_is_not_specific():
    estimates = study_agreement(make_studies(np.tile([0.1, 0.2, 0.3], (4, 1)), list("xxyy")))
    assert estimates["value"].tolist() == approx([1, 0])
