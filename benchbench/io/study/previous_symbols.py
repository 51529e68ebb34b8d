"""Match set members to genes that are measured under an older or a newer symbol."""

import logging
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchbench.io.read_options import PreviousSymbolsMode, format_setting
from benchbench.io.study.id_mapping import IdTables
from benchbench.model.arrays import Ids
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import SetCollection

_SYMBOL_PATTERNS = {
    "human": re.compile(r"(?!ENS[A-Z]*\d{11})[A-Z]\d*(?:[A-Z]|orf)[A-Z\d-]*"),
    "mouse": re.compile(r"[A-Z]\d*[a-z][\w-]*|H2-.+|\d\w+Rik\d*"),
}


def resolve_previous_symbols(
    sets: SetCollection,
    genes: Ids,
    input_genes: Ids,
    mode: PreviousSymbolsMode,
    id_tables: IdTables | None,
    audit: Audit,
) -> SetCollection:
    """Replace each unmeasured member by the only one of `genes` with the same current symbol.

    Genes are never renamed or merged. A member among `input_genes`, the ids before filtering,
    is left alone, and so is a symbol that has named several genes.
    """
    if mode is False or id_tables is None:
        return sets
    member_ids = sets.ids.tolist()
    unmatched_ids = set(member_ids).difference(genes.tolist(), input_genes.tolist())
    if not (species := _infer_species(unmatched_ids)):
        return sets
    try:
        table = id_tables(f"symbols_{species}")
    except InputError as error:
        setting = format_setting("previous_symbols")
        if mode is True:
            raise type(error)(f"{setting} is true, but its table is unavailable: {error}") from None
        note = (
            f"previous gene symbols were not resolved, so up to {len(unmatched_ids):,} members are "
            f"unmatched: the table symbols_{species} is unavailable. Set {setting} to false to "
            "skip the download, or to true to make this an error"
        )
        logging.getLogger("benchbench").warning("Warning: %s. %s", note, error)
        audit.add_note("sets", note)
        return sets
    current_symbols = dict(zip(table["symbol"].tolist(), table["current"].tolist(), strict=True))
    # Other species share some symbols, with other meanings.
    if 2 * len(current_symbols.keys() & unmatched_ids) <= len(unmatched_ids):
        return sets
    genes_by_symbol = defaultdict(list)
    for gene in genes.tolist():
        if symbol := current_symbols.get(gene):
            genes_by_symbol[symbol].append(gene)
    replacements = {
        id_: matches[0]
        for id_ in sorted(unmatched_ids)
        if len(matches := genes_by_symbol.get(current_symbols.get(id_), [])) == 1
    }
    if not replacements:
        return sets
    audit.add_note(
        "sets",
        f"{len(replacements):,} members matched through a previous symbol or alias",
        (f"{id_} = {gene}" for id_, gene in replacements.items()),
    )
    return replace(sets, ids=np.array([replacements.get(id_, id_) for id_ in member_ids], object))


def _infer_species(ids: set[str]) -> str | None:
    """Return the species in whose letter case most of `ids` are symbols, or None."""
    for species, pattern in _SYMBOL_PATTERNS.items():
        if 2 * sum(map(bool, map(pattern.fullmatch, ids))) > len(ids):
            return species
    return None
