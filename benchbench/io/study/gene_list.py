"""Read selected genes from an id list or a table of differential expression results."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.content import as_path, get_source_label
from benchbench.io.ids import format_id_comparison
from benchbench.io.read_options import ReadOptions, format_setting
from benchbench.io.study.gene_annotations import read_id_list
from benchbench.io.study.ranking import read_gene_table
from benchbench.io.tables.matrix import Expression, drop_row_numbers
from benchbench.io.tables.text_table import read_text_table
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError

_COLUMNS = np.array(["p_value", "fdr"], dtype=object)
# A table whose largest p-value is below this has been filtered by significance.
_COMPLETE_TABLE_P_THRESHOLD = 0.5


def read_gene_list(source: Any, read_options: ReadOptions, audit: Audit) -> Expression:
    """Return the p-value and FDR of each gene in the universe.

    Both are 0 for the genes of an id list, and 1 for genes that only the universe lists.
    """
    if _is_id_list(source):
        genes = read_id_list(source, "the gene list")
        expression = Expression(
            get_source_label(source, "the gene list"), np.zeros((genes.size, 2)), genes, _COLUMNS
        )
        incomplete_reason = "lists only the selected genes"
    else:
        expression, incomplete_reason = _read_significance(source, read_options, audit)
    if not isinstance(read_options.universe, str) or read_options.universe not in (
        "measured",
        "annotated",
    ):
        return _apply_universe(expression, read_options.universe, audit)
    if incomplete_reason:
        raise InputError(
            f"{expression.label} {incomplete_reason}. Set {format_setting('universe')} to a file "
            "of all the genes that could have been selected, such as those tested. Against the "
            "whole genome, any set that is merely expressed in your tissue would look enriched."
        )
    return expression


def _is_id_list(source: Any) -> bool:
    if as_path(source):
        return drop_row_numbers(read_text_table(source, "the gene list"), 1).width == 1
    if isinstance(source, pd.Series):
        return source.dtype.kind not in "fb"
    return isinstance(source, Iterable) and not isinstance(source, pd.DataFrame | Mapping)


def _read_significance(
    source: Any, read_options: ReadOptions, audit: Audit
) -> tuple[Expression, str]:
    """Return the tested genes, and the reason (if any) why they cannot be the universe."""
    expression, layout = read_gene_table(source, read_options)
    if layout is None:
        raise InputError(
            f"{expression.label} does not say which genes are significant. Set "
            f"{format_setting('genes')} to a list with one id per line, or to a table as DESeq2, "
            "edgeR, limma, Seurat or scanpy saves it."
        )
    values = np.column_stack(
        [expression.get_column(layout.p_value), expression.get_column(layout.fdr)]
    )
    is_untested = np.asarray(np.isnan(values).any(axis=1))
    audit.add_note("values", f"significance from {layout.p_value!r} and {layout.fdr!r}")
    audit.record_dropped("genes", expression.genes[is_untested], f"not tested by {layout.program}")
    expression = replace(expression, values=values, samples=_COLUMNS).take_genes(~is_untested)
    is_truncated = (
        layout.is_filtered or expression.values[:, 0].max(initial=0) < _COMPLETE_TABLE_P_THRESHOLD
    )
    return expression, "omits the least significant genes" if is_truncated else ""


def _apply_universe(expression: Expression, source: Any, audit: Audit) -> Expression:
    universe = read_id_list(source, "the universe")
    label = get_source_label(source, "the universe")
    in_universe = pd.Index(expression.genes).isin(universe)
    is_selected = expression.values[:, 1] == expression.values[:, 1].min(initial=1)
    if (
        2 * in_universe[is_selected].sum() < is_selected.sum()
        and 2 * in_universe.sum() < universe.size
    ):
        raise InputError(
            f"most genes of {expression.label} are not in {label}."
            + format_id_comparison(
                (expression.label, expression.genes[~in_universe]), (label, universe)
            )
            + "`universe` must include the selected genes, with the same id type."
        )
    audit.record_dropped("genes", expression.genes[~in_universe], "outside the universe")
    unlisted_genes = universe[~pd.Index(universe).isin(expression.genes)]
    values = np.vstack([expression.values[in_universe], np.ones((unlisted_genes.size, 2))])
    audit.add_note(
        "genes",
        f"{in_universe.sum():,} of the {in_universe.size:,} in {expression.label} are in {label}",
    )
    genes = np.concatenate([expression.genes[in_universe], unlisted_genes])
    # The table's other id columns can map the universe only if they cover all of it.
    other_ids = {} if unlisted_genes.size else expression.take_genes(in_universe).other_ids
    return Expression(
        f"{expression.label} and {label}", values, genes, _COLUMNS, other_ids=other_ids
    )
