"""Convert public files of gene sets and relevance scores."""

import gzip
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from benchbench.catalogues.conversion import Arrays, Converters
from benchbench.catalogues.gene_ids import read_r_table, read_single_r_object, strip_version
from benchbench.io.formats.r_objects import RValue, read_r_objects

Sets = Mapping[str, Iterable[str]]


def convert_gmt(**files: Path) -> Sets:
    rows = [row for path in files.values() for row in _parse_gmt_rows(path.read_bytes())]
    return {name: genes for name, _, *genes in rows}


def convert_gmt_without_versions(sets: Path) -> Sets:
    rows = _parse_gmt_rows(sets.read_bytes())
    return {name: map(strip_version, genes) for name, _, *genes in rows}


def convert_gmt_as_ensembl(sets: Path, annotation: Path) -> Sets:
    """Read sets of Entrez ids, and replace each id by all of its Ensembl ids."""
    genes = read_r_table(annotation)
    return {
        name: genes["ensgene"][genes["entrez"].isin(list(map(int, entrez)))]
        for name, _, *entrez in _parse_gmt_rows(sets.read_bytes())
    }


def convert_go_bp(sets: Path) -> Sets:
    """Read the GO biological process sets from a gzipped GMT file with several collections."""
    return {
        _format_set_name(name.replace("GOBP_", "GO:"), title.lower()): genes
        for name, title, *genes in _parse_gmt_rows(gzip.decompress(sets.read_bytes()))
        if name.startswith("GOBP_")
    }


def convert_go_json(sets: Path, *, ontology: str) -> Sets:
    """Read one ontology (GO_BP, GO_MF or GO_CC) from the gzipped JSON file of the package GOAT."""
    sources = {
        source["source"]: source for source in json.loads(gzip.decompress(sets.read_bytes()))
    }
    return {
        _format_set_name(term["id"], term["name"]): map(str, term["genes"])
        for term in sources[ontology]["genesets"]
    }


def convert_signed_links(sets: Path, *, activated_only: bool = False) -> Sets:
    """Read a CSV file of `source`, `target` and `weight`, dropping pairs listed with both signs."""
    links = pd.read_csv(sets).drop_duplicates().drop_duplicates(["source", "target"], keep=False)
    if activated_only:
        links = links[links["weight"] > 0]
    return {
        str(name): dict(zip(rows["target"], rows["weight"], strict=True))
        for name, rows in links.groupby("source")
    }


def convert_kegg_links(sets: Path, titles: Path) -> Sets:
    """Read the two tables of the KEGG REST API: (gene, pathway) and (pathway, title)."""
    links = pd.read_csv(sets, sep="\t", names=["gene", "pathway"])
    members = links["gene"].str.partition(":")[2].groupby(links["pathway"])
    title = pd.read_csv(titles, sep="\t", names=["pathway", "title"], index_col=0)["title"]
    title = title.str.rpartition(" - ")[0]  # strip the species suffix
    return {_format_set_name(key.removeprefix("path:"), title[key]): ids for key, ids in members}


def convert_kegg_lists(sets: Path, titles: Path) -> Sets:
    """Read an R list of pathways keyed by KEGG number, and a named vector of their titles."""
    title_vector = read_single_r_object(titles)
    title = dict(
        zip(title_vector.attributes["names"].to_array(), title_vector.to_array(), strict=True)
    )
    members = _extract_vectors(read_single_r_object(sets).get_entries())
    return {_format_set_name(f"hsa{key}", title[key]): ids for key, ids in members.items()}


def convert_gene_set_collection(sets: Path) -> Sets:
    """Read a Bioconductor GeneSetCollection."""
    slots = [gene_set.attributes for gene_set in read_single_r_object(sets).get_items()]
    return {
        set_slots["setName"].to_array()[0]: set_slots["geneIds"].to_array() for set_slots in slots
    }


def convert_gsa_list(sets: Path) -> Sets:
    """Read the element `genesets` of an R list."""
    return _extract_vectors(read_single_r_object(sets).get_entries()["genesets"].get_entries())


def convert_r_vectors(sets: Path, *, names: Mapping[str, str]) -> Sets:
    """Read an R file with one vector per set. `names` maps set names to R object names."""
    vectors = _extract_vectors(read_r_objects(sets))
    return {name: vectors[object_name] for name, object_name in names.items()}


def convert_r_list(sets: Path) -> Sets:
    return _extract_vectors(read_single_r_object(sets).get_entries())


def convert_r_links(
    sets: Path,
    *,
    source: str,
    target: str,
    weight: str | None = None,
    confidence: Sequence[str] = (),
) -> Sets:
    """Read an R table with one row per member, filtered to the `confidence` levels if any."""
    links = read_r_table(sets)
    if confidence:
        links = links[links["confidence"].isin(confidence)]
    return {
        str(name): dict(zip(rows[target], rows[weight], strict=True)) if weight else rows[target]
        for name, rows in links.groupby(source)
    }


def convert_malacards(scores: Path) -> Arrays:
    tables = {
        code: r_table.to_frame()
        for code, r_table in read_single_r_object(scores).get_entries().items()
    }
    rows = pd.concat({code: table["REL.SCORE"] for code, table in tables.items()})
    return {
        "disease": np.array(rows.index.get_level_values(0), dtype=str),
        "set": np.array(rows.index.get_level_values(1), dtype=str),
        "score": rows.to_numpy(dtype=np.float64),
    }


# Keyed by the value of `recipe` in a catalogue.
SET_CONVERTERS: Converters = {
    "gmt": convert_gmt,
    "gmt_without_versions": convert_gmt_without_versions,
    "gmt_as_ensembl": convert_gmt_as_ensembl,
    "go_bp": convert_go_bp,
    "go_json": convert_go_json,
    "signed_links": convert_signed_links,
    "kegg_links": convert_kegg_links,
    "kegg_lists": convert_kegg_lists,
    "gene_set_collection": convert_gene_set_collection,
    "gsa_list": convert_gsa_list,
    "r_vectors": convert_r_vectors,
    "r_list": convert_r_list,
    "r_links": convert_r_links,
}


def _parse_gmt_rows(content: bytes) -> list[list[str]]:
    return [line.rstrip().split("\t") for line in content.decode().splitlines()]


def _format_set_name(set_id: str, title: str) -> str:
    """Join an id and a title, as in `hsa05010_Alzheimer_disease`."""
    return "_".join([set_id, *re.findall(r"[\w'-]+", title)])


def _extract_vectors(values: Mapping[str, RValue]) -> dict[str, Iterable[str]]:
    return {name: value.to_array() for name, value in values.items()}
