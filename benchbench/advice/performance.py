"""Type I error, FDR and power of each method, estimated from the trials on a study."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from benchbench.engine.evaluate.rules import Estimate
from benchbench.model.results import DEFAULT_ALPHA

EFFECT_PATTERNS = {"up": "all up", "both": "up and down", "few": "in few genes"}
# The null scenarios, by the protocol step that generates them.
NULL_SCENARIOS = {
    "shuffle": "shuffles",
    "change_background": "changed background",
    "scramble_sets": "random sets",
}


@dataclass(frozen=True)
class ProportionEstimate(Estimate):
    """A proportion. For an error rate, `test_count` is the number of tests behind it."""

    test_count: float = np.nan

    def compute_interval(self, alpha: float = DEFAULT_ALPHA) -> tuple[float, float]:
        low, high = super().compute_interval(alpha)
        # With few rejections the standard error is unreliable, so the upper limit is at least the
        # Clopper-Pearson limit for independent tests.
        rejection_count = self.value * self.test_count
        high = np.fmax(
            high,
            special.betaincinv(
                rejection_count + 1, self.test_count - rejection_count, 1 - alpha / 2
            ),
        )
        return float(np.clip(low, 0, 1)), float(np.clip(high, 0, 1))


@dataclass(frozen=True)
class TrialPlan:
    """The sizes of a study and of the trials to run on it.

    Attributes
    ----------
    distinct_permutation_count
        Number of distinct label permutations that the design allows; 0 beyond two groups.
    spike_in_count
        Number of trials for each effect pattern.
    effect_size
        Initial spiked-in change, in residual standard deviations of each gene.
    subsample_count
        Number of split-half trials; 0 if the study is too small to split.
    """

    design_description: str
    residual_df: int
    gene_count: int
    set_count: int
    distinct_permutation_count: int
    null_dataset_count: int
    spike_in_count: int
    effect_size: float
    subsample_count: int
    permutations: int


@dataclass(frozen=True, eq=False)
class MethodPerformance:
    """Performance of one method in the trials.

    Attributes
    ----------
    null_hypothesis
        `competitive` or `self-contained`.
    null_error_rates
        For each null scenario that was run, trials × (`type1_error`, `observed_fdr`).
    detection_rates
        Spike-in trials × `EFFECT_PATTERNS`: the fraction of spiked-in sets with FDR < 0.05.
    tested_set_count
        Mean number of sets tested in a null dataset.
    effect_size
        The spiked-in change behind its power, in residual standard deviations of each gene.
    nominal_power
        Mean fraction of spiked-in sets with p < 0.05.
    random_discovery_rate
        For a self-contained test, the fraction of random sets with FDR < 0.05 on the true labels.
    is_rotated
        Whether the null datasets are rotations rather than label permutations.
    inapplicable_reason
        Why the method does not apply to the study, or "".
    failure_message
        Why some trials have no result, or "".
    """

    label: str
    null_hypothesis: str
    null_error_rates: Mapping[str, pd.DataFrame]
    detection_rates: pd.DataFrame
    tested_set_count: float
    stability: float = np.nan
    effect_size: float = np.nan
    nominal_power: float = np.nan
    random_discovery_rate: float = np.nan
    is_rotated: bool = False
    assumes_independence: bool = False
    is_directional: bool = True
    inapplicable_reason: str = ""
    failure_message: str = ""

    @cached_property
    def rates(self) -> dict[tuple[str, str], Estimate]:
        """Error rates by (scenario, metric), with the trial as the sampling unit."""
        return {
            (null, metric): ProportionEstimate(*astuple(average_columns(trials[[metric]])))
            for null, trials in self.null_error_rates.items()
            for metric in trials
        } | {("shuffle", "type1_error"): self.type1_error}

    @cached_property
    def type1_error(self) -> Estimate:
        """The fraction of sets rejected under label permutation."""
        rate = average_columns(self.null_error_rates["shuffle"][["type1_error"]])
        return ProportionEstimate(rate.value, rate.se, rate.n, rate.n * self.tested_set_count)

    @cached_property
    def power(self) -> Estimate:
        return ProportionEstimate(*astuple(average_columns(self.detection_rates)))

    def estimate_power(self, pattern: str) -> Estimate:
        return ProportionEstimate(*astuple(average_columns(self.detection_rates[[pattern]])))


def average_columns(trials: pd.DataFrame) -> Estimate:
    """Return the mean of the column means. Only within-column variance enters its error."""
    counts = trials.count().to_numpy()
    if counts.min() < 2:
        return Estimate()
    se = float(np.sqrt((trials.var().to_numpy() / counts).sum()) / counts.size)
    return Estimate(float(trials.mean().mean()), se, int((counts - 1).sum()) + 1)
