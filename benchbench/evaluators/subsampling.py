"""Reproducibility of a method's detections in subsamples of a dataset."""

import zlib

import numpy as np
import pandas as pd

from benchbench import register
from benchbench.evaluators.by_method import EstimateTable, Resamples, iter_methods
from benchbench.evaluators.by_trial import Alpha, TrialRows, divide_or_nan, get_floats
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.errors import InputError
from benchbench.model.metric import Metric
from benchbench.resampling.standard_errors import compute_clustered_mean

_RAHMATALLAH = "Rahmatallah, Emmert-Streib and Glazko (2016), Brief Bioinform 17:393"


@register.evaluator(
    scope="group",
    needs=["set", "p_value", "role", "origin"],
    roles=["full"],
    citation=_RAHMATALLAH,
    gives=[
        Metric("subsample_tpr", "TPR in subsamples", "higher", is_share=True, rewards_error=True),
        Metric("subsample_fpr", "FPR in subsamples", "lower", is_share=True),
        Metric("subsample_detected", "sets detected in a subsample"),
    ],
)
def subsample_rates(results: pd.DataFrame, alpha: Alpha = 0.05) -> pd.DataFrame:
    """Compute TPR and FPR in subsamples, taking the method's detections on the full data as truth.

    `subsample_tpr` is the fraction of those sets that a subsample detects; an untested one is a
    false negative. `subsample_fpr` is the fraction of its other tested sets that it detects, and
    `subsample_detected` counts all its detections. This measures consistency, not correctness: a
    method that always detects the same wrong sets has a perfect score.

    alpha: a set is detected if p < alpha.
    """
    estimates = EstimateTable()
    for method, rows in iter_methods(results):
        set_codes, sets = pd.factorize(rows["set"], use_na_sentinel=False)
        origins, unique_origins = pd.factorize(rows["origin"])
        keys = origins * len(sets) + set_codes
        p_value = get_floats(rows, "p_value")
        is_full = (rows["role"] == "full").to_numpy()
        if np.unique(keys[is_full]).size < is_full.sum():
            raise InputError(
                "subsample_rates found several trials with the role 'full' for one dataset. Make "
                "`subsample` the only step of `protocol` that repeats."
            )
        is_reference = is_full & (p_value < alpha)
        counts = np.bincount(origins[is_reference], minlength=len(unique_origins)).astype(
            np.float64
        )
        counts[np.bincount(origins[is_full], minlength=len(unique_origins)) == 0] = np.nan

        trials = TrialRows(rows[~is_full])
        reference_counts = counts[unique_origins.get_indexer(trials.get_constant("origin"))]
        is_true = np.isin(keys[~is_full], keys[is_reference])
        is_rejected = p_value[~is_full] < alpha
        is_tested = ~np.isnan(p_value[~is_full])
        fpr = np.where(
            np.isnan(reference_counts),
            np.nan,
            trials.compute_fraction(is_rejected, is_tested & ~is_true),
        )
        units = trials.units
        tpr = divide_or_nan(trials.count(is_rejected & is_true), reference_counts)
        estimates.add_mean(method, "subsample_tpr", tpr, units)
        estimates.add_mean(method, "subsample_fpr", fpr, units)
        estimates.add_mean(method, "subsample_detected", trials.count(is_rejected), units)
    return estimates.to_frame()


@register.evaluator(
    scope="group",
    needs=["set", "p_value", "origin"],
    citation=_RAHMATALLAH,
    gives=[
        Metric("ccds", "CCDS", "lower", columns=("b",), is_share=True),
        Metric(
            "recurrent_share",
            "share of detections that recur",
            "higher",
            is_share=True,
            rewards_error=True,
        ),
        "always_detected",
        "detections",
        ("sets_detected", "b"),
    ],
)
def ccds(
    results: pd.DataFrame,
    rng: np.random.Generator,
    alpha: Alpha = 0.05,
    most: Alpha = 0.95,
    resamples: Resamples = 200,
) -> pd.DataFrame:
    """Compute the cumulative fraction of detections from sets detected in at most b subsamples.

    If s_k sets are detected in exactly k subsamples, Q = sum of k s_k and CCDS(b) = sum of k s_k
    over k <= b, / Q. A lower curve is more robust. Rows with `b` hold `ccds` and `sets_detected`
    (s_b). The summary metrics are `recurrent_share`, the fraction of detections from recurrent
    sets; `always_detected`; and `detections` (Q). For a single dataset, standard errors bootstrap
    the subsamples; several datasets are averaged, and are the sampling units.

    alpha: a set is detected if p < alpha.
    most: a set is recurrent if it is detected in at least this fraction of the subsamples.
    resamples: the number of bootstrap resamples.
    """
    seed = int(rng.integers(2**63))
    estimates = EstimateTable()
    for method, rows in iter_methods(results):
        matrices = [
            _build_detection_matrix(origin_rows, alpha)
            for _, origin_rows in rows.groupby("origin", observed=True)
        ]
        max_count = max(len(matrix) for matrix in matrices)
        values = np.array(
            [_compute_ccds(matrix.sum(axis=0), len(matrix), max_count, most) for matrix in matrices]
        )
        if len(matrices) > 1:
            summaries = [
                compute_clustered_mean(column, np.arange(len(matrices))) for column in values.T
            ]
        else:
            method_rng = np.random.default_rng([seed, zlib.crc32(method.encode())])
            weights = method_rng.multinomial(
                max_count, np.full(max_count, 1 / max_count), size=resamples
            )
            resampled_values = pd.DataFrame(
                [
                    _compute_ccds(counts, max_count, max_count, most)
                    for counts in weights @ matrices[0]
                ]
            )
            standard_errors = (
                resampled_values.std() if max_count > 1 else np.full(values.size, np.nan)
            )
            summaries = [
                (*pair, max_count) for pair in zip(values[0], standard_errors, strict=True)
            ]
        labels: list[tuple[str, dict[str, int]]] = [
            *((metric, {}) for metric in ("recurrent_share", "always_detected", "detections")),
            *(("ccds", {"b": b}) for b in range(1, max_count + 1)),
            *(("sets_detected", {"b": b}) for b in range(1, max_count + 1)),
        ]
        for (metric, extra_columns), summary in zip(labels, summaries, strict=True):
            estimates.add(method, metric, *summary, **extra_columns)
    return estimates.to_frame()


def _build_detection_matrix(rows: pd.DataFrame, alpha: float) -> Matrix:
    """Return a 0/1 matrix of shape (n_trials, n_sets), over the sets detected at least once."""
    trials = TrialRows(rows)
    is_rejected = get_floats(rows, "p_value") < alpha
    codes, sets = pd.factorize(rows["set"][is_rejected])
    matrix = np.zeros((len(trials), len(sets)))
    matrix[trials.codes[is_rejected], codes] = 1.0
    return matrix


def _compute_ccds(
    detection_counts: Vector, subsample_count: int, max_count: int, min_fraction: float
) -> Vector:
    """Return the three summary metrics, then CCDS(b) and s_b for b from 1 to `max_count`."""
    histogram = np.bincount(detection_counts.astype(np.int64), minlength=max_count + 1)
    set_counts: Indices = histogram[1:]
    k = np.arange(1, max_count + 1)
    detections = k * set_counts
    total = detections.sum()
    recurrent_fraction = divide_or_nan(detections[k / subsample_count >= min_fraction].sum(), total)
    return np.hstack(
        [
            recurrent_fraction,
            set_counts[subsample_count - 1],
            total,
            divide_or_nan(detections.cumsum(), total),
            set_counts,
        ]
    )
