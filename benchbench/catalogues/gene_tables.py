"""Public tables that map gene ids, within a species and between human and mouse."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchbench.catalogues.conversion import Arrays, Conversion
from benchbench.catalogues.gene_ids import read_r_table
from benchbench.catalogues.named_collections import SharedResource


class GeneTable(SharedResource):
    @property
    def conversions(self) -> list[Conversion]:
        return [
            self.build_conversion(
                {
                    "ensembl_genes": convert_ensembl_genes,
                    "orthologs": convert_orthologs,
                    "gene_lengths": convert_gene_lengths,
                    "hgnc_symbols": convert_hgnc_symbols,
                    "mouse_aliases": convert_mouse_aliases,
                }
            )
        ]

    def load(self) -> pd.DataFrame:
        columns = self.conversions[0].load().items()
        return pd.DataFrame(
            {name: [gene_id.decode() for gene_id in ids.tolist()] for name, ids in columns}
        )


def load_id_table(name: str) -> pd.DataFrame:
    """Return an id mapping table, with one row per match and "" for an unknown id.

    name: `human` or `mouse`, for Ensembl 109's string columns `ensembl`, `entrez` and `symbol`;
        `orthologs`, for the same columns prefixed by species, as in `human_symbol`; or
        `symbols_human` or `symbols_mouse`, for each known `symbol` and its `current` symbol.
    """
    if name.startswith("symbols_"):
        return list_gene_tables()[name].load()
    if name != "orthologs":
        return list_gene_tables()[f"genes_{name}"].load()
    pairs = list_gene_tables()[name].load()
    for species in ("human", "mouse"):
        genes = (
            load_id_table(species)[["symbol", "ensembl"]].query("symbol != ''").drop_duplicates()
        )
        pairs = pairs.merge(genes.add_prefix(f"{species}_"), how="left")
    return pairs.fillna("")


@cache
def load_gene_lengths() -> pd.Series:
    """Return the lengths of human genes in bases, by Entrez id."""
    table = list_gene_tables()["lengths_human"].load()
    return table.set_index("entrez")["length"].astype(float)


@cache
def list_gene_tables() -> Mapping[str, GeneTable]:
    return GeneTable.read_section("gene_tables")


def convert_ensembl_genes(table: Path) -> Arrays:
    genes = read_r_table(table)
    genes["entrez"] = genes["entrez"].astype("Int64")
    return _serialize_columns(genes, {"ensgene": "ensembl", "entrez": "entrez", "symbol": "symbol"})


def convert_orthologs(table: Path) -> Arrays:
    pairs = read_r_table(table).dropna(subset=["symbol", "symbol_mouse"])
    human_columns = {"symbol": "human_symbol", "entrez": "human_entrez"}
    return _serialize_columns(
        pairs, human_columns | {"symbol_mouse": "mouse_symbol", "entrez_mouse": "mouse_entrez"}
    )


def convert_hgnc_symbols(table: Path) -> Arrays:
    symbols = read_r_table(table)
    return _serialize_symbols(_resolve_aliases(symbols["Symbol"], symbols["Approved.Symbol"]))


def convert_mouse_aliases(table: Path, hgnc: Path) -> Arrays:
    """Keep the aliases that are serial names, or that HGNC gives to the same gene alone.

    The table lists a shared alias, such as p38, under one arbitrary gene, so it cannot show
    which aliases are ambiguous.
    """
    symbols, human = read_r_table(table), read_r_table(hgnc)
    human_symbols = _resolve_aliases(
        human["Symbol"].str.upper(), human["Approved.Symbol"].str.upper()
    )
    aliases, current_symbols = symbols["alias"], symbols["symbol"]
    is_confirmed = aliases.str.upper().map(human_symbols) == current_symbols.str.upper()
    is_serial = aliases.str.fullmatch(r"\w+\d\dRik|Gm\d+")
    resolved = _resolve_aliases(aliases, current_symbols.where(is_confirmed | is_serial))
    return _serialize_symbols(resolved | {symbol: symbol for symbol in current_symbols.dropna()})


def _resolve_aliases(aliases: pd.Series, current_symbols: pd.Series) -> dict[str, str]:
    """Map each current symbol to itself, an alias of one gene to that gene, and others to ""."""
    by_alias = current_symbols.groupby(aliases)
    resolved = by_alias.first().where(by_alias.nunique() == 1).fillna("").to_dict()
    return resolved | {symbol: symbol for symbol in current_symbols.dropna()}


def _serialize_symbols(resolved: Mapping[str, str]) -> Arrays:
    table = pd.DataFrame(resolved.items(), columns=["symbol", "current"])
    return _serialize_columns(table, {"symbol": "symbol", "current": "current"})


def convert_gene_lengths(table: Path) -> Arrays:
    genes = read_r_table(table).dropna(subset=["Length"]).reset_index(names="entrez")
    return _serialize_columns(genes, {"entrez": "entrez", "Length": "length"})


def _serialize_columns(table: pd.DataFrame, names: Mapping[str, str]) -> Arrays:
    string_table = table[list(names)].astype("string").fillna("").drop_duplicates()
    return {
        new_name: np.array([gene_id.encode() for gene_id in string_table[old_name]])
        for old_name, new_name in names.items()
    }
