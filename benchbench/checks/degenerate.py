"""Check the handling of degenerate input, and that ties produce no discoveries."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import bdtrc

from benchbench.checks.contract import iter_output_problems
from benchbench.checks.datasets import (
    DataKind,
    replace_values,
    simulate_null_trial,
    simulate_sparse_trial,
)
from benchbench.checks.error_rates import estimate_error_rate, format_rate, is_rate_inflated
from benchbench.checks.harness import MethodHarness, MethodRunError
from benchbench.checks.report import CheckOutcome
from benchbench.model.arrays import Vector
from benchbench.model.dataset import Scale
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.model.trial import Trial

_FAMILYWISE_ALPHA = 1e-4
_EXCESS_PERMUTATIONS = 1000
_TIE_HINT = (
    "Give tied values their average rank, and count a permuted statistic that equals the observed "
    "one as extreme."
)


def check_degenerate_input(harness: MethodHarness) -> CheckOutcome:
    problems: dict[str, str] = {}
    for data_kind in harness.data_kinds:
        cases = [(name, harness, trial) for name, trial in _iter_degenerate_trials(data_kind)]
        excess_harness = harness.with_permutations(_EXCESS_PERMUTATIONS)
        cases.append(
            (
                "more permutations than exist",
                excess_harness,
                simulate_null_trial(data_kind, samples=6),
            )
        )
        for name, case_harness, trial in cases:
            if problem := _find_problem(case_harness, trial, f"With {name} ({data_kind})"):
                problems.setdefault(problem, f"With {name} ({data_kind}): {problem}")
    if problems:
        return "failed", "\n".join(problems.values())
    return "passed", "Degenerate genes, sets and designs give a result or a stated reason."


def check_ties(harness: MethodHarness) -> CheckOutcome:
    remark = ""
    for scale in dict.fromkeys(kind.scale for kind in harness.data_kinds if not kind.paired):
        data_kind = DataKind(scale, paired=False)
        for name, trial in _iter_equal_group_trials(data_kind):
            try:
                p_values = harness.run_method(trial).tested_p_values
            except NotApplicableError, MethodRunError:
                continue  # reported by `check_degenerate_input`
            if _has_discovery(p_values):
                return "failed", (
                    f"With {name} ({data_kind}), {np.sum(p_values <= DEFAULT_ALPHA)} of "
                    f"{p_values.size} sets have p ≤ {DEFAULT_ALPHA}, and the minimum is "
                    f"{p_values.min():.2g}. {_TIE_HINT}"
                )
        try:
            hash_order_rate = estimate_error_rate(
                harness, partial(_simulate_hash_ordered_sparse_trial, scale)
            )
            input_order_rate = estimate_error_rate(harness, partial(simulate_sparse_trial, scale))
        except NotApplicableError, MethodRunError:
            continue
        if is_rate_inflated(hash_order_rate):
            return "failed", (
                f"On sparse, tied {data_kind} with no gene changed, "
                f"{format_rate(hash_order_rate)} of sets have p ≤ {DEFAULT_ALPHA}. {_TIE_HINT}"
            )
        if is_rate_inflated(input_order_rate):
            remark = (
                f"It breaks ties by position. On sparse {data_kind} with samples in group order, "
                f"{format_rate(hash_order_rate)} of null sets have p ≤ {DEFAULT_ALPHA}, but "
                f"{format_rate(input_order_rate)} with --keep-order."
            )
    return ("reported", remark) if remark else ("passed", "Ties produce no discoveries.")


def _find_problem(harness: MethodHarness, trial: Trial, context: str) -> str:
    """Describe what is wrong with the method's response to `trial`, or return an empty string."""
    try:
        return next(iter_output_problems(harness.run_method(trial, context=context)), "")
    except NotApplicableError as error:
        return "" if str(error) else "it raises NotApplicableError with no reason. Give one."
    except MethodRunError as error:
        return (
            f"{error}. Give a set that cannot be tested NaN and a reason, or raise "
            "NotApplicableError for the whole dataset."
        )


def _iter_degenerate_trials(data_kind: DataKind) -> Iterator[tuple[str, Trial]]:
    for name, constant in [("constant genes", 7.0), ("all-zero genes", 0.0)]:
        trial = simulate_null_trial(data_kind)
        values = trial.data.values.copy()
        first_set, second_set, third_set, *_ = trial.sets
        values[np.concatenate([first_set, second_set[::2], third_set[1:]])] = constant
        yield name, replace_values(trial, values)
    for name, size in [("one gene", 1), ("all genes", None), ("no measured gene", 0)]:
        trial = simulate_null_trial(data_kind)
        gene_count = trial.data.n_genes
        rows = [*trial.sets, np.arange(gene_count)[:size]]
        sets = GeneSets.from_rows([*trial.sets.names, f"the set of {name}"], rows, gene_count)
        yield f"a set of {name}", Trial(trial.data, sets)
    yield from _iter_equal_group_trials(data_kind)
    yield "sparse, tied values", _simulate_hash_ordered_sparse_trial(data_kind.scale, 0)
    yield "two samples a group", simulate_null_trial(data_kind, samples=4)


def _iter_equal_group_trials(data_kind: DataKind) -> Iterator[tuple[str, Trial]]:
    trial = simulate_null_trial(data_kind)
    yield "all values tied", replace_values(trial, np.full(trial.data.values.shape, 7.0))
    trial = simulate_null_trial(data_kind)
    values = trial.data.values.copy()
    design = trial.data.require_design()
    pair_order = np.arange(design.case.size) if design.blocks is None else np.argsort(design.blocks)
    is_case = design.case[pair_order]
    values[:, pair_order[is_case]] = values[:, pair_order[~is_case]]
    yield "cases that are copies of the controls", replace_values(trial, values)


def _simulate_hash_ordered_sparse_trial(scale: Scale, replicate: int) -> Trial:
    return simulate_sparse_trial(scale, replicate).reorder()


def _has_discovery(p_values: Vector) -> bool:
    """Return whether the count of small p-values, or their minimum, contradicts uniformity."""
    if not p_values.size:
        return False
    tail_probability = bdtrc(
        np.count_nonzero(p_values <= DEFAULT_ALPHA) - 1, p_values.size, DEFAULT_ALPHA
    )
    return bool(min(tail_probability, p_values.min() * p_values.size) < _FAMILYWISE_ALPHA)
