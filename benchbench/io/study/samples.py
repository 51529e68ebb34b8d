"""Match the rows of a sample table to the columns of a matrix by name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.content import as_path, get_format_suffix, read_normalized_text
from benchbench.io.formats.annotated_text import read_series_samples
from benchbench.io.formats.cls import read_cls
from benchbench.io.ids import (
    MISSING_VALUE_MARKERS,
    as_id,
    as_text,
    format_id_comparison,
    make_r_name,
)
from benchbench.io.read_options import format_setting
from benchbench.io.tables.layouts import get_column_role, is_annotation
from benchbench.io.tables.matrix import Expression
from benchbench.io.tables.text_table import TextTable, get_declared_levels, read_text_table
from benchbench.model.arrays import Ids, Indices, as_id_index, as_ids
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples

# Suffixes that aligners and read counters append to sample names.
_PIPELINE_SUFFIXES = re.compile(
    r"([._/]?aligned|[._/](sortedbycoord|sorted|sort|dedup|markdup|out|accepted_hits|readspergene"
    r"|tab|htseq|counts?|genes|results|quant|sf|txt|tsv|[bs]am|cram|fastq|fq|gz))$"
)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


@dataclass(frozen=True, eq=False)
class SampleTable:
    """Sample annotations, with one row per matrix column, in the matrix's order.

    columns: one array for each name in `header`.
    is_unnamed: there is a single column, and the input format gives it no name.
    column_errors: by column index, the error to raise if a column with conflicting values is used.
    declared_levels: by column name, the level order of an R factor or a pandas Categorical.
    second_header: the row below the header, if it is not a sample. It may name the columns too.
    """

    label: str
    samples: Ids
    header: list[str]
    columns: list[Any]
    is_unnamed: bool = False
    column_errors: dict[int, str] = field(default_factory=dict)
    declared_levels: dict[str, list[str]] = field(default_factory=dict)
    second_header: Sequence[str] = ()

    def get_column(self, name: str, setting_name: str) -> Ids:
        """Return a column as strings. `setting_name` is the setting that error messages cite."""
        index = self._find_column(name, setting_name)
        if index in self.column_errors:
            raise InputError(self.column_errors[index])
        codes, distinct = pd.factorize(self.columns[index], use_na_sentinel=False)
        return np.array([as_id(as_text(value)) for value in distinct], dtype=object)[codes]

    def get_declared_levels(self, name: str) -> list[str]:
        """Return the level order that the input declares for a column; empty if there is none."""
        return self.declared_levels.get(self.header[self._find_column(name, "design")], [])

    def _find_column(self, name: str, setting_name: str) -> int:
        exact_matches = [index for index, header in enumerate(self.header) if header == as_id(name)]
        caseless_matches = [
            index
            for index, header in enumerate(self.header)
            if header.lower() == as_id(name).lower()
        ]
        second_header_matches = [
            index
            for index, header in enumerate(self.second_header)
            if header == as_id(name) and header not in self.columns[index]
        ]
        if len(matches := exact_matches or caseless_matches or second_header_matches) != 1:
            raise InputError(
                f"{self.label} has {len(matches) or 'no'} columns named {name!r}, for "
                f"{format_setting(setting_name)}. Besides the sample names it has: "
                f"{format_examples(self.header, 40) or 'nothing'}."
            )
        return matches[0]

    def to_frame(self) -> pd.DataFrame:
        samples, header = as_id_index(self.samples), as_id_index(as_ids(self.header))
        if all(isinstance(column, np.ndarray) for column in self.columns):  # strings: one 2-D array
            values = np.array(self.columns, dtype=object).reshape(len(header), len(samples))
            return pd.DataFrame(values.T, samples, header, object, copy=False)
        return pd.DataFrame(dict(enumerate(self.columns)), samples).set_axis(header, axis=1)

    def take(self, samples: Indices) -> SampleTable:
        """Return the rows at the indices `samples`, which must be in ascending order."""
        if samples.size == self.samples.size:
            return self
        return replace(
            self,
            samples=self.samples[samples],
            columns=[column[samples] for column in self.columns],
        )


def match_samples(
    expression: Expression, source: Any, audit: Audit
) -> tuple[Expression, SampleTable | None]:
    """Select the sample columns of `expression`, and align the sample table (if any) to them."""
    path = as_path(source)
    if source is None and isinstance(expression.sample_table, pd.DataFrame):
        _check_names(expression.samples, expression.label)
        header = list(map(as_text, expression.sample_table.columns))
        columns = [column.array for _, column in expression.sample_table.items()]
        return expression, SampleTable(
            f"the sample table of {expression.label}",
            expression.samples,
            header,
            columns,
            declared_levels=get_declared_levels(expression.sample_table),
        )
    if source is None and expression.sample_table is not None:
        _reject_text_columns(expression, expression.malformed_samples)
        return _match_by_name(expression, expression.sample_table, audit)
    if source is None:
        return _drop_annotation_columns(expression, audit), None
    if path and get_format_suffix(path) == ".cls":
        return _match_by_position(
            _drop_annotation_columns(expression, audit), read_cls(path), str(path), audit
        )
    if path and "series_matrix" in path.name.lower():
        return _match_by_name(
            expression, read_series_samples(read_normalized_text(path), str(path)), audit
        )
    expression, sample_table = _match_by_name(
        expression, read_text_table(source, "the sample table"), audit
    )
    return expression, replace(
        sample_table, is_unnamed=path is None and sample_table.header == ["value"]
    )


def _drop_annotation_columns(expression: Expression, audit: Audit) -> Expression:
    _check_header_present(expression)
    _reject_text_columns(expression, expression.malformed_samples)
    is_sample = np.array([not is_annotation(name) for name in expression.samples], dtype=bool)
    _record_annotation_columns(
        [*expression.text_column_errors, *expression.samples[~is_sample]], audit
    )
    expression = expression.take_samples(np.flatnonzero(is_sample))
    _check_names(expression.samples, expression.label)
    return expression


def _match_by_position(
    expression: Expression, columns: dict[str, list[str]], label: str, audit: Audit
) -> tuple[Expression, SampleTable]:
    rows = next(iter(columns.values()))
    if len(rows) != expression.samples.size:
        raise InputError(
            f"{label} has {len(rows):,} labels, but {expression.label} has "
            f"{expression.samples.size:,} samples ({format_examples(expression.samples)}). A CLS "
            "file labels every column, in order."
            + (
                f" If the matrix is transposed, set {format_setting('samples_in_rows')}."
                if len(rows) == expression.genes.size
                else ""
            )
        )
    audit.add_note("samples", f"labelled by position, since {label} has no sample names")
    labels = list(map(as_ids, columns.values()))
    return expression, SampleTable(
        label, expression.samples, list(columns), labels, len(columns) == 1
    )


def _match_by_name(
    expression: Expression, table: TextTable, audit: Audit
) -> tuple[Expression, SampleTable]:
    if len(table.rows) < 2:
        raise InputError(f"{table.label}: expected a header, then a row for each sample.")
    columns = [table.get_column(position, 1).tolist() for position in range(table.width)]
    match_count, position, key = _find_name_column(
        [*expression.samples, *expression.text_column_errors], table, columns
    )
    if not match_count:
        transposed_match = _find_name_column(expression.genes.tolist(), table, columns)
        if 2 * transposed_match[0] <= expression.genes.size:
            raise _make_no_overlap_error(expression, table, columns)
        audit.add_note("samples", f"found in the rows of {expression.label}, which was transposed")
        expression, (_, position, key) = expression.transpose(), transposed_match
    table_names = columns[position]
    row_by_name = {key(name): row for row, name in enumerate(table_names) if name}
    _reject_text_columns(
        expression, [name for name in expression.text_column_errors if key(name) in row_by_name]
    )
    rows = np.array([row_by_name.get(key(name), -1) for name in expression.samples], dtype=np.int64)
    unmatched_columns = expression.samples[rows < 0].tolist()
    if "" in unmatched_columns:
        _check_names(expression.samples, expression.label)
    matrix_only = [
        name
        for name in [*unmatched_columns, *expression.malformed_samples]
        if not is_annotation(name)
    ]
    table_only = [
        table_names[row] for row in sorted(set(row_by_name.values()) - set(rows.tolist()))
    ]
    if matrix_only and table_only:
        raise InputError(
            "each file has samples that the other lacks."
            + format_id_comparison(
                (f"only in {expression.label}", matrix_only), (f"only in {table.label}", table_only)
            )
            + "If these are the same samples, use the same names. Otherwise remove the rows of the "
            "absent samples from the sample table."
        )
    if key is not str:
        pairs = zip(expression.samples, rows, strict=True)
        matches = [f"{name} = {table_names[row]}" for name, row in pairs if row >= 0]
        audit.add_note("samples", "matched under names that a program had changed", matches)
    _record_annotation_columns(
        [
            name
            for name in [*expression.text_column_errors, *unmatched_columns]
            if name not in matrix_only
        ],
        audit,
    )
    audit.record_dropped("samples", matrix_only, f"in {expression.label} but not in {table.label}")
    audit.record_dropped("samples", table_only, f"in {table.label} but not in {expression.label}")
    expression = expression.take_samples(np.flatnonzero(rows >= 0))
    _check_names(expression.samples, expression.label)
    header, *body = (row[:position] + row[position + 1 :] for row in table.rows)
    column_errors = _find_inconsistent_columns(table_names, header, body, table, audit)
    matched_columns = [
        as_ids(body[row][index] for row in rows[rows >= 0].tolist()) for index in range(len(header))
    ]
    return expression, SampleTable(
        table.label,
        expression.samples,
        header,
        matched_columns,
        column_errors=column_errors,
        declared_levels=table.declared_levels,
        second_header=() if 0 in rows else body[0],
    )


def _find_name_column(
    samples: list[str], table: TextTable, columns: list[list[str]]
) -> tuple[int, int, Callable[[str], str]]:
    """Return the match count, index and name normaliser of the best-matching column."""
    names = set(samples) - {""}
    best_match: tuple[int, int, Callable[[str], str]] = (0, 0, str)
    # Ties go to the first column with a header, because an unnamed one may be row numbers.
    order = sorted(range(table.width), key=lambda index: not table.rows[0][index])
    for key in (str, _normalize_sample_name):
        keys = set(map(key, names))
        if len(keys) == len(names):
            for index in order:
                column_keys = set(map(key, columns[index]))
                if (
                    len(column_keys) == len(set(columns[index]))
                    and len(keys & column_keys) > best_match[0]
                ):
                    best_match = (len(keys & column_keys), index, key)
        if best_match[0] == min(len(names), len(columns[0])):
            break
    return best_match


def _make_no_overlap_error(
    expression: Expression, table: TextTable, columns: list[list[str]]
) -> InputError:
    _check_header_present(expression)
    cause = "Samples are matched by name, never by position: use the same names in both."
    if len(set(expression.samples).intersection(table.rows[0])) > 1:
        cause = "The sample table seems to be transposed: it must have one row per sample."
    return InputError(
        f"no sample of {table.label} is a column of {expression.label}."
        + format_id_comparison(
            (
                f"columns of {expression.label}",
                [*expression.samples, *expression.text_column_errors],
            ),
            (f"rows of {expression.label}", expression.genes),
            (table.label, columns[0]),
        )
        + cause
    )


def _normalize_sample_name(name: str) -> str:
    """Return a key that ignores the changes that R, aligners and featureCounts make to a name."""
    name = name.lower()
    had_suffix = False
    while match := _PIPELINE_SUFFIXES.search(name, max(1, len(name) - 20)):
        name = name[: match.start()]
        had_suffix = True
    return make_r_name(name.rpartition("/")[2] if had_suffix else name).lower()


def _find_inconsistent_columns(
    names: list[str], header: list[str], body: list[list[str]], table: TextTable, audit: Audit
) -> dict[int, str]:
    """Return an error message for each column in which the rows of one sample differ.

    A sample may have several rows (such as one per lane) if they agree in the columns that are
    used.
    """
    first_row: dict[str, int] = {}
    column_errors: dict[int, str] = {}
    for row, name in enumerate(names):
        first = first_row.setdefault(name, row)
        for index, column in enumerate(header if name and first != row else ()):
            if body[row][index] != body[first][index]:
                column_errors[index] = (
                    f"{table.label}: the sample {name!r} is in rows {table.lines[first + 1]} and "
                    f"{table.lines[row + 1]}, which differ in {column!r}. Make them agree."
                )
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        audit.add_note("samples", f"several rows of {table.label} were read as one", repeated)
    return column_errors


def _check_header_present(expression: Expression) -> None:
    """Reject numeric sample names, unless the first header field marks the row as a header."""
    is_numbered = all(
        _NUMBER.fullmatch(name) or name in MISSING_VALUE_MARKERS for name in expression.samples
    )
    if (
        is_numbered
        and expression.samples.size
        and expression.id_column
        and get_column_role(expression.id_column) != "id"
    ):
        raise InputError(
            f"{expression.label}: the first row contains values "
            f"({format_examples([expression.id_column, *expression.samples])}). Add a header row "
            "that names the samples or, if this is one, begin it with `gene`."
        )


def _check_names(samples: Ids, label: str) -> None:
    counts = Counter(samples)
    if not counts:
        raise InputError(f"{label} has no numeric column that could be a sample.")
    if "" in counts:
        raise InputError(
            f"{label}: a column of values has no name. If it is the last, the header may be "
            "shifted one field to the left, as happens to R tables opened in a spreadsheet."
        )
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise InputError(
            f"{label} has several columns named {format_examples(map(repr, repeated))}. Give each "
            "sample a unique name, in a single header row."
        )


def _reject_text_columns(expression: Expression, samples: Sequence[str]) -> None:
    if samples:
        raise InputError(expression.text_column_errors[samples[0]])


def _record_annotation_columns(names: list[str], audit: Audit) -> None:
    if names:
        audit.add_note("samples", "columns read as gene annotations, not as samples", names)
