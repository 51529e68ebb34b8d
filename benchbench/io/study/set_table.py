"""Parse a table with one row per set member.

A column that could hold the set names, signs or negations is either used or rejected.
"""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from benchbench.io.ids import ID_PLACEHOLDERS, MISSING_VALUE_MARKERS
from benchbench.io.tables.layouts import get_column_role
from benchbench.io.tables.matrix import drop_row_numbers
from benchbench.io.tables.text_table import TextTable
from benchbench.model.arrays import Ids, Mask, Vector
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.gene_sets import SetCollection

GO_ANNOTATION_HINT = (
    "GO annotation files (GAF, GPAD) are not supported: they omit the genes that a term inherits "
    "from its descendants. Use a GO collection of the catalogue, or convert the file to GMT or to "
    "a table with the columns `set`, `gene` and `qualifier`."
)

_BLANKS = MISSING_VALUE_MARKERS | ID_PLACEHOLDERS
_POSITIVE = re.compile(r"(?i)\+|up([ _-]?regulat\w+)?|pos(itive)?|(activat|stimulat|induc)\w+")
_NEGATIVE = re.compile(r"(?i)[-−]|dn|down([ _-]?regulat\w+)?|neg(ative)?|(repress|inhibit)\w+")
_NEGATION = re.compile(r"NOT([|_ ]\w+)?|\w+\|NOT")
# GO:0006915, hsa04210, R-HSA-109581, or UniProt's "apoptotic process [GO:0006915]"
_ACCESSION = re.compile(r"[A-Za-z][A-Za-z:_-]*\d{5,}|.* \[GO:\d+\]")
_LIST_SEPARATOR = re.compile(r"\s*(?:[;,|]|///)\s*")


def parse_set_table(table: TextTable, measured_ids: Ids | None, audit: Audit) -> SetCollection:
    """Return the sets of a table. `measured_ids` identify the gene column."""
    table = drop_row_numbers(table, 2)
    header, label = table.rows[0], table.label
    roles = [get_column_role(name) for name in header]
    name_columns = [index for index, role in enumerate(roles) if role in ("set", "database")]
    gene_columns = [index for index, role in enumerate(roles) if role == "id"]
    if table.width != 2 and not (name_columns and gene_columns):
        is_go_annotation = any(re.fullmatch(r"GO:\d{7}", field) for field in header)
        raise InputError(
            f"{label}: a table of sets has the columns `set`, `gene` and optionally `weight`, with "
            f"a row for each member; this has {table.width:,} ({format_examples(header)[:100]}). "
            "If it is a GMT, GMX or GRP file, give its name that suffix."
            + (f" {GO_ANNOTATION_HINT}" if is_go_annotation else "")
        )
    # A set name can look like a header, but a header does not recur in its column.
    has_set_header = len(name_columns) == 1 and header[name_columns[0]] not in table.get_column(
        name_columns[0], 1
    )
    start = int(not table.lines[0] or bool(gene_columns) or has_set_header)
    fields = pd.DataFrame(table.rows[start:], table.lines[start:], range(table.width), object)
    known_ids = set() if measured_ids is None else set(measured_ids)

    def score_gene_column(index: int) -> tuple[int, int, int]:
        ids = set(table.get_column(index, start))
        return len(ids & known_ids), len(ids), index

    gene_column = max(
        gene_columns or [index for index in range(2) if [index] != name_columns or not start],
        key=score_gene_column,
    )
    genes = fields.pop(gene_column)
    name_column = (
        1 - gene_column
        if table.width == 2
        else _select_name_column(fields, header, name_columns, gene_column, genes.nunique(), label)
    )
    names = fields.pop(name_column)
    is_unnamed = names.isin(_BLANKS).to_numpy()
    is_negated = _find_negations(fields, header, label)
    for mask, reason in ((is_unnamed, "no set name"), (is_negated, "a negated annotation (NOT)")):
        if mask.any():
            audit.add_note("sets", f"{mask.sum():,} rows skipped: {reason}", genes[mask])
    is_member = ~(is_unnamed | is_negated | genes.isin({"", *ID_PLACEHOLDERS}).to_numpy())
    weights, weight_columns = _parse_weights(fields[is_member], header, label)
    if table.width > 2:
        used_columns = [header[index] for index in (name_column, gene_column, *weight_columns)]
        unused_columns = [
            header[index]
            for index in fields.columns
            if index not in weight_columns and roles[index] != "qualifier"
        ]
        note = f"from the columns {', '.join(map(repr, used_columns))}"
        audit.add_note(
            "sets", note + ("; others are unused" if unused_columns else ""), unused_columns
        )
    return _collect_members(names[is_member], genes[is_member], weights, label)


def _select_name_column(
    fields: pd.DataFrame,
    header: list[str],
    candidates: list[int],
    gene_column: int,
    gene_count: int,
    label: str,
) -> int:
    """Return the column `set`, or else the column that all other candidates are functions of."""

    def determines(index: int, other_index: int) -> bool:
        pairs = fields[[index, other_index]].drop_duplicates()
        return pairs.loc[~pairs.isin(_BLANKS).any(axis=1), index].is_unique

    for index in candidates:
        if header[index].lower() == "set":
            return index
    set_columns = [index for index in candidates if get_column_role(header[index]) == "set"]
    other_name_columns = []
    if not set_columns and "target" not in header[gene_column].lower():
        # Except in a network, `source` may be a database, with the names under an unknown header.
        other_name_columns = [
            index
            for index in fields.columns
            if get_column_role(header[index]) in (None, "id", "annotation")
            and 1 < fields[index].nunique() <= gene_count / 2
        ]
    if not other_name_columns:
        for index in set_columns or candidates:
            # Two ids may share a name, but two names under one heading are a hierarchy.
            is_id = re.search(r"(?i)(id|accession)$", header[index])
            if all(
                determines(index, other)
                and (is_id or other not in set_columns or determines(other, index))
                for other in candidates
                if other != index
            ):
                return index
    examples = "; ".join(
        f"{header[index]!r} ({format_examples(fields[index].unique(), 3)[:60]})"
        for index in [*candidates, *other_name_columns]
    )
    raise InputError(
        f"{label}: several columns could name the sets, and they group the rows differently: "
        f"{examples}. Rename the right one to `set`. If a name recurs in several databases, join "
        "both columns into one named `set`."
    )


def _find_negations(fields: pd.DataFrame, header: list[str], label: str) -> Mask:
    """Return which rows state that the gene is not in the set."""
    is_negated = np.zeros(len(fields), dtype=bool)
    for index in fields.columns:
        role = get_column_role(header[index])
        values = fields[index].unique()
        if role == "qualifier":
            is_flag = re.search("(?i)not|negat", header[index])
            pattern = r"(?i)(^|\|)not(\b|_)" + ("|^(true|t|yes|y|1)$" if is_flag else "")
            is_negated |= (
                fields[index].isin([v for v in values if re.search(pattern, v)]).to_numpy()
            )
        elif role is None and (negations := list(filter(_NEGATION.fullmatch, values))):
            raise InputError(
                f"{label}: the column {header[index]!r} has {negations[0]!r}, which may negate an "
                "annotation. Rename it to `qualifier` to skip such rows, or remove it."
            )
    return is_negated


def _parse_weight(text: str) -> float:
    """Return a number, 1 or -1 for a word such as `up` or `repression`, or else NaN."""
    try:
        return float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return 1 if _POSITIVE.fullmatch(text) else -1 if _NEGATIVE.fullmatch(text) else np.nan


def _parse_weights(fields: pd.DataFrame, header: list[str], label: str) -> tuple[Vector, list[int]]:
    """Return the weight of each row, and the columns used.

    A column of signs multiplies unsigned weights, and must agree with signed ones.
    """
    weights = np.ones(len(fields))
    columns = [
        index
        for role in ("weight", "sign")
        for index in fields.columns
        if get_column_role(header[index]) == role
    ]
    for index in columns:
        codes, texts = pd.factorize(fields[index])
        values = np.array([_parse_weight(text) for text in texts])[codes]
        if not np.isfinite(values).all():
            row = int(np.isfinite(values).argmin())
            raise InputError(
                f"{label}:{fields.index[row]}: the column {header[index]!r} has "
                f"{fields[index].iloc[row]!r}; expected a finite number, or a sign such as +, -, "
                "up or down. Correct or remove such rows, or remove the column for unsigned sets."
            )
        if not (weights < 0).any():
            weights = weights * values
        elif (is_opposite := weights * values < 0).any():
            raise InputError(
                f"{label}:{fields.index[is_opposite.argmax()]}: the signs in the columns "
                f"{format_examples(repr(header[index]) for index in columns)} disagree. Keep one."
            )
    if not (weights < 0).any():
        for index in fields.columns.difference(columns):
            if _may_contain_signs(header[index], fields[index]):
                raise InputError(
                    f"{label}: the column {header[index]!r} "
                    f"({format_examples(fields[index].unique())[:60]}) may give the members' "
                    "signs. To use it, rename it to `weight` or `sign`, with negative values for "
                    "genes that go down. For unsigned sets, remove it."
                )
    return weights, columns


def _may_contain_signs(header: str, column: pd.Series) -> bool:
    if get_column_role(header) in ("id", "set", "database") or "strand" in header.lower():
        return False
    values = {text: _parse_weight(text) for text in column.unique() if text not in _BLANKS}
    if "+" in values:  # otherwise a dash is a missing value
        return "-" in column.to_numpy()
    if re.search("(?i)inhibit|repress", header):
        return bool({"1", "true", "yes"} & set(map(str.lower, values)))
    numbers = np.array(list(values.values()))
    return bool((numbers < 0).any() and np.isnan(numbers).mean() <= 0.5)


def _collect_members(
    names: pd.Series, genes: pd.Series, weights: Vector, label: str
) -> SetCollection:
    terms_by_field = {field: _split_accessions(field) for field in names.unique()}
    _reject_name_lists(
        [field for field, terms in terms_by_field.items() if terms == [field]], label
    )
    sets: dict[str, dict[str, float]] = defaultdict(dict)
    rows = zip(names.index, names.tolist(), genes.tolist(), weights.tolist(), strict=True)
    for line, field, gene, weight in rows:
        for name in terms_by_field[field]:
            if (first_weight := sets[name].setdefault(gene, weight)) != weight:
                raise InputError(
                    f"{label}:{line}: {gene!r} has two weights in {name!r}, {first_weight:g} and "
                    f"{weight:g}. Keep one row."
                )
    return SetCollection.from_dict(sets)


def _split_accessions(field: str) -> list[str]:
    """Return the terms of a list of accessions, or `[field]` for any other text."""
    separator = r"(?<=\])\s*;\s*" if "[GO:" in field else r"[\s;,|/]+"
    terms = [term for term in re.split(separator, field) if term]
    return terms if terms and all(map(_ACCESSION.fullmatch, terms)) else [field]


def _reject_name_lists(fields: list[str], label: str) -> None:
    """Reject lists of names. In a list, unlike in one name, a later item begins another field."""
    items = {field: _LIST_SEPARATOR.split(field) for field in fields}
    first_items = {parts[0] for parts in items.values()}
    for separator in (";", ",", "|", "///"):
        candidates = [field for field in fields if separator in field]
        lists = [field for field in candidates if not first_items.isdisjoint(items[field][1:])]
        if 3 * len(lists) > len(candidates):
            raise InputError(
                f"{label}: {lists[0][:100]!r} seems to list several sets, but {separator!r} can "
                "also be part of a name. Write one row for each set and gene (pandas: `explode`; "
                "tidyr: `separate_rows`), or use a GMT file."
            )
