"""The bundled gene set collections, and their MalaCards relevance scores."""

from collections.abc import Mapping
from functools import cache, cached_property
from itertools import pairwise
from typing import Self

from benchbench.catalogues import set_converters
from benchbench.catalogues.conversion import Conversion
from benchbench.catalogues.schema import (
    ConversionSchema,
    GeneIds,
    Names,
    Species,
    Status,
    parse_remote_file,
    read_catalogue,
)
from benchbench.catalogues.serialization import deserialize_sets, serialize_sets
from benchbench.io.yaml import Document
from benchbench.model.errors import InputError, format_suggestion
from benchbench.model.gene_sets import SetCollection
from benchbench.utils.paths import get_bundled_directory

CATALOGUE_NAME = "gene_sets"


class SharedResource(ConversionSchema):
    """An entry of the catalogue that all compendia share."""

    title: str
    credit: str
    terms: str

    @property
    def conversions(self) -> list[Conversion]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        return all(conversion.cache_path.is_file() for conversion in self.conversions)

    def fetch(self) -> list[str]:
        """Download and convert the files if necessary, and return their content keys."""
        for conversion in self.conversions:
            conversion.fetch()
        return [conversion.key for conversion in self.conversions]

    @classmethod
    def read_section(cls, key: str) -> dict[str, Self]:
        entries = _read_shared_catalogue().get_section(key)
        return {name: cls.read(entries.get_section(name), name) for name in entries.data}


class NamedCollection(SharedResource):
    """A gene set collection. `only` keeps the sets whose names start with one of its prefixes."""

    ids: GeneIds
    species: Species = "human"
    data: Status
    citation: str = ""
    only: Names = ()
    malacards: str | None = None

    @cached_property
    def conversions(self) -> list[Conversion]:
        """The conversion of the sets, followed by that of their MalaCards scores, if any."""
        conversions = [self.build_conversion(set_converters.SET_CONVERTERS, serialize_sets)]
        if self.malacards:
            scores = parse_remote_file(
                _read_shared_catalogue().get_section("malacards", "files", self.malacards)
            )
            conversions.append(
                Conversion("malacards", set_converters.convert_malacards, {"scores": scores})
            )
        return conversions

    def load(self) -> SetCollection:
        sets = deserialize_sets(self.conversions[0].load())
        if not self.only:
            return sets
        spans = zip(sets.names, pairwise(sets.offsets), strict=True)
        return SetCollection.from_dict(
            {
                name: sets.ids[start:stop].tolist()
                for name, (start, stop) in spans
                if name.startswith(self.only)
            }
        )

    def load_relevance(self, disease_code: str) -> dict[str, float]:
        """Return the MalaCards scores of a disease by set name; empty if the sets have none."""
        if self.malacards is None:
            return {}
        table = self.conversions[1].load()
        rows = table["disease"] == disease_code
        if not rows.any():
            hint = format_suggestion(disease_code, set(table["disease"].tolist()))
            raise InputError(f"MalaCards has no disease with the code {disease_code!r}. {hint}")
        return dict(zip(table["set"][rows].tolist(), table["score"][rows].tolist(), strict=True))


def get_malacards_citation() -> str:
    return str(_read_shared_catalogue().get_section("malacards").data["citation"])


@cache
def list_collections() -> Mapping[str, NamedCollection]:
    """Return the bundled collections by name."""
    return NamedCollection.read_section("collections")


def get_collection(name: str) -> NamedCollection:
    if name not in (collections := list_collections()):
        raise InputError(
            f"there is no collection of sets named {name!r}. {format_suggestion(name, collections)}"
        )
    return collections[name]


def load_named_sets(name: str) -> SetCollection:
    """Load a bundled collection, such as `kegg_2018`, downloading it on first use."""
    return get_collection(name).load()


@cache
def _read_shared_catalogue() -> Document:
    return read_catalogue(get_bundled_directory("compendia") / f"{CATALOGUE_NAME}.yaml")
