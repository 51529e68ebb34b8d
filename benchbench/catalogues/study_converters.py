"""Convert public studies to datasets with gene ids, groups, survival times and gene lengths.

Experiment-specific filters, such as keeping the more variable half of the genes, are protocol
steps and are not applied here.
"""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal
from zipfile import ZipFile

import numpy as np
import pandas as pd

from benchbench.catalogues import gene_ids
from benchbench.catalogues.conversion import Converters
from benchbench.catalogues.serialization import PreparedStudy, build_dataset
from benchbench.io.formats.r_objects import extract_expression, read_r_expression, read_r_objects
from benchbench.model.arrays import as_ids, compute_hash_order
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset, Scale
from benchbench.model.design import Design, Survival
from benchbench.model.errors import InputError, format_examples

MIN_MEAN_CPM = 0.1


def convert_grouped_log_values(expression: Path) -> PreparedStudy:
    """Read a SummarizedExperiment with the column GROUP (1 for a case) and an optional BLOCK."""
    return PreparedStudy(_read_grouped_dataset(expression, "log"))


def convert_grouped_counts(expression: Path) -> PreparedStudy:
    return PreparedStudy(_read_grouped_dataset(expression, "counts"))


def convert_grouped_counts_to_vst(expression: Path) -> PreparedStudy:
    from benchbench.genewise.normalise import compute_library_sizes
    from benchbench.genewise.vst import compute_vst

    data = _read_grouped_dataset(expression, "counts")
    values = compute_vst(data.values, data.require_design(), compute_library_sizes(data.values))
    audit = Audit()
    audit.add_note(
        "values", "variance-stabilised from the counts: the published file is unavailable"
    )
    return PreparedStudy(replace(data, values=values, scale="log"), audit=audit)


def convert_grouped_tpm(expression: Path) -> PreparedStudy:
    data = _read_grouped_dataset(expression, "log", "TPM")
    audit = Audit()
    audit.add_note("values", "taken as log2(TPM + 1)")
    return PreparedStudy(replace(data, values=np.log2(data.values + 1)), audit=audit)


def convert_grouped_counts_and_tpm(expression: Path, tpm: Path) -> PreparedStudy:
    """Read counts with the parts `tpm` and `log_tpm`, restricted to the genes in both files."""
    counts = _read_grouped_dataset(expression, "counts")
    tpm_data = _read_grouped_dataset(tpm, "counts", "TPM")
    _, rows, tpm_rows = np.intersect1d(counts.genes, tpm_data.genes, return_indices=True)
    audit = Audit()
    audit.record_dropped("genes", np.delete(counts.genes, rows), "not in the TPM file")
    tpm_data = tpm_data.take_genes(tpm_rows)
    parts = {
        "tpm": tpm_data,
        "log_tpm": replace(tpm_data, values=np.log2(tpm_data.values + 1), scale="log"),
    }
    return PreparedStudy(counts.take_genes(rows), parts, audit)


def convert_leukemia(expression: Path, chip: Path, annotation: Path) -> PreparedStudy:
    values, samples = _read_annotated_matrix(expression)
    audit = Audit()
    values = gene_ids.collapse_rows_by_gene(
        values, gene_ids.map_probes_to_entrez(chip, annotation), audit
    )
    return PreparedStudy(
        build_dataset(values, design=_build_design(samples["subtype"], "MLL")), {}, audit
    )


def convert_verhaak(expression: Path) -> PreparedStudy:
    """Read the Verhaak study, whose design tests for any difference among four subtypes."""
    objects = read_r_objects(expression)
    values, _ = extract_expression(objects["Block1"], expression)
    table = objects["ed"].to_frame().loc[values.columns, ["classname"]].astype(str)
    table.columns = pd.Index(["group"])
    subtypes = pd.get_dummies(table["group"], drop_first=True).to_numpy(float)
    design = Design.from_columns(subtypes, np.ones((len(table), 1)))
    return PreparedStudy(build_dataset(values, design=design, sample_table=table))


def convert_ovarian(expression: Path, annotation: Path) -> PreparedStudy:
    values, samples = _read_annotated_matrix(expression)
    audit = Audit()
    is_tumour = samples["sample_type"] == "tumor"
    has_follow_up = samples[["days_to_death", "vital_status"]].notna().all(axis=1)
    audit.record_dropped("samples", samples.index[~is_tumour], "not a primary tumour")
    audit.record_dropped("samples", samples.index[is_tumour & ~has_follow_up], "no follow-up")
    samples = samples[is_tumour & has_follow_up]
    values = gene_ids.impute_missing_values(values[samples.index], audit)
    values = gene_ids.collapse_rows_by_gene(
        values, gene_ids.map_symbols_to_entrez(annotation), audit
    )
    has_died = samples["vital_status"] == "deceased"
    survival = Survival(samples["days_to_death"].to_numpy(), has_died.to_numpy())
    return PreparedStudy(build_dataset(values, survival=survival), audit=audit)


def convert_pickrell(
    expression: Path, annotation: Path, *, balanced: bool = False
) -> PreparedStudy:
    """Read the Pickrell counts. `balanced` keeps as many females as males, selected by id hash."""
    counts, samples = _read_annotated_matrix(expression)
    audit = Audit()
    if balanced:
        females = as_ids(samples.index[samples["gender"] == "female"])
        excess_females = females[compute_hash_order(females)][len(samples) - females.size :]
        audit.record_dropped("samples", excess_females, "females beyond the number of males")
        counts, samples = counts.drop(columns=excess_females), samples.drop(index=excess_females)
    genes = gene_ids.read_r_table(annotation).reindex(counts.index)
    genes["cpm"] = (1e6 * counts / counts.sum()).mean(axis=1)
    is_annotated = genes[["EntrezID", "Length"]].notna().all(axis=1) & (genes["Symbol"] != "")
    is_expressed = genes["cpm"] > MIN_MEAN_CPM
    audit.record_dropped("genes", genes.index[~is_annotated], "no Entrez id, symbol or length")
    audit.record_dropped(
        "genes", genes.index[is_annotated & ~is_expressed], f"mean CPM <= {MIN_MEAN_CPM}"
    )
    genes = genes[is_annotated & is_expressed]
    keep_mask = gene_ids.mask_group_maxima(genes["Symbol"], genes["cpm"].to_numpy())
    audit.record_dropped(
        "genes", genes.index[~keep_mask], "another row of the symbol has more reads"
    )
    genes = genes[keep_mask]
    data = build_dataset(
        counts.loc[genes.index].set_axis(genes["Symbol"]),
        "counts",
        design=_build_design(samples["gender"], "male"),
        lengths=genes["Length"].to_numpy(),
    )
    return PreparedStudy(data, audit=audit)


def convert_pickrell_huang(
    expression: Path, lengths: Path, *, centre: Literal["Argonne", "Yale"]
) -> PreparedStudy:
    """Read the microarrays, with the matching RNA-seq from `centre` as the part `rnaseq`."""
    objects = read_r_objects(expression)
    array, samples = extract_expression(objects["huangArrayRMAnoBatchCommon_eset"], expression)
    counts, _ = extract_expression(objects[f"pickrellCounts{centre}CQNcommon_eset"], expression)
    length = gene_ids.read_r_table(lengths)["Length"].reindex(array.index).to_numpy()
    # A few ids occur twice. The platforms are aligned by position, so both keep the same rows.
    is_max_iqr = gene_ids.mask_group_maxima(
        array.index.to_series(), gene_ids.compute_row_iqr(array)
    )
    audit = Audit()
    audit.record_dropped(
        "genes", array.index[~is_max_iqr], "another row of the gene has a larger array IQR"
    )
    audit.record_dropped("genes", array.index[is_max_iqr & np.isnan(length)], "no length")
    keep_mask = is_max_iqr & ~np.isnan(length)
    array, counts = array[keep_mask], counts[keep_mask]
    design = _build_design(_require_sample_table(samples, expression)["Gender"], "Male")
    shared_fields: dict[str, Any] = {"design": design, "lengths": length[keep_mask]}
    rnaseq = build_dataset(counts.loc[array.index, array.columns], "counts", **shared_fields)
    return PreparedStudy(build_dataset(array, **shared_fields), {"rnaseq": rnaseq}, audit)


def convert_nki_veer(first: Path, second: Path) -> PreparedStudy:
    """Pool two series of one array platform. Cases had a distant metastasis within five years."""
    (values, samples, symbols), (second_values, second_samples, _) = (
        _read_nki_series(first),
        _read_nki_series(second),
    )
    values = pd.concat([values, second_values], axis=1)
    outcome = pd.concat([samples["class"], second_samples["class"]])
    return _prepare_nki_study(values, symbols, _build_design(outcome, "DM"), Audit())


def convert_nki_vijver(expression: Path, clinical: Path) -> PreparedStudy:
    """Read the 295 patients except NKI373. Cases have the poor-prognosis 70-gene signature."""
    values, _, symbols = _read_nki_series(expression)
    is_poor = read_poor_prognosis(clinical)
    patients = pd.to_numeric(values.columns.str.extract(r"(\d+)$", expand=False))
    if sorted(patients) != sorted(is_poor.index):
        raise InputError(
            f"{expression}: the sample names ({format_examples(values.columns)}) do not match "
            f"the patient numbers of the clinical table ({format_examples(is_poor.index)}), so "
            f"groups cannot be assigned."
        )
    audit = Audit()
    keep_mask = patients != 373
    audit.record_dropped("samples", values.columns[~keep_mask], "left out by Roder et al.")
    design = Design(is_poor.loc[patients[keep_mask]].to_numpy())
    return _prepare_nki_study(values.loc[:, keep_mask], symbols, design, audit)


def read_poor_prognosis(clinical: Path) -> pd.Series:
    """Return whether the 70-gene classifier predicts a poor prognosis, by patient number.

    Patients of the first series have a stricter threshold.
    """
    with ZipFile(clinical) as archive:
        (workbook_name,) = (name for name in archive.namelist() if name.endswith(".xls"))
        content = io.BytesIO(archive.read(workbook_name))
    table = pd.read_excel(content, header=3, index_col="SampleID", engine="calamine")
    return table["C1used"] <= np.where(table["conservFlag"] == 0, 0.4, 0.55)


def convert_airway(expression: Path, samples: Path) -> PreparedStudy:
    """Read the airway counts. Cases were treated with dexamethasone; cell lines are blocks."""
    table = pd.read_csv(samples, index_col="id")
    counts = pd.read_csv(expression, index_col=0)[table.index]
    design = _build_design(table["dex"], "treated", table["celltype"])
    return PreparedStudy(build_dataset(counts, "counts", design=design, sample_table=table))


def convert_mammary(expression: Path, samples: Path) -> PreparedStudy:
    """Read the mammary counts. Cases are luminal, controls basal, and blocks the mouse status."""
    table = pd.read_csv(samples, sep="\t", index_col="SampleName")
    counts = pd.read_csv(expression, sep="\t", index_col=0).rename(index=str)
    data = build_dataset(
        counts[table["FileName"].str.replace(".", "-")].set_axis(table.index, axis=1),
        "counts",
        design=_build_design(table["CellType"], "luminal", table["Status"]),
        lengths=counts["Length"].to_numpy(dtype=float),
        sample_table=table,
    )
    return PreparedStudy(data)


def convert_kang(expression: Path) -> PreparedStudy:
    """Read single-cell counts. The donor is the number in the sample id, after any condition."""
    counts, cells = _read_annotated_matrix(expression, "counts")
    samples = cells["sample_id"].astype(str)
    table = pd.DataFrame({"donor": "donor" + samples.str.extract(r"(\d+)", expand=False)})
    table["cell_type"] = cells["cluster_id"].astype(str)
    if "group_id" in cells:
        table["condition"] = cells["group_id"].astype(str)
    return PreparedStudy(build_dataset(counts, "counts", sample_table=table, cells=True))


# Keyed by the value of `recipe` in a catalogue.
STUDY_CONVERTERS: Converters = {
    "kang": convert_kang,
    "grouped_log_values": convert_grouped_log_values,
    "grouped_counts": convert_grouped_counts,
    "grouped_counts_to_vst": convert_grouped_counts_to_vst,
    "grouped_tpm": convert_grouped_tpm,
    "grouped_counts_and_tpm": convert_grouped_counts_and_tpm,
    "leukemia": convert_leukemia,
    "verhaak": convert_verhaak,
    "ovarian": convert_ovarian,
    "pickrell": convert_pickrell,
    "pickrell_huang": convert_pickrell_huang,
    "nki_veer": convert_nki_veer,
    "nki_vijver": convert_nki_vijver,
    "airway": convert_airway,
    "mammary": convert_mammary,
}


def _build_design(labels: pd.Series, case: object, blocks: pd.Series | None = None) -> Design:
    return Design(
        (labels == case).to_numpy(), None if blocks is None else blocks.to_numpy(dtype=str)
    )


def _require_sample_table(samples: pd.DataFrame | None, path: Path) -> pd.DataFrame:
    if samples is None:
        raise InputError(f"{path}: the file has no sample table.")
    return samples


def _read_annotated_matrix(path: Path, assay: str = "exprs") -> tuple[pd.DataFrame, pd.DataFrame]:
    values, samples = read_r_expression(path, assay=assay)
    return values, _require_sample_table(samples, path)


def _read_grouped_dataset(path: Path, scale: Scale, assay: str = "exprs") -> Dataset:
    values, samples = _read_annotated_matrix(path, assay)
    blocks = samples["BLOCK"].to_numpy(dtype=str) if "BLOCK" in samples else None
    design = Design(pd.to_numeric(samples["GROUP"]).to_numpy() == 1, blocks)
    return build_dataset(values, scale, design=design)


def _read_nki_series(path: Path) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    expression_set = gene_ids.read_single_r_object(path)
    values, samples = extract_expression(expression_set, path)
    symbols = expression_set.attributes["featureData"].attributes["data"].to_frame()["symbol"]
    return values, _require_sample_table(samples, path), symbols[symbols != ""]


def _prepare_nki_study(
    values: pd.DataFrame, symbols: pd.Series, design: Design, audit: Audit
) -> PreparedStudy:
    values = gene_ids.collapse_rows_by_gene(
        gene_ids.impute_missing_values(values, audit), symbols, audit
    )
    return PreparedStudy(build_dataset(values, design=design), audit=audit)
