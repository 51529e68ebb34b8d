"""Generate a planned trial: call the source, apply the protocol steps, filter sets by size."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench.inference.seeding import create_rng, derive_key, serialize_key
from benchbench.inference.selection import record_universe, select_sets_by_size
from benchbench.io.study.cleaning import are_likely_counts
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset
from benchbench.model.errors import PluginError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import Tags, Trial
from benchbench.plugins.plugin import ConfiguredPlugin
from benchbench.plugins.process_state import restore_process_state

if TYPE_CHECKING:
    from benchbench.engine.plan.numbering import GridPointPlan


SourceReader = Callable[["GridPointPlan", int, bool, Audit | None], Any]
_LOAD_DEPTH = -1


def is_preloadable(source: ConfiguredPlugin) -> bool:
    """Return whether `read_source` performs all of the source's file access."""
    return "load" in source.plugin.hooks or not source.plugin.requests_input("rng")


def read_source(
    plan: GridPointPlan, dataset: int, is_null: bool, audit: Audit | None = None
) -> Any:
    """Return the trial of a dataset or, for a generator, the output of its `load` hook."""
    source = plan.grid_point.source
    inputs = {"null": is_null, "variant": plan.datasets[dataset], "audit": audit or Audit()}
    if source.plugin.requests_input("rng"):
        return source.call(inputs, "load")
    return source.call(inputs)


class TrialFactory:
    """Generates trials, caching each stage's last output: consecutive trials share early stages."""

    def __init__(self, read: SourceReader = read_source) -> None:
        self._read = read
        self._stage_cache: dict[int, tuple[Hashable, Any]] = {}
        self._size_filter_cache: tuple[GeneSets, Hashable, Any, GeneSets] | None = None

    @restore_process_state()
    def make_trial(
        self, plan: GridPointPlan, trial_number: int, audit: Audit | None = None
    ) -> tuple[Trial, bytes]:
        """Return the trial, and the key from which the methods' random streams are derived."""
        dataset, replicate, *variants = plan.get_axis_indices(trial_number)
        is_null = plan.get_replicate(replicate)[1]
        source = plan.grid_point.source
        key = plan.derive_origin_key(trial_number)
        cache_key: Hashable = (
            plan,
            dataset,
            replicate if source.plugin.requests_input("rng", "null") else 0,
        )
        trial = self._get_or_compute(
            0, cache_key, partial(self._call_source, plan, dataset, is_null, key, audit)
        )
        for depth, (step, index) in enumerate(
            zip(plan.grid_point.steps, variants, strict=True), start=1
        ):
            variant = plan.step_variants[depth - 1][index]
            step_key = derive_key(key, plan.seed_identities[depth])
            key = derive_key(step_key, serialize_key(variant))
            cache_key = (
                cache_key,
                index,
                replicate if step.plugin.requests_input("rng", "rng_for", "null") else 0,
            )
            inputs = {"null": is_null, "variant": variant, "trial": trial}
            trial = self._get_or_compute(
                depth, cache_key, partial(_apply_step, step, inputs, step_key, variant)
            )
        trial = self._apply_size_limits(
            trial, plan.experiment.min_size, plan.experiment.max_size, audit
        )
        if audit is not None and source.plugin.requests_input("audit"):
            record_universe(trial, audit, plan.experiment.keep_order)
        return trial, key

    def _call_source(
        self, plan: GridPointPlan, dataset: int, is_null: bool, key: bytes, audit: Audit | None
    ) -> Trial:
        source = plan.grid_point.source
        read = partial(self._read, plan, dataset, is_null, audit)
        rng = create_rng(key) if source.plugin.requests_input("rng") else None
        if rng is None:
            output = read()
        else:
            inputs = {"null": is_null, "variant": plan.datasets[dataset], "audit": audit or Audit()}
            loaded = (
                self._get_or_compute(_LOAD_DEPTH, (plan, dataset), read)
                if is_preloadable(source)
                else None
            )
            output = source.call(inputs | {"rng": rng, "loaded": loaded})
        trial = _validate_trial(output, source)
        # otherwise the source audits its choice of scale
        if not source.plugin.requests_input("audit"):
            _check_log_scale(trial.data, source)
        return trial if plan.experiment.keep_order else trial.reorder(rng)

    def _get_or_compute[T](self, depth: int, cache_key: Hashable, compute: Callable[[], T]) -> T:
        if depth not in self._stage_cache or self._stage_cache[depth][0] != cache_key:
            self._stage_cache.pop(depth, None)  # free the old matrix before allocating the new one
            self._stage_cache[depth] = cache_key, compute()
        return self._stage_cache[depth][1]

    def _apply_size_limits(
        self, trial: Trial, min_size: int, max_size: int, audit: Audit | None
    ) -> Trial:
        """Filter the sets by size. Identical input sets give an identical object, so caches hit."""
        entry = self._size_filter_cache
        if entry is None or entry[0] is not trial.sets or entry[1] != (min_size, max_size):
            keep_mask = select_sets_by_size(trial.sets, min_size, max_size, audit)
            sets = trial.sets if keep_mask.all() else trial.sets.take(keep_mask)
            entry = self._size_filter_cache = trial.sets, (min_size, max_size), keep_mask, sets
        _, _, keep_mask, sets = entry
        if sets is trial.sets:
            return trial
        return replace(
            trial,
            sets=sets,
            truth={name: column[keep_mask] for name, column in trial.truth.items()},
        )


def _apply_step(step: ConfiguredPlugin, inputs: dict[str, Any], key: bytes, variant: Tags) -> Trial:
    def create_step_rng(tags: Tags | None = None, /, **extra_tags: Any) -> np.random.Generator:
        return create_rng(derive_key(key, serialize_key({**(tags or {}), **extra_tags})))

    rng = create_step_rng(variant) if step.plugin.requests_input("rng") else None
    return _validate_trial(step.call(inputs | {"rng": rng, "rng_for": create_step_rng}), step)


def _check_log_scale(data: Dataset, source: ConfiguredPlugin) -> None:
    """Reject counts on the default scale `log`, which would give plausible but wrong results."""
    if (
        data.scale == "log"
        and isinstance(data.stored_matrix, np.ndarray)
        and are_likely_counts(data.values)
    ):
        raise PluginError(
            f"{source.plugin.location}: {source.name} returned integers from 0 to "
            f"{data.values.max():g} as log values. For counts, pass "
            'scale="counts" to Dataset.'
        )


def _validate_trial(output: Any, stage: ConfiguredPlugin) -> Trial:
    if not isinstance(output, Trial):
        message = f"must return a Trial; got {type(output).__name__}"
    elif output.sets.n_genes != output.data.n_genes:
        message = (
            f"returned sets over {output.sets.n_genes} genes, but data with "
            f"{output.data.n_genes} genes"
        )
    elif any(len(column) != len(output.sets) for column in output.truth.values()):
        message = f"must return a `truth` with one value for each of the {len(output.sets)} sets"
    else:
        return output
    raise PluginError(f"{stage.plugin.location}: {stage.name} {message}.")
