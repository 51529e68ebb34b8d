"""Read a ranking: a signed statistic per gene, or a table of differential expression results."""

import re
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from benchbench.io.ids import clean_ids
from benchbench.io.read_options import RankingKind, ReadOptions, check_choice, format_setting
from benchbench.io.tables.columns import as_numbers, is_mostly_numeric
from benchbench.io.tables.layouts import (
    RESULT_LAYOUTS,
    Layout,
    detect_layout,
    get_column_role,
    is_log_fold_change,
)
from benchbench.io.tables.matrix import Expression, drop_row_numbers, from_columns
from benchbench.io.tables.text_table import read_text_table
from benchbench.model.arrays import Vector
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples, format_suggestion

_RANKING_COLUMNS = np.array(["ranking"], dtype=object)
_MIN_SIGN_AGREEMENT = 0.7
_MIN_GENES_PER_DIRECTION = 5


def read_gene_table(source: Any, read_options: ReadOptions) -> tuple[Expression, Layout | None]:
    """Read a table of per-gene statistics. Its numeric columns are stored as `samples`."""
    if isinstance(source, pd.Series) and source.dtype.kind in "fiu":
        values = source.to_numpy(dtype=np.float64, na_value=np.nan)[:, None]
        return Expression("the ranking", values, clean_ids(source.index), _RANKING_COLUMNS), None
    table = drop_row_numbers(read_text_table(source, "the ranking", read_options.layer), 2)
    names, *rows = table.rows
    if table.width < 2:
        raise InputError(
            f"{table.label} has one column ({format_examples(table.get_column(0))}), and a ranking "
            "needs a statistic beside each id. `ora` takes a plain list, as "
            f"{format_setting('genes')}."
        )
    if table.lines[0] and table.width == 2 and _is_data_row(names):
        names, rows = ["", "ranking"], table.rows
    rows = [row for row in rows if not row[0].startswith("#") or row[0] == "#N/A"]
    columns = [
        pa.array([row[comparison_index] for row in rows], pa.string())
        for comparison_index in range(table.width)
    ]
    layout = detect_layout(names, RESULT_LAYOUTS)
    if layout and layout.part:
        index = names.index(layout.part)
        if len(comparisons := dict.fromkeys(columns[index].to_pylist())) > 1:
            raise InputError(
                f"{table.label} contains several comparisons: its column {layout.part!r} has "
                f"{format_examples(comparisons)}. Keep the rows of one."
            )
    id_column = 0 if table.width == 2 and _has_numbers(columns[1]) else None
    if layout and layout.ids:
        id_column = names.index(layout.ids)
    return from_columns(names, columns, table.label, read_options.decimal, id_column), layout


def read_ranking(
    source: Any,
    read_options: ReadOptions,
    rank_by: str | None,
    kind: RankingKind | None,
    audit: Audit,
) -> Expression:
    """Return one column of signed statistics, where a high value means up-regulated."""
    check_choice("ranking_kind", kind, RankingKind)
    expression, layout = read_gene_table(source, read_options)
    name = _select_ranking_column(expression, layout, rank_by)
    values = expression.get_column(name)
    description = repr(name)
    if layout and name in (layout.p_value, layout.fdr, layout.squared) and not kind:
        transform_name = "sqrt" if name == layout.squared else "-log10"
        with np.errstate(all="ignore"):
            values = np.sqrt(abs(values)) if name == layout.squared else -np.log10(values)
            values = values * np.sign(expression.get_column(layout.change))
        description = f"sign({layout.change}) × {transform_name}({name})"
    elif kind:
        values = _to_signed_statistic(values, kind, expression.label)
    else:
        _check_signs(expression, name, layout)
    if layout or rank_by or kind:
        description += f" of {layout.program}" if layout else ""
        audit.add_note(
            "values", f"ranked by {description}" + (f", read as a {kind}" if kind else "")
        )
    expression = replace(expression, values=values[:, None], samples=_RANKING_COLUMNS)
    if layout and (is_untested := np.isnan(values)).any() and not is_untested.all():
        audit.record_dropped(
            "genes", expression.genes[is_untested], f"not tested by {layout.program}"
        )
        expression = expression.take_genes(~is_untested)
    return expression


def clip_infinite_values(expression: Expression, audit: Audit) -> Expression:
    """Clip infinite statistics (from p-values of 0) to 1.01 times the largest finite magnitude."""
    if not (is_infinite := np.isinf(expression.values)).any():
        return expression
    limit = 1.01 * abs(expression.values[np.isfinite(expression.values)]).max(initial=0) or 1
    audit.add_note(
        "values",
        f"infinite values clipped to ±{limit:.4g}",
        expression.genes[is_infinite.any(axis=1)],
    )
    return replace(expression, values=expression.values.clip(-limit, limit))


def _has_numbers(column: Any) -> bool:
    return as_numbers(column) is not None or is_mostly_numeric(column)


def _is_data_row(row: list[str]) -> bool:
    """Return whether a first row is data, not a header. Its value may be missing or malformed."""
    has_value = _has_numbers(pa.array(row[1:])) or bool(re.search(r"^#|^Err:|\d\W\d", row[1]))
    return has_value and row[0][:1] not in ("", "#") and get_column_role(row[0]) != "id"


def _select_ranking_column(
    expression: Expression, layout: Layout | None, rank_by: str | None
) -> str:
    names = [
        name
        for name in [*expression.samples, *expression.malformed_samples]
        if name not in expression.other_ids
    ]
    names = names or [*expression.samples, *expression.text_column_errors]
    if rank_by is not None:
        if rank_by not in [*names, *expression.text_column_errors]:
            raise InputError(
                f"{expression.label} has no column {rank_by!r} for {format_setting('rank_by')}. "
                + format_suggestion(rank_by, names)
            )
        return rank_by
    if layout and layout.value:
        return layout.value
    if len(names) == 1:
        return names[0]
    if layout:
        raise InputError(
            f"{expression.label}: this table of {layout.program} has no signed statistic. Set "
            f"{format_setting('rank_by')} to {layout.p_value}, for sign({layout.change}) × "
            f"-log10({layout.p_value}), or to {layout.change}."
        )
    raise InputError(
        f"{expression.label}: set {format_setting('rank_by')} to the column that ranks the genes. "
        f"Its numeric columns are: {format_examples(names, 20)[:300] or 'none'}."
    )


def _check_signs(expression: Expression, name: str, layout: Layout | None) -> None:
    """Reject the column `name` unless its signs give the direction of change."""
    values = expression.get_column(name)
    change = layout.change if layout else next(filter(is_log_fold_change, expression.samples), name)
    agreement = {}
    if change != name and change in expression.samples:
        agreement = _compute_sign_agreement(values, expression.get_column(change))
    for sign, fraction in agreement.items():
        if fraction < _MIN_SIGN_AGREEMENT:
            signed_p = f"{layout.p_value} (for a signed -log10 p) or " if layout else ""
            raise InputError(
                f"{expression.label}: where {change!r} is {sign}, {name!r} has the same sign for "
                f"only {fraction:.0%} of the genes (weighted by rank). It may be unsigned, as in a "
                "likelihood ratio test (LRT), or belong to another or the reversed contrast. Set "
                f"{format_setting('rank_by')} to {signed_p}{change}, or set "
                f"{format_setting('ranking_kind')} to score to use {name!r} as it is."
            )
    if len(agreement) < 2 and not np.isnan(values).all() and not _is_signed(values):
        raise InputError(
            f"{_describe_range(values, expression.label)}, with {(values < 0).sum():,} negative "
            f"and {(values > 0).sum():,} positive, so their sign does not indicate direction. They "
            "may be p-values, ranks, or F or likelihood ratio statistics. Rank by a signed "
            f"statistic, such as t, or set {format_setting('ranking_kind')} to one of "
            f"{', '.join(get_args(RankingKind))}."
        )


def _compute_sign_agreement(values: Vector, changes: Vector) -> dict[str, float]:
    """Return, for each sign that enough `changes` have, the fraction of `values` with that sign.

    Genes are weighted by the rank of their absolute value: near 0, two estimates often disagree.
    """
    weights = pd.Series(abs(values)).rank().to_numpy()
    agreement = {}
    for sign_name, sign in (("negative", -1), ("positive", 1)):
        mask = (sign * changes > 0) & (abs(values) > 0)
        if mask.sum() >= _MIN_GENES_PER_DIRECTION:
            agreement[sign_name] = float(np.average(sign * values[mask] > 0, weights=weights[mask]))
    return agreement


def _is_signed(values: Vector) -> bool:
    """Return whether the rarer sign is too frequent and too large to be numerical error."""
    minority, majority = sorted((-values[values < 0], values[values > 0]), key=len)
    fraction = minority.size / max(1, minority.size + majority.size)
    return fraction >= 0.25 or (
        fraction >= 0.05 and bool(np.median(minority) >= 0.1 * np.median(majority))
    )


def _describe_range(values: Vector, label: str) -> str:
    return f"{label}: the values range from {np.nanmin(values):.4g} to {np.nanmax(values):.6g}"


def _to_signed_statistic(values: Vector, kind: RankingKind, label: str) -> Vector:
    if kind == "score":
        return values
    if (values < 0).any() or (kind == "p_value" and (values > 1).any()):
        raise InputError(
            f"{_describe_range(values, label)}, so {format_setting('ranking_kind')} cannot be "
            f"{kind}."
        )
    if kind == "place":
        from scipy.special import ndtri

        ranks = pd.Series(values).rank()
        return -ndtri(ranks.to_numpy() / (ranks.count() + 1))
    with np.errstate(divide="ignore"):
        return np.log2(values) if kind == "fold_change" else -np.log10(values)
