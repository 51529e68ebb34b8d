"""Run one test on one study, and build the result table of `enrich`."""

from typing import Any

import numpy as np
import pandas as pd

from benchbench.api.no_discoveries import record_no_discoveries
from benchbench.api.one_study import (
    find_input_order,
    record_transform,
)
from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.gene_statistics import GeneStatistics, compute_gene_statistics
from benchbench.inference.method import Method
from benchbench.inference.method_run import MethodResult, run_method
from benchbench.inference.null_datasets import estimate_type1_error_rates
from benchbench.inference.seeding import RngFactory
from benchbench.io.read_options import (
    ReadOptions,
    format_setting,
)
from benchbench.kernels.threads import use_threads
from benchbench.model.arrays import Ids, Vector
from benchbench.model.audit import Audit
from benchbench.model.results import DEFAULT_ALPHA, MIN_P_VALUE, Columns
from benchbench.report.enrichment import Enrichment

_DIRECTION_LABELS = np.array(["", "up", "down"], dtype=object)
_SELECTION_BIAS_ALPHA = 0.001


def run_enrichment(
    cache: DatasetCache,
    input_set_names: Ids,
    method: Method,
    read_options: ReadOptions,
    rng_factory: RngFactory,
    core_count: int,
    audit: Audit,
    null_dataset_count: int = 0,
) -> Enrichment:
    """Run `method` on a prepared study. The table lists sets in the order of `input_set_names`."""
    with use_threads(core_count):
        result = run_method(method, cache, rng_factory)
        gene_statistics = compute_gene_statistics(method, cache, result.by_gene)
        columns = _add_gene_columns(result, gene_statistics, method)
        if method.tags.independent_genes and gene_statistics and "selected" in result.by_gene:
            _record_selection_bias(gene_statistics, method, audit)
        if method.tags.independent_genes and cache.data.design is not None and null_dataset_count:
            rates = estimate_type1_error_rates(method, cache, null_dataset_count, rng_factory())
            _record_type1_error(rates, method, audit)
    for note in result.notes:
        audit.add_note("sets", note)
    _record_min_p_values(result, cache.sets.names, method, audit)
    if result.by_set and gene_statistics is not None and not method.tags.control:
        record_no_discoveries(columns["p_value"], cache.sets.names, gene_statistics, method, audit)
    if result.by_set:
        order = find_input_order(cache.sets.names, input_set_names)
        columns = {"set": cache.sets.names, "size": cache.sets.sizes, **columns}
        columns = {name: values[order] for name, values in columns.items()}
    if "p_value" in columns and (columns["p_value"] == 1).all():
        hint = f"`benchbench list method {method.plugin.name}` says when that happens"
        audit.add_note("sets", f"every p-value is 1: {hint}")
    record_transform(audit, method, result.transform)
    table = _build_table(columns)
    table.attrs.update(audit=str(audit), transform=result.transform)
    return Enrichment(table, method, gene_statistics, read_options, "genes" in result.columns)


def _add_gene_columns(
    result: MethodResult, gene_statistics: GeneStatistics | None, method: Method
) -> Columns:
    """Add the contributing genes of each set, unless the method reports its own."""
    columns, tags = result.columns, method.tags
    if gene_statistics is None or tags.control or not (method.details and result.by_set):
        return columns
    if (genes := columns.get("genes")) is None:
        is_tested = ~np.isnan(columns["p_value"])
        return columns | gene_statistics.find_contributing_genes(
            columns["direction"], is_tested, not tags.directional
        )
    # A leading edge has one direction, but a method's other gene lists may mix both.
    is_one_way = tags.directional and "ranking" in gene_statistics.method_columns
    return columns if is_one_way else columns | gene_statistics.count_directions(genes)


def _record_selection_bias(gene_statistics: GeneStatistics, method: Method, audit: Audit) -> None:
    from benchbench.genewise.selection_bias import collect_covariates, fit_selection_model

    for name, values in collect_covariates(gene_statistics.inputs.data).items():
        p_value = fit_selection_model(gene_statistics.is_changed, [values]).p_value
        if p_value < _SELECTION_BIAS_ALPHA:
            audit.add_note(
                "genes",
                f"the selection depends on {name} (likelihood ratio p = "
                f"{max(p_value, MIN_P_VALUE):.1g}), which biases the p-values of {method.label}. "
                f"Set {format_setting('method')} to corrected_ora to adjust for it",
            )


def _record_type1_error(error_rates: Vector, method: Method, audit: Audit) -> None:
    if error_rates.size > 1:
        standard_error = error_rates.std(ddof=1) / np.sqrt(error_rates.size)
        audit.add_note(
            "sets",
            f"{method.label} assumes that genes are independent. With the labels shuffled, it "
            f"rejects {error_rates.mean():.1%} of sets at p < {DEFAULT_ALPHA} (standard error "
            f"{standard_error:.1%}, {error_rates.size} shuffles), where a valid test rejects at "
            f"most {DEFAULT_ALPHA:.0%}",
        )


def _record_min_p_values(result: MethodResult, names: Ids, method: Method, audit: Audit) -> None:
    if result.at_floor is None:
        return
    is_limited = result.at_floor & (
        adjust_benjamini_hochberg(result.columns["p_value"]) >= DEFAULT_ALPHA
    )
    if is_limited.any():
        remedy = "a method that does not permute, such as camera or fry"
        if method.permutations != "auto":
            remedy = f"{format_setting('permutations')} auto, or {remedy}"
        audit.add_note(
            "sets",
            f"{is_limited.sum():,} are at the floor: their p-value, "
            f"{result.columns['p_value'][is_limited].min():.2g}, is the smallest that the "
            f"permutations allow, and that alone keeps their FDR above {DEFAULT_ALPHA}. Use "
            f"{remedy}",
            names[is_limited],
        )


def _build_table(columns: Columns) -> pd.DataFrame:
    table_columns: dict[str, Any] = {}
    for name, values in columns.items():
        table_columns[name] = list(values) if values.ndim > 1 else values
        if name == "direction":
            table_columns[name] = _DIRECTION_LABELS[values]
        elif name == "p_value":
            table_columns["fdr"] = adjust_benjamini_hochberg(values)
    return pd.DataFrame({name: values.copy() for name, values in table_columns.items()}, copy=False)
