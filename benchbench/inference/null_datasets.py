"""Estimate a method's type I error on label permutations of the user's study."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import Method
from benchbench.inference.method_run import run_method
from benchbench.model.arrays import Vector
from benchbench.model.design import Design
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.resampling.permuted_labels import (
    count_null_permutations,
    sample_distinct_permutations,
    sample_rotations,
)

_MAX_RESAMPLES = 199


def estimate_type1_error_rates(
    method: Method, cache: DatasetCache, null_dataset_count: int, rng: np.random.Generator
) -> Vector:
    """Return the fraction of tested sets with p < `DEFAULT_ALPHA` in each null dataset.

    There are fewer than `null_dataset_count` values if the design has fewer distinct permutations.
    """
    method = replace(method, permutations=min(method.n_resamples, _MAX_RESAMPLES), details=False)
    error_rates = []
    for design in _generate_null_designs(cache.data.require_design(), null_dataset_count, rng):
        data = cache.data.with_outcome(design, None)
        cache = DatasetCache(data, cache.sets, cache.keep_order, previous=cache)
        p_value = run_method(method, cache, lambda: rng).columns["p_value"]
        if test_count := np.count_nonzero(~np.isnan(p_value)):
            error_rates.append(np.count_nonzero(p_value < DEFAULT_ALPHA) / test_count)
    return np.array(error_rates)


def _generate_null_designs(
    design: Design, count: int, rng: np.random.Generator
) -> Iterator[Design]:
    """Yield designs with permuted group labels, or with rotated columns for a general design."""
    if design.nuisance is None:
        count = min(count, count_null_permutations(design))
        for case in sample_distinct_permutations(design, count, rng):
            yield Design(case, design.blocks)
        return
    single_column_design = Design.from_columns(design.tested[:, :1], design.nuisance)
    for _ in range(count):
        tested = sample_rotations(single_column_design, design.n_tested, rng).T
        yield Design.from_columns(tested, design.nuisance)
