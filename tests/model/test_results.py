import numpy as np
import pandas as pd
import pytest

from benchbench import InputError, SetResult


@pytest.mark.parametrize(
    "values",
    [
        np.ma.array([0.5, 0.0], mask=[0, 1]),
        [0.5, None],
        [0.5, pd.NA],
        pd.array([0.5, None], dtype="Float64"),
        pd.Series([0.5, None], dtype="float64[pyarrow]"),
    ],
)
def test_all_missing_value_markers_become_nan(values):
    result = SetResult(values, values, values, {"custom": values})
    for column in (result.p_value, result.statistic, result.direction, result.extra["custom"]):
        np.testing.assert_array_equal(column, [0.5, np.nan])


def test_reserved_column_names_are_prefixed():
    extra = dict.fromkeys(["p_value", "fdr", "size", "enriched", "nes"], (0.0,))
    assert list(SetResult([0.5], extra=extra).extra) == [
        "own_p_value", "own_fdr", "own_size", "own_enriched", "nes",
    ]  # fmt: skip


def test_p_value_is_positive_if_log_p_is_set():
    assert SetResult([0.0], log_p=[-2000.0]).p_value[0] > 0


@pytest.mark.parametrize(
    "invalid_arguments",
    [
        {"p_value": [1.5]},
        {"p_value": [[0.5]]},
        {"statistic": [1.0, 2.0]},
        {"log_p": [3.0]},
        {"genes": []},
        {"extra": {"custom": [1, 2]}},
    ],
)
def test_invalid_arguments_raise(invalid_arguments):
    with pytest.raises(InputError):
        SetResult(**{"p_value": [0.5]} | invalid_arguments)
