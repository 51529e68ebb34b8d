"""Read gene id lists and gene lengths."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.content import as_path, get_source_label
from benchbench.io.ids import MISSING_VALUE_MARKERS, clean_ids, format_id_comparison, strip_version
from benchbench.io.read_options import format_setting
from benchbench.io.tables.layouts import get_column_role
from benchbench.io.tables.matrix import drop_row_numbers
from benchbench.io.tables.text_table import read_text_table
from benchbench.model.arrays import Ids, Mask, Vector
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples


def read_id_list(source: Any, name: str) -> Ids:
    """Return the unique ids of an iterable, or of a file with one per line and # comments."""
    path = as_path(source)
    if path and name == "the universe" and not path.exists():
        raise InputError(
            f"{format_setting('universe')} must be measured, annotated or a file of gene ids; "
            f"there is no file {path}."
        )
    if path:
        table = drop_row_numbers(raw_table := read_text_table(path, name), 1)
        if table.width > 1:
            raise InputError(
                f"{path}: expected one gene id per line; got "
                f"{format_examples(table.rows[-1])[:60]!r}."
            )
        has_header = (
            table is not raw_table
            or not table.lines[0]
            or get_column_role(table.rows[0][0]) == "id"
        )
        source = table.get_column(0, int(has_header))
    ids = dict.fromkeys(clean_ids(list(source)))
    return np.array([id_ for id_ in ids if id_ and not id_.startswith("#")], dtype=object)


def compute_universe_mask(genes: Ids, new_ids: Ids, source: Any) -> Mask:
    """Return which genes are in the universe, which may list original or mapped ids."""
    ids = read_id_list(source, "the universe")
    unversioned_ids = np.array([strip_version(gene) for gene in genes], dtype=object)
    in_universe = max(
        (pd.Index(candidate_ids).isin(ids) for candidate_ids in (new_ids, genes, unversioned_ids)),
        key=np.sum,
    )
    if not in_universe.any():
        label = get_source_label(source, "the universe")
        raise InputError(
            f"no measured gene is in {label}."
            + format_id_comparison((label, ids), ("the genes", genes))
            + "List one id per line in `universe`, with the id type of the genes or of the sets."
        )
    return in_universe


def read_gene_lengths(genes: Ids, source: Any, audit: Audit) -> Vector:
    """Return the length of each gene, or NaN if `source` has none."""
    table = read_text_table(source, "the gene lengths")
    length_columns = [index for index, name in enumerate(table.rows[0]) if "length" in name.lower()]
    if table.width != 2 and not length_columns:
        raise InputError(
            f"{table.label}: expected two columns, of gene ids and lengths, or one named length."
        )
    index = length_columns[0] if length_columns else 1
    ids = {
        f"column {column_index + 1}": table.get_column(column_index)
        for column_index in range(table.width)
        if column_index != index
    }
    measured_ids = {*genes, *map(strip_version, genes)}
    length_by_id = dict[str, float]()
    names = ids[find_best_id_column(ids, measured_ids, table.label, "the genes")]
    text = table.get_column(index)
    numbers = pd.to_numeric(text, errors="coerce").astype(np.float64)
    for name, field, number, line in zip(names, text, numbers, table.lines, strict=True):
        if (
            name not in measured_ids
            or field in MISSING_VALUE_MARKERS
            or (line == table.lines[0] and length_columns)
        ):
            continue
        if not 0 < number < np.inf:
            raise InputError(
                f"{table.label}:{line}: the length of {name!r} is {field!r}, not a positive number."
            )
        if length_by_id.setdefault(name, number) != number:
            raise InputError(f"{table.label}:{line}: {name!r} has conflicting lengths. Keep one.")
    lengths = np.array(
        [length_by_id.get(gene) or length_by_id.get(strip_version(gene), np.nan) for gene in genes]
    )
    if (is_missing := np.isnan(lengths)).any():
        audit.add_note(
            "genes", f"{is_missing.sum():,} have no length in {table.label}", genes[is_missing]
        )
    return lengths


def find_best_id_column(
    columns: Mapping[str, Iterable[str]], ids: set[str], label: str, ids_label: str
) -> str:
    """Return the name of the column that contains the most of `ids`."""
    match_counts = {name: len(ids.intersection(column)) for name, column in columns.items()}
    if not any(match_counts.values()):
        raise InputError(
            f"no column of {label} has the ids of {ids_label}."
            + format_id_comparison((ids_label, sorted(ids)), *list(columns.items())[:6])
            + "Use a table for the same species and id type."
        )
    return max(match_counts, key=match_counts.__getitem__)
