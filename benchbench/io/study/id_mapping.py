"""Map the gene ids of a matrix to the id type of the gene sets."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import filterfalse

import numpy as np
import pandas as pd

from benchbench.io.ids import (
    ID_PLACEHOLDERS,
    MISSING_VALUE_MARKERS,
    VERSIONED_ENSEMBL_IDS,
    as_id,
    format_id_comparison,
    get_leading_id,
    infer_id_type,
    make_r_name,
    strip_version,
)
from benchbench.io.read_options import ReadOptions, format_setting
from benchbench.io.study.gene_annotations import find_best_id_column
from benchbench.io.tables.matrix import Expression
from benchbench.io.tables.text_table import read_text_table
from benchbench.model.arrays import Ids, as_id_index
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, UnavailableError, format_examples

# Returns the public table of a name; see `catalogues.gene_tables.load_id_table`.
IdTables = Callable[[str], pd.DataFrame]
IdCandidates = list[set[str]]

MIN_OVERLAP = 0.1

_UNMAPPED_SUFFIX = " (unmapped)"
_PUBLIC_ID_TYPES = {"Entrez ids", "Ensembl ids", "gene symbols"}
_ID_LIST_SEPARATOR = re.compile(r"\||///")
# TP53|7157, TP53 (7157), ENSG00000141510_TP53 and TP53:ENSG00000141510
_COMPOUND_ID_SEPARATOR = re.compile(r"\|| ?\(|\)$|[_: -](?=ENS)|(?<=\d{11})(?:\.\d+)?[_: -]")


def map_gene_ids(
    expression: Expression,
    set_ids: Ids | None,
    read_options: ReadOptions,
    id_tables: IdTables | None,
    audit: Audit,
) -> Ids:
    """Return a mapped id for each row, or `expression.genes` itself if none changes.

    A gene without a unique mapping stays in the universe, with a suffix so that it matches no set.
    Raise `InputError` if the overlap with `set_ids` stays below `MIN_OVERLAP`.
    """
    genes = expression.genes
    target_ids = np.empty(0, object) if set_ids is None else set_ids
    if read_options.id_map is not None:
        table = read_text_table(read_options.id_map, "the id map")
        if table.width < 2:
            raise InputError(
                f"{table.label}: `id_map` must have at least two columns, one per id type."
            )
        columns = {f"column {index + 1}": table.get_column(index) for index in range(table.width)}
        candidates = _lookup_candidates(genes, columns, set(target_ids), table.label)
        genes = _resolve_candidates(genes, candidates, set(target_ids), table.label, audit)
    if set_ids is None:
        return genes
    genes = _select_leading_ids(genes, set_ids, audit)
    if "ENS" in "".join(genes[:: genes.size // 200 + 1]) and (
        infer_id_type(genes) == VERSIONED_ENSEMBL_IDS != infer_id_type(set_ids)
    ):
        audit.add_note("genes", "versions removed from the Ensembl ids, since the sets have none")
        genes = np.array([strip_version(gene) for gene in genes], dtype=object)
    is_numbered = _are_row_numbers(expression.id_column, genes) and not set(set_ids) <= set(genes)
    is_numbered = is_numbered and read_options.id_map is None
    genes = _restore_r_names(genes, set_ids, audit)
    gene_index = expression.index if genes is expression.genes else as_id_index(genes)
    if (
        not (read_options.orthologs or is_numbered)
        and _compute_overlap(gene_index, set_ids) >= MIN_OVERLAP
    ):
        return genes
    member_ids = set(set_ids)
    download_hint = ""
    try:
        for source, candidates in _iter_candidate_mappings(
            expression, genes, member_ids, read_options.orthologs, id_tables
        ):
            mapped_ids = _resolve_candidates(
                genes, candidates, member_ids, source, mapping_audit := Audit()
            )
            if _compute_overlap(as_id_index(mapped_ids), set_ids) >= MIN_OVERLAP:
                audit.entries.extend(mapping_audit.entries)
                return mapped_ids
    except UnavailableError as error:
        download_hint = f"\nThe public id mapping table is unavailable: {error}"
    if is_numbered:
        raise InputError(
            f"{expression.label}: the rows are numbered ({format_examples(genes)}), and no other "
            "column has ids that the sets share. Give the column of gene ids the header `gene`."
        )
    shared_count = len(member_ids.intersection(genes))
    raise InputError(
        (f"only {shared_count:,}" if shared_count else "none")
        + f" of the {len(member_ids):,} gene ids of the sets are among the {genes.size:,} of "
        + f"{expression.label}.{format_id_comparison(('the sets', set_ids), ('the genes', genes))}"
        + _explain_id_mismatch(genes, expression.samples, set_ids)
        + download_hint
    )


def _select_leading_ids(genes: Ids, set_ids: Ids, audit: Audit) -> Ids:
    """Replace each protein group A;B by A, unless the sets list the whole group."""
    if ";" not in "".join(genes.tolist()):
        return genes
    groups = {gene for gene in genes if ";" in gene and not gene.endswith(_UNMAPPED_SUFFIX)}
    if not (groups := groups.difference(set_ids)):
        return genes
    note = f"{len(groups):,} list several ids, separated by ';': the first is used"
    audit.add_note("genes", note, sorted(groups))
    return np.array([get_leading_id(gene) if gene in groups else gene for gene in genes], object)


def _are_row_numbers(header: str, ids: Ids) -> bool:
    """Return whether integer ids are too dense to be Entrez ids."""
    if re.search("gene|entrez", header.lower()):
        return False
    return all(id_.isdecimal() and len(id_) < 10 and int(id_) <= 5 * ids.size for id_ in ids)


def _iter_candidate_mappings(
    expression: Expression,
    genes: Ids,
    member_ids: set[str],
    orthologs: bool,
    id_tables: IdTables | None,
) -> Iterator[tuple[str, IdCandidates]]:
    """Yield mappings from the file's other id columns (best first), then from public tables."""
    id_columns = {
        f"the column {name!r}": np.array([get_leading_id(id_) for id_ in ids], dtype=object)
        for name, ids in expression.other_ids.items()
        if not _are_row_numbers(name, ids)
    }
    primary_ids = [] if _are_row_numbers(expression.id_column, genes) else [genes]
    parts = [[*_COMPOUND_ID_SEPARATOR.split(gene), ""] for gene in expression.genes]
    if 2 * sum(bool(id_parts[1]) for id_parts in parts) > len(parts):
        for index, ordinal in enumerate(("first", "second")):
            id_columns[f"the {ordinal} part of each id"] = np.array(
                [id_parts[index] for id_parts in parts], object
            )
    file_mappings = {
        name: [
            set(map(strip_version, _split_ids(id_.replace(",", "|")))) for id_ in id_columns[name]
        ]
        for name in id_columns
    }
    if not orthologs:
        yield from sorted(
            file_mappings.items(), key=lambda item: -len(member_ids & set().union(*item[1]))
        )
    set_id_type = infer_id_type(np.array(sorted(member_ids), dtype=object))
    has_public_ids = id_tables and set_id_type in _PUBLIC_ID_TYPES
    candidate_ids = [*primary_ids, *id_columns.values()] if has_public_ids else []
    for ids in candidate_ids:
        unversioned_ids = np.array([strip_version(id_) for id_ in ids], dtype=object)
        if (gene_id_type := infer_id_type(unversioned_ids)) not in _PUBLIC_ID_TYPES or (
            gene_id_type == set_id_type and not orthologs
        ):
            continue
        for name in ["orthologs"] if orthologs else ["human", "mouse"]:
            assert id_tables is not None
            columns = {str(key): column.to_numpy(object) for key, column in id_tables(name).items()}
            table_ids = set().union(*columns.values())
            # Require a majority: a few symbols, such as C3, are identical in both species.
            if not table_ids.isdisjoint(unversioned_ids) and 2 * len(table_ids & member_ids) > len(
                member_ids
            ):
                source = "the table of orthologs" if orthologs else f"Ensembl's {name} genes"
                yield source, _lookup_candidates(unversioned_ids, columns, member_ids, source)


def _lookup_candidates(
    genes: Ids, table: Mapping[str, Ids], member_ids: set[str], label: str
) -> IdCandidates:
    split_columns = {
        name: [_split_ids(field) for field in column] for name, column in table.items()
    }
    ids = {
        name: [id_ for field in column for id_ in field] for name, column in split_columns.items()
    }
    unversioned_ids = [strip_version(get_leading_id(gene)) for gene in genes]
    del ids[
        source_column := find_best_id_column(ids, {*genes, *unversioned_ids}, label, "the genes")
    ]
    target_column = (
        find_best_id_column(ids, member_ids, label, "the sets") if member_ids else next(iter(ids))
    )
    targets: dict[str, set[str]] = defaultdict(set)
    for keys, values in zip(
        split_columns[source_column], split_columns[target_column], strict=True
    ):
        for key in keys:
            targets[key].update(values)
    return [
        targets[gene] or targets[unversioned_id]
        for gene, unversioned_id in zip(genes, unversioned_ids, strict=True)
    ]


def _resolve_candidates(
    genes: Ids, all_candidates: IdCandidates, member_ids: set[str], source: str, audit: Audit
) -> Ids:
    candidates = [ids & member_ids or ids for ids in all_candidates]
    counts = np.array([len(ids) for ids in candidates])
    names = [
        min(ids) if len(ids) == 1 else gene + _UNMAPPED_SUFFIX
        for gene, ids in zip(genes, candidates, strict=True)
    ]
    matches = [f"{genes[row]} = {names[row]}" for row in np.flatnonzero(counts == 1)]
    audit.add_note("genes", f"{len(matches):,} given new ids by {source}", matches)
    for is_unmapped, reason in ((counts == 0, "no new id"), (counts > 1, "several new ids")):
        if is_unmapped.any():
            audit.add_note(
                "genes", f"{is_unmapped.sum():,} kept, but in no set: {reason}", genes[is_unmapped]
            )
    return np.array(names, dtype=object)


def _split_ids(field: str) -> list[str]:
    parts = map(as_id, _ID_LIST_SEPARATOR.split(field)) if "|" in field or "/" in field else [field]
    return [
        part for part in parts if part not in MISSING_VALUE_MARKERS and part not in ID_PLACEHOLDERS
    ]


def _restore_r_names(genes: Ids, set_ids: Ids, audit: Audit) -> Ids:
    """Undo R's `make.names` (HLA.A to HLA-A) where the match to a set id is one-to-one."""
    joined = "\n" + "\n".join(genes.tolist())
    affected_ids = set(filterfalse(str.isalnum, set_ids.tolist()) if "." in joined else ())
    if "X" in joined and re.search(r"\nX\d", joined):
        affected_ids.update(id_ for id_ in set_ids if id_[:1].isdigit())
    if not affected_ids:
        return genes
    measured_ids = set(genes.tolist())
    r_names = {id_: make_r_name(id_) for id_ in sorted(affected_ids - measured_ids)}
    counts = Counter(r_names.values())
    original_ids = {
        r_name: id_
        for id_, r_name in r_names.items()
        if r_name in measured_ids and counts[r_name] == 1
    }
    for r_name in original_ids.keys() & set(set_ids if original_ids else ()):
        del original_ids[r_name]
    if not original_ids:
        return genes
    matches = [f"{r_name} = {id_}" for r_name, id_ in original_ids.items()]
    audit.add_note("genes", f"{len(original_ids):,} ids that R had changed were matched", matches)
    return np.array([original_ids.get(gene, gene) for gene in genes], dtype=object)


def _compute_overlap(genes: pd.Index, set_ids: Ids) -> float:
    """Return the fraction of set members measured or of genes in a set, whichever is larger.

    Either alone can be small, for a targeted panel or for a few sets.
    """
    # Fast path: a sample of 64 members is almost always decisive.
    sampled_ids = set_ids[:: set_ids.size // 64 + 1].tolist()
    if (fraction := sum(id_ in genes for id_ in sampled_ids) / len(sampled_ids)) >= 0.5:
        return fraction
    rows = (unique_genes := genes.unique()).get_indexer(as_id_index(set_ids))
    matched_rows = rows[rows >= 0]
    return max(matched_rows.size / rows.size, np.unique(matched_rows).size / unique_genes.size)


def _explain_id_mismatch(genes: Ids, samples: Ids, set_ids: Ids) -> str:
    ids = set(set_ids)
    shared_count = len(ids.intersection(genes))
    if len(ids.intersection(samples)) > shared_count or infer_id_type(samples) in (
        "Ensembl ids",
        VERSIONED_ENSEMBL_IDS,
    ):
        return (
            f"Its columns are {', '.join(samples[:3])}, ... If the matrix is transposed, set "
            f"{format_setting('samples_in_rows')}."
        )
    set_id_type, gene_id_type = infer_id_type(set_ids), infer_id_type(genes)
    cause = "They may be of different species or id types."
    if len({id_.upper() for id_ in ids} & {gene.upper() for gene in genes}) > 2 * shared_count:
        cause = "The ids differ in letter case, as human (TP53) and mouse (Trp53) symbols do."
    elif set_id_type and gene_id_type and set_id_type != gene_id_type:
        cause = f"These look like {set_id_type} and {gene_id_type}, perhaps of different species."
    return (
        f"{cause} Use other sets, set {format_setting('orthologs')} to map between mouse and "
        f"human, or set {format_setting('id_map')} to a table of both id types, such as a BioMart "
        "export."
    )
