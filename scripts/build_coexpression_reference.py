"""Build the co-expression reference of `moderated_camera` from catalogued studies.

Run `python scripts/build_coexpression_reference.py`, and copy the checksum that it prints to
`REFERENCE_SHA256` in benchbench/genewise/coexpression.py. Only residuals are used, so no treatment
effect enters the reference.
"""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from hashlib import sha256

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from benchbench.catalogues.compendia import DatasetEntry, find_compendium
from benchbench.catalogues.gene_tables import load_id_table
from benchbench.genewise.coexpression import REFERENCE_PATH, GeneIndex
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.genewise.normalise import compute_library_sizes
from benchbench.genewise.voom import compute_voom_log_cpm
from benchbench.io.study.read_depth import find_expressed_genes
from benchbench.model.arrays import Indices, Matrix

RANK = 56
QUANTISATION_STEP = 1 / 48
MIN_FOLD_COUNT = 2
# A study's weight is df / (df + HALF_WEIGHT_DF), for its residual degrees of freedom df.
HALF_WEIGHT_DF = 4
# The list is explicit, so that the result does not depend on which files are available. Data under
# non-commercial or no-derivatives terms (mouse_knockout, the dexamethasone studies) is left out.
DATASETS = {
    "geo2kegg": """
        GSE1297 GSE14762 GSE14924_CD4 GSE14924_CD8 GSE16759 GSE19420 GSE19728 GSE20153 GSE20291
        GSE21354 GSE22780 GSE24739_G0 GSE30153 GSE3467 GSE3585 GSE38666_stroma GSE4107 GSE5281_EC
        GSE5281_HIP GSE6956AA GSE6956C GSE7305
    """,
    "tcga_counts": "BLCA COAD HNSC KICH LIHC LUAD LUSC PRAD READ THCA UCEC",
    "pathway_perturbation": """
        t84_* fibroblast_* stem_* GSE89888_* fletcher_siESR1 tgfb_* GSE71176_*
    """,
    "encode_knockdown_counts": "*",
    "pickrell": "esnaola",
    "mammary": "mammary",
}


def iter_entries() -> Iterator[DatasetEntry]:
    for catalogue, patterns in DATASETS.items():
        for name, entry in find_compendium(catalogue).entries.items():
            if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
                yield entry


def build_gene_index() -> GeneIndex:
    """Give each human Entrez gene a row, shared by its other ids and by its mouse orthologs."""
    human, mouse, orthologs = map(load_id_table, ("human", "mouse", "orthologs"))
    human = human[human["entrez"] != ""].sort_values("entrez", key=pd.to_numeric, kind="stable")
    mouse = mouse.merge(
        orthologs[orthologs["mouse_entrez"] != ""], left_on="entrez", right_on="mouse_entrez"
    )
    rows_by_id = {gene: row for row, gene in enumerate(human["entrez"].unique())}
    human_rows = dict(rows_by_id)
    for table, key, columns in [
        (human, "entrez", ["symbol", "ensembl"]),
        (
            orthologs,
            "human_entrez",
            ["human_symbol", "mouse_symbol", "mouse_entrez", "mouse_ensembl"],
        ),
        (mouse, "human_entrez", ["symbol", "ensembl"]),
    ]:
        for column in columns:
            for gene, entrez in zip(table[column].str.upper(), table[key], strict=True):
                if len(gene.split()) == 1 and entrez in human_rows:
                    rows_by_id.setdefault(gene, human_rows[entrez])
    return GeneIndex(rows_by_id)


def compute_residuals(entry: DatasetEntry, gene_index: GeneIndex) -> tuple[Indices, Matrix]:
    """Return reference rows and their residual effects, centred, with a mean square of 1."""
    data = entry.load().data
    if data.scale == "counts":
        data = data.take_genes(find_expressed_genes(data)[0])
        values = compute_voom_log_cpm(data.values, compute_library_sizes(data.values))
    else:
        values = data.values
    fit = fit_moderated_model(values, data.require_design(), trend=True)
    rows, genes = np.unique(gene_index.find_rows(data.genes), return_index=True)
    rows, genes = rows[rows >= 0], genes[rows >= 0]
    residuals = fit.compute_effects(genes)[:, 1:] / np.sqrt(fit.posterior_variance[genes, None])
    residuals -= residuals.mean(axis=0)
    return rows, residuals / residuals.std()


def factorise_fold(studies: dict[str, list[tuple[Indices, Matrix]]], gene_count: int) -> Matrix:
    """Return genes × `RANK` loadings of the weighted mean correlation of `studies`."""
    blocks, gene_weights = [], np.zeros(gene_count)
    for contrasts in studies.values():
        df = sum(residuals.shape[1] for _, residuals in contrasts)
        column_weight = 1 / (df + HALF_WEIGHT_DF)
        for rows, residuals in contrasts:
            block = np.zeros((gene_count, residuals.shape[1]), np.float32)
            block[rows] = residuals * np.sqrt(column_weight)
            blocks.append(block)
            gene_weights[rows] += column_weight * residuals.shape[1]
    matrix = np.hstack(blocks) / np.sqrt(np.maximum(gene_weights, 1e-9), dtype=np.float32)[:, None]
    vectors, singular_values, _ = randomized_svd(matrix, RANK, random_state=0)
    return vectors * singular_values


def main() -> None:
    gene_index = build_gene_index()
    gene_count = max(gene_index.rows_by_id.values()) + 1
    studies_by_fold: dict[int, dict[str, list[tuple[Indices, Matrix]]]] = defaultdict(dict)
    for entry in iter_entries():
        assert entry.fold is not None, f"{entry.name} has no `fold`"
        contrasts = studies_by_fold[entry.fold].setdefault(entry.study or entry.name, [])
        contrasts.append(compute_residuals(entry, gene_index))
    blocks = []
    for fold in range(len(studies_by_fold)):
        print(f"fold {fold}: {' '.join(studies_by_fold[fold])}")
        blocks.append(factorise_fold(studies_by_fold[fold], gene_count))
    loadings = (
        np.round(np.stack(blocks, axis=1) / QUANTISATION_STEP).clip(-127, 127).astype(np.int8)
    )
    rows = np.flatnonzero(loadings.any(axis=2).sum(axis=1) >= MIN_FOLD_COUNT)
    ids_by_row = defaultdict(list)
    for gene, row in gene_index.rows_by_id.items():
        ids_by_row[row].append(gene)
    ids = "\n".join(" ".join(ids_by_row[row]) for row in rows.tolist()).encode()
    np.savez_compressed(
        REFERENCE_PATH,
        ids=np.frombuffer(ids, np.uint8),
        loadings=loadings[rows],
        step=QUANTISATION_STEP,
    )
    content = REFERENCE_PATH.read_bytes()
    print(f"{rows.size:,} genes, {len(content):,} bytes, SHA-256 {sha256(content).hexdigest()}")


if __name__ == "__main__":
    main()
