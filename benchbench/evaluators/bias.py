"""Detection bias with respect to set size, differential expression and gene length."""

from itertools import permutations

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods
from benchbench.evaluators.by_trial import Alpha, TrialRows, compute_superiority, get_floats
from benchbench.model.arrays import Indices, Vector
from benchbench.model.metric import Metric

_RAHMATALLAH = "Rahmatallah, Emmert-Streib and Glazko (2016), Brief Bioinform 17:393"
_QUANTILES = (0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0)


def _define_metrics(
    name: str, bias_target: str, detected_title: str
) -> list[Metric | tuple[str, ...]]:
    pairs = [(f"{name}_superiority", "other"), (f"{name}_superiority_p", "other")]
    bias = Metric(f"{name}_bias", f"bias to {bias_target}", neutral=0.5)
    return [bias, Metric(f"detected_{name}", detected_title, columns=("quantile",)), *pairs]


@register.evaluator(
    scope="group",
    needs=["p_value", "size"],
    citation=_RAHMATALLAH,
    gives=_define_metrics("size", "large sets", "size of the detected sets"),
)
def size_bias(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Estimate the probability that a detected set is larger than an undetected one.

    0.5 means no bias. Rows with `quantile` hold `detected_size`, for box plots. Rows with `other`
    hold `size_superiority`, the probability that a set detected by this method is larger than one
    detected by the other. For a single trial they also hold `size_superiority_p`, from a rank-sum
    test that assumes independent sets and is therefore only descriptive.

    alpha: a set is detected if p < alpha.
    """
    return _estimate_bias(results, "size", "size", alpha)


@register.evaluator(
    scope="group",
    needs=["p_value", "de_share"],
    citation=_RAHMATALLAH,
    gives=_define_metrics("de_share", "sets with many DE genes", "DE share of the detected sets"),
)
def de_share_bias(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Compute `size_bias` for the fraction of a set's genes that are differentially expressed.

    alpha: a set is detected if p < alpha.
    """
    return _estimate_bias(results, "de_share", "de_share", alpha)


@register.evaluator(
    scope="group",
    needs=["p_value", "mean_length"],
    citation=_RAHMATALLAH,
    gives=_define_metrics("length", "long genes", "gene length in the detected sets"),
)
def length_bias(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Compute `size_bias` for the mean length of a set's genes.

    alpha: a set is detected if p < alpha.
    """
    return _estimate_bias(results, "mean_length", "length", alpha)


def _estimate_bias(results: pd.DataFrame, column: str, name: str, alpha: float) -> pd.DataFrame:
    trials = TrialRows(results)
    units = trials.units
    trial_count = len(trials)
    estimates = EstimateTable()
    detections = {}
    for method, rows in iter_methods(results.assign(code=trials.codes)):
        valid_rows = rows[rows[column].notna()]
        codes = valid_rows["code"].to_numpy()
        values = get_floats(valid_rows, column)
        is_rejected = get_floats(valid_rows, "p_value") < alpha
        estimates.add_mean(
            method,
            f"{name}_bias",
            compute_superiority(codes, values, is_rejected, trial_count),
            units,
        )
        detections[method] = codes[is_rejected], values[is_rejected]
        for quantile, quantile_values in _compute_quantiles(
            *detections[method], trial_count
        ).items():
            estimates.add_mean(
                method, f"detected_{name}", quantile_values, units, quantile=quantile
            )
    for method, other in permutations(detections, 2):
        (method_codes, method_values), (other_codes, other_values) = (
            detections[method],
            detections[other],
        )
        is_method = np.arange(method_values.size + other_values.size) < method_values.size
        codes, values = np.append(method_codes, other_codes), np.append(method_values, other_values)
        probability = compute_superiority(codes, values, is_method, trial_count)
        estimates.add_mean(method, f"{name}_superiority", probability, units, other=other)
        if trial_count == 1:
            p_value = _compute_rank_sum_p_value(method_values, other_values)
            estimates.add(method, f"{name}_superiority_p", p_value, np.nan, 1, other=other)
    return estimates.to_frame()


def _compute_quantiles(codes: Indices, values: Vector, trial_count: int) -> dict[float, Vector]:
    by_trial = pd.Series(values).groupby(codes)
    return {
        quantile: by_trial.quantile(quantile).reindex(range(trial_count)).to_numpy()
        for quantile in _QUANTILES
    }


def _compute_rank_sum_p_value(first: Vector, second: Vector) -> float:
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(first, second).pvalue) if first.size and second.size else np.nan
