"""The source `compendium`: real studies from a catalogue."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from annotated_types import MinLen, Predicate

from benchbench import register
from benchbench.catalogues.compendia import DatasetEntry, find_compendium
from benchbench.catalogues.conversion import hash_json
from benchbench.catalogues.download import compute_file_checksum
from benchbench.catalogues.named_collections import (
    get_malacards_citation,
    list_collections,
)
from benchbench.catalogues.schema import Half
from benchbench.catalogues.set_selection import SetSelection, select_gene_sets
from benchbench.catalogues.set_translation import is_translatable
from benchbench.catalogues.truth import build_truth_columns, check_truth
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.trial import Tags, Trial
from benchbench.plugins.options import OptionError

Names = Annotated[tuple[str, ...], MinLen(1)]
# A YAML file name is parsed as a `Path`, so that it is resolved relative to the config.
Catalogue = Annotated[str, Predicate(lambda name: not name.endswith((".yaml", ".yml")))] | Path


def list_variants(
    *, catalogue: Catalogue, datasets: Names | None = None, half: Half | None = None
) -> list[Tags]:
    entries = find_compendium(catalogue).select_entries(datasets, half)
    return [{"dataset": entry.name} for entry in entries]


def check_options(
    *,
    catalogue: Catalogue,
    datasets: Names | None,
    half: Half | None,
    sets: str | Names | None,
    sets_file: Path | None,
) -> None:
    with _wrap_option_errors("catalogue"):
        study_catalogue = find_compendium(catalogue)
    with _wrap_option_errors("datasets"):
        study_catalogue.select_entries(datasets)
    with _wrap_option_errors("half"):
        entries = study_catalogue.select_entries(datasets, half)
    for entry in entries:
        with _wrap_option_errors("sets"):
            selection = select_gene_sets(study_catalogue, entry, sets, sets_file)
        for collection in selection.collections:
            if not is_translatable(collection, selection.namespace):
                compatible_names = [
                    name
                    for name, candidate in list_collections().items()
                    if is_translatable(candidate, selection.namespace)
                ]
                raise OptionError(
                    f"{entry.name} has {selection.namespace} ids, to which the "
                    f"{collection.species} {collection.ids} ids of {collection.name} cannot be "
                    f"translated. Compatible values of `sets`: "
                    f"{', '.join(compatible_names) or 'none'}.",
                    "sets",
                )


def _get_metadata(entry: DatasetEntry, selection: SetSelection) -> dict[str, str]:
    return {
        "disease": entry.disease,
        "data": entry.data,
        "study": entry.study or entry.name,
        "collection": str(selection),
        "stimulus": entry.stimulus,
        "half": entry.half or "",
    }


def fetch_study(
    variant: Tags, *, catalogue: Catalogue, sets: str | Names | None, sets_file: Path | None
) -> str:
    study_catalogue = find_compendium(catalogue)
    entry = study_catalogue.get_entry(variant["dataset"])
    selection = select_gene_sets(study_catalogue, entry, sets, sets_file)
    content_keys: list[object] = [entry.origin.fetch(), selection.fetch()]
    # Only the catalogue's default sets must contain its targets.
    if not sets and sets_file is None and (entry.target or entry.has_custom_relevance):
        check_truth(entry, selection.load(Audit()).names)
    if entry.relevance_file:
        content_keys.append(compute_file_checksum(entry.resolve_file("relevance_file")))
    truth = entry.target, entry.perturbed, entry.relevance, entry.malacards
    metadata = _get_metadata(entry, selection)
    return hash_json(
        content_keys,
        truth,
        entry.direction,
        entry.related,
        entry.fold,
        selection.namespace,
        metadata,
    )


def list_citations(
    *,
    catalogue: Catalogue,
    datasets: Names | None,
    half: Half | None,
    sets: str | Names | None,
    sets_file: Path | None,
) -> dict[str, str]:
    study_catalogue = find_compendium(catalogue)
    entries = study_catalogue.select_entries(datasets, half)
    selections = [select_gene_sets(study_catalogue, entry, sets, sets_file) for entry in entries]
    collections = [collection for selection in selections for collection in selection.collections]
    title = f" ({study_catalogue.title})" if study_catalogue.title else ""
    citations = {
        f"The data are those of {study_catalogue.name}{title}": study_catalogue.citation
        or study_catalogue.credit
    }
    for collection in collections:
        citations[f"The gene sets are those of {collection.name} ({collection.title})"] = (
            collection.citation or collection.credit
        )
    for file in filter(None, (selection.file for selection in selections)):
        citations[f"Gene sets were read from {file.name}"] = ""
    if any(entry.malacards for entry in entries) and any(
        collection.malacards for collection in collections
    ):
        citations["A set's relevance to a study's disease is its MalaCards score"] = (
            get_malacards_citation()
        )
    if any(entry.has_custom_relevance for entry in entries):
        citations["The catalogue gives each set's relevance to a study"] = ""
    if any(entry.perturbed and not entry.target for entry in entries):
        citations["A study's targets are the sets that contain its perturbed gene"] = ""
    elif any(entry.target for entry in entries) and not (sets or sets_file):
        citations["A study's targets are the sets that the catalogue names for it"] = ""
    return citations


@register.source(
    variants=list_variants, fetch=fetch_study, cite=list_citations, check=check_options
)
def compendium(
    variant: Tags,
    audit: Audit,
    *,
    catalogue: Catalogue,
    sets: str | Names | None = None,
    sets_file: Path | None = None,
) -> Trial:
    """Real studies from a catalogue: a bundled one, such as `geo2kegg`, or a list of your files.

    Each study is a trial with the tag `dataset`. Its truth, if the catalogue defines one for the
    sets, is `relevance` (a score for each set), `target` (1 for a target set), `target_direction`
    (1 or -1 for a target) and `related` (1 for another set that is expected to change). Public
    files are downloaded on first use; `benchbench data list` lists them.

    catalogue: the name of a compendium, or the path of its YAML file.
    datasets: the studies to use; by default those in the catalogue's `use`, or all.
    half: use only the studies of this half of the catalogue's split, `tuning` or `test`.
    sets: a named collection of gene sets, or several to pool; by default the catalogue's. They are
    translated to each study's species and id type.
    sets_file: a file of gene sets, which replaces the catalogue's sets and is pooled with any
    `sets`.
    """
    study_catalogue = find_compendium(catalogue)
    entry = study_catalogue.get_entry(variant["dataset"])
    selection = select_gene_sets(study_catalogue, entry, sets, sets_file)
    gene_sets = selection.load(audit)
    trial = entry.load_trial(gene_sets, audit)
    return replace(
        trial,
        truth=build_truth_columns(
            study_catalogue, entry, selection.collections, gene_sets, trial.sets.names
        ),
        about=_get_metadata(entry, selection),
    )


@contextmanager
def _wrap_option_errors(option: str) -> Iterator[None]:
    """Re-raise an InputError as an OptionError for `option`."""
    try:
        yield
    except InputError as error:
        raise OptionError(str(error), option) from None
