"""Reduce the rows of a public matrix to one row per gene, without missing values."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchbench.io.formats.r_objects import RValue, read_r_objects
from benchbench.model.arrays import Mask, Vector
from benchbench.model.audit import Audit

MAX_MISSING_FRACTION = 0.2

_HGNC_NUMBER = r"Source:HGNC Symbol;Acc:(?:HGNC:)?(\d+)"


def read_single_r_object(path: Path) -> RValue:
    (value,) = read_r_objects(path).values()
    return value


def read_r_table(path: Path) -> pd.DataFrame:
    return read_single_r_object(path).to_frame()


def strip_version(ensembl_id: str) -> str:
    return ensembl_id.partition(".")[0]


def map_symbols_to_entrez(annotation: Path) -> pd.Series:
    genes = read_r_table(annotation)
    return _index_entrez_ids(genes, genes["Symbol"])


def map_probes_to_entrez(chip: Path, annotation: Path) -> pd.Series:
    """Return the Entrez id of each probe that maps to exactly one gene.

    The two tables are years apart, so they are joined on HGNC id, which is more stable than
    symbols.
    """
    genes = read_r_table(annotation)
    entrez = _index_entrez_ids(genes, genes["Description"].str.extract(_HGNC_NUMBER, expand=False))
    titles = pd.read_csv(chip, sep="\t", index_col=0)["Gene Title"]
    ids_by_probe = (
        titles.str.extract(_HGNC_NUMBER, expand=False).map(entrez).dropna().groupby(level=0)
    )
    return ids_by_probe.first()[ids_by_probe.nunique() == 1]


def impute_missing_values(values: pd.DataFrame, audit: Audit) -> pd.DataFrame:
    """Drop rows above `MAX_MISSING_FRACTION` missing, and impute the rest with the row median."""
    is_sparse = values.isna().mean(axis=1) > MAX_MISSING_FRACTION
    audit.record_dropped(
        "genes", values.index[is_sparse], f"missing in over {MAX_MISSING_FRACTION:.0%} of samples"
    )
    values = values[~is_sparse]
    if missing_count := int(values.isna().to_numpy().sum()):
        audit.add_note(
            "values", f"{missing_count:,} missing values filled with their gene's median"
        )
    return values.where(values.notna(), values.median(axis=1), axis=0)


def collapse_rows_by_gene(values: pd.DataFrame, row_genes: pd.Series, audit: Audit) -> pd.DataFrame:
    """Keep each gene's row with the largest interquartile range, indexed by gene id."""
    genes = row_genes.reindex(values.index)
    audit.record_dropped(
        "genes", values.index[genes.isna()], "not the probe or symbol of one known gene"
    )
    values = values[genes.notna()]
    genes = genes.dropna()
    keep_mask = mask_group_maxima(genes, compute_row_iqr(values))
    audit.record_dropped(
        "genes", values.index[~keep_mask], "another row of the gene has a larger IQR"
    )
    return values[keep_mask].set_axis(genes[keep_mask].to_numpy())


def compute_row_iqr(values: pd.DataFrame) -> Vector:
    lower, upper = np.quantile(values, [0.25, 0.75], axis=1)
    return upper - lower


def mask_group_maxima(genes: pd.Series, scores: Vector) -> Mask:
    """Return a mask of each gene's highest-scoring row. Ties go to the first row."""
    ranks = pd.Series(scores).groupby(genes.to_numpy()).rank(method="first", ascending=False)
    return (ranks == 1).to_numpy()


def _index_entrez_ids(genes: pd.DataFrame, keys: pd.Series) -> pd.Series:
    # Where a key has several ids, the lowest is the named gene and the rest are later loci.
    return genes["EntrezID"].dropna().astype(int).groupby(keys).min().astype(str)
