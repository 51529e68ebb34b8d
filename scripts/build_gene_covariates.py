"""Build the gene lengths and typical read counts that `corrected_ora` adjusts for.

Run `python scripts/build_gene_covariates.py`, and copy the checksum that it prints to
`COVARIATES_SHA256` in benchbench/genewise/selection_bias.py. No group labels are used.
"""

from hashlib import sha256

import numpy as np
import pandas as pd

from benchbench.catalogues.compendia import FOLD_COUNT, find_compendium
from benchbench.catalogues.gene_tables import load_gene_lengths
from benchbench.genewise.selection_bias import COVARIATES_PATH

DATASETS = "BLCA COAD HNSC KICH LIHC LUAD LUSC PRAD READ THCA UCEC"


def main() -> None:
    levels_by_fold: list[list[pd.Series]] = [[] for _ in range(FOLD_COUNT)]
    for entry in find_compendium("tcga_counts").select_entries(DATASETS.split()):
        assert entry.fold is not None, f"{entry.name} has no `fold`"
        data = entry.load().data
        log_cpm = np.log2(0.1 + 1e6 * data.values / data.values.sum(axis=0))
        levels_by_fold[entry.fold].append(pd.Series(log_cpm.mean(axis=1), data.genes))
    fold_means = [pd.concat(levels, axis=1).mean(axis=1) for levels in levels_by_fold]
    table = pd.concat([np.log2(load_gene_lengths()), *fold_means], axis=1).sort_index()
    values = table.to_numpy(np.float16)
    np.savez_compressed(
        COVARIATES_PATH,
        entrez=table.index.to_numpy(np.int32),
        log_length=values[:, 0],
        log_cpm=values[:, 1:],
    )
    content = COVARIATES_PATH.read_bytes()
    print(f"{len(table):,} genes, {len(content):,} bytes, SHA-256 {sha256(content).hexdigest()}")


if __name__ == "__main__":
    main()
