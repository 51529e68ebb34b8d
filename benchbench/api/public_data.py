"""List, fetch and verify the public data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benchbench.catalogues.compendia import (
    Compendium,
    DatasetEntry,
    find_compendium,
    list_compendia,
)
from benchbench.catalogues.conversion import Conversion
from benchbench.catalogues.download import RemoteFile
from benchbench.catalogues.gene_tables import GeneTable, list_gene_tables
from benchbench.catalogues.local_files import LocalFiles
from benchbench.catalogues.named_collections import (
    NamedCollection,
    SharedResource,
    list_collections,
)
from benchbench.catalogues.public_files import PublicFiles
from benchbench.catalogues.set_translation import Namespace, list_translation_tables
from benchbench.model.errors import InputError, UnavailableError, format_suggestion

State = Literal["ready", "not fetched", "unavailable", "damaged"]


@dataclass(frozen=True, eq=False)
class DataItem:
    """A dataset, named `COMPENDIUM/DATASET`, a collection of sets or a table of gene ids."""

    name: str
    parent: Compendium | NamedCollection | GeneTable
    entry: DatasetEntry | NamedCollection | GeneTable

    @property
    def kind(self) -> str:
        return {DatasetEntry: "studies", NamedCollection: "sets", GeneTable: "ids"}[
            type(self.entry)
        ]

    @property
    def origin(self) -> PublicFiles | LocalFiles | SharedResource:
        return self.entry.origin if isinstance(self.entry, DatasetEntry) else self.entry

    @property
    def is_ready(self) -> bool:
        """Whether a run could start without a download. `verify_data` also checks checksums."""
        return self.origin.is_ready()


@dataclass(frozen=True)
class DataStatus:
    name: str
    state: State
    detail: str = ""


def list_data(names: Sequence[str] = (), project: Path | None = None) -> list[DataItem]:
    """Return the items that `names` refer to, or all items.

    A name refers to a compendium, one of its datasets (`geo2kegg/GSE1297`), a gene set collection,
    or a catalogue file.
    """
    catalogue_paths = list_compendia(project)
    item_lists = (
        _resolve_items(name, catalogue_paths)
        for name in names or [*catalogue_paths, *_get_standalone_items()]
    )
    return list({item.name: item for items in item_lists for item in items}.values())


def fetch_data(names: Sequence[str] = (), project: Path | None = None) -> Iterator[DataStatus]:
    """Download and convert each item, with its compendium's sets; repair what is damaged."""
    for item in _add_default_sets(list_data(names, project)):
        for file in _find_damaged_files(item.entry.conversions):
            file.cache_path.unlink(missing_ok=True)
        try:
            item.origin.fetch()
        except UnavailableError as error:
            yield DataStatus(item.name, "unavailable", str(error))
        else:
            yield DataStatus(item.name, "ready")


def verify_data(names: Sequence[str] = (), project: Path | None = None) -> Iterator[DataStatus]:
    """Check each cached file of each item against its checksum. Nothing is changed."""
    for item in _add_default_sets(list_data(names, project)):
        if damaged_files := _find_damaged_files(item.entry.conversions):
            yield DataStatus(
                item.name, "damaged", ", ".join(str(file.cache_path) for file in damaged_files)
            )
        else:
            yield DataStatus(item.name, "ready" if item.is_ready else "not fetched")


def _find_damaged_files(conversions: Sequence[Conversion]) -> list[Conversion | RemoteFile]:
    downloads = [file for conversion in conversions for file in conversion.files.values()]
    files: list[Conversion | RemoteFile] = [*downloads, *conversions]
    return [file for file in files if file.cache_path.is_file() and not file.is_intact()]


def _resolve_items(name: str, catalogue_paths: dict[str, Path]) -> list[DataItem]:
    if name in _get_standalone_items() and name not in catalogue_paths:
        return [_get_standalone_items()[name]]
    parent, _, dataset = name.rpartition("/")
    if name in catalogue_paths or name.endswith((".yaml", ".yml")):
        parent, dataset = name, ""
    elif parent not in catalogue_paths:
        hint = format_suggestion(parent or name, [*catalogue_paths, *_get_standalone_items()])
        raise InputError(f"there is no compendium or collection named {parent or name!r}. {hint}")
    compendium = find_compendium(catalogue_paths.get(parent, parent))
    listings = [compendium.get_entry(dataset)] if dataset else compendium.entries.values()
    return [DataItem(f"{parent}/{listing.name}", compendium, listing) for listing in listings]


def _get_standalone_items() -> dict[str, DataItem]:
    entries: dict[str, NamedCollection | GeneTable] = {**list_collections(), **list_gene_tables()}
    return {name: DataItem(name, entry, entry) for name, entry in entries.items()}


def _add_default_sets(items: list[DataItem]) -> list[DataItem]:
    """Append each dataset's default collections, and the id tables that translate them."""
    names: list[str] = []
    for item in items:
        if isinstance(item.parent, Compendium) and isinstance(entry := item.entry, DatasetEntry):
            for name in entry.sets or item.parent.sets:
                namespace = Namespace(entry.species, entry.ids)
                tables = list_translation_tables(list_collections()[name], namespace)
                names += [name, *(table.name for table in tables)]
    sets = [_get_standalone_items()[name] for name in dict.fromkeys(names)]
    return list({item.name: item for item in [*items, *sets]}.values())
