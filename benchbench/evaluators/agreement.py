"""Agreement of a method's rankings between subsamples, or between studies of one disease."""

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, iter_methods
from benchbench.evaluators.by_trial import TrialRows, divide_or_nan, get_sortable_p_values
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.metric import Metric


@register.evaluator(
    scope="group",
    needs=["set", "p_value", "origin"],
    gives=[Metric("stability", "stability of the ranking", "higher")],
)
def stability(results: pd.DataFrame) -> pd.DataFrame:
    """Compute the mean Spearman correlation between the rankings of two subsamples of a dataset.

    Sets are ranked by p-value, with untested sets last. A ranking in which all sets tie has
    correlation 0. Subsamples overlap, so the value is above 0 even with no effect, and a method
    that always favours the same sets is stable: compare methods at one sample size, together with
    their error rates. The standard error is a jackknife over subsamples, or is clustered by study
    if there are several.
    """
    estimates = EstimateTable()
    for method, rows in iter_methods(results):
        trials = TrialRows(rows)
        pseudo_values = pd.Series(np.nan, trials.ids)
        for _, origin_rows in rows.groupby("origin", observed=True):
            subsamples = TrialRows(origin_rows)
            if len(subsamples) > 1:
                pseudo_values.loc[subsamples.ids] = _compute_pseudo_values(
                    _standardise_ranks(subsamples)
                )
        # Two subsamples form a single pair, which has no variance, so they count as one unit.
        units = trials.units if len(trials) > 2 else trials.get_constant("origin")
        estimates.add_mean(method, "stability", pseudo_values.to_numpy(), units)
    return estimates.to_frame()


@register.evaluator(
    scope="group",
    needs=["set", "p_value", "origin", "disease"],
    gives=[
        Metric("study_agreement", "agreement between studies", "higher", neutral=0),
        "disease_specificity",
    ],
)
def study_agreement(results: pd.DataFrame) -> pd.DataFrame:
    """Measure the agreement of a method's rankings between two studies of one disease.

    `study_agreement` is the mean Spearman correlation over such pairs, on the sets common to all
    studies. A method that always favours the same sets agrees with itself, so `disease_specificity`
    subtracts the correlation of those studies with studies of other diseases. Each disease with two
    or more studies has equal weight, and is the unit of the standard error.
    """
    estimates = EstimateTable()
    has_disease = results["disease"].notna() & (results["disease"] != "")
    for method, rows in iter_methods(results[has_disease]):
        trials = TrialRows(rows)
        study_codes = pd.factorize(trials.get_constant("origin"), sort=True)[0]
        # The dot product of two studies' mean rankings is their mean correlation.
        study_rankings = (
            pd.DataFrame(_standardise_ranks(trials)).groupby(study_codes).mean().to_numpy()
        )
        diseases = pd.Series(trials.get_constant("disease")).groupby(study_codes).first()
        disease_codes, names = pd.factorize(diseases)
        membership = (disease_codes == np.arange(len(names))[:, None]).astype(np.float64)
        correlation = study_rankings @ study_rankings.T
        np.fill_diagonal(correlation, 0)
        sums = membership @ correlation @ membership.T
        sizes = membership.sum(axis=1)
        within_disease = divide_or_nan(sums.diagonal(), sizes * (sizes - 1))
        between_diseases = divide_or_nan(
            sums.sum(axis=1) - sums.diagonal(), sizes * (sizes.sum() - sizes)
        )
        units = np.arange(len(names))
        estimates.add_mean(method, "study_agreement", within_disease, units)
        estimates.add_mean(method, "disease_specificity", within_disease - between_diseases, units)
    return estimates.to_frame()


def _standardise_ranks(trials: TrialRows) -> Matrix:
    """Return centred, unit-norm ranks of shape (n_trials, n_common_sets).

    The dot product of two rows is their Spearman correlation.
    """
    codes, sets = pd.factorize(trials.results["set"], use_na_sentinel=False)
    is_common = np.bincount(codes, minlength=len(sets)) == len(trials)
    if is_common.sum() < 2:
        return np.full((len(trials), 1), np.nan)
    keep_mask = is_common[codes]
    column_indices = np.cumsum(is_common) - 1
    p_values = np.empty((len(trials), is_common.sum()))
    p_values[trials.codes[keep_mask], column_indices[codes[keep_mask]]] = get_sortable_p_values(
        trials.results
    )[keep_mask]
    centred_ranks = compute_average_ranks(p_values) - (p_values.shape[1] + 1) / 2
    return np.nan_to_num(
        divide_or_nan(centred_ranks, np.linalg.norm(centred_ranks, axis=1, keepdims=True))
    )


def _compute_pseudo_values(rankings: Matrix) -> Vector:
    """Return the jackknife pseudo-values of the mean correlation between distinct rows."""
    n = len(rankings)
    row_means = (rankings @ rankings.sum(axis=0) - (rankings**2).sum(axis=1)) / (n - 1)
    mean = row_means.mean()
    return row_means if n == 2 else mean + 2 * (n - 1) / (n - 2) * (row_means - mean)
