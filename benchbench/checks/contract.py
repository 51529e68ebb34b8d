"""Check that a method returns valid output, is reproducible and does not modify its inputs."""

import pickle
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.checks.datasets import simulate_effect_trial, simulate_null_trial
from benchbench.checks.harness import MethodHarness, MethodOutput, MethodRunError
from benchbench.checks.report import CheckOutcome
from benchbench.model.results import SetResult
from benchbench.model.trial import Trial
from benchbench.plugins.plugin import ConfiguredPlugin

# The inputs that all methods of a run share.
_SHARED_INPUTS = (
    "expression",
    "sets",
    "data",
    "design",
    "blocks",
    "weights",
    "fit",
    "ranking",
    "significance",
)
_READ_ONLY_PATTERN = re.compile("read-?only", re.IGNORECASE)
_COPY_HINT = (
    "All methods of a run share the same arrays. Work on a copy: `x = expression.copy()`, or "
    "`x = x - y` in place of `x -= y`."
)


def iter_output_problems(output: MethodOutput) -> Iterator[str]:
    """Yield a description of each defect that makes an output invalid on any data."""
    if (output.p_value == 0).any():
        yield (
            f"{output.names[output.p_value == 0][0]} has a p-value of 0. If b of B resamples are "
            "as extreme, use (b + 1) / (B + 1); clip an underflow to `np.finfo(float).tiny`."
        )
    is_unexplained = np.isnan(output.p_value) & np.isin(output.notes, ["", SetResult.untested])
    if is_unexplained.any():
        yield (
            f"{output.names[is_unexplained][0]} has a p-value of NaN and no reason. Give one, as "
            '`SetResult(p_value, untested="why")`.'
        )
    for warning in output.warnings[:1]:
        yield f"{warning}. Handle that case, or raise NotApplicableError with the reason."


def check_output(harness: MethodHarness) -> CheckOutcome:
    try:
        data_kinds = harness.data_kinds
    except MethodRunError as error:
        if _READ_ONLY_PATTERN.search(str(error)):
            return "skipped", "It raises an error when it writes to its input: see `input`."
        raise
    for data_kind in data_kinds:
        for trial in (simulate_effect_trial(data_kind), simulate_null_trial(data_kind)):
            output = harness.run_method(trial)
            if problem := next(iter_output_problems(output), None):
                return "failed", f"On {data_kind}: {problem}"
            if not output.tested_p_values.size:
                return "failed", f"On {data_kind}, no set has a p-value: {output.notes[0]}."
    return "passed", f"P-values are in (0, 1] on {', '.join(map(str, data_kinds))}."


def check_input_unchanged(harness: MethodHarness) -> CheckOutcome:
    try:
        data_kinds = harness.data_kinds
    except MethodRunError as error:
        return "failed", (
            f"{error}\nThis error means that the method, or a library that it calls, writes to an "
            f"input or requires a writeable array. {_COPY_HINT}"
        )
    detector = _MutationDetector(harness.method.plugin, harness.method.configured.options)
    detecting_harness = replace(harness, method=replace(harness.method, configured=detector))
    for data_kind in data_kinds:
        detecting_harness.run_method(simulate_effect_trial(data_kind))
        if detector.mutated_inputs:
            names = ", ".join(f"`{name}`" for name in sorted(detector.mutated_inputs))
            return "failed", f"On {data_kind}, it changed {names}. {_COPY_HINT}"
    return "passed", "It does not modify its inputs."


def check_reproducibility(harness: MethodHarness) -> CheckOutcome:
    hint = "Take `rng` as an argument and draw only from that, or seed a library from it."
    for data_kind in harness.data_kinds:
        first_output, first_states = _run_with_global_seed(
            harness, simulate_null_trial(data_kind), 1
        )
        harness.run_method(simulate_effect_trial(data_kind), seed=1)
        second_output, second_states = _run_with_global_seed(
            harness, simulate_null_trial(data_kind), 2
        )
        # A method that seeds a global generator itself leaves the same state both times.
        for name in first_states.keys() & second_states.keys():
            if first_states[name] != second_states[name]:
                return "failed", (
                    f"On {data_kind}, it draws from the global state of `{name}`, which a run's "
                    f"seed does not set. {hint}"
                )
        if not all(
            np.allclose(
                getattr(first_output, name), getattr(second_output, name), 1e-9, 0, equal_nan=True
            )
            for name in ("p_value", "statistic", "direction")
        ):
            return "failed", (
                f"On {data_kind}, two runs with the same data and seed differ. It has an unseeded "
                f"generator, or keeps state between runs. {hint}"
            )
    return "passed", "The same seed gives the same result."


@dataclass(frozen=True, eq=False)
class _MutationDetector(ConfiguredPlugin):
    """Record the inputs that a plugin modifies, which it can do by making them writeable."""

    mutated_inputs: set[str] = field(default_factory=set)

    def call(self, inputs: Mapping[str, Any], role: str = "main") -> Any:
        snapshots = [
            (name, array, array.tobytes())
            for name in _SHARED_INPUTS
            if self.plugin.requests_input(name, role=role)
            for array in _iter_arrays(inputs[name])
        ]
        result = super().call(inputs, role)
        self.mutated_inputs.update(
            name for name, array, original_bytes in snapshots if array.tobytes() != original_bytes
        )
        return result


def _iter_arrays(value: Any) -> Iterator[NDArray[Any]]:
    if isinstance(value, np.ndarray):
        yield value
    elif is_dataclass(value):
        for part in vars(value).values():
            yield from _iter_arrays(part)


def _run_with_global_seed(
    harness: MethodHarness, trial: Trial, seed: int
) -> tuple[MethodOutput, dict[str, bytes]]:
    """Return the output, and the new state of each global generator that the method advanced."""
    generators: dict[str, tuple[Any, Any, Any]] = {
        "np.random": (np.random.seed, np.random.get_state, np.random.set_state),
        "random": (random.seed, random.getstate, random.setstate),
    }
    original_states, seeded_states = {}, {}
    for name, (set_seed, get_state, _) in generators.items():
        original_states[name] = get_state()
        set_seed(seed)
        seeded_states[name] = pickle.dumps(get_state())
    try:
        output = harness.run_method(trial)
        final_states = {
            name: pickle.dumps(get_state()) for name, (_, get_state, _) in generators.items()
        }
    finally:
        for name, (_, _, set_state) in generators.items():
            set_state(original_states[name])
    return output, {
        name: state for name, state in final_states.items() if state != seeded_states[name]
    }
