"""Power at a threshold estimated from an empirical null distribution."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchbench import register
from benchbench.evaluators.by_method import (
    EstimateTable,
    Resamples,
    compute_bootstrap_se,
    draw_unit_weights,
    iter_methods,
    select_sets,
    split_by_set,
)
from benchbench.evaluators.by_trial import Alpha, TrialRows, get_floats
from benchbench.evaluators.error_rates import power
from benchbench.model.arrays import Indices, Mask, Vector
from benchbench.model.errors import InputError
from benchbench.model.metric import Metric

_Keys = NDArray[np.uint64]


class _NullDistribution:
    """Weighted null values, and the position of each observed value among them. Low is extreme."""

    def __init__(self, null: Vector, null_trials: Indices, weights: Vector, observed: Vector):
        order = np.argsort(null)
        self.trials, self.weights = null_trials[order], weights[order]
        self.less = np.searchsorted(null[order], observed, side="left")
        self.less_equal = np.searchsorted(null[order], observed, side="right")

    def compute_masses(self, trial_weights: Vector) -> tuple[Vector, Vector, float]:
        """Return the null weight below and tied with each observed value, and the total."""
        cumulative_weights = np.zeros(self.weights.size + 1)
        np.cumsum(self.weights * trial_weights[self.trials], out=cumulative_weights[1:])
        less = cumulative_weights[self.less]
        return less, cumulative_weights[self.less_equal] - less, cumulative_weights[-1]


@dataclass(frozen=True)
class _BootstrapEstimate:
    value: float
    resampled_values: Vector
    unit_count: int

    @property
    def se(self) -> float:
        return compute_bootstrap_se(self.resampled_values, self.unit_count)

    def __sub__(self, other: _BootstrapEstimate) -> _BootstrapEstimate:
        unit_count = min(self.unit_count, other.unit_count)
        return _BootstrapEstimate(
            self.value - other.value, self.resampled_values - other.resampled_values, unit_count
        )


@register.evaluator(
    scope="group",
    needs=["p_value", "truth", "size", "role"],
    roles=["null"],
    gives=[
        Metric("power_at_equal_error", better="higher", is_share=True),
        Metric("nominal_power", better="higher", is_share=True, rewards_error=True),
        Metric("nominal_error", "type-I error on the null trials", "level", is_share=True),
        ("power_at_equal_error_difference", "other"),
    ],
)
def power_at_equal_error(
    results: pd.DataFrame,
    rng: np.random.Generator,
    alpha: Alpha = 0.05,
    resamples: Resamples = 400,
    weighting: Literal["trials", "studies"] = "trials",
) -> pd.DataFrame:
    """Estimate power at the threshold at which each method's observed type-I error is alpha.

    A method's p-values are compared with its own p-values on separate null trials, weighted to
    match the sizes of the enriched sets. Ties are broken at random and the expected result is
    reported, so the level is exact for discrete p-values too. `nominal_power` and `nominal_error`,
    on the same null sets, are also reported. Rows with `other` hold paired differences. The
    standard errors bootstrap both the null and the ordinary trials.

    alpha: the common level.
    resamples: the number of bootstrap resamples.
    weighting: `studies` gives each study the same weight however many trials it has.
    """
    keys = _draw_keys(rng, resamples)
    estimates = EstimateTable()
    powers = {}
    for method, rows in iter_methods(results):
        trials = TrialRows(rows)
        units = trials.units
        p_value, truth, size = (get_floats(rows, name) for name in ("p_value", "truth", "size"))
        is_null_trial = (rows["role"] == "null").to_numpy()
        is_tested = ~np.isnan(p_value)
        is_enriched = ~is_null_trial & (truth == 1)
        is_null = is_null_trial & (truth == 0) & is_tested
        weights = _compute_size_weights(size, is_null, is_enriched & is_tested)
        base_weights = np.ones(len(trials))
        if weighting == "studies":
            base_weights = _compute_study_weights(units, trials.count(is_enriched) > 0)
            base_weights += _compute_study_weights(units, trials.count(is_null) > 0)
        powers[method] = estimate = _estimate_calibrated_power(
            trials, p_value, is_enriched, is_null, weights, base_weights, alpha, keys
        )
        estimates.add(
            method, "power_at_equal_error", estimate.value, estimate.se, estimate.unit_count
        )
        nominal_power = np.where(trials.count(is_enriched) > 0, power(rows, alpha), np.nan)
        if weighting == "studies":
            nominal_power = _compute_ratio_pseudo_values(
                np.nan_to_num(nominal_power) * base_weights, ~np.isnan(nominal_power) * base_weights
            )
        estimates.add_mean(method, "nominal_power", nominal_power, units)
        null_weights = trials.sum(weights * is_null) * base_weights
        rejected_weights = trials.sum(weights * (is_null & (p_value < alpha))) * base_weights
        estimates.add_mean(
            method,
            "nominal_error",
            _compute_ratio_pseudo_values(rejected_weights, null_weights),
            units,
        )
    _add_differences(estimates, "power_at_equal_error", powers)
    return estimates.to_frame()


@register.evaluator(
    scope="group",
    needs=["set", "statistic", "null"],
    citation="Roder, Linstid and Oliveira (2019), BMC Bioinformatics 20:257",
    gives=[
        Metric(
            "pooled_null_power", "power against the pooled null", columns=("set",), is_share=True
        ),
        ("pooled_null_power_difference", "set", "other"),
    ],
)
def pooled_null_power(
    results: pd.DataFrame,
    rng: np.random.Generator,
    alpha: Alpha = 0.05,
    tail: Literal["same-sign", "absolute", "upper"] = "same-sign",
    resamples: Resamples = 400,
    sets: tuple[str, ...] = (),
) -> pd.DataFrame:
    """Compute each set's fraction of trials with p < alpha, against a null pooled over all trials.

    A few permutations per trial then suffice; the methods must set `keep_null`. The trials are
    assumed to have one null distribution, which is nearly true of subsamples of equal size. p = (b
    + 1) / (B + 1). The bootstrap standard error accounts for the pooling. Rows with `other` hold
    paired differences.

    alpha: the nominal level.
    tail: which null values count as at least as extreme; `same-sign` compares magnitudes among
        those of the observed sign.
    resamples: the number of bootstrap resamples.
    sets: the sets to report; by default, all.
    """
    keys = _draw_keys(rng, resamples)
    estimates = EstimateTable()
    for name, set_rows in split_by_set(select_sets(results[results["null"].notna()], sets), sets):
        powers = {
            method: _estimate_pooled_power(rows, alpha, tail, keys)
            for method, rows in iter_methods(set_rows)
        }
        for method, estimate in powers.items():
            estimates.add(
                method,
                "pooled_null_power",
                estimate.value,
                estimate.se,
                estimate.unit_count,
                set=name,
            )
        _add_differences(estimates, "pooled_null_power", powers, set=name)
    if (table := estimates.to_frame()).empty:
        raise InputError(
            "pooled_null_power found no null statistics. Set `keep_null` on the methods."
        )
    return table


def _add_differences(
    estimates: EstimateTable,
    metric: str,
    powers: Mapping[str, _BootstrapEstimate],
    **extra_columns: object,
) -> None:
    for method, other in permutations(powers, 2):
        difference = powers[method] - powers[other]
        name = f"{metric}_difference"
        estimates.add(
            method,
            name,
            difference.value,
            difference.se,
            difference.unit_count,
            **extra_columns,
            other=other,
        )


def _draw_keys(rng: np.random.Generator, n_resamples: int) -> _Keys:
    return rng.integers(2**64, size=n_resamples, dtype=np.uint64)


def _bootstrap_estimate(
    compute_estimate: Callable[[Vector], float], units: Indices, unit_count: int, keys: _Keys
) -> _BootstrapEstimate:
    """Bootstrap `compute_estimate`, which takes one weight per trial, with one resample per key."""
    resampled_values = np.array([compute_estimate(draw_unit_weights(units, key)) for key in keys])
    return _BootstrapEstimate(compute_estimate(np.ones(units.size)), resampled_values, unit_count)


def _compute_size_weights(size: Vector, is_null: Mask, is_enriched: Mask) -> Vector:
    """Return, for each row, the frequency of its size in enriched sets over that in null sets.

    A size that no null set has is mapped to the nearest size that one has.
    """
    if not (is_null.any() and is_enriched.any()):
        return np.ones(size.size)
    sizes = np.unique(size[is_null])
    size_indices = np.searchsorted((sizes[1:] + sizes[:-1]) / 2, size)
    enriched_counts, null_counts = (
        np.bincount(size_indices[mask], minlength=sizes.size) for mask in (is_enriched, is_null)
    )
    size_weights = enriched_counts / enriched_counts.sum() / (null_counts / null_counts.sum())
    return size_weights[size_indices]


def _compute_study_weights(units: Indices, is_used: Mask) -> Vector:
    """Return trial weights with mean 1 and equal sums by unit, or 0 where not `is_used`."""
    _, codes, counts = np.unique(units[is_used], return_inverse=True, return_counts=True)
    weights = np.zeros(units.size)
    weights[is_used] = codes.size / (counts.size * counts[codes])
    return weights


def _compute_ratio_pseudo_values(numerator: Vector, denominator: Vector) -> Vector:
    """Linearise sum(numerator) / sum(denominator) into values with its mean and standard error."""
    if not (is_used := denominator > 0).any():
        return np.full(numerator.size, np.nan)
    ratio = numerator.sum() / denominator.sum()
    return np.where(
        is_used, ratio + (numerator - ratio * denominator) / denominator[is_used].mean(), np.nan
    )


def _estimate_calibrated_power(
    trials: TrialRows,
    p_value: Vector,
    is_enriched: Mask,
    is_null: Mask,
    weights: Vector,
    base_weights: Vector,
    alpha: float,
    keys: _Keys,
) -> _BootstrapEstimate:
    if not (is_enriched.any() and is_null.any()):
        return _BootstrapEstimate(np.nan, np.full(keys.size, np.nan), 0)
    units = trials.units
    enriched_counts = trials.count(is_enriched)
    is_tested = is_enriched & ~np.isnan(p_value)
    trial_codes, set_weights = trials.codes[is_tested], weights[is_tested]
    null_distribution = _NullDistribution(
        p_value[is_null], trials.codes[is_null], weights[is_null], p_value[is_tested]
    )

    def compute_power(trial_weights: Vector) -> float:
        # Insert the set among the null sets, at a uniformly random position within its ties. Under
        # the null its weighted rank is uniform; compute the probability that it is below alpha.
        trial_weights = trial_weights * base_weights
        less, tied, total = null_distribution.compute_masses(trial_weights)
        probability = np.clip((alpha * (total + set_weights) - less) / (tied + set_weights), 0, 1)
        contributions = probability * trial_weights[trial_codes] / enriched_counts[trial_codes]
        return float(contributions.sum() / trial_weights[enriched_counts > 0].sum())

    unit_count = min(np.unique(units[trials.codes[mask]]).size for mask in (is_enriched, is_null))
    return _bootstrap_estimate(compute_power, units, unit_count, keys)


def _estimate_pooled_power(
    rows: pd.DataFrame, alpha: float, tail: str, keys: _Keys
) -> _BootstrapEstimate:
    trials = TrialRows(rows)
    units = trials.units
    null = np.concatenate(rows["null"].to_list())
    # Null statistics are stored in single precision; match it so that ties are preserved.
    observed = get_floats(rows, "statistic").astype(null.dtype)
    null_trials = np.repeat(trials.codes, [len(null_values) for null_values in rows["null"]])
    if tail == "same-sign":
        sides = [(observed >= 0, null >= 0), (observed < 0, null < 0)]
    else:
        sides = [(~np.isnan(observed), ~np.isnan(null))]
    if tail != "upper":
        observed, null = abs(observed), abs(null)
    ones = np.ones(null.size)
    distributions = [
        (
            trials.codes[observed_mask],
            _NullDistribution(
                -null[null_mask], null_trials[null_mask], ones[null_mask], -observed[observed_mask]
            ),
        )
        for observed_mask, null_mask in sides
    ]

    def compute_power(trial_weights: Vector) -> float:
        rejected_weight = 0.0
        for trial_codes, distribution in distributions:
            more_extreme, tied, total = distribution.compute_masses(trial_weights)
            rejected_weight += trial_weights[trial_codes][
                (more_extreme + tied + 1) / (total + 1) < alpha
            ].sum()
        return float(rejected_weight / trial_weights.sum())

    return _bootstrap_estimate(compute_power, units, np.unique(units).size, keys)
