"""Translate the members of a named collection to the species and id type of a dataset."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchbench.catalogues.gene_tables import GeneTable, list_gene_tables, load_id_table
from benchbench.catalogues.named_collections import NamedCollection, get_collection
from benchbench.catalogues.schema import GeneIds, Species
from benchbench.model.arrays import as_ids
from benchbench.model.audit import Audit
from benchbench.model.gene_sets import SetCollection


class Namespace(NamedTuple):
    """The species and type of gene ids. None means undeclared, which matches any value."""

    species: Species | None
    ids: GeneIds | None

    def __str__(self) -> str:
        return " ".join(filter(None, self))


class _Mapping(NamedTuple):
    """Two columns of a table of `load_id_table`."""

    table: str
    source_column: str
    target_column: str


def is_translatable(collection: NamedCollection, namespace: Namespace) -> bool:
    """Return whether the members of `collection` can be expressed in `namespace`."""
    source, target = _resolve_namespaces(collection, namespace)
    return source == target or all(
        ids != "phosphosite" and (species != "rat" or ids == "symbol")
        for species, ids in (source, target)
    )


def list_translation_tables(collection: NamedCollection, namespace: Namespace) -> list[GeneTable]:
    """Return the id tables that the translation of `collection` to `namespace` reads."""
    if (mapping := _select_mapping(collection, namespace)) is None:
        return []
    names = (
        ["orthologs", "genes_human", "genes_mouse"]
        if mapping.table == "orthologs"
        else [f"genes_{mapping.table}"]
    )
    return [list_gene_tables()[name] for name in names]


def load_translated_sets(
    collection: NamedCollection, namespace: Namespace, audit: Audit
) -> SetCollection:
    """Load `collection`, with each member replaced by all of its matches in `namespace`."""
    if (mapping := _select_mapping(collection, namespace)) is None:
        return collection.load()
    sets, unmatched_ids = _translate_collection(collection.name, mapping)
    source, target = _resolve_namespaces(collection, namespace)
    audit.add_note(
        "sets",
        f"{collection.name} translated from {source} ids to {target} ids; "
        f"{len(unmatched_ids):,} genes have no match",
        unmatched_ids,
    )
    return sets


def _resolve_namespaces(
    collection: NamedCollection, namespace: Namespace
) -> tuple[Namespace, Namespace]:
    return (
        Namespace(collection.species, collection.ids),
        Namespace(namespace.species or collection.species, namespace.ids or collection.ids),
    )


def _select_mapping(collection: NamedCollection, namespace: Namespace) -> _Mapping | None:
    """Return the columns that translate `collection`, or None if its ids already match."""
    # Rat genes are named after their mouse orthologs, so the mouse tables serve for rat symbols.
    source, target = (
        Namespace("mouse" if species == "rat" else species, ids)
        for species, ids in _resolve_namespaces(collection, namespace)
    )
    if source == target:
        return None
    if source.species == target.species:
        return _Mapping(str(source.species), str(source.ids), str(target.ids))
    return _Mapping("orthologs", f"{source.species}_{source.ids}", f"{target.species}_{target.ids}")


@lru_cache(maxsize=16)  # the datasets of a compendium share a few namespaces
def _translate_collection(name: str, mapping: _Mapping) -> tuple[SetCollection, list[str]]:
    """Return the translated sets, and the ids that have no match."""
    sets = get_collection(name).load()
    table = load_id_table(mapping.table)
    pairs = pd.DataFrame(
        {"source": table[mapping.source_column], "target": table[mapping.target_column]}
    )
    pairs = pairs[(pairs != "").all(axis=1)].drop_duplicates()
    members = pd.DataFrame(
        {
            "set": np.repeat(np.arange(sets.names.size), np.diff(sets.offsets)),
            "source": sets.ids,
            "weight": 1.0 if sets.weights is None else sets.weights,
        }
    )
    matches = members.merge(pairs, on="source").drop_duplicates(["set", "target"])
    matches = matches.sort_values("set", kind="stable")
    offsets = np.searchsorted(matches["set"].to_numpy(), np.arange(sets.names.size + 1))
    return (
        SetCollection(sets.names, as_ids(matches["target"]), offsets, matches["weight"].to_numpy()),
        sorted(set(sets.ids) - set(pairs["source"])),
    )
