"""Build result tables in the format that evaluators receive."""

import numpy as np
import pandas as pd

NAN = np.nan


def make_results(method="a", **columns):
    """Build results from arrays that broadcast to (n_trials, n_sets). Each trial is one unit."""
    arrays = np.broadcast_arrays(*(np.atleast_2d(values) for values in columns.values()))
    trial, set_index = np.indices(arrays[0].shape).reshape(2, -1)
    table = pd.DataFrame({"trial": trial, "method": method, "unit": trial})
    table["set"] = np.char.add("s", set_index.astype(str))
    return table.assign(
        **{name: values.ravel() for name, values in zip(columns, arrays, strict=True)}
    )


def concat_results(*tables):
    table = pd.concat(tables, ignore_index=True)
    text_columns = [name for name in ("method", "set", "role", "disease") if name in table]
    return table.astype(dict.fromkeys(text_columns, "category"))


def shift_trials(first, second):
    """Return `second` with its trial and unit numbers following those of `first`."""
    shift = first["trial"].max() + 1
    return second.assign(trial=second["trial"] + shift, unit=second["unit"] + shift)


def get_row(table, metric, method="a", **filters):
    matches = table[(table["metric"] == metric) & (table["method"] == method)]
    for column, value in filters.items():
        matches = matches[matches[column] == value]
    assert len(matches) == 1
    return matches.iloc[0]


def make_rng(seed=0):
    return np.random.default_rng(seed)
