"""Read gene sets: GMT, GMX, GRP, JSON, an R list, a table of pairs, or a dict."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchbench.io.content import (
    as_path,
    decode_text,
    get_format_suffix,
    get_source_label,
    read_normalized_text,
    wrap_parse_errors,
)
from benchbench.io.formats.r_objects import R_SUFFIXES, read_r_sets
from benchbench.io.ids import ID_PLACEHOLDERS, MISSING_VALUE_MARKERS, are_clean, as_text, clean_ids
from benchbench.io.limits import check_column_count
from benchbench.io.read_options import format_setting
from benchbench.io.study.gene_annotations import read_id_list
from benchbench.io.study.set_table import GO_ANNOTATION_HINT, parse_set_table
from benchbench.io.tables.layouts import get_column_role
from benchbench.io.tables.text_table import (
    get_first_lines,
    read_text_table,
    to_text_table,
)
from benchbench.model.arrays import Ids
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.gene_sets import SetCollection
from benchbench.utils.memory import check_matrix_memory

_WEIGHTED_ID = re.compile(r"(.+?)(?:([-+])|,([-+]?\d*\.?\d+(?:[eE][-+]?\d+)?))")


@dataclass
class _SetRecord:
    """One set of a GMT or GMX file. `position` is its 1-based line or column number."""

    name: str
    description: str
    genes: list[str]
    position: int


def read_sets(source: Any, audit: Audit | None = None, genes: Ids | None = None) -> SetCollection:
    """Read gene sets in input order. The measured ids `genes` resolve ambiguous fields."""
    audit = Audit() if audit is None else audit
    path = as_path(source)
    label = get_source_label(source, "the gene sets")
    suffix = get_format_suffix(path) if path else ""
    if isinstance(source, SetCollection):
        sets = source
    elif isinstance(source, Mapping):
        sets = _from_named(source.items())
    elif path is None:
        sets = parse_set_table(read_text_table(source, label), genes, audit)
    elif suffix in (".gmt", ".gmx") or (suffix == ".txt" and _is_gmt(path)):
        sets = _read_gmt_or_gmx(path, suffix == ".gmx", genes, audit)
    elif suffix == ".grp":
        name = path.name[: path.name.lower().rindex(".grp")]
        sets = _from_named([(name, read_id_list(path, label))])
    elif suffix == ".json":
        sets = _read_json(path)
    elif suffix in R_SUFFIXES:
        r_sets = read_r_sets(path)
        if isinstance(r_sets, pd.DataFrame):
            sets = parse_set_table(to_text_table(r_sets, label), genes, audit)
        else:
            sets = _from_named(r_sets)
    elif suffix in (".gaf", ".gpad", ".gpa"):
        raise InputError(f"{label}: {GO_ANNOTATION_HINT}")
    else:
        sets = parse_set_table(read_text_table(path, label), genes, audit)
    if not sets.ids.size:
        raise InputError(f"{label}: there is no set with any genes.")
    if not isinstance(source, SetCollection):
        sets = _clean_member_ids(sets, genes)
    audit.add_note("sets", f"{len(sets):,} read" + (f" from {path}" if path else ""))
    if sets.weights is not None:
        audit.add_note("sets", f"members have weights; {(sets.weights < 0).sum():,} are negative")
    return sets


def join_up_down_sets(sets: SetCollection, audit: Audit) -> SetCollection:
    """Merge each pair X_UP and X_DN into a set X, with negated weights for the genes of X_DN."""
    weights = np.ones(sets.ids.size) if sets.weights is None else sets.weights
    spans = dict(zip(sets.names, pairwise(sets.offsets.tolist()), strict=True))
    joined_sets: dict[str, dict[str, float]] = {}
    for name, (start, stop) in spans.items():
        stem, _, suffix = name.rpartition("_")
        is_paired = suffix in ("UP", "DN") and {f"{stem}_UP", f"{stem}_DN"} <= spans.keys()
        if is_paired and stem in spans:
            raise InputError(f"{name!r} cannot be joined into {stem!r}: a set of that name exists.")
        members = joined_sets.setdefault(stem if is_paired else name, {})
        signed_weights = weights[start:stop] * (-1 if is_paired and suffix == "DN" else 1)
        for gene, weight in dict(zip(sets.ids[start:stop], signed_weights, strict=True)).items():
            if members.pop(gene, None) is None:  # a gene in both halves has no direction
                members[gene] = weight
    if not (names := [name for name in joined_sets if name not in spans]):
        raise InputError(
            f"no two sets are named X_UP and X_DN, for {format_setting('join_up_down')}."
        )
    audit.add_note("sets", f"{len(names):,} made of an _UP and a _DN half", names)
    return SetCollection.from_dict(joined_sets)


def _from_named(sets: Iterable[tuple[Any, Any]]) -> SetCollection:
    members_by_name: dict[str, Any] = {}
    for key, genes in sets:
        name = as_text(key)
        if name in members_by_name:
            raise InputError(f"two sets are named {name!r}. Rename or remove one.")
        members_by_name[name] = genes if isinstance(genes, list) else _parse_members(name, genes)
    return SetCollection.from_dict(members_by_name)


def _parse_members(name: str, genes: Any) -> Any:
    if isinstance(genes, Mapping):
        if not all(isinstance(weight, Real) for weight in genes.values()):
            raise InputError(f"the set {name!r} must map each gene to a numeric weight.")
        return genes
    if isinstance(genes, str | bytes) or not isinstance(genes, Iterable):
        raise InputError(f"the set {name!r} must be a list of gene ids; got {genes!r:.60}.")
    return genes.tolist() if hasattr(genes, "tolist") else list(genes)


def _clean_member_ids(sets: SetCollection, measured_ids: Ids | None) -> SetCollection:
    """Normalise ids, and parse GENE+, GENE- and GENE,0.5 as weights unless that id is measured."""
    if are_clean(sets.ids.tolist(), forbidden=(",", "+|", "-|")):
        return sets
    sets = replace(sets, ids=clean_ids(sets.ids))
    if sets.weights is not None or not re.search(r"(?m),|[-+]$", "\n".join(sets.ids.tolist())):
        return sets
    known_ids = set() if measured_ids is None else set(measured_ids)
    ids = sets.ids.copy()
    weights = np.ones(sets.ids.size)
    for index, id_ in enumerate(sets.ids):
        if id_ not in known_ids and (match := _WEIGHTED_ID.fullmatch(id_)):
            ids[index], weights[index] = match[1], float(match[3] or f"{match[2]}1")
    return replace(sets, ids=ids, weights=weights)


def _read_json(path: Path) -> SetCollection:
    """Read MSigDB's JSON format, or an object that maps set names to gene lists."""
    with wrap_parse_errors(path, "JSON"):
        # Parse objects as pairs, to detect duplicate names.
        pairs = json.loads(
            decode_text(read_normalized_text(path), str(path)), object_pairs_hook=tuple
        )
        if not isinstance(pairs, tuple):
            raise InputError(f"{path}: expected an object with an entry for each set.")
        entries = [
            (name, dict(value) if isinstance(value, tuple) else value) for name, value in pairs
        ]
        return _from_named(
            (name, value.get("geneSymbols", value) if isinstance(value, dict) else value)
            for name, value in entries
        )


def _is_gmt(path: Path) -> bool:
    """Return whether a .txt file is a GMT file, as Enrichr and browsers save them.

    The second field of a GMT line is a description, whereas that of a table is an id.
    """
    lines = get_first_lines(read_normalized_text(path), str(path)).split("\n")
    rows = [line.rstrip().split("\t", 3) for line in lines if line.strip()]
    roles = set(map(get_column_role, rows[0][:3] if rows else []))
    if "id" in roles and roles & {"set", "database"}:
        return False
    return ".gmt" in path.name.lower() or all(
        len(row) > 2
        and (row[1] in MISSING_VALUE_MARKERS or row[1] == row[0] or re.search(" |://", row[1]))
        for row in rows
    )


def _iter_nonblank_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the tab-separated fields of each non-blank line."""
    text = decode_text(read_normalized_text(path), str(path))
    for line_number, line in enumerate(io.StringIO(text), 1):
        if not line.isspace():
            check_column_count(str(path), line.count("\t") + 1)
            yield line_number, line.removesuffix("\n").split("\t")


def _read_gmt_or_gmx(path: Path, by_column: bool, genes: Ids | None, audit: Audit) -> SetCollection:
    rows: Iterable[tuple[int, Any]] = _iter_nonblank_rows(path)
    if by_column:
        rows_by_line = dict(rows)
        # The line below the names holds the descriptions, even if it is blank.
        rows_by_line.setdefault(min(rows_by_line, default=0) + 1, [""])
        lines = [rows_by_line[line] for line in sorted(rows_by_line)]
        check_matrix_memory(str(path), len(lines), max(map(len, lines)))
        rows = enumerate(zip_longest(*lines, fillvalue=""), 1)
    unit = "column" if by_column else "line"
    records: dict[str, _SetRecord] = {}
    for position, row in rows:
        fields = clean_ids([*row[:2], *filter(None, row[2:])]).tolist()
        if not any(fields) or (fields[0].startswith("#") and len(fields) == 1):
            continue
        if len(fields) < 2 or not fields[0]:
            raise InputError(
                f"{path}: {unit} {position} should have a name, a description, then gene ids, in a "
                f"file separated by tabs. It begins {format_examples(row, 3)[:60]!r}."
            )
        name = as_text(row[0])
        if name in records:
            raise InputError(
                f"{path}: two sets are named {name!r}, on {unit} {records[name].position} and "
                f"{unit} {position}. Rename or remove one."
            )
        members = [id_ for id_ in fields[2:] if id_ and id_ not in ID_PLACEHOLDERS]
        records[name] = _SetRecord(name, fields[1], members, position)
    _recover_genes(list(records.values()), genes, audit)
    return SetCollection.from_dict({name: record.genes for name, record in records.items()})


def _recover_genes(records: list[_SetRecord], measured_ids: Ids | None, audit: Audit) -> None:
    """Restore the first gene of each set whose description field was omitted."""
    candidates = [record for record in records if _can_description_be_gene(record)]
    if not candidates:
        return
    known_ids = set(
        chain(*(record.genes for record in records), () if measured_ids is None else measured_ids)
    )
    recovered = [record for record in candidates if record.description in known_ids]
    if 2 * len(recovered) > len(records):
        recovered = candidates
    for record in recovered:
        record.genes.insert(0, record.description)
    if recovered:
        note = f"{len(recovered):,} have a gene id in place of a description; it was kept as a gene"
        audit.add_note("sets", note, map(_format_record, recovered))
    # If the measured ids are known, the remaining descriptions match no gene, so need no note.
    if measured_ids is None and len(recovered) < len(candidates):
        descriptions = [
            _format_record(record) for record in candidates if record.description not in known_ids
        ]
        audit.add_note(
            "sets",
            f"{len(descriptions):,} have one word that was read as a description",
            descriptions,
        )


def _can_description_be_gene(record: _SetRecord) -> bool:
    word = record.description
    # Some collections describe a set by the number in its name, which can equal an Entrez id.
    is_set_number = len(word) > 3 and word in re.split(r"\D+", record.name)
    return (
        bool(re.fullmatch(r"\w[\w.@-]*", word))
        and not (word in MISSING_VALUE_MARKERS or word == record.name or is_set_number)
        and word not in record.genes
    )


def _format_record(record: _SetRecord) -> str:
    return f"{record.name}: {record.description}"
