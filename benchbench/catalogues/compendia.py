"""Read and validate the catalogue of a compendium."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from annotated_types import Ge, Lt, MinLen
from pydantic import Field

from benchbench.catalogues.conversion import Conversion
from benchbench.catalogues.local_files import LOCAL_FILES_SCHEMA, LocalFiles
from benchbench.catalogues.named_collections import CATALOGUE_NAME, get_collection
from benchbench.catalogues.public_files import PublicFiles, PublicFilesSchema
from benchbench.catalogues.schema import (
    CatalogueSchema,
    GeneIds,
    Half,
    Names,
    Species,
    Status,
    format_closest_name,
    read_catalogue,
)
from benchbench.catalogues.serialization import PreparedStudy
from benchbench.io.yaml import Document
from benchbench.model.arrays import Mask, replace_unchecked
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError, format_examples, format_suggestion
from benchbench.model.gene_sets import SetCollection
from benchbench.model.trial import Trial
from benchbench.utils.paths import find_yaml_files

FOLD_COUNT = 5


class DatasetEntry(CatalogueSchema):
    """The metadata and ground truth of one catalogue dataset. `origin` loads its files."""

    disease: str = ""
    data: Status = "original"
    ids: GeneIds | None = None
    species: Species | None = None
    study: str = ""
    stimulus: str = ""
    fold: Annotated[int, Ge(0), Lt(FOLD_COUNT)] | None = None
    half: Half | None = None
    sets: Names = ()
    perturbed: Names = ()
    target: Names = ()
    direction: Literal["up", "down"] | None = None
    related: Names = ()
    relevance: dict[str, Annotated[float, Ge(0)]] = Field(
        {}, description="To read the scores from a file, set `relevance_file`."
    )
    relevance_file: str | None = None
    malacards: str | None = None

    _origin: PublicFiles | LocalFiles

    @classmethod
    def from_section(cls, section: Document, name: str) -> Self:
        relevance_keys = [
            key for key in ("relevance", "relevance_file", "malacards") if key in section.data
        ]
        if len(relevance_keys) > 1:
            raise section.make_error(
                relevance_keys[-1:],
                f"{' and '.join(map(repr, relevance_keys))} are mutually exclusive. Set only one.",
            )
        origin_schema = PublicFilesSchema if "recipe" in section.data else LOCAL_FILES_SCHEMA
        entry = cls.read(section, name, ignored_keys=origin_schema.model_fields)
        entry._origin = origin_schema.read(
            section, name, ignored_keys=cls.model_fields
        ).build_origin()
        if entry.direction and not (entry.target or entry.perturbed):
            raise section.make_error(
                ["direction"], f"`direction` is {entry.direction}, but {name} has no `target`."
            )
        return entry

    @property
    def origin(self) -> PublicFiles | LocalFiles:
        return self._origin

    @property
    def has_custom_relevance(self) -> bool:
        return bool(self.relevance or self.relevance_file)

    @property
    def conversions(self) -> list[Conversion]:
        return self.origin.conversions if isinstance(self.origin, PublicFiles) else []

    def load(self) -> PreparedStudy:
        study = self.origin.load()
        keep_mask = self._mask_unperturbed_genes(study.data, study.audit)
        parts = {
            name: self._assign_fold(part.take_genes(keep_mask))
            for name, part in study.parts.items()
        }
        return PreparedStudy(
            self._assign_fold(study.data.take_genes(keep_mask)), parts, study.audit
        )

    def load_trial(self, sets: SetCollection, audit: Audit) -> Trial:
        trial = self.origin.load_trial(sets, audit)
        if isinstance(self.origin, LocalFiles):
            for gene in self.perturbed:
                if gene not in trial.data.genes and gene not in sets.ids:
                    raise self.document.make_error(
                        ["perturbed"],
                        f"`perturbed` contains {gene!r}, which is neither a gene of {self.name} "
                        f"nor a member of any set. Use the id type of the sets: "
                        f"{format_examples(sets.ids, 3)}.",
                    )
        keep_mask = self._mask_unperturbed_genes(trial.data, audit)
        if not keep_mask.all():
            trial = trial.take_genes(keep_mask)
        parts = {name: self._assign_fold(part) for name, part in trial.parts.items()}
        return replace(trial, data=self._assign_fold(trial.data), parts=parts)

    def _assign_fold(self, data: Dataset) -> Dataset:
        return replace_unchecked(data, fold=self.fold)

    def _mask_unperturbed_genes(self, data: Dataset, audit: Audit) -> Mask:
        """Return a mask that excludes the perturbed genes, whose change would leak the targets."""
        is_perturbed = np.isin(data.genes, self.perturbed)
        audit.record_dropped(
            "genes", data.genes[is_perturbed], "perturbed by the experiment itself"
        )
        return ~is_perturbed


class Compendium(CatalogueSchema):
    """A catalogue of datasets. `use` lists those that a run uses by default; empty means all."""

    title: str = ""
    credit: str = ""
    citation: str = ""
    terms: str = ""
    sets: Names = ()
    sets_file: str | None = None
    use: Names = ()
    defaults: dict[str, Any] = Field({})
    datasets: Annotated[dict[str, dict[str, Any]], MinLen(1)]

    @cached_property
    def entries(self) -> Mapping[str, DatasetEntry]:
        defaults = self.document.get_section("defaults") if self.defaults else None
        return {
            name: DatasetEntry.from_section(
                self.document.get_section("datasets", name, fallback=defaults), name
            )
            for name in self.datasets
        }

    def select_entries(
        self, names: Sequence[str] | None = None, half: Half | None = None
    ) -> list[DatasetEntry]:
        """Return the entries for `names` (by default `use`, or all) that are in `half`, if set."""
        names = list(dict.fromkeys(names or self.use or self.datasets))
        entries = [entry for entry in map(self.get_entry, names) if half in (None, entry.half)]
        if not entries:
            raise InputError(
                f"none of the selected datasets of {self.name} ({format_examples(names, 3)}) has "
                f"`half: {half}`. Remove `half`, or select other `datasets`."
            )
        return entries

    def get_entry(self, name: str) -> DatasetEntry:
        if name not in self.entries:
            hint = (
                format_closest_name(name, self.entries)
                or f" Datasets: {format_examples(self.entries, 50)}."
            )
            raise InputError(f"{self.name} has no dataset named {name!r}.{hint}")
        return self.entries[name]


def list_compendia(project: Path | None = None) -> dict[str, Path]:
    """Return the catalogue paths by name: the bundled ones and those in `project`/compendia."""
    paths = find_yaml_files("compendia", project)
    return {name: path for name, path in paths.items() if name != CATALOGUE_NAME}


def find_compendium(catalogue: str | Path) -> Compendium:
    """Read a compendium, given its name or the path of its catalogue."""
    if (path := Path(catalogue).expanduser()).suffix in (".yaml", ".yml"):
        return read_compendium(path)
    if (name := str(catalogue)) not in (catalogue_paths := list_compendia()):
        raise InputError(
            f"there is no compendium named {name!r}. {format_suggestion(name, catalogue_paths)}"
        )
    return read_compendium(catalogue_paths[name])


def load_catalogue_study(catalogue: str | Path, dataset: str | None = None) -> PreparedStudy:
    """Load one dataset of a compendium; by default the first of its default selection."""
    return find_compendium(catalogue).select_entries([dataset] if dataset else None)[0].load()


def read_compendium(path: Path) -> Compendium:
    try:
        return _read_compendium_cached(path.absolute(), path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


@lru_cache(maxsize=32)
def _read_compendium_cached(path: Path, content: bytes) -> Compendium:
    """Read a catalogue. `content` is only a cache key, so that an edit invalidates the cache."""
    document = read_catalogue(path)
    compendium = Compendium.read(document, "the catalogue", ignored_keys=["format"])
    _ = compendium.entries  # validate every entry now, so that an error gives its own line
    with document.locate_errors("use"):
        compendium.select_entries()
    sections: list[Compendium | DatasetEntry] = [compendium, *compendium.entries.values()]
    for section in sections:
        for name in section.sets:
            with section.document.locate_errors("sets"):
                _check_collection_name(name, path.parent)
    return compendium


def _check_collection_name(name: str, catalogue_directory: Path) -> None:
    if (catalogue_directory / name).is_file():
        raise InputError(
            f"`sets` takes collection names, but {name} is a file. Set it as `sets_file`."
        )
    get_collection(name)
