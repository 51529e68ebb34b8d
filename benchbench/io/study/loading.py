"""Load a `Dataset` or `Trial` from a user's files or in-memory objects."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.read_options import DuplicatesRule, RankingKind, ReadOptions, format_setting
from benchbench.io.study.cleaning import (
    check_duplicate_samples,
    drop_non_gene_rows,
    handle_missing_values,
    merge_duplicate_genes,
    resolve_scale,
    transform_single_cell_values,
    transform_values,
)
from benchbench.io.study.expression import read_expression
from benchbench.io.study.features import drop_non_gene_features
from benchbench.io.study.gene_annotations import compute_universe_mask, read_gene_lengths
from benchbench.io.study.gene_filter import filter_low_count_genes
from benchbench.io.study.gene_list import read_gene_list
from benchbench.io.study.id_mapping import IdTables, map_gene_ids
from benchbench.io.study.missing_values import check_absence_by_group, mask_zero_intensities
from benchbench.io.study.outcomes import read_outcomes
from benchbench.io.study.previous_symbols import resolve_previous_symbols
from benchbench.io.study.ranking import clip_infinite_values, read_ranking
from benchbench.io.study.samples import SampleTable, match_samples
from benchbench.io.study.sets import join_up_down_sets, read_sets
from benchbench.io.study.single_cells import (
    MIN_CELLS_PER_SAMPLE,
    NAME_SEPARATOR,
    aggregate_pseudobulk,
    detect_single_cells,
)
from benchbench.io.study.variables import MISSING_LABELS
from benchbench.io.tables.matrix import Expression
from benchbench.model.arrays import Ids, as_ids, replace_unchecked
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset, Scale
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import SetCollection
from benchbench.model.input_kinds import COUNTS, INPUT_KINDS
from benchbench.model.trial import Trial

# By scale, how to merge rows mapped to one id. No rule favours the row with the largest change.
_DEFAULT_MERGE_RULES: dict[str, DuplicatesRule] = {
    "counts": "sum", "linear": "sum", "log": "max", "ranking": "mean", "significance": "max",
}  # fmt: skip


def load_dataset(expr: Any, samples: Any, read_options: ReadOptions, audit: Audit) -> Dataset:
    """Load the matrix and its outcomes, in input order."""
    if _is_universe_mode(read_options.universe, "annotated"):
        raise InputError(
            f"{format_setting('universe')} can be annotated only where there are gene sets."
        )
    _reject_within(read_options)
    expression, sample_table = _match_and_record_samples(
        read_expression(expr, read_options), samples, audit
    )
    return _build_dataset(
        *_resolve_single_cells(expression, sample_table, read_options, audit), None, None, audit
    )


def load_study(
    expr: Any,
    samples: Any,
    sets: Any,
    read_options: ReadOptions,
    audit: Audit,
    id_tables: IdTables | None = None,
) -> Trial:
    """Load the matrix, its outcomes and all gene sets (including empty ones), in input order."""
    _reject_within(read_options)
    expression = read_expression(expr, read_options)
    collection = _load_collection(sets, expression, read_options, sets_audit := Audit())
    expression, sample_table = _match_and_record_samples(expression, samples, audit)
    data = _build_dataset(
        *_resolve_single_cells(expression, sample_table, read_options, audit),
        collection.ids,
        id_tables,
        audit,
    )
    audit.entries.extend(sets_audit.entries)
    return _build_trial(data, expression.genes, collection, read_options, id_tables, audit)


def load_levels(
    expr: Any,
    samples: Any,
    sets: Any,
    read_options: ReadOptions,
    audit: Audit,
    id_tables: IdTables | None = None,
) -> dict[str, Callable[[Audit], Trial]]:
    """Return, for each level of the `within` column, a function that loads its trial."""
    expression = read_expression(expr, read_options)
    collection = _load_collection(sets, expression, read_options, audit)
    expression, sample_table = _match_and_record_samples(expression, samples, audit)
    levels = _list_levels(expression, sample_table, read_options)
    expression, sample_table, read_options = _resolve_single_cells(
        expression, sample_table, read_options, audit
    )
    table = _require_sample_table(sample_table, expression)
    labels = table.get_column(str(read_options.within), "within")
    audit.record_dropped(
        "samples", expression.samples[~np.isin(labels, levels)], f"no {read_options.within}"
    )

    def load_level(level: str, audit: Audit) -> Trial:
        if not (sample_indices := np.flatnonzero(labels == level)).size:
            raise InputError(f"no sample has {MIN_CELLS_PER_SAMPLE} such cells.")
        # Use the sample names that the level would have if loaded alone.
        names = as_ids(
            name.removesuffix(NAME_SEPARATOR + level) for name in expression.samples[sample_indices]
        )
        subset = (
            replace(expression.take_samples(sample_indices), samples=names),
            replace(table.take(sample_indices), samples=names),
        )
        data = _build_dataset(*subset, read_options, collection.ids, id_tables, audit)
        return _build_trial(data, expression.genes, collection, read_options, id_tables, audit)

    return {level: partial(load_level, level) for level in levels}


def read_levels(expr: Any, samples: Any, read_options: ReadOptions) -> list[str]:
    """Return the keys of the result of `load_levels`, without reading the gene sets."""
    return _list_levels(
        *_match_and_record_samples(read_expression(expr, read_options), samples, Audit()),
        read_options,
    )


def _list_levels(
    expression: Expression, sample_table: SampleTable | None, read_options: ReadOptions
) -> list[str]:
    levels = (
        set(
            _require_sample_table(sample_table, expression).get_column(
                str(read_options.within), "within"
            )
        )
        - MISSING_LABELS
    )
    if not levels:
        raise InputError(
            f"the column {read_options.within!r}, for {format_setting('within')}, is empty."
        )
    return sorted(levels)


def _reject_within(read_options: ReadOptions) -> None:
    if read_options.within is not None:
        raise InputError(
            f"{format_setting('within')} is supported only by `enrich` and the source `files`. "
            "Pass the data of a single level instead."
        )


def load_ranking(
    ranking: Any,
    sets: Any,
    read_options: ReadOptions,
    audit: Audit,
    id_tables: IdTables | None = None,
    rank_by: str | None = None,
    kind: RankingKind | None = None,
) -> Trial:
    """Load one statistic per gene as a one-column dataset, with all gene sets."""
    expression = read_ranking(ranking, read_options, rank_by, kind, audit)
    return _load_gene_statistics(expression, "ranking", sets, read_options, id_tables, audit)


def load_gene_list(
    genes: Any,
    sets: Any,
    read_options: ReadOptions,
    audit: Audit,
    id_tables: IdTables | None = None,
) -> Trial:
    """Load the p-value and FDR of each gene in the universe as a dataset, with all gene sets."""
    expression = read_gene_list(genes, read_options, audit)
    if not _is_universe_mode(read_options.universe, "annotated"):
        read_options = replace(read_options, universe="measured")
    return _load_gene_statistics(expression, "significance", sets, read_options, id_tables, audit)


def _load_gene_statistics(
    expression: Expression,
    scale: Scale,
    sets: Any,
    read_options: ReadOptions,
    id_tables: IdTables | None,
    audit: Audit,
) -> Trial:
    _record_gene_count(expression, audit)
    collection = _load_collection(sets, expression, read_options, audit)
    if read_options.missing not in (None, "drop"):
        raise InputError(
            f"a ranking has one value per gene, so {format_setting('missing')} must be drop."
        )
    input_genes = expression.genes
    expression = drop_non_gene_rows(
        expression, audit, "NA" in expression.index and "NA" in collection.ids
    )
    expression = handle_missing_values(
        clip_infinite_values(expression, audit), read_options.missing, audit
    )
    expression, universe = _finalize_gene_ids(
        expression, collection.ids, scale, read_options, id_tables, audit
    )
    data = Dataset(
        expression.values, expression.index, expression.samples, scale, lengths=expression.lengths
    )
    return _build_trial(
        _subset_to_universe(data, universe, audit),
        input_genes,
        collection,
        read_options,
        id_tables,
        audit,
    )


def _load_collection(
    sets: Any, expression: Expression, read_options: ReadOptions, audit: Audit
) -> SetCollection:
    collection = read_sets(sets, audit, expression.genes if read_options.id_map is None else None)
    return join_up_down_sets(collection, audit) if read_options.join_up_down else collection


def _match_and_record_samples(
    expression: Expression, samples: Any, audit: Audit
) -> tuple[Expression, SampleTable | None]:
    expression = drop_non_gene_features(expression, pending_audit := Audit())
    expression, sample_table = match_samples(expression, samples, pending_audit)
    _record_gene_count(expression, audit)
    audit.entries.extend(pending_audit.entries)
    audit.add_note("samples", f"{expression.samples.size:,} read")
    return expression, sample_table


def _resolve_single_cells(
    expression: Expression,
    sample_table: SampleTable | None,
    read_options: ReadOptions,
    audit: Audit,
) -> tuple[Expression, SampleTable | None, ReadOptions]:
    """Aggregate cells if `pseudobulk` is set. In the returned options, `cells` is a boolean."""
    if not detect_single_cells(expression, read_options, audit):
        return expression.to_dense(), sample_table, replace(read_options, cells=False)
    if read_options.pseudobulk is None:
        return expression, sample_table, replace(read_options, cells=True)
    expression, sample_table = aggregate_pseudobulk(
        expression, _require_sample_table(sample_table, expression), read_options, audit
    )
    return expression, sample_table, replace(read_options, cells=False)


def _require_sample_table(sample_table: SampleTable | None, expression: Expression) -> SampleTable:
    if sample_table is None:
        raise InputError(
            f"{expression.label} has no sample annotations: set {format_setting('samples')} to a "
            "table with one row per sample."
        )
    return sample_table


def _build_dataset(
    expression: Expression,
    sample_table: SampleTable | None,
    read_options: ReadOptions,
    set_ids: Ids | None,
    id_tables: IdTables | None,
    audit: Audit,
) -> Dataset:
    design = None
    survival = None
    is_single_cell = read_options.cells is True
    if read_options.requires_design or read_options.time is not None:
        sample_table = _require_sample_table(sample_table, expression)
        sample_indices, design, survival = read_outcomes(sample_table, read_options, audit)
        expression = expression.take_samples(sample_indices)
        sample_table = sample_table.take(sample_indices)
    if not expression.is_sparse:
        expression = replace(expression, values=np.ascontiguousarray(expression.values))
    expression = drop_non_gene_rows(expression, audit)
    if not is_single_cell:
        expression = mask_zero_intensities(expression, read_options, audit)
    complete = handle_missing_values(expression, read_options.missing, audit)
    if design is not None and read_options.missing == "median":
        check_absence_by_group(expression, design, audit)
    if design is not None or survival is not None:
        check_duplicate_samples(complete)
    # Imputed medians of counts may be non-integers, so infer the scale before imputation.
    is_from_cells = is_single_cell or read_options.pseudobulk is not None
    scale = resolve_scale(
        expression if complete.is_sparse else expression.to_dense(),
        read_options.scale,
        audit,
        is_from_cells,
    )
    expression, universe = _finalize_gene_ids(
        complete, set_ids, scale, read_options, id_tables, audit
    )
    data = Dataset(
        transform_single_cell_values(expression, scale)
        if is_single_cell
        else transform_values(expression, scale, audit),
        expression.index,
        expression.samples,
        "counts" if scale == "counts" else "log",
        design,
        survival,
        expression.lengths,
        None if sample_table is None else sample_table.to_frame(),
        cells=is_single_cell,
    )
    return _subset_to_universe(filter_low_count_genes(data, read_options, audit), universe, audit)


def _record_gene_count(expression: Expression, audit: Audit) -> None:
    column = f", with ids from the column {expression.id_column!r}" if expression.id_column else ""
    audit.add_note("genes", f"{expression.genes.size:,} read from {expression.label}{column}")


def _finalize_gene_ids(
    expression: Expression,
    set_ids: Ids | None,
    scale: str,
    read_options: ReadOptions,
    id_tables: IdTables | None,
    audit: Audit,
) -> tuple[Expression, Ids | None]:
    """Map and deduplicate gene ids. Also return the mapped ids of an explicit universe."""
    if read_options.lengths is not None:
        expression = replace(
            expression, lengths=read_gene_lengths(expression.genes, read_options.lengths, audit)
        )
    original_ids, rule, universe = expression.genes, read_options.duplicates, None
    mapped_ids = map_gene_ids(expression, set_ids, read_options, id_tables, audit)
    if not (
        _is_universe_mode(read_options.universe, "measured")
        or _is_universe_mode(read_options.universe, "annotated")
    ):
        universe = mapped_ids[
            compute_universe_mask(original_ids, mapped_ids, read_options.universe)
        ]
    # Linear values are additive, so they merge like counts.
    kind = COUNTS if scale == "linear" else INPUT_KINDS[scale]
    if mapped_ids is not original_ids:
        # An id duplicated in the input may be a copied row, which must not be summed by default.
        if expression.index.is_unique or pd.Index(original_ids + "\t" + mapped_ids).is_unique:
            rule = rule or kind.merge_rule
        expression = replace(expression, genes=mapped_ids)
    return expression if expression.index.is_unique else merge_duplicate_genes(
        expression, rule, kind, audit
    ), universe


def _subset_to_universe(data: Dataset, universe: Ids | None, audit: Audit) -> Dataset:
    if universe is None:
        return data
    if not (in_universe := data.gene_index.isin(universe)).any():
        raise InputError(
            f"every gene of the universe was removed by {format_setting('filter')}. Set it to none."
        )
    audit.record_dropped("genes", data.genes[~in_universe], "outside the universe")
    return data.take_genes(in_universe)


def _build_trial(
    data: Dataset,
    input_genes: Ids,
    collection: SetCollection,
    read_options: ReadOptions,
    id_tables: IdTables | None,
    audit: Audit,
) -> Trial:
    collection = resolve_previous_symbols(
        collection, data.genes, input_genes, read_options.previous_symbols, id_tables, audit
    )
    sets = collection.match(data.gene_index)
    matched_fraction = sets.members.size / collection.ids.size
    audit.add_note("sets", f"{matched_fraction:.0%} of the members listed are among the genes kept")
    is_annotated = _is_universe_mode(read_options.universe, "annotated")
    return Trial(replace_unchecked(data, universe="annotated") if is_annotated else data, sets)


def _is_universe_mode(universe: Any, name: str) -> bool:
    return isinstance(universe, str) and universe == name
