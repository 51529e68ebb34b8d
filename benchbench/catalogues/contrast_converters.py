"""Convert one contrast of a public matrix that may contain several.

The options `case` and `control` list column names, and `blocks` has one label for each control and
then for each case. The samples are renamed, because the original names reveal the treatment.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd

from benchbench.catalogues import gene_ids
from benchbench.catalogues.conversion import Converters
from benchbench.catalogues.serialization import PreparedStudy, build_dataset
from benchbench.io.formats.r_objects import extract_expression
from benchbench.model.arrays import as_ids, compute_hash_order
from benchbench.model.audit import Audit
from benchbench.model.dataset import Scale
from benchbench.model.design import Design

type Columns = Sequence[str]
type Blocks = Sequence[str | int] | None


def convert_count_contrast(
    expression: Path,
    symbols: Path | None = None,
    *,
    case: Columns,
    control: Columns,
    blocks: Blocks = None,
    id_prefix: str = "",
) -> PreparedStudy:
    """Read counts, and sum the rows that have the same gene id.

    symbols: a gene table, whose column `symbol` restores the letter case of upper-case row names.
    id_prefix: a regular expression for text to remove from the start of each row name.
    """
    counts = _read_matrix(expression)[[*control, *case]]
    audit = Audit()
    genes = counts.index.str.strip().str.replace(f"^{id_prefix}", "", regex=True)
    if symbols is not None:
        known_symbols = gene_ids.read_r_table(symbols)["symbol"].dropna()
        by_upper_case = {symbol.upper(): symbol for symbol in known_symbols}
        genes = pd.Index([by_upper_case.get(gene, gene) for gene in genes])
    if not (duplicates := genes[genes.duplicated()].unique()).empty:
        audit.add_note("genes", f"{duplicates.size:,} are sums of several rows", duplicates)
    counts = counts.groupby(genes.to_numpy(), sort=False).sum()
    if (counts % 1 != 0).any(axis=None):
        audit.add_note("values", "estimated counts rounded to whole numbers")
    return _build_contrast(counts.round(), "counts", case, blocks, audit)


def convert_array_contrast(
    expression: Path,
    *,
    case: Columns,
    control: Columns,
    blocks: Blocks = None,
    id_column: str | None = None,
) -> PreparedStudy:
    """Read log values. `id_column` is the column of `featureData` that maps probes to genes."""
    values = _read_matrix(expression)[[*control, *case]]
    audit = Audit()
    if id_column is not None:
        features = gene_ids.read_single_r_object(expression).attributes["featureData"]
        genes = features.attributes["data"].to_frame()[id_column].dropna()
        values = gene_ids.collapse_rows_by_gene(values, genes[genes != ""], audit)
    return _build_contrast(values, "log", case, blocks, audit)


# Keyed by the value of `recipe` in a catalogue.
CONTRAST_CONVERTERS: Converters = {
    "count_contrast": convert_count_contrast,
    "array_contrast": convert_array_contrast,
}


@lru_cache(maxsize=1)  # consecutive contrasts share a file
def _read_matrix(path: Path) -> pd.DataFrame:
    if path.suffix in (".csv", ".txt"):
        separator = "," if path.suffix == ".csv" else "\t"
        return pd.read_csv(path, sep=separator, index_col=0, keep_default_na=False)
    values, _ = extract_expression(gene_ids.read_single_r_object(path), path)
    return values


def _build_contrast(
    values: pd.DataFrame, scale: Scale, case: Columns, blocks: Blocks, audit: Audit
) -> PreparedStudy:
    """Build the dataset, with its samples numbered in the hash order of their original names."""
    order = compute_hash_order(as_ids(values.columns))
    design = Design(values.columns.isin(case), None if blocks is None else as_ids(map(str, blocks)))
    names = [f"sample{number:02}" for number in range(1, order.size + 1)]
    values = values.iloc[:, order].set_axis(names, axis=1)
    return PreparedStudy(build_dataset(values, scale, design=design.take(order)), audit=audit)
