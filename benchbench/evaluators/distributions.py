"""Histograms of p-values, statistics and scores, with a standard error for each bar."""

from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Ge, Le

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods, select_sets, split_by_set
from benchbench.evaluators.by_trial import TrialRows, divide_or_nan, get_floats
from benchbench.model.errors import InputError
from benchbench.model.metric import Metric
from benchbench.resampling.standard_errors import compute_clustered_mean

Bins = Annotated[int, Ge(1), Le(1000)]
Limits = tuple[float, float] | None


def _check_limits(limits: Limits = None) -> None:
    if limits is not None and limits[0] >= limits[1]:
        raise InputError(f"`limits` must be [low, high] with low < high; got {list(limits)}.")


def _define_metrics(name: str, mean_title: str = "") -> list[Metric | tuple[str, ...]]:
    mean = Metric(f"{name}_mean", mean_title, columns=("set",))
    return [(f"{name}_density", "bin", "set"), mean, (f"{name}_sd", "set")]


@register.evaluator(
    scope="group", needs=["set", "p_value"], gives=_define_metrics("p_value", "mean p-value")
)
def p_value_histogram(
    results: pd.DataFrame, bins: Bins = 20, sets: tuple[str, ...] = ()
) -> pd.DataFrame:
    """Estimate the density of the p-values, which is uniform for a calibrated test of null sets.

    Rows with `bin` (its centre) hold `p_value_density`. `p_value_mean` and `p_value_sd` are also
    reported. A bin includes its upper edge, so that permutation p-values fill the bins evenly.

    bins: the number of equal bins.
    sets: a histogram for each of these sets; by default, one of all sets together.
    """
    return _compute_histograms(results, "p_value", bins, (0.0, 1.0), sets)


@register.evaluator(
    scope="group",
    needs=["set", "statistic"],
    check=_check_limits,
    gives=_define_metrics("statistic"),
)
def statistic_histogram(
    results: pd.DataFrame, bins: Bins = 40, limits: Limits = None, sets: tuple[str, ...] = ()
) -> pd.DataFrame:
    """Compute `p_value_histogram` for the observed statistics.

    bins: the number of equal bins.
    limits: the range of the bins; by default, that of each method's values.
    sets: a histogram for each of these sets; by default, one of all sets together.
    """
    return _compute_histograms(results, "statistic", bins, limits, sets)


@register.evaluator(
    scope="group", needs=["set", "null"], check=_check_limits, gives=_define_metrics("null")
)
def null_histogram(
    results: pd.DataFrame, bins: Bins = 40, limits: Limits = None, sets: tuple[str, ...] = ()
) -> pd.DataFrame:
    """Compute `p_value_histogram` for the permuted statistics of methods that have `keep_null`.

    bins: the number of equal bins.
    limits: the range of the bins; by default, that of each method's values.
    sets: a histogram for each of these sets; by default, one of all sets together.
    """
    rows = select_sets(results[results["null"].notna()], sets)
    if rows.empty:
        raise InputError("null_histogram found no null statistics. Set `keep_null` on the methods.")
    row_indices = np.repeat(
        np.arange(len(rows)), [len(null_values) for null_values in rows["null"]]
    )
    null_rows = rows[["trial", "method", "unit", "set"]].iloc[row_indices]
    null_rows = null_rows.assign(null=np.concatenate(rows["null"].to_list()))
    return _compute_histograms(null_rows, "null", bins, limits, sets)


@register.evaluator(
    scope="group", needs=["set", "score"], check=_check_limits, gives=_define_metrics("score")
)
def score_histogram(
    results: pd.DataFrame, bins: Bins = 40, limits: Limits = None, sets: tuple[str, ...] = ()
) -> pd.DataFrame:
    """Compute `p_value_histogram` for the sample scores that the analysis `keep_scores` returns.

    bins: the number of equal bins.
    limits: the range of the bins; by default, that of each method's values.
    sets: a histogram for each of these sets; by default, one of all sets together.
    """
    return _compute_histograms(results, "score", bins, limits, sets)


@register.evaluator(
    scope="group",
    needs=["set", "spearman"],
    gives=[("spearman_density", "bin"), "spearman_mean", "spearman_sd"],
)
def correlation_histogram(results: pd.DataFrame, bins: Bins = 40) -> pd.DataFrame:
    """Compute `p_value_histogram` for the Spearman correlations of `correlate_platforms`.

    bins: the number of equal bins, from -1 to 1.
    """
    return _compute_histograms(results, "spearman", bins, (-1.0, 1.0), ())


def _compute_histograms(
    results: pd.DataFrame, column: str, bins: int, limits: Limits, sets: tuple[str, ...]
) -> pd.DataFrame:
    estimates = EstimateTable()
    selection = select_sets(results, sets)
    for method, rows in iter_methods(selection[np.isfinite(get_floats(selection, column))]):
        edges = np.histogram_bin_edges(get_floats(rows, column), bins, limits)
        for name, set_rows in split_by_set(rows, sets) if sets else [(None, rows)]:
            set_column = {} if name is None else {"set": name}
            trials = TrialRows(set_rows)
            values = get_floats(set_rows, column)
            units = trials.units
            mean, se, n = compute_clustered_mean(trials.average(values), units)
            estimates.add(method, f"{column}_mean", mean, se, n, **set_column)
            variance, se, n = compute_clustered_mean(trials.average((values - mean) ** 2), units)
            sd = np.sqrt(variance)
            estimates.add(method, f"{column}_sd", sd, se / (2 * sd) if sd else se, n, **set_column)

            is_in_range = (values >= edges[0]) & (values <= edges[-1])
            # The offset keeps a value on an edge, such as p = 0.15, in the bin below that edge.
            width = edges[1] - edges[0]
            bin_indices = np.searchsorted(edges[1:-1] + 1e-9 * width, values[is_in_range])
            counts = np.bincount(
                trials.codes[is_in_range] * bins + bin_indices, minlength=len(trials) * bins
            )
            density = divide_or_nan(counts.reshape(-1, bins).T, trials.sizes * width)
            for centre, heights in zip(edges[:-1] + width / 2, density, strict=True):
                estimates.add_mean(
                    method, f"{column}_density", heights, units, bin=centre, **set_column
                )
    return estimates.to_frame()
