"""Compute means and paired differences of per-trial values, with clustered standard errors."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from benchbench.engine.evaluate.rules import compute_interval_half_width, compute_two_sided_p_value
from benchbench.model.arrays import Matrix, Vector
from benchbench.resampling.standard_errors import compute_clustered_means

METRIC_COLUMNS = ["method", "metric", "value", "se", "n"]
DIFFERENCE_COLUMNS = ["method", "other", "metric", "difference", "se", "n"]

# Maps each method label to a table of shape (n_trials, n_metrics).
TrialValues = Mapping[str, pd.DataFrame]


def compute_means(values: TrialValues, units: pd.Series) -> pd.DataFrame:
    """Return the mean, standard error and unit count of each method and metric.

    `units` is indexed by the trials to average over, and holds their sampling units.
    """
    rows = [
        (method, metric, *estimate)
        for metric, (methods, matrix) in _stack_by_metric(values, units.index).items()
        for method, *estimate in zip(
            methods, *compute_clustered_means(matrix, units.to_numpy()), strict=True
        )
    ]
    return pd.DataFrame(rows, columns=METRIC_COLUMNS)


def compute_paired_differences(values: TrialValues, units: pd.Series) -> pd.DataFrame:
    """Return `method` minus `other` for each pair of methods, with a 95% interval and a t-test.

    Each difference uses only the trials on which both methods have a value.
    """
    rows = []
    for metric, (methods, matrix) in _stack_by_metric(values, units.index).items():
        for index, method in enumerate(methods[:-1]):
            estimates = compute_clustered_means(
                matrix[index] - matrix[index + 1 :], units.to_numpy()
            )
            others = zip(methods[index + 1 :], *estimates, strict=True)
            rows += [(method, other, metric, *estimate) for other, *estimate in others]
    table = pd.DataFrame(rows, columns=DIFFERENCE_COLUMNS)
    difference, se, n = (table[name].to_numpy(float) for name in DIFFERENCE_COLUMNS[3:])
    half_width = compute_interval_half_width(se, n)
    p_value = compute_two_sided_p_value(difference, se, n)
    return table.assign(low=difference - half_width, high=difference + half_width, p_value=p_value)


def _stack_by_metric(values: TrialValues, trials: pd.Index) -> dict[str, tuple[list[str], Matrix]]:
    columns_by_metric: dict[str, dict[str, Vector]] = defaultdict(dict)
    for method, table in values.items():
        matrix = table.to_numpy()[table.index.get_indexer(trials)]
        for metric, column in zip(table.columns, matrix.T, strict=True):
            columns_by_metric[metric][method] = column
    return {
        metric: (list(columns), np.array(list(columns.values())))
        for metric, columns in columns_by_metric.items()
    }
