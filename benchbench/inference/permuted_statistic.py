"""Run a method of the form `statistic`: its `prepare` hook, the permutations, then `finish`."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.inputs import PluginInputs
from benchbench.inference.plugin_output import as_matrix
from benchbench.inference.seeding import RngFactory
from benchbench.model.arrays import Matrix
from benchbench.model.design import Design
from benchbench.model.results import Columns, SetResult, as_columns
from benchbench.resampling.p_values import ALL_ROWS, Rows
from benchbench.resampling.permutation import NullStatistics, run_permutation_test
from benchbench.resampling.permuted_labels import make_canonical_design

_BATCH_INPUTS = ("labelings", "open_sets", "rng")


def run_statistic_method(
    inputs: PluginInputs, cache: DatasetCache, null_rng_factory: RngFactory | None
) -> SetResult:
    method, transformed, sets = inputs.method, inputs.transformed, inputs.sets
    configured, plugin, tags = method.configured, method.plugin, method.tags
    design = transformed.design
    permuter = inputs.create_permuter(rotates=False)
    permuted_labels = permuter.make_permuted_labels(len(sets), tags.tail, signed=tags.directional)
    # An enumerated null excludes the observed labels, so it differs between null datasets.
    is_shared = method.shared_null and transformed.label_free and permuted_labels.source == "random"
    if is_shared and null_rng_factory is not None:
        permuter = replace(permuter, design=make_canonical_design(design), rng=null_rng_factory())
        permuted_labels = permuter.make_permuted_labels(len(sets), tags.tail)
    inputs.computed["null_labelings"] = permuted_labels
    if "prepare" in plugin.hooks:
        inputs.computed["prepared"] = cache.get_or_compute(
            ("prepared", method, _get_nuisance_key(design)),
            lambda: configured.call(inputs, "prepare"),
            transformed.label_free and method.prepares_without_labels,
        )
    # Compute these now, so that the threads do not each compute them.
    input_names = [name for name in plugin.parameters["main"] if name in plugin.inputs]
    fixed_inputs = {name: inputs[name] for name in input_names if name not in _BATCH_INPUTS}

    def compute_statistic(batch_index: int, batch: Matrix, rows: Rows) -> Matrix:
        arguments = {**fixed_inputs, "labelings": batch, "open_sets": rows}
        if "rng" in input_names:
            arguments["rng"] = np.random.default_rng([permuted_labels.seed, 1, batch_index])
        output = configured.call(arguments)
        if "open_sets" in input_names:
            return as_matrix(output, sets.names[rows], batch.shape[1])
        return as_matrix(output, sets.names, batch.shape[1])[rows]

    runs_finish = method.details and "finish" in plugin.hooks and method.n_resamples > 0
    rereads_null = method.keep_null or (
        runs_finish and plugin.requests_input("null", role="finish")
    )
    observed = compute_statistic(0, design.labeling, ALL_ROWS)[:, 0]
    null = NullStatistics(
        compute_statistic, permuted_labels, tags.threadsafe, cache_batches=rereads_null or is_shared
    )
    if is_shared:
        null = _get_shared_null(cache.get_or_compute(("null", method), dict), null)
    result = run_permutation_test(observed, null, method.ties == "strict")
    extra: Columns = {}
    if runs_finish:
        inputs.computed.update(observed=observed, null=null)
        finish_output = configured.call(inputs, "finish")
        if isinstance(finish_output, dict):
            result = replace(result, by_gene=finish_output.pop("by_gene", {}))
        extra |= as_columns(finish_output, len(sets))
    if method.keep_null:
        extra["null"] = np.hstack([np.empty((len(sets), 0)), *null]).astype(np.float32)
    if not extra:
        return result
    return replace(result, genes=extra.pop("genes", None), extra={**result.extra, **extra})


def _get_nuisance_key(design: Design) -> Hashable:
    arrays = (design.blocks, design.nuisance)
    return tuple(None if array is None else array.tobytes() for array in arrays)


def _get_shared_null(nulls: dict[Hashable, NullStatistics], null: NullStatistics) -> NullStatistics:
    """Return the cached null with the same permuted labels, or cache `null`. Only one is kept."""
    design = null.permuted_labels.design
    key = null.permuted_labels.seed, design.case.tobytes(), _get_nuisance_key(design)
    if key not in nulls:
        nulls.clear()
    return nulls.setdefault(key, null)
