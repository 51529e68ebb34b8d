"""Detect missing values that are written as 0, or that depend on the group."""

from dataclasses import replace

import numpy as np

from benchbench.io.read_options import ReadOptions, format_setting
from benchbench.io.study.cleaning import LOG_VALUE_LIMIT, describe_first_value
from benchbench.io.tables.matrix import Expression
from benchbench.model.arrays import Matrix
from benchbench.model.audit import Audit
from benchbench.model.design import Design
from benchbench.model.errors import InputError, format_examples

_MIN_ZERO_COUNT = 5
_MIN_MEDIAN_INTENSITY = 1000
_MIN_MEDIAN_LOG_INTENSITY = 5  # low enough for log10
_ABSENCE_P_THRESHOLD = 0.01


def mask_zero_intensities(
    expression: Expression, read_options: ReadOptions, audit: Audit
) -> Expression:
    """Replace zeros by NaN if a gap separates them from all other values, as in proteomics."""
    scale = read_options.scale
    if scale == "counts" or expression.is_sparse or expression.is_linear:
        return expression
    values = expression.values[:: expression.genes.size // 2000 + 1]
    is_log = scale == "log" or (scale is None and not (values >= LOG_VALUE_LIMIT).any())
    if not _are_zeros_isolated(values, is_log):
        return expression
    is_zero = expression.values == 0
    needs_scale = scale is None and not is_log
    if needs_scale or read_options.missing is None:
        raise InputError(
            f"{describe_first_value(expression, is_zero)} ({is_zero.sum():,} zeros in total), but "
            f"the other values have a median of {np.median(values[values > 0]):.4g} and are rarely "
            "near 0. They seem to be intensities, with 0 for a missing value. Set "
            f"{format_setting('scale')} to {'log' if is_log else 'linear'} and "
            f"{format_setting('missing')} to drop, median or minimum."
            + (" If they are read counts, set `scale` to counts." if needs_scale else "")
        )
    audit.add_note("values", f"{is_zero.sum():,} zeros among intensities read as missing")
    return replace(expression, values=np.where(is_zero, np.nan, expression.values))


def _are_zeros_isolated(values: Matrix, is_log: bool) -> bool:
    """Return whether zeros far outnumber small values. Where 0 is measured, so are 1, 2 and 3."""
    is_zero = values == 0
    if is_zero.sum() < _MIN_ZERO_COUNT or (values < 0).any():
        return False
    is_positive = values > 0
    if (zero_count := is_zero[is_positive.any(axis=1)].sum()) < _MIN_ZERO_COUNT:
        return False
    median = np.median(positive_values := values[is_positive])
    return bool(
        median > (_MIN_MEDIAN_LOG_INTENSITY if is_log else _MIN_MEDIAN_INTENSITY)
        and 10 * (positive_values < (median / 2 if is_log else np.sqrt(median))).sum() < zero_count
    )


def check_absence_by_group(expression: Expression, design: Design, audit: Audit) -> None:
    """Reject median imputation if more genes are missing in a whole group than chance explains.

    The null places each gene's missing values at random among the samples.
    """
    if not np.isnan(expression.value_range[0]):
        return
    from scipy.stats import hypergeom, poisson

    is_missing = np.isnan(expression.to_dense().values)
    missing_counts = is_missing.sum(axis=1)
    sample_count = design.n_samples
    is_partial = (missing_counts > 0) & (missing_counts < sample_count)
    _, groups, sizes = np.unique(
        design.tested.round(9), axis=0, return_inverse=True, return_counts=True
    )
    count_values, frequencies = np.unique(missing_counts[is_partial], return_counts=True)
    is_absent = np.zeros(expression.genes.size, dtype=bool)
    tested_groups = np.flatnonzero(sizes > 1)
    for group in tested_groups:
        in_group = groups == group
        size = sizes[group]
        mask = is_partial & is_missing[:, in_group].all(axis=1)
        expected_count = frequencies @ hypergeom.pmf(size, sample_count, count_values, size)
        if poisson.sf(mask.sum() - 1, expected_count) * tested_groups.size < _ABSENCE_P_THRESHOLD:
            raise InputError(
                f"{expression.label}: {mask.sum():,} genes "
                f"({format_examples(expression.genes[mask], 3)}) are missing in a whole group "
                f"({format_examples(expression.samples[in_group], 3)}), where chance explains "
                f"{expected_count:.2g}. The median of the other samples would erase the "
                f"difference. Set {format_setting('missing')} to minimum if missing values are "
                "below the detection limit, or to drop to exclude incomplete genes."
            )
        is_absent |= mask
    if is_absent.any():
        note = f"{is_absent.sum():,} are missing in a whole group, no more than chance explains"
        audit.add_note("genes", note, expression.genes[is_absent])
