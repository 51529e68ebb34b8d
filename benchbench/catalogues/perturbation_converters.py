"""Convert public knockdown, knockout and drug studies to datasets.

In a ranking, a positive value always means higher after the perturbation.
"""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from benchbench.catalogues import gene_ids
from benchbench.catalogues.conversion import Converters
from benchbench.catalogues.serialization import PreparedStudy, build_dataset
from benchbench.io.formats.r_objects import extract_expression, read_r_objects
from benchbench.model.audit import Audit
from benchbench.model.design import Design


def convert_encode_ranking(ranking: Path) -> PreparedStudy:
    values = pd.read_csv(ranking, sep="\t", names=["gene", "ranking"], index_col="gene")
    audit = Audit()
    audit.add_note(
        "values", "signs reversed: in the file, positive means lower after the knockdown"
    )
    return PreparedStudy(build_dataset(-_strip_index_versions(values), "ranking"), audit=audit)


def convert_ranking(ranking: Path) -> PreparedStudy:
    """Read a headerless table of gene ids and statistics."""
    values = pd.read_csv(
        ranking, sep="\t", names=["gene", "ranking"], index_col="gene", keep_default_na=False
    )
    return PreparedStudy(build_dataset(values, "ranking"))


def convert_encode_counts(expression: Path) -> PreparedStudy:
    counts = _strip_index_versions(pd.read_csv(expression, sep="\t", index_col=0))
    lengths = counts.pop("length")
    audit = Audit()
    audit.add_note("values", "estimated counts rounded to whole numbers")
    data = build_dataset(
        counts.round(),
        "counts",
        design=Design(~counts.columns.str.startswith("Control_")),
        lengths=lengths.where(lengths > 0).to_numpy(),
    )
    return PreparedStudy(data, audit=audit)


def convert_kinase_contrast(sites: Path, targets: Path, *, contrast: str) -> PreparedStudy:
    """Return the log fold changes of `contrast`, excluding the sites on its target kinases."""
    values = _read_phosphosites(sites)[contrast]
    kinases = gene_ids.read_r_table(targets).groupby("id")["target"].get_group(contrast)
    is_on_target = values.index.str.rpartition("_").get_level_values(0).isin(kinases)
    audit = Audit()
    audit.record_dropped("genes", values.index[is_on_target], "a site on a perturbed kinase itself")
    return PreparedStudy(
        build_dataset(values[~is_on_target].to_frame("ranking"), "ranking"), audit=audit
    )


def convert_mouse_knockout(expression: Path) -> PreparedStudy:
    fields = read_r_objects(expression)["rmaData"].get_entries()
    values, _ = extract_expression(fields["eset"], expression)
    cases, controls = fields["case"].to_array(), fields["control"].to_array()
    values = values[[*cases, *controls]]
    return PreparedStudy(build_dataset(values, design=Design(values.columns.isin(cases))))


# Keyed by the value of `recipe` in a catalogue.
PERTURBATION_CONVERTERS: Converters = {
    "ranking": convert_ranking,
    "encode_ranking": convert_encode_ranking,
    "encode_counts": convert_encode_counts,
    "kinase_contrast": convert_kinase_contrast,
    "mouse_knockout": convert_mouse_knockout,
}


def _strip_index_versions(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(index=gene_ids.strip_version)


@lru_cache(maxsize=1)  # all contrasts are in one file, which is slow to read
def _read_phosphosites(path: Path) -> dict[str, pd.Series]:
    table = gene_ids.read_r_table(path)
    table = table.set_axis(table.pop("ID").str.partition("|")[0])
    return {str(contrast): values.dropna() for contrast, values in table.items()}
