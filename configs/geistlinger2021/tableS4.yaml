extends: _inputs.yaml
description: Correlation of the genes' log2 fold changes from other RNA-seq inputs with voom's on counts.

figures:
  - table: {name: tableS4, metric: fold_change_correlation, rows: dataset, errors: false}

claims:
  - id: "cor_vst_{dataset}"
    what: correlation of the log2 fold changes with voom's on counts
    metric: fold_change_correlation
    scale: correlation
    where: {method: vst}
    table: published/tableS4_cor_vst.tsv
  - id: "cor_{method}_READ"
    what: correlation of the log2 fold changes with voom's on counts
    metric: fold_change_correlation
    scale: correlation
    where: {dataset: READ}
    table: published/tableS4_cor_READ.tsv
  - id: "cor_{method}_{dataset}"
    what: correlation of the log2 fold changes with voom's on counts
    not_run: This study's TPM file could not be had.
    table: published/tableS4_cor_tpm.tsv
