"""Missing values that are written as 0, or that depend on the group."""

import numpy as np
import pandas as pd
import pytest

from tests.io.example import assert_mentions, get_error_message, load_example

RNG = np.random.default_rng(0)
LOG_VALUES = pd.DataFrame(RNG.normal(22, 1.5, (200, 8))).add_prefix("g", axis=0).add_prefix("s")
INTENSITIES = (2**LOG_VALUES).round()
IS_MISSING = RNG.random((200, 8)) < 0.2
SAMPLES = pd.DataFrame({"sample": LOG_VALUES.columns, "group": ["ill", "well"] * 4})
INPUTS = SAMPLES, {"s": ["g0", "g1"]}


def load_values(expr, **read_options):
    return load_example(expr, *INPUTS, **read_options)[0].data.values


@pytest.mark.parametrize(
    ("expr", "scale"), [(INTENSITIES, "linear"), (LOG_VALUES, "log"), (np.log10(INTENSITIES), None)]
)
def test_zero_intensities_are_missing_values(expr, scale):
    with_zeros = expr.mask(IS_MISSING, 0)
    for read_options in ({}, {"scale": scale}):
        assert_mentions(
            get_error_message(with_zeros, *INPUTS, **read_options), "--scale", "--missing"
        )
    np.testing.assert_array_equal(
        load_values(with_zeros, scale=scale, missing="median"),
        load_values(expr.mask(IS_MISSING), scale=scale, missing="median"),
    )


def test_integer_intensities_require_scale():
    assert "--scale" in get_error_message(INTENSITIES, *INPUTS)


def test_zero_counts_are_kept():
    counts = (2 ** (3 * (LOG_VALUES - 20))).round().mask(IS_MISSING, 0)
    np.testing.assert_array_equal(load_values(counts), counts)
    with_zeros = INTENSITIES.mask(IS_MISSING, 0)
    np.testing.assert_array_equal(load_values(with_zeros, scale="counts"), with_zeros)


def test_median_does_not_erase_absence_in_one_group():
    expr = LOG_VALUES.mask(IS_MISSING)
    expr.iloc[:10, 1::2] = np.nan
    message = get_error_message(expr, *INPUTS, missing="median")
    assert_mentions(message, "g0", "s1, s3", "--missing", "minimum", "drop")
    np.testing.assert_array_equal(load_values(expr, missing="minimum"), expr.fillna(expr.min()))
