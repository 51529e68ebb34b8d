"""Evaluators of the downstream analyses of sample scores."""

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods
from benchbench.evaluators.by_trial import TrialRows, divide_or_nan, get_floats
from benchbench.model.metric import Metric


@register.evaluator(
    needs=["concordance", "train_concordance"],
    citation="Harrell et al. (1982), JAMA 247:2543",
    gives=[
        Metric("concordance", "concordance on the test part", "higher", neutral=0.5),
        Metric("train_concordance", "concordance on the training part", neutral=0.5),
    ],
)
def concordance(results: pd.DataFrame) -> pd.DataFrame:
    """Report Harrell's concordance of a survival model on its test part; 0.5 is chance.

    It is the fraction of comparable sample pairs in which the sample with the earlier event has the
    higher risk. `train_concordance` is the same on the training part. It reads the analysis
    `select_then_cox`.
    """
    trials = TrialRows(results)
    return trials.to_frame(
        concordance=trials.average(get_floats(results, "concordance")),
        train_concordance=trials.average(get_floats(results, "train_concordance")),
    )


@register.evaluator(
    needs=["adjusted_rand"],
    citation="Hubert and Arabie (1985), J Classif 2:193",
    gives=[Metric("adjusted_rand", "adjusted Rand index", "higher")],
)
def adjusted_rand(results: pd.DataFrame) -> pd.Series:
    """Report the adjusted Rand index between two clusters and the two groups; 1 is a perfect match.

    It reads the analysis `select_then_cluster`.
    """
    trials = TrialRows(results)
    return trials.to_series(trials.average(get_floats(results, "adjusted_rand")))


@register.evaluator(
    needs=["spearman", "pearson"],
    gives=[
        Metric("platform_spearman", "correlation between platforms", "higher"),
        "platform_pearson",
    ],
)
def platform_correlation(results: pd.DataFrame) -> pd.DataFrame:
    """Compute the mean, over sets, of the correlation between a set's scores on two platforms.

    `platform_spearman` and `platform_pearson` are over the sets whose scores vary on the first
    platform; one that is constant on the second counts as 0. It reads `correlate_platforms`.
    """
    trials = TrialRows(results)
    means = {}
    for column in ("spearman", "pearson"):
        values = get_floats(results, column)
        mean = trials.sum(np.nan_to_num(values)) / trials.sizes
        means[f"platform_{column}"] = np.where(trials.count(~np.isnan(values)) > 0, mean, np.nan)
    return trials.to_frame(**means)


@register.evaluator(
    needs=["depth_spearman"],
    gives=[Metric("depth_correlation", "correlation with depth", "lower")],
)
def depth_correlation(results: pd.DataFrame) -> pd.Series:
    """Measure the dependence of scores on sequencing depth, from 0 (none) to 1 (complete).

    It is the mean, over sets, of the absolute rank correlation. It reads `correlate_depth`.
    """
    trials = TrialRows(results)
    return trials.to_series(trials.average(abs(get_floats(results, "depth_spearman"))))


@register.evaluator(
    scope="group",
    needs=["threshold", "discoveries", "null_discoveries", "null_discoveries_se"],
    gives=[
        Metric("permutation_fdr", "permutation FDR", columns=("threshold",)),
        ("discoveries", "threshold"),
    ],
)
def permutation_fdr(results: pd.DataFrame) -> pd.DataFrame:
    """Estimate the FDR at each threshold: mean null discoveries / observed discoveries.

    It is not capped at 1, and is missing where no set passes; `discoveries` is the observed count.
    For a single trial the standard error is that of the permutations, conditional on the data. It
    reads the analysis `cox_shuffles`.
    """
    estimates = EstimateTable()
    for method, rows in iter_methods(results):
        for threshold, threshold_rows in rows.groupby("threshold"):
            trials = TrialRows(threshold_rows)
            units = trials.units
            discoveries = trials.get_constant("discoveries")
            fdr = divide_or_nan(trials.get_constant("null_discoveries"), discoveries)
            if len(trials) == 1:
                se = divide_or_nan(trials.get_constant("null_discoveries_se"), discoveries)
                estimates.add(method, "permutation_fdr", fdr[0], se[0], 1, threshold=threshold)
            else:
                estimates.add_mean(method, "permutation_fdr", fdr, units, threshold=threshold)
            estimates.add_mean(method, "discoveries", discoveries, units, threshold=threshold)
    return estimates.to_frame()
