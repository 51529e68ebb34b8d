"""Detect single-cell data, and aggregate cells into pseudobulk samples."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from benchbench.io.ids import MISSING_VALUE_MARKERS
from benchbench.io.read_options import ReadOptions, format_setting
from benchbench.io.study.formula import Formula, parse_formula
from benchbench.io.study.read_depth import is_single_cell_matrix
from benchbench.io.study.samples import SampleTable
from benchbench.io.study.scaling import is_scaled_cell_matrix
from benchbench.io.study.variables import MISSING_LABELS, parse_numbers
from benchbench.io.tables.matrix import Expression
from benchbench.model.arrays import Ids, Indices
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.sparse import SparseValues

MIN_CELLS_PER_SAMPLE = 10
NAME_SEPARATOR = " / "
_BARCODE = re.compile("[ACGT]{14}")
_MIN_BARCODES = 200


def detect_single_cells(expression: Expression, read_options: ReadOptions, audit: Audit) -> bool:
    """Return whether the columns are single cells.

    Raise `InputError` if they are, and a test is requested without `pseudobulk`.
    """
    if read_options.pseudobulk is not None:
        if read_options.cells is False:
            raise InputError(
                f"{format_setting('pseudobulk')} sums cells, but {format_setting('cells')} is "
                "false."
            )
        return True
    if not (reason := _get_single_cell_reason(expression, read_options)):
        return False
    if read_options.requires_design or read_options.time is not None:
        raise InputError(
            f"{expression.label}: its {expression.samples.size:,} columns are single cells, "
            f"{reason}. Cells of one donor are not replicates, and treating them as such would "
            f"reject most sets. Set {format_setting('pseudobulk')} to the column that identifies "
            "each cell's sample. If each column is an independent sample, set "
            f"{format_setting('cells')} to false."
        )
    audit.add_note("samples", f"taken to be single cells, {reason}")
    return True


def _get_single_cell_reason(expression: Expression, read_options: ReadOptions) -> str:
    if read_options.cells != "auto":
        return "as you set" if read_options.cells else ""
    if is_single_cell_matrix(expression.values):
        return "since each detects few of the genes"
    if expression.cell_count_layer:
        return f"since each detects few of the genes in {expression.cell_count_layer!r}"
    if is_scaled_cell_matrix(expression.values):
        return "since most values are the scaled zeros of undetected genes"
    # Imputed values and residuals have no zeros to detect.
    names = expression.samples
    is_barcodes = names.size >= _MIN_BARCODES and all(map(_BARCODE.search, names[:_MIN_BARCODES]))
    return "since their names are barcodes" if is_barcodes else ""


def aggregate_pseudobulk(
    expression: Expression, sample_table: SampleTable, read_options: ReadOptions, audit: Audit
) -> tuple[Expression, SampleTable]:
    """Sum counts by sample and `within` level, and return them with their sample table."""
    values = SparseValues.from_matrix(expression.values)
    summary = values.source.summary
    is_counts = read_options.scale == "counts" or (
        read_options.scale is None and summary.is_integer
    )
    if not (is_counts and summary.min_value >= 0):
        raise InputError(
            f"{expression.label}: {format_setting('pseudobulk')} adds up raw counts, and these are "
            f"not all non-negative integers. Select the counts with {format_setting('layer')}; if "
            f"they are estimated counts, set {format_setting('scale')} to counts."
        )
    keys = pd.DataFrame(_get_grouping_columns(sample_table, read_options))
    has_no_donor = keys[str(read_options.pseudobulk)].isin(MISSING_VALUE_MARKERS)
    is_known = ~(has_no_donor | keys.isin(MISSING_LABELS).any(axis=1)).to_numpy()
    audit.record_dropped(
        "samples", expression.samples[~is_known], f"cells with no {' or no '.join(keys)}"
    )
    codes, labels = pd.MultiIndex.from_frame(keys).factorize(sort=True)
    names = np.array([NAME_SEPARATOR.join(label) for label in labels], dtype=object)
    cell_counts = np.bincount(codes[is_known], minlength=names.size)
    if not (has_enough_cells := cell_counts >= MIN_CELLS_PER_SAMPLE).any():
        raise InputError(
            f"{sample_table.label}: no sample of {read_options.pseudobulk!r} has "
            f"{MIN_CELLS_PER_SAMPLE} cells. {format_setting('pseudobulk')} is the column that "
            "names a cell's donor or culture."
        )
    audit.record_dropped(
        "samples",
        names[~has_enough_cells & (cell_counts > 0)],
        f"under {MIN_CELLS_PER_SAMPLE} cells",
    )
    cell_indices = np.flatnonzero(has_enough_cells[codes])
    codes = (has_enough_cells.cumsum() - 1)[codes[cell_indices]]
    names = names[has_enough_cells]
    cell_counts = cell_counts[has_enough_cells]
    audit.add_note(
        "samples",
        f"{cell_indices.size:,} cells summed into {names.size:,} samples by "
        f"{' and '.join(map(repr, keys))}, of {cell_counts.min():,} to {cell_counts.max():,} cells",
    )
    sums = values.take_samples(cell_indices).sum_by_group(codes, names.size)
    return replace(expression, values=sums, samples=names), _aggregate_sample_table(
        sample_table.take(cell_indices), codes, names
    )


def _get_grouping_columns(sample_table: SampleTable, read_options: ReadOptions) -> dict[str, Ids]:
    """Return the columns that define a pseudobulk sample.

    In a paired design, a donor with cells in both groups contributes one sample to each.
    """
    donor = str(read_options.pseudobulk)
    keys = {donor: sample_table.get_column(donor, "pseudobulk")}
    formula = parse_formula(read_options.design or "~ 1")
    if read_options.block == donor or donor in formula.variables:
        if read_options.group is not None:
            keys[read_options.group] = sample_table.get_column(read_options.group, "group")
        if read_options.group is None or read_options.contrast is not None:
            keys |= _get_compared_factors(formula, read_options.contrast, sample_table)
    if read_options.within is not None:
        keys[read_options.within] = sample_table.get_column(read_options.within, "within")
    return keys


def _get_compared_factors(
    formula: Formula, contrast: str | None, cell_table: SampleTable
) -> dict[str, Ids]:
    """Return the factors that `contrast` refers to by name, level or model column."""
    factors = {}
    for name in formula.variables:
        labels = cell_table.get_column(name, "design")
        levels = np.array(list(set(labels) - MISSING_LABELS), dtype=object)
        is_numeric = not np.isnan(parse_numbers(levels)).any()
        # A per-cell numeric covariate, such as sequencing depth, is not a grouping factor.
        if (
            is_numeric
            and levels.size > 2
            and not (formula.is_factor.get(name) or cell_table.get_declared_levels(name))
        ):
            continue
        aliases = [name, *(name + levels), *(() if is_numeric else levels)]
        pattern = rf"(?<!\w)({'|'.join(map(re.escape, aliases))})(?!\w)"
        if contrast is None or re.search(pattern, contrast):
            factors[name] = labels
    return factors


def _aggregate_sample_table(cell_table: SampleTable, codes: Indices, names: Ids) -> SampleTable:
    """Return one row per sample. Columns that vary within a sample are marked as unusable."""
    first_indices = np.unique(codes, return_index=True)[1]
    column_errors = dict(cell_table.column_errors)
    for index, column in enumerate(cell_table.header):
        values = pd.factorize(cell_table.columns[index])[0]
        if (differs := values != values[first_indices][codes]).any():
            sample = codes[differs.argmax()]
            examples = format_examples(
                pd.unique(cell_table.columns[index][codes == sample]).tolist(), 3
            )
            column_errors[index] = (
                f"{cell_table.label}: the cells of the sample {names[sample]!r} differ in "
                f"{column!r} ({examples}). Set {format_setting('pseudobulk')} to a column that "
                "distinguishes them. If a donor is in both groups, name the donor there and as "
                f"{format_setting('block')}."
            )
    return replace(cell_table.take(first_indices), samples=names, column_errors=column_errors)
