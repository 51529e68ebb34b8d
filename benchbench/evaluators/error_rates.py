"""Power and error rates, for trials in which the truth of each set is known."""

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods
from benchbench.evaluators.by_trial import (
    Alpha,
    TrialRows,
    compute_superiority,
    get_floats,
    get_sortable_p_values,
)
from benchbench.model.metric import Metric


@register.evaluator(
    needs=["p_value", "truth"],
    gives=[Metric("power", better="higher", is_share=True, rewards_error=True)],
)
def power(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.Series:
    """Compute the fraction of truly enriched sets with p < alpha.

    Truth is defined by the method's null hypothesis. An untested set is a false negative. A method
    with an inflated type-I error appears powerful here: see `type1_error` and
    `power_at_equal_error`.

    alpha: the nominal level.
    """
    trials = TrialRows(results)
    is_rejected = get_floats(results, "p_value") < alpha
    return trials.to_series(
        trials.compute_fraction(is_rejected, among=get_floats(results, "truth") == 1)
    )


@register.evaluator(
    needs=["p_value", "truth"],
    gives=[Metric("type1_error", "type-I error", "level", is_share=True)],
)
def type1_error(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.Series:
    """Compute the fraction of tested null sets with p < alpha.

    Truth is defined by the method's null hypothesis. Untested sets are excluded, since counting
    them as true negatives would let a method lower its error by testing fewer sets.

    alpha: the nominal level.
    """
    trials = TrialRows(results)
    p_value = get_floats(results, "p_value")
    is_tested_null = (get_floats(results, "truth") == 0) & ~np.isnan(p_value)
    return trials.to_series(trials.compute_fraction(p_value < alpha, among=is_tested_null))


@register.evaluator(
    scope="group",
    needs=["p_value", "truth"],
    gives=[Metric("tail_error", "type-I error in the tail", "level", is_share=True), "null_tests"],
)
def tail_error(results: pd.DataFrame, alpha: Alpha = 0.001) -> pd.DataFrame:
    """Compute the type-I error at a level as small as the thresholds of FDR control.

    The value is missing for a method with no p-value below alpha for any set, changed or not,
    because its minimum attainable p-value may exceed alpha. Use it on trials that have some
    strongly changed sets. `null_tests` is the number of null tests, which should be at least 100 /
    alpha.

    alpha: the nominal level.
    """
    estimates = EstimateTable()
    for method, rows in iter_methods(results):
        units = TrialRows(rows).units
        p_value = get_floats(rows, "p_value")
        rates = type1_error(rows, alpha) * (1.0 if (p_value < alpha).any() else np.nan)
        estimates.add_mean(method, "tail_error", rates.to_numpy(), units)
        test_count = np.count_nonzero((get_floats(rows, "truth") == 0) & ~np.isnan(p_value))
        estimates.add(method, "null_tests", float(test_count), 0.0, np.unique(units).size)
    return estimates.to_frame()


@register.evaluator(
    needs=["p_value", "fdr", "enriched"],
    gives=[
        Metric(
            "planted_power",
            "power to find the planted sets",
            "higher",
            is_share=True,
            rewards_error=True,
        ),
        Metric(
            "planted_power_at_fdr",
            "power after FDR control",
            "higher",
            is_share=True,
            rewards_error=True,
        ),
    ],
)
def planted_power(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Compute the fraction of the sets with a simulated effect that have p < alpha.

    `planted_power_at_fdr` is the fraction with FDR < alpha. These are the same sets under both null
    hypotheses. For a self-contained test, `power` also counts every set that contains a single
    changed gene of the background or of an overlapping set.

    alpha: the threshold for both metrics.
    """
    trials = TrialRows(results)
    is_enriched = get_floats(results, "enriched") == 1
    return trials.to_frame(
        planted_power=trials.compute_fraction(
            get_floats(results, "p_value") < alpha, among=is_enriched
        ),
        planted_power_at_fdr=trials.compute_fraction(
            get_floats(results, "fdr") < alpha, among=is_enriched
        ),
    )


@register.evaluator(
    needs=["fdr", "truth"],
    citation="Benjamini and Hochberg (1995), J R Stat Soc B 57:289",
    gives=[
        Metric("observed_fdr", "observed FDR", "level", is_share=True),
        Metric(
            "power_at_fdr", "power after FDR control", "higher", is_share=True, rewards_error=True
        ),
    ],
)
def observed_fdr(results: pd.DataFrame, fdr: Alpha = 0.05) -> pd.DataFrame:
    """Compute the fraction of a trial's discoveries that are false, and the power at that FDR.

    A trial with no discovery counts as 0, so the mean is the rate that Benjamini-Hochberg controls.
    A discovered set of unknown truth counts as a discovery, but never as a false one.
    `power_at_fdr` is the fraction of the truly enriched sets that are discovered.

    fdr: a discovery has an adjusted p-value below this.
    """
    trials = TrialRows(results)
    truth = get_floats(results, "truth")
    has_truth = ~np.isnan(truth)
    is_rejected = get_floats(results, "fdr") < fdr
    false_fraction = trials.count(is_rejected & (truth == 0)) / np.maximum(
        trials.count(is_rejected), 1
    )
    return trials.to_frame(
        observed_fdr=np.where(trials.count(has_truth) > 0, false_fraction, np.nan),
        power_at_fdr=trials.compute_fraction(is_rejected, among=truth == 1),
    )


@register.evaluator(needs=["p_value", "truth"], gives=[Metric("auc", "AUC", "higher", neutral=0.5)])
def auc(results: pd.DataFrame) -> pd.Series:
    """Compute the area under the ROC curve of a trial's ranking by p-value.

    It is the probability that an enriched set has a lower p-value than a null set. A tie counts as
    one half, and untested sets rank last. It does not measure the calibration of the p-values.
    """
    trials = TrialRows(results)
    truth = get_floats(results, "truth")
    has_truth = ~np.isnan(truth)
    evidence = -get_sortable_p_values(results)[has_truth]
    return trials.to_series(
        compute_superiority(trials.codes[has_truth], evidence, truth[has_truth] == 1, len(trials))
    )


@register.evaluator(
    needs=["fdr", "truth"],
    citation="Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7",
    gives=[Metric("auc_of_calls", "AUC of the calls", "higher", neutral=0.5)],
)
def auc_of_calls(results: pd.DataFrame, fdr: Alpha = 0.05) -> pd.Series:
    """Compute the area under the ROC curve of a trial's discoveries: (TPR + 1 - FPR) / 2.

    An untested enriched set is a false negative, and an untested null set is excluded.

    fdr: a discovery has a Benjamini-Hochberg adjusted p-value below this.
    """
    trials = TrialRows(results)
    truth, adjusted_p = get_floats(results, "truth"), get_floats(results, "fdr")
    tpr = trials.compute_fraction(adjusted_p < fdr, among=truth == 1)
    # If no null set is tested, FPR is 0: dropping the trial would hide its false negatives.
    false_positives = trials.count((adjusted_p < fdr) & (truth == 0))
    fpr = false_positives / np.maximum(trials.count((truth == 0) & ~np.isnan(adjusted_p)), 1)
    has_nulls = trials.count(truth == 0) > 0
    return trials.to_series(np.where(has_nulls, (tpr + 1 - fpr) / 2, np.nan))
