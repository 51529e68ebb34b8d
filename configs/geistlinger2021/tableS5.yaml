extends: _inputs.yaml
description: Correlation of the genes' -log10 p-values from other RNA-seq inputs with voom's on counts.

figures:
  - table: {name: tableS5, metric: log_p_correlation, rows: dataset, errors: false}

claims:
  - id: "cor_vst_{dataset}"
    what: correlation of the -log10 p-values with voom's on counts
    metric: log_p_correlation
    scale: correlation
    where: {method: vst}
    table: published/tableS5_cor_vst.tsv
  - id: "cor_{method}_READ"
    what: correlation of the -log10 p-values with voom's on counts
    metric: log_p_correlation
    scale: correlation
    where: {dataset: READ}
    table: published/tableS5_cor_READ.tsv
  - id: "cor_{method}_{dataset}"
    what: correlation of the -log10 p-values with voom's on counts
    not_run: This study's TPM file could not be had.
    table: published/tableS5_cor_tpm.tsv
