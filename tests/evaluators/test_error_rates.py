import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchbench.evaluators.cost import peak_memory, runtime
from benchbench.evaluators.discoveries import significant_count, significant_share
from benchbench.evaluators.error_rates import (
    auc,
    auc_of_calls,
    observed_fdr,
    planted_power,
    power,
    tail_error,
    type1_error,
)
from tests.evaluators.tables import NAN, concat_results, get_row, make_results, make_rng

P_VALUES = [[0.01, 0.05, NAN, 0.02, 0.5, NAN, 0.001]]
TRUTH = [[1, 1, 1, 0, 0, 0, NAN]]


def test_power_is_strict_and_counts_untested_set_as_false_negative():
    assert power(make_results(p_value=P_VALUES, truth=TRUTH))[0] == approx(1 / 3)
    assert power(make_results(p_value=P_VALUES, truth=TRUTH), alpha=0.1)[0] == approx(2 / 3)


def test_testing_fewer_sets_does_not_lower_the_type1_error():
    assert type1_error(make_results(p_value=P_VALUES, truth=TRUTH))[0] == 1 / 2


def test_rate_is_nan_without_enriched_or_null_sets():
    table = make_results(p_value=[[0.01], [0.01], [NAN]], truth=[[1], [0], [0]])
    np.testing.assert_array_equal(power(table), [1, NAN, NAN])
    np.testing.assert_array_equal(type1_error(table), [NAN, 1, NAN])
    assert auc(table).isna().all()


def test_observed_fdr_is_zero_without_discoveries_and_undefined_without_truth():
    table = make_results(fdr=[*P_VALUES, [0.9] * 7, *P_VALUES], truth=[*TRUTH, *TRUTH, [NAN] * 7])
    expected = [[1 / 3, 1 / 3], [0, 0], [NAN, NAN]]
    np.testing.assert_allclose(observed_fdr(table)[["observed_fdr", "power_at_fdr"]], expected)


def test_both_aucs_equal_scikit_learn_with_ties():
    from sklearn.metrics import roc_auc_score

    truth = make_rng().integers(2, size=(6, 40))
    p_value = np.round(make_rng(1).random((6, 40)) ** (1 + 2 * truth), 1)
    table = make_results(p_value=p_value, fdr=p_value, truth=truth)
    pairs = list(zip(truth, p_value, strict=True))
    assert auc(table).tolist() == approx([roc_auc_score(t, -p) for t, p in pairs])
    assert auc_of_calls(table, 0.25).tolist() == approx(
        [roc_auc_score(t, p < 0.25) for t, p in pairs]
    )


def test_untested_sets_rank_last_and_testing_nothing_is_chance():
    table = make_results(p_value=[*P_VALUES, [NAN] * 7], truth=TRUTH)
    assert auc(table).tolist() == approx([(3 + 2 + 0.5) / 9, 0.5])
    rejection_auc = auc_of_calls(table.assign(fdr=table["p_value"]))
    assert rejection_auc.tolist() == approx([(1 / 3 + 1 - 1 / 2) / 2, 0.5])


def test_significant_sets_are_counted_among_all():
    table = make_results(p_value=P_VALUES, fdr=np.array(P_VALUES) * 3)
    assert significant_count(table).loc[0].tolist() == [3, 2]
    assert significant_share(table).loc[0].to_dict() == approx(
        {"significant_share": 3 / 7, "significant_share_fdr": 2 / 7}
    )


def test_costs_are_read_once_per_trial():
    table = make_results(seconds=[[2.0, 2.0], [0.5, 0.5]], peak_mb=[[10], [30]])
    assert runtime(table).tolist() == [2, 0.5]
    assert peak_memory(table).tolist() == [10, 30]


@pytest.mark.parametrize("evaluate", [power, type1_error, auc, observed_fdr, significant_share])
def test_a_trials_value_does_not_depend_on_its_batch(evaluate):
    p_value = np.round(make_rng().random((5, 30)), 2)
    table = make_results(p_value=p_value, fdr=p_value, truth=make_rng(1).integers(2, size=(5, 30)))
    table = table[make_rng(2).random(len(table)) < 0.8].assign(
        trial=lambda rows: 90 - 7 * rows["trial"]
    )
    expected = pd.concat([evaluate(rows) for _, rows in table.groupby("trial")])
    assert evaluate(table).equals(expected)


def test_tail_error_is_nan_if_min_p_value_exceeds_alpha():
    p_value = np.array([[1e-9, 1e-4, 0.2, 0.3, 0.4], [1e-9, 0.1, 0.2, 0.3, NAN]])
    truth = [1, 0, 0, 0, 0]
    clipped_results = make_results("floored", p_value=p_value.clip(0.005), truth=truth)
    estimates = tail_error(
        concat_results(make_results(p_value=p_value, truth=truth), clipped_results)
    )
    assert (get_row(estimates, "tail_error").value, get_row(estimates, "null_tests").value) == (
        0.125,
        7,
    )
    assert np.isnan(get_row(estimates, "tail_error", "floored").value)


def test_planted_power_counts_only_enriched_sets():
    table = make_results(
        p_value=[0.001, 0.04, NAN, 0.01], fdr=[0.01, 0.1, NAN, 0.04], enriched=[1, 1, 1, NAN]
    )
    assert planted_power(table).loc[0].tolist() == [2 / 3, 1 / 3]
