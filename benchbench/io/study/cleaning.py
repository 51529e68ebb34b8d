"""Validate and clean an expression matrix: missing values, duplicate gene ids and scale."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.ids import ID_PLACEHOLDERS
from benchbench.io.read_options import DuplicatesRule, InputScale, MissingRule, format_setting
from benchbench.io.tables.matrix import Expression
from benchbench.model.arrays import Indices, Mask, Matrix
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.input_kinds import MAX_ABSOLUTE_VALUE, InputKind
from benchbench.model.sparse import SparseValues

LOG_VALUE_LIMIT = 30
COUNT_DETECTION_THRESHOLD = 100
_MIN_DISTINCT_VALUES = 10
_SUSPICIOUS_MIN_COUNT = 10
_MAX_MEDIAN_COUNT = 100_000

# Summary rows that HTSeq, STAR and spreadsheets add to a count matrix.
_SUMMARY_ROWS = frozenset({
    "__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique",
    "no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique",
    "N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous",
    "Total", "TOTAL", "total", "Totals", "Grand Total", "Sum",
})  # fmt: skip
_DATES = frozenset(f"{day}-{month}" for day in range(1, 16) for month in ("Mar", "Sep", "Dec"))
_MISSING_IDS = frozenset({"", "#N/A", "<NA>", "N/A", "NA"}) | ID_PLACEHOLDERS
_SPECIAL_IDS = _MISSING_IDS | _SUMMARY_ROWS | _DATES


def drop_non_gene_rows(
    expression: Expression, audit: Audit, allow_na_gene: bool = True
) -> Expression:
    """Drop summary rows and rows without a gene id.

    If `allow_na_gene` is true, a single row named NA is a gene symbol, not R's missing value.
    """
    if special_ids := _SPECIAL_IDS.intersection(expression.genes.tolist()):
        is_na_a_gene = allow_na_gene and (expression.genes == "NA").sum() == 1
        is_blank = expression.index.isin(_MISSING_IDS - {"NA"} if is_na_a_gene else _MISSING_IDS)
        is_summary = expression.index.isin(_SUMMARY_ROWS)
        audit.record_dropped(
            "genes", (f"row {row + 1}" for row in np.flatnonzero(is_blank)), "no id"
        )
        audit.record_dropped("genes", expression.genes[is_summary], "a summary row, not a gene")
        if dates := sorted(special_ids & _DATES):
            note = "ids kept as they are, though a spreadsheet made dates of them"
            audit.add_note("genes", note, dates)
        expression = expression.take_genes(~is_blank & ~is_summary)
    if not expression.genes.size:
        raise InputError(f"{expression.label}: no row has a gene id.")
    return expression


def resolve_scale(
    expression: Expression,
    requested_scale: InputScale | None,
    audit: Audit,
    is_single_cell: bool = False,
) -> InputScale:
    """Return `requested_scale` after validating it, or infer the scale from the values."""
    low, high = expression.value_range
    if np.isnan(low):
        low = np.fmin.reduce(expression.values, axis=None)
        high = np.fmax.reduce(expression.values, axis=None)
    value_range = f"from {low:.4g} to {high:.6g}"
    if requested_scale is not None:
        if requested_scale != "log" and low < 0:
            problem = (
                f"{expression.label}: the values range {value_range}"
                if expression.is_sparse
                else describe_first_value(expression, expression.values < 0)
            )
            raise InputError(
                f"{problem}, but {format_setting('scale')} is {requested_scale}, which cannot be "
                "negative. If these are log values, set it to log."
            )
        scale, reason = requested_scale, "as you set"
    elif expression.is_linear:
        scale, reason = "linear", "since they are one sample's TPM or FPKM"
    elif low < 0:
        scale, reason = "log", "since some are negative"
    elif not (is_integer := _is_integer_valued(expression.values)) and high < LOG_VALUE_LIMIT:
        scale, reason = "log", f"since they are fractional and under {LOG_VALUE_LIMIT}"
    elif is_integer and is_single_cell:
        scale, reason = "counts", "since they are integers"
    elif is_integer and high > COUNT_DETECTION_THRESHOLD and not _exceeds_read_counts(expression):
        scale = "counts"
        reason = f"since they are integers and the maximum exceeds {COUNT_DETECTION_THRESHOLD}"
    else:
        raise InputError(
            f"{expression.label}: the values are {'integers' if is_integer else 'non-integers'} "
            f"{value_range}, so their scale is ambiguous. Set {format_setting('scale')} to linear "
            "(TPM, FPKM or intensities, which become log2(x + 1)), counts (of reads) or log."
        )
    descriptions = {
        "log": "log values",
        "counts": "counts",
        "linear": "linear values and transformed to log2(x + 1)",
    }
    audit.add_note("values", f"{value_range}: read as {descriptions[scale]}, {reason}")
    if scale == "log" and high > COUNT_DETECTION_THRESHOLD:
        audit.add_note("values", f"{high:.6g} is very large for a log value: check the scale")
    if scale == "counts" and requested_scale is None and low >= _SUSPICIOUS_MIN_COUNT:
        audit.add_note(
            "values", f"none is near 0: for intensities, set {format_setting('scale')} to linear"
        )
    return scale


def _exceeds_read_counts(expression: Expression) -> bool:
    """Return whether most values are far above the read count of a typical gene."""
    values = expression.values[:: expression.genes.size // 500 + 1]
    return bool(2 * (values > _MAX_MEDIAN_COUNT).sum() > (values > 0).sum())


def are_likely_counts(values: Matrix) -> bool:
    """Return whether the values are non-negative integers too large to be log values."""
    return bool(
        values.max() >= LOG_VALUE_LIMIT and values.min() >= 0 and _is_integer_valued(values)
    )


def transform_single_cell_values(expression: Expression, scale: InputScale) -> Any:
    """Return counts (not rounded) or log values of a single-cell matrix.

    Counts are stored sparse. Other values are stored sparse if most are 0.
    """
    values = expression.values
    if not expression.is_sparse and (
        scale == "counts" or np.count_nonzero(values) < values.size / 2
    ):
        from scipy.sparse import csr_array

        values = SparseValues.from_matrix(csr_array(values))
    if scale != "linear":
        return values
    return (
        values.with_transform(_log_transform_chunk)
        if isinstance(values, SparseValues)
        else np.log2(values + 1)
    )


def _log_transform_chunk(chunk: Any) -> Any:
    chunk.data = np.log2(chunk.data + 1)
    chunk.eliminate_zeros()
    return chunk


def transform_values(expression: Expression, scale: InputScale, audit: Audit) -> Matrix:
    """Return log values, or counts rounded to integers."""
    if scale != "counts":
        return np.log2(expression.values + 1) if scale == "linear" else expression.values
    values = np.rint(expression.values)
    if (is_fractional := values != expression.values).any():
        if values.max() < 1000 and _has_three_decimals(expression.values[is_fractional]):
            raise InputError(
                f"{describe_first_value(expression, is_fractional)}, and no count reaches 1000. If "
                "the points are thousands separators, remove them; otherwise round the counts to "
                "integers."
            )
        audit.add_note("values", "fractional counts were rounded to integers")
    if (is_empty := ~values.any(axis=0)).any():
        raise InputError(
            f"{expression.label}: every count is 0 in "
            f"{format_examples(expression.samples[is_empty])}. Remove these samples."
        )
    totals = values.sum(axis=0)
    low, high = (
        f"{totals[index]:,.0f} ({expression.samples[index]})"
        for index in (totals.argmin(), totals.argmax())
    )
    audit.add_note("samples", f"library sizes from {low} to {high}")
    return values


def handle_missing_values(
    expression: Expression, rule: MissingRule | None, audit: Audit
) -> Expression:
    """Drop or impute missing values by `rule`, and reject infinite or out-of-range values."""
    if (
        expression.value_range[0] >= -MAX_ABSOLUTE_VALUE
        and expression.value_range[1] <= MAX_ABSOLUTE_VALUE
    ):
        return expression
    if expression.is_sparse and (reason := expression.values.describe_memory_shortage()):
        raise InputError(
            f"{expression.label} has missing or infinite values. Processing them {reason}"
        )
    expression = expression.to_dense()
    if (is_infinite := np.isinf(expression.values)).any():
        raise InputError(
            f"{describe_first_value(expression, is_infinite)}. This is often the log of 0: take "
            "log2(x + 1) instead, or write NA."
        )
    if (is_too_large := abs(expression.values) > MAX_ABSOLUTE_VALUE).any():
        raise InputError(
            f"{describe_first_value(expression, is_too_large)}, and a value may be at most "
            f"{MAX_ABSOLUTE_VALUE:g} in absolute value. Correct it, or write NA (in a ranking, "
            "Inf)."
        )
    is_missing = np.isnan(expression.values)
    if (is_empty := is_missing.all(axis=0)).any():
        raise InputError(
            f"{expression.label} has only missing values for "
            f"{format_examples(map(repr, expression.samples[is_empty]))}. Remove such columns, or "
            "their rows in the sample table."
        )
    has_missing = np.asarray(is_missing.any(axis=1))
    if rule is None:
        median_hint = (
            ", or to median or minimum, to impute them" if expression.samples.size > 1 else ""
        )
        raise InputError(
            f"{describe_first_value(expression, is_missing)} ({is_missing.sum():,} missing in "
            f"total, in {has_missing.sum():,} of {has_missing.size:,} genes). Set "
            f"{format_setting('missing')} to drop, to exclude these genes{median_hint}."
        )
    drop_mask = has_missing if rule == "drop" else np.asarray(is_missing.all(axis=1))
    if drop_mask.all():
        raise InputError(
            f"{expression.label}: every gene has a missing value, so {format_setting('missing')} "
            "cannot be drop. Use median, or remove the samples with the most missing values."
        )
    audit.record_dropped("genes", expression.genes[drop_mask], "missing values")
    expression = expression.take_genes(~drop_mask)
    impute_mask = has_missing[~drop_mask]
    if impute_mask.any():
        rows = expression.values[impute_mask]
        if rule == "median":
            fill_values = np.nanmedian(rows, axis=1)[:, None]
            source = "gene's median"
        else:
            fill_values = np.nanmin(expression.values, axis=0)
            source = "sample's minimum"
        expression.values[impute_mask] = np.where(np.isnan(rows), fill_values, rows)
        imputed_count = np.isnan(rows).sum()
        audit.add_note(
            "values",
            f"{imputed_count:,} missing, filled with the {source}",
            expression.genes[impute_mask],
        )
    return expression


def merge_duplicate_genes(
    expression: Expression, rule: DuplicatesRule | None, kind: InputKind, audit: Audit
) -> Expression:
    """Merge rows with the same gene id. The result does not depend on row or column order."""
    codes, genes = pd.factorize(expression.genes)
    is_repeated = np.bincount(codes) > 1
    if rule == "sum" and kind.merge_rule != "sum":
        raise InputError(
            f"{expression.label}: {format_setting('duplicates')} is sum, which is only for counts "
            "and linear values. Use mean, median or max."
        )
    if rule is None:
        raise InputError(
            f"{expression.label}: {is_repeated.sum():,} duplicate gene ids "
            f"({format_examples(genes[is_repeated])}). Set {format_setting('duplicates')} to merge "
            f"their rows: mean, median, max (keep the row with the {kind.max_criterion}) or sum "
            "(only for counts and linear values)."
        )
    rows = np.flatnonzero(is_repeated[codes])
    note = f"{rows.size:,} rows with duplicate ids merged into {is_repeated.sum():,}, by {rule}"
    audit.add_note("genes", note, genes[is_repeated])
    if expression.is_sparse and rule in ("sum", "max"):
        return _merge_sparse_rows(expression, codes, rule)
    expression = expression.to_dense()
    sorted_values = np.ascontiguousarray(
        expression.values[np.ix_(rows, np.argsort(expression.samples))]
    )
    priority = kind.compute_priority(sorted_values)
    row_hashes = pd.util.hash_pandas_object(pd.DataFrame(sorted_values), index=False).to_numpy()
    rows = rows[np.lexsort((row_hashes, -priority))]
    aggregation = "first" if rule == "max" else rule
    merged = expression.take_genes(np.unique(codes, return_index=True)[1])
    merged.values[is_repeated] = (
        pd.DataFrame(expression.values[rows]).groupby(codes[rows]).agg(aggregation)
    )
    if expression.lengths is not None:
        merged = replace(
            merged, lengths=pd.Series(expression.lengths).groupby(codes).max().to_numpy()
        )
    return merged


def _merge_sparse_rows(expression: Expression, codes: Indices, rule: DuplicatesRule) -> Expression:
    if rule == "max":
        single_group = np.zeros(expression.samples.size, dtype=int)
        totals = expression.values.sum_by_group(single_group, 1)[:, 0]
        return expression.take_genes(pd.Series(totals).groupby(codes).idxmax().to_numpy())
    merged = expression.take_genes(np.unique(codes, return_index=True)[1])
    return replace(merged, values=expression.values.map_rows(codes, merged.genes.size))


def check_duplicate_samples(expression: Expression) -> None:
    """Reject identical samples, which would be treated as replicates with zero variance."""
    samples_by_hash: dict[int, list[str]] = defaultdict(list)
    # Only samples with the same sum over about 500 genes are compared in full.
    sums = expression.values[:: expression.genes.size // 500 + 1].sum(axis=0).tolist()
    counts = Counter(sums)
    for sample in (index for index, total in enumerate(sums) if counts[total] > 1):
        column = expression.values[:, sample]
        if np.unique(column).size >= _MIN_DISTINCT_VALUES:
            samples_by_hash[hash(column.tobytes())].append(expression.samples[sample])
    if copies := [" = ".join(names) for names in samples_by_hash.values() if len(names) > 1]:
        raise InputError(
            f"{expression.label}: some samples are identical in every gene "
            f"({format_examples(copies)[:300]}). Duplicate samples understate the variance. Keep "
            "one sample of each group of copies."
        )


def describe_first_value(expression: Expression, mask: Mask) -> str:
    """Describe the first value selected by `mask`, as the start of an error message."""
    gene, sample = np.unravel_index(np.argmax(mask), mask.shape)
    value = expression.values[gene, sample]
    description = "has a missing value" if np.isnan(value) else f"is {value:g}"
    return (
        f"{expression.label}: gene {expression.genes[gene]!r} in sample "
        f"{expression.samples[sample]!r} {description}"
    )


def _has_three_decimals(values: Matrix) -> bool:
    return bool((values.round(3) == values).all() and (values.round(2) != values).any())


def _is_integer_valued(values: Matrix | SparseValues) -> bool:
    if isinstance(values, SparseValues):
        return values.source.summary.is_integer
    # For log values, the first 50 rows almost always contain a non-integer.
    return all(not (abs(np.rint(part) - part) > 0).any() for part in (values[:50], values))
