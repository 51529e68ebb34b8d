"""Steps shared by `enrich`, `score` and `advise`: one method on one study, outside a run."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import Method, configure_method
from benchbench.inference.seeding import RngFactory, create_method_rng, serialize_key
from benchbench.inference.selection import record_universe, select_sets_by_size
from benchbench.io.read_options import ReadOptions
from benchbench.model.arrays import Ids, Indices, compute_hash_order
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.trial import Trial
from benchbench.plugins.options import parse_plugin_entry

_TRANSFORM_DESCRIPTIONS = {
    "counts": "the counts as they are",
    "voom": "voom's log2 CPM and weights, with TMM library sizes",
    "log_cpm": "log2 CPM, with TMM library sizes",
    "vst": "variance-stabilised log2 CPM, with TMM library sizes",
    "log_rpkm": "log2(1 + RPKM)",
    "log_cells": "log(1 + counts per 10,000), scaled to the same sum in every cell",
}


def resolve_method(spec: Any, arguments: Mapping[str, Any], defaults: Mapping[str, Any]) -> Method:
    """Configure the method `spec`, which may have the config form `{name: {option: value}}`."""
    if isinstance(spec, Mapping):
        spec, options = parse_plugin_entry(spec, "method")
        arguments = {**options, **arguments}
    return configure_method(spec, arguments, defaults)


def resolve_gene_sets(sets: Any) -> Any:
    """Load `sets` if it names a catalogued collection. A file of that name takes precedence."""
    if sets is None:
        raise InputError("no gene sets were given. Set `sets` to a file or a collection's name.")
    if isinstance(sets, str) and not Path(sets).exists():
        from benchbench.catalogues.named_collections import list_collections, load_named_sets

        if sets in list_collections():
            return load_named_sets(sets)
        if sets.isidentifier():
            raise InputError(
                f"there is no file {sets}, and no collection of that name. There are "
                f"{', '.join(list_collections())}."
            )
    return sets


def load_id_table(name: str) -> pd.DataFrame:
    """Load a gene id table. Few studies need one, so the catalogues are imported lazily."""
    from benchbench.catalogues import gene_tables

    return gene_tables.load_id_table(name)


def adjust_read_options(
    method: Method, read_options: ReadOptions, scores_only: bool
) -> ReadOptions:
    """Turn off the gene filter for a method whose scores must not depend on other samples."""
    is_fixed = scores_only and not (
        isinstance(read_options.universe, str) and read_options.universe == "measured"
    )
    skips_filter = method.tags.filter == "never" or (
        method.tags.filter == "unless_fixed" and is_fixed
    )
    return replace(read_options, filter="none") if skips_filter else read_options


def prepare_study(
    trial: Trial,
    min_size: int,
    max_size: int,
    keep_order: bool,
    audit: Audit,
    method: Method | None = None,
    scores_only: bool = False,
) -> DatasetCache:
    """Filter the sets by size, and put the data in canonical order.

    If `method` is given, drop the genes that it would not use.
    """
    for name, value in [("min_size", min_size), ("max_size", max_size)]:
        check_integer(name, value, 1)
    takes_logs = method is not None and method.transform != "counts"
    if takes_logs and trial.data.scale == "counts" and not (keep_order or trial.data.cells):
        has_reads = np.asarray(trial.data.values.any(axis=1))
        if has_reads.any() and not has_reads.all():
            audit.record_dropped("genes", trial.data.genes[~has_reads], "no read in any sample")
            trial = trial.take_genes(has_reads)
    trial = trial.take_sets(select_sets_by_size(trial.sets, min_size, max_size, audit))
    record_universe(trial, audit, keep_order or method is not None)
    if not keep_order:
        # A per-sample score has no ties between samples or between sets to break.
        is_per_sample = scores_only and method is not None and method.accepts_chunks(trial.data)
        trial = (
            trial.take_genes(compute_hash_order(trial.data.genes))
            if is_per_sample
            else trial.reorder()
        )
    return DatasetCache(trial.data, trial.sets, keep_order)


def find_input_order(names: Ids, input_names: Ids) -> Indices:
    """Return the indices that sort `names`, a subset of `input_names`, into input order."""
    index_by_name = dict(zip(names.tolist(), range(names.size), strict=True))
    matches = map(index_by_name.get, input_names.tolist(), repeat(-1))
    indices = np.fromiter(matches, np.int64, input_names.size)
    return indices[indices >= 0]


def create_rng_factory(seed: int, method: Method) -> RngFactory:
    return partial(
        create_method_rng, serialize_key(check_integer("seed", seed, 0)), method.configured
    )


def record_transform(audit: Audit, method: Method, transform: str) -> None:
    if transform:
        audit.add_note("values", f"{method.label} worked on {_TRANSFORM_DESCRIPTIONS[transform]}")


def check_integer(name: str, value: Any, minimum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < minimum:
        raise InputError(f"`{name}` must be an integer, {minimum} or more; got {value!r}.")
    return int(value)
