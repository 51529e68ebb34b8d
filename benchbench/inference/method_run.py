"""Run one method on one dataset. Benchmark runs, `enrich` and `check` all use this path."""

from annotationlib import Format
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_type_hints

import numpy as np

from benchbench.inference.applicability import (
    check_applicable,
    is_valid_without_permutations,
    suggest_methods,
)
from benchbench.inference.dataset_cache import DatasetCache, TransformedData
from benchbench.inference.inputs import PluginInputs
from benchbench.inference.method import Method
from benchbench.inference.permuted_statistic import run_statistic_method
from benchbench.inference.plugin_output import (
    as_set_result,
    expand_to_all_sets,
    validate_plugin_output,
)
from benchbench.inference.scoring import compute_scores
from benchbench.inference.seeding import RngFactory, memoize_rng
from benchbench.model.arrays import Ids, Mask
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import MIN_P_VALUE, Columns, SampleScores, SetResult, as_columns
from benchbench.plugins.input_providers import ANALYSIS_PROVIDERS, TEST_PROVIDERS
from benchbench.plugins.plugin import ConfiguredPlugin
from benchbench.plugins.process_state import restore_process_state
from benchbench.resampling.permutation import TooFewPermutationsError

_NO_GENES_NOTE = "none of its genes is measured and expressed"
_CONSTANT_GENES_NOTE = "none of its genes varies between samples"
_EMPTY_RESULT = SetResult(np.empty(0))


@dataclass(frozen=True, eq=False)
class MethodResult:
    """The validated output of one method run.

    by_set: whether `columns` has one row per set, in order. If not, an analysis defines the rows.
    transform: the transform applied to counts; empty if the input was not counts.
    at_floor: whether each p-value is the minimum attainable with the permutations drawn.
    by_gene: with `details`, the method's gene-level columns, with the ids in the column `gene`.
    notes: the method's remarks on the whole result.
    """

    columns: Columns
    by_set: bool
    transform: str
    at_floor: Mask | None = None
    by_gene: Columns = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@restore_process_state()
def run_method(
    method: Method,
    cache: DatasetCache,
    rng_factory: RngFactory,
    parts: Mapping[str, Dataset] | None = None,
    null_rng_factory: RngFactory | None = None,
) -> MethodResult:
    """Test the sets, or score and analyse them. The column `note` explains missing p-values.

    null_rng_factory: for `shared_null`, a factory that is seeded identically for all trials that
        share the null distribution.
    """
    check_applicable(method, cache.data, cache.sets)
    method = method.with_universe(cache.data.universe)
    if method.annotated_only and parts and cache.sets.members.size:
        parts = {name: part.take_genes(cache.sets.frequencies > 0) for name, part in parts.items()}
    cache = cache.apply_settings(method)
    rng_factory = memoize_rng(rng_factory)
    if method.analysis is not None:
        return _run_analysis(method, method.analysis, cache, rng_factory, parts or {})
    transformed = cache.get_transformed_data(
        method.transform, blind=False, voom_span=method.voom_span
    )
    notes = cache.get_or_compute(
        ("notes", method.tags.null, transformed.sets),
        lambda: _describe_untestable_sets(method, cache, transformed.sets),
    )
    is_testable = notes == ""
    sets = cache.select_sets(transformed.sets, is_testable)
    result = _EMPTY_RESULT
    if len(sets):
        inputs = PluginInputs(TEST_PROVIDERS, method, transformed, sets, rng_factory)
        result = _run_test(inputs, cache, null_rng_factory)
    at_floor = None
    if result.at_floor is not None:
        at_floor = expand_to_all_sets(result.at_floor, is_testable) == 1
    by_gene: Columns = {}
    if method.details and result.by_gene:
        with validate_plugin_output(method.plugin, sets.names):
            by_gene = as_columns(result.by_gene, sets.n_genes) | {"gene": transformed.data.genes}
    columns = _build_columns(result, notes, is_testable, method, cache.data)
    return MethodResult(columns, True, transformed.transform, at_floor, by_gene, (*result.notes,))


def _run_test(
    inputs: PluginInputs, cache: DatasetCache, null_rng_factory: RngFactory | None
) -> SetResult:
    method, names = inputs.method, inputs.sets.names
    try:
        with validate_plugin_output(method.plugin, names):
            if method.tags.form == "statistic":
                return run_statistic_method(inputs, cache, null_rng_factory)
            return as_set_result(method.configured.call(inputs), names)
    except TooFewPermutationsError as error:
        raise TooFewPermutationsError(
            f"{method.label} cannot reject any set in this design: {error} Use a method that does "
            f"not permute. {suggest_methods(is_valid_without_permutations)}"
        ) from None


def _describe_untestable_sets(method: Method, cache: DatasetCache, sets: GeneSets) -> Ids:
    """Return why each set cannot be tested, or an empty string if it can."""
    notes = np.full(len(sets), "", dtype=object)
    if cache.data.kind.has_samples:
        notes[~cache.is_varying] = _CONSTANT_GENES_NOTE
    if method.tags.null == "competitive":
        notes[sets.sizes == sets.n_genes] = "it leaves no gene to compare with"
    notes[sets.sizes == 0] = _NO_GENES_NOTE
    return notes


def _run_analysis(
    method: Method,
    analysis: ConfiguredPlugin,
    cache: DatasetCache,
    rng_factory: RngFactory,
    parts: Mapping[str, Dataset],
) -> MethodResult:
    scores, transform = compute_scores(method, cache, rng_factory)
    part_scores = {}
    if "parts" in analysis.plugin.inputs:
        for name, part_data in parts.items():
            part_cache = DatasetCache(part_data, cache.sets, keep_order=True)
            part_scores[name], _ = compute_scores(method, part_cache, rng_factory)
    by_set = method.tags.rows == "sets"
    if not by_set and scores.names is not cache.data.genes:
        is_scored = np.isin(cache.data.genes, scores.names)
        part_scores = {name: _select_rows(part, is_scored) for name, part in part_scores.items()}
    is_finite = np.isfinite(scores.scores).all(axis=1)
    for part in part_scores.values():
        is_finite &= np.isfinite(part.scores).all(axis=1)
    notes = np.full(is_finite.size, "", dtype=object)
    notes[~is_finite] = "it has no score"
    if by_set:
        notes[~cache.is_varying] = _CONSTANT_GENES_NOTE
        notes[cache.sets.sizes == 0] = _NO_GENES_NOTE
    notes[(scores.scores == scores.scores[:, :1]).all(axis=1)] = "its score is the same everywhere"
    is_testable = notes == ""
    output: Any = _EMPTY_RESULT
    if is_testable.any():
        selection = _select_rows(scores, is_testable)
        computed = {
            "scores": selection.scores,
            "names": selection.names,
            "parts": {name: _select_rows(part, is_testable) for name, part in part_scores.items()},
        }
        untransformed = TransformedData(cache.data, cache.sets, "")
        inputs = PluginInputs(
            ANALYSIS_PROVIDERS, method, untransformed, cache.sets, rng_factory, computed
        )
        with validate_plugin_output(analysis.plugin, selection.names):
            output = analysis.call(inputs)
            is_test = isinstance(output, SetResult)
            output = as_set_result(output, selection.names) if is_test else as_columns(output)
    elif not _is_test_analysis(analysis):
        raise NotApplicableError("no set has a score that varies between samples.")
    if not isinstance(output, SetResult):
        if not is_testable.all():
            row_count = len(next(iter(output.values()), ()))
            output["unscored_sets"] = np.full(row_count, np.sum(~is_testable))
        return MethodResult(output, False, transform)
    columns = _build_columns(output, notes, is_testable, method, cache.data)
    return MethodResult(columns if by_set else {"set": scores.names, **columns}, by_set, transform)


def is_set_test(method: Method) -> bool:
    """Return whether `method` returns a p-value for each set."""
    return method.tags.rows == "sets" and (
        method.analysis is None or _is_test_analysis(method.analysis)
    )


def _is_test_analysis(analysis: ConfiguredPlugin) -> bool:
    """Return whether the analysis is annotated to return a `SetResult`."""
    hints = get_type_hints(analysis.plugin.function, format=Format.FORWARDREF)
    return hints.get("return") is SetResult


def _select_rows(scores: SampleScores, keep_mask: Mask) -> SampleScores:
    if keep_mask.all():
        return scores
    return SampleScores(scores.scores[keep_mask], scores.names[keep_mask], scores.data)


def _build_columns(
    result: SetResult, notes: Ids, is_testable: Mask, method: Method, data: Dataset
) -> Columns:
    """Convert the result for the testable sets to columns with one row for every set."""
    statistic = result.statistic
    if statistic is None:
        statistic = np.full(result.p_value.size, np.nan)
    direction = result.direction
    if direction is None:
        direction = statistic if method.tags.directional else np.zeros(statistic.size)
    elif method.analysis is not None and not method.tags.directional:
        direction = np.zeros(statistic.size)
    p_value, log_p = result.p_value, result.log_p
    if data.design is not None and data.design.kind == "term":
        # Gene statistics of a multi-column term are unsigned, so only the upper tail is evidence.
        p_value = np.where(direction < 0, 1.0, p_value)
        log_p = None if log_p is None else np.where(direction < 0, 0.0, log_p)
        direction = np.zeros(direction.size)
    p_value = expand_to_all_sets(p_value, is_testable)
    direction = expand_to_all_sets(direction, is_testable)
    columns = {
        "statistic": expand_to_all_sets(statistic, is_testable),
        "direction": (direction > 0).view(np.int8) - (direction < 0).view(np.int8),
        "p_value": p_value,
    }
    for name, column in result.extra.items():
        columns[name] = expand_to_all_sets(column, is_testable)
    if log_p is not None and (p_value <= MIN_P_VALUE).any():
        columns["log_p"] = expand_to_all_sets(log_p, is_testable)
    if result.genes is not None and method.details:
        gene_lists = iter(result.genes)
        rows = (list(map(str, next(gene_lists))) if has_row else [] for has_row in is_testable)
        columns["genes"] = np.fromiter(rows, dtype=object, count=is_testable.size)
    if (is_missing := np.isnan(p_value)).any():
        columns["note"] = np.where(is_testable & is_missing, result.untested, notes)
    return columns
