"""Estimates that weight studies equally, with jackknife standard errors over studies.

The study of a trial is its `unit`. Unlike a clustered standard error, the jackknife also covers
the variability of the studies that serve as references for the others.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from benchbench.evaluators.by_method import EstimateTable
from benchbench.evaluators.by_trial import TrialRows, divide_or_nan
from benchbench.model.arrays import Indices, Mask, Matrix, Vector


@dataclass(frozen=True)
class JackknifeEstimate:
    """An estimate with its leave-one-study-out values.

    is_used: for each study, whether it contributes, with its own trials or as a reference.
    study_count: the number of studies that contribute their own trials.
    """

    value: float
    leave_one_out: Vector
    is_used: Mask
    study_count: int

    @property
    def se(self) -> float:
        values = self.leave_one_out[self.is_used]
        return float(np.sqrt((values.size - 1) * values.var())) if self.study_count > 1 else np.nan

    def __sub__(self, other: JackknifeEstimate) -> JackknifeEstimate:
        return JackknifeEstimate(
            self.value - other.value,
            self.leave_one_out - other.leave_one_out,
            self.is_used | other.is_used,
            min(self.study_count, other.study_count),
        )


def average_by_code(
    values: Matrix, codes: Indices, code_count: int, weights: Vector | None = None
) -> Matrix:
    """Return the weighted mean of the rows of each code, by column and ignoring NaN."""
    from scipy.sparse import csr_array

    weights = np.ones(codes.size) if weights is None else weights
    membership = csr_array((weights, (codes, np.arange(codes.size))), (code_count, codes.size))
    return divide_or_nan(membership @ np.nan_to_num(values), membership @ (1.0 - np.isnan(values)))


class Studies:
    """The studies of one setting, numbered identically for all methods."""

    def __init__(self, results: pd.DataFrame) -> None:
        self._units = np.sort(results["unit"].unique())

    def __len__(self) -> int:
        return self._units.size

    def get_codes(self, trials: TrialRows) -> Indices:
        return np.searchsorted(self._units, trials.units)

    def estimate_mean(self, trials: TrialRows, values: Vector) -> JackknifeEstimate:
        """Average one value per trial within studies, and then over studies."""
        columns = np.broadcast_to(values[:, None], (values.size, len(self) + 1))
        return self._estimate(trials, columns, np.zeros(len(self), dtype=bool))

    def estimate_ratio(
        self, trials: TrialRows, numerators: Vector, denominators: Vector
    ) -> JackknifeEstimate:
        """Divide two results of `estimate_mean`."""
        top, bottom = (self.estimate_mean(trials, values) for values in (numerators, denominators))
        value = top.value / bottom.value if bottom.value else np.nan
        leave_one_out = divide_or_nan(top.leave_one_out, bottom.leave_one_out)
        return JackknifeEstimate(value, leave_one_out, top.is_used, top.study_count)

    def estimate_against_references(
        self, trials: TrialRows, scores: Matrix, trial_codes: Indices, weights: Vector
    ) -> JackknifeEstimate:
        """Average comparisons with reference trials.

        `scores` has shape (n_rows, n_trials), and is NaN where a trial is no reference for a row.
        A row belongs to the trial `trial_codes[row]`, within which it has the weight
        `weights[row]`. Reference studies are weighted equally too.
        """
        by_study = average_by_code(scores.T, self.get_codes(trials), len(self)).T
        is_reference = ~np.isnan(by_study)
        # The last column omits no study.
        sums, counts = (
            terms.sum(axis=1, keepdims=True) - np.pad(terms, ((0, 0), (0, 1)))
            for terms in (np.nan_to_num(by_study), is_reference.astype(np.int64))
        )
        columns = average_by_code(divide_or_nan(sums, counts), trial_codes, len(trials), weights)
        return self._estimate(trials, columns, is_reference.any(axis=0))

    def _estimate(
        self, trials: TrialRows, columns: Matrix, is_reference: Mask
    ) -> JackknifeEstimate:
        """Column `k` has each trial's value without the references of study `k`."""
        means = average_by_code(columns, self.get_codes(trials), len(self))
        has_value = ~np.isnan(means[:, -1])
        np.fill_diagonal(means, np.nan)
        estimates = divide_or_nan(np.nansum(means, axis=0), (~np.isnan(means)).sum(axis=0))
        return JackknifeEstimate(
            float(estimates[-1]), estimates[:-1], has_value | is_reference, int(has_value.sum())
        )


def tabulate_estimates(
    estimates: Mapping[str, Mapping[str, JackknifeEstimate]], paired_metrics: list[str]
) -> pd.DataFrame:
    """Return the rows of `estimates[method][metric]`, and the differences of `paired_metrics`."""
    table = EstimateTable()
    for method, by_metric in estimates.items():
        for metric, estimate in by_metric.items():
            table.add(method, metric, estimate.value, estimate.se, estimate.study_count)
    for metric in paired_metrics:
        for method, other in permutations(estimates, 2):
            difference = estimates[method][metric] - estimates[other][metric]
            summary = difference.value, difference.se, difference.study_count
            table.add(method, f"{metric}_difference", *summary, other=other)
    return table.to_frame()


def build_set_matrix(trials: TrialRows, values: Vector | Mask) -> Matrix:
    """Return row values as a matrix of shape (n_trials, n_sets), NaN where a trial lacks a set."""
    set_codes, sets = pd.factorize(trials.results["set"], use_na_sentinel=False)
    matrix = np.full((len(trials), len(sets)), np.nan)
    matrix[trials.codes, set_codes] = values
    return matrix


def match_trials(trials: TrialRows, column: str, if_missing: bool) -> Mask:
    """Return whether two trials have the same text in `column`, with shape (n_trials, n_trials).

    A pair in which either text is empty or absent gets `if_missing`.
    """
    if column not in trials.results:
        return np.full((len(trials), len(trials)), if_missing)
    codes = pd.factorize(pd.Series(trials.get_constant(column), dtype=object).replace("", None))[0]
    return np.where(np.minimum.outer(codes, codes) < 0, if_missing, codes[:, None] == codes)
