"""Check that results are invariant to reordering the data and to swapping the groups."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from benchbench.checks.datasets import has_effect, remove_ties, simulate_effect_trial
from benchbench.checks.harness import MethodHarness, MethodOutput
from benchbench.checks.report import CheckOutcome
from benchbench.model.arrays import Mask, Vector
from benchbench.model.design import Design
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.model.trial import Trial

_SEED_COUNT = 10
_FAMILYWISE_ALPHA = 1e-4  # per comparison, over all its sets


def check_order_invariance(harness: MethodHarness) -> CheckOutcome:
    """Pass the method reordered data directly, since a run's hash order would hide a dependence."""
    rng = np.random.default_rng(0)
    scale, remark = harness.data_kinds[0].scale, ""
    for data_kind in (kind for kind in harness.data_kinds if kind.scale == scale):
        trial = remove_ties(simulate_effect_trial(data_kind))
        data = trial.data
        reordered_trials = {
            "genes": trial.take_genes(rng.permutation(data.n_genes)),
            "samples": replace(trial, data=data.take_samples(rng.permutation(data.n_samples))),
            "sets": trial.take_sets(rng.permutation(len(trial.sets))),
        }
        baseline = _Baseline(harness, trial)
        for axis, transformed_trial in reordered_trials.items():
            output = harness.run_method(transformed_trial)
            change = baseline.describe_statistic_change(output) or baseline.describe_p_value_change(
                transformed_trial, output
            )
            summary = f"On {data_kind} without ties, another order of the {axis} changes {change}."
            if change and axis == harness.method.tags.uses_order:
                remark = remark or f"{summary} It declares this, and a run's hash order fixes it."
            elif change:
                return "failed", (
                    f"{summary} Look for a use of position, such as taking the first samples for "
                    "controls, pairing samples without `blocks`, or returning sets in another "
                    "order than that of `sets.names`. If the method is defined that way, declare "
                    "`uses_order`."
                )
    if remark:
        return "reported", remark
    return "passed", "The order of genes, samples and sets does not matter."


def check_group_swap(harness: MethodHarness) -> CheckOutcome:
    for data_kind in harness.data_kinds:
        trial = simulate_effect_trial(data_kind)
        design = trial.data.require_design()
        swapped_trial = replace(
            trial, data=replace(trial.data, design=Design(~design.case, design.blocks))
        )
        baseline = _Baseline(harness, trial)
        output = harness.run_method(swapped_trial)
        if change := baseline.describe_p_value_change(swapped_trial, output):
            return "failed", (
                f"On {data_kind}, swapping cases and controls changes {change}. The test is "
                "probably one-sided: count both tails, or double the smaller."
            )
        original_output = baseline.output
        is_significant = (original_output.p_value <= DEFAULT_ALPHA) & (
            output.p_value <= DEFAULT_ALPHA
        )
        # A stochastic method may give a null set opposite directions in two runs.
        is_significant &= has_effect(trial, original_output.names)
        is_unflipped = is_significant & (original_output.direction != -output.direction)
        if is_unflipped.any():
            return "failed", (
                f"On {data_kind}, swapping cases and controls does not flip the direction of "
                f"{original_output.names[is_unflipped][0]}. Return a signed statistic or "
                "`direction`, or declare `directional=False`."
            )
    return "passed", "Swapping cases and controls preserves p-values and flips any direction."


class _Baseline:
    """A method's outputs on one trial, for comparison with its outputs on a transformed trial."""

    def __init__(self, harness: MethodHarness, trial: Trial) -> None:
        self._harness = harness
        self._trial = trial
        self._outputs = [harness.run_method(trial, seed) for seed in range(2)]
        self.output = self._outputs[0]

    def describe_statistic_change(self, output: MethodOutput) -> str:
        baseline_values = self.output.statistic
        if _is_different(baseline_values, self._outputs[1].statistic).any():
            return ""
        return self._describe_largest_change(
            "statistic",
            baseline_values,
            output.statistic,
            _is_different(baseline_values, output.statistic),
        )

    def describe_p_value_change(self, transformed_trial: Trial, output: MethodOutput) -> str:
        """Compare p-values directly, or by their means over seeds if they depend on the seed."""
        baseline_values, run_method = self.output.p_value, self._harness.run_method
        is_changed = _is_different(baseline_values, output.p_value)
        if not (
            is_changed.any() and _is_different(baseline_values, self._outputs[1].p_value).any()
        ):
            return self._describe_largest_change(
                "p-value", baseline_values, output.p_value, is_changed
            )
        self._outputs += [
            run_method(self._trial, seed) for seed in range(len(self._outputs), _SEED_COUNT)
        ]
        before = np.array([baseline_output.p_value for baseline_output in self._outputs])
        after = np.array(
            [
                run_method(transformed_trial, _SEED_COUNT + seed).p_value
                for seed in range(_SEED_COUNT)
            ]
        )
        standard_error = np.sqrt(
            (before.var(axis=0, ddof=1) + after.var(axis=0, ddof=1)) / _SEED_COUNT
        )
        critical_value = -stdtrit(2 * _SEED_COUNT - 2, _FAMILYWISE_ALPHA / 2 / baseline_values.size)
        # Resampling p-values are discrete, so those of all seeds can agree by chance.
        step = 2 / (self._harness.method.n_resamples + 1)
        means = before.mean(axis=0), after.mean(axis=0)
        is_changed = abs(means[0] - means[1]) > critical_value * standard_error + step
        return self._describe_largest_change(
            f"p-value (the mean over {_SEED_COUNT} seeds)", *means, is_changed
        )

    def _describe_largest_change(
        self, quantity: str, before: Vector, after: Vector, is_changed: Mask
    ) -> str:
        if not is_changed.any():
            return ""
        index = np.argmax(np.where(is_changed, abs(before - after), -1))
        name = self.output.names[index]
        return f"the {quantity} of {name} from {before[index]:.6g} to {after[index]:.6g}"


def _is_different(first: Vector, second: Vector) -> Mask:
    """Return a mask of differences beyond single-precision or convergence error."""
    return ~np.isclose(first, second, rtol=1e-4, atol=1e-6, equal_nan=True)
