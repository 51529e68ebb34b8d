"""Select the gene sets of a run from its config or, by default, from the catalogue."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchbench.catalogues.compendia import Compendium, DatasetEntry
from benchbench.catalogues.download import compute_file_checksum
from benchbench.catalogues.named_collections import NamedCollection, get_collection
from benchbench.catalogues.set_translation import (
    Namespace,
    list_translation_tables,
    load_translated_sets,
)
from benchbench.io.study.sets import read_sets
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, format_examples
from benchbench.model.gene_sets import SetCollection


@dataclass(frozen=True, eq=False)
class SetSelection:
    """Named collections and an optional gene set file, which are concatenated on loading.

    namespace: the dataset's species and id type, to which the collections are translated.
    """

    collections: list[NamedCollection]
    file: Path | None
    namespace: Namespace

    def __str__(self) -> str:
        files = [self.file.name] if self.file else []
        return " and ".join([*(collection.name for collection in self.collections), *files])

    def fetch(self) -> list[object]:
        """Download the collections if necessary, and return keys that identify the content."""
        content_keys: list[object] = [compute_file_checksum(self.file)] if self.file else []
        for collection in self.collections:
            content_keys += [[key, collection.only] for key in collection.fetch()]
            for table in list_translation_tables(collection, self.namespace):
                content_keys += table.fetch()
        return content_keys

    def load(self, audit: Audit) -> SetCollection:
        """Concatenate the sets. If any are weighted, unweighted members get weight 1."""
        parts = [
            load_translated_sets(collection, self.namespace, audit)
            for collection in self.collections
        ]
        if self.file:
            parts.append(read_sets(self.file, audit))
        names = np.concatenate([part.names for part in parts])
        if duplicates := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(
                f"{self} contain duplicate set names ({format_examples(duplicates, 3)}). Run "
                f"them separately, for example with `sets` in the grid."
            )
        sizes = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        ids = np.concatenate([part.ids for part in parts])
        if all(part.weights is None for part in parts):
            return SetCollection(names, ids, sizes.cumsum())
        weights = [
            np.ones(part.ids.size) if part.weights is None else part.weights for part in parts
        ]
        return SetCollection(names, ids, sizes.cumsum(), np.concatenate(weights))


def select_gene_sets(
    compendium: Compendium,
    entry: DatasetEntry,
    sets: str | tuple[str, ...] | None,
    file: Path | None,
) -> SetSelection:
    """Select `sets` and `file`, or else the default sets of `entry`, or else of `compendium`."""
    if not sets and file is None:
        sets = entry.sets
    if not sets and file is None:
        sets = compendium.sets
        if compendium.sets_file:
            file = compendium.resolve_file("sets_file")
        elif not sets:
            raise compendium.document.make_error(
                (), "no gene sets are specified. Set `sets` or `sets_file`, here or in the config."
            )
    names = [sets] if isinstance(sets, str) else dict.fromkeys(sets or ())
    return SetSelection(
        [get_collection(name) for name in names], file, Namespace(entry.species, entry.ids)
    )
