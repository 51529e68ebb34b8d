"""Write a catalogued study, collection of sets or table of ids as ordinary files."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchbench.api.public_data import list_data
from benchbench.catalogues.compendia import Compendium, DatasetEntry
from benchbench.catalogues.gene_tables import GeneTable
from benchbench.io.writing.suffixes import check_directory_suffix
from benchbench.io.writing.tables import write_table
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError, format_examples
from benchbench.model.gene_sets import SetCollection


def export_data(name: str, directory: Path, project: Path | None = None) -> list[Path]:
    """Write tab-separated tables into `directory` and return their paths. Overwrite nothing."""
    check_directory_suffix(directory)
    tables = {
        directory / f"{stem}.tsv": table for stem, table in _load_tables(name, project).items()
    }
    if existing_paths := [path for path in tables if path.exists(follow_symlinks=False)]:
        raise InputError(
            f"{existing_paths[0]} exists already. Remove it, or choose another directory."
        )
    for path, table in tables.items():
        write_table(table, path)
    return list(tables)


def _load_tables(name: str, project: Path | None) -> dict[str, pd.DataFrame]:
    items = list_data([name], project)
    parent, catalogue_entry = items[0].parent, items[0].entry
    if isinstance(parent, Compendium) and len(items) > 1:
        if len(parent.select_entries()) > 1:
            studies = format_examples((item.name for item in items), 3)
            raise InputError(f"{name} has {len(items)} studies. Name one of them: {studies}")
        catalogue_entry = parent.select_entries()[0]
    if isinstance(catalogue_entry, GeneTable):
        return {catalogue_entry.name: catalogue_entry.load()}
    if not isinstance(catalogue_entry, DatasetEntry):
        return {catalogue_entry.name: _build_set_table(catalogue_entry.load())}
    entry = catalogue_entry.load()
    tables = _build_study_tables(entry.data)
    for part, data in entry.parts.items():
        tables |= {f"{part}_{stem}": table for stem, table in _build_study_tables(data).items()}
    return tables


def _build_study_tables(data: Dataset) -> dict[str, pd.DataFrame]:
    genes = pd.Index(data.genes, name="gene")
    matrix = pd.DataFrame(data.values, genes, data.samples)
    is_integer = bool((data.values % 1 == 0).all())
    tables = {data.kind.table_name: matrix.astype(int) if is_integer else matrix}
    if data.kind.has_samples:
        tables["samples"] = _build_sample_table(data).set_axis(
            pd.Index(data.samples, name="sample")
        )
    if data.lengths is not None:
        tables["lengths"] = pd.DataFrame({"length": data.lengths}, genes).dropna()
    return tables


def _build_sample_table(data: Dataset) -> pd.DataFrame:
    if data.sample_table is not None:
        return data.sample_table
    table = pd.DataFrame(index=range(data.n_samples))
    if data.design is not None:
        table["group"] = np.where(data.design.case, "case", "control")
        if data.design.blocks is not None:
            table["block"] = [f"block{block + 1}" for block in data.design.blocks]
    if data.survival is not None:
        table["time"], table["event"] = data.survival.time, data.survival.event.astype(int)
    return table


def _build_set_table(sets: SetCollection) -> pd.DataFrame:
    table = pd.DataFrame({"source": sets.names.repeat(np.diff(sets.offsets)), "target": sets.ids})
    return table if sets.weights is None else table.assign(weight=sets.weights)
