extends: _ovarian.yaml
description: >-
  The five sets whose GSVA scores best predict survival in ovarian cancer, and the false discovery
  rate at two thresholds, from 100 shuffles of the outcomes.

protocol:
  - filter_genes: {top_iqr: 0.5}
experiments:
  sets:
    methods: [{gsva: {kernel: gaussian, analysis: cox}}]
    evaluators: [{set_table: {top: 5}}]
  shuffles:
    methods: [{gsva: {kernel: gaussian, analysis: {cox_shuffles: {thresholds: [1.0e-4, 5.0e-3], shuffles: 100}}}}]
    evaluators: [permutation_fdr]
figures:
  - table:
      name: table1
      title: The five sets of lowest Cox p-value
      where: {experiment: sets}
      metric: [p_value, statistic]
      rows: set
      columns: metric
      sort: p_value
  - table:
      name: table1_fdr
      title: False discovery rate by permutation
      where: {experiment: shuffles}
      metric: [discoveries, permutation_fdr]
      rows: threshold
      columns: metric
quick: {experiments.shuffles.methods.gsva.analysis.shuffles: 3}

claims:
  - id: cox_p_{_rank}
    what: Cox p-value of {_set}
    not_comparable: The paper's sets and their p-values belong to TCGA's data of April 2011.
    table: published/table1_cox_p.tsv
  - id: fdr_{threshold}
    what: false discovery rate at p ≤ {threshold}
    metric: permutation_fdr
    cause: The data are a later processing than the paper's.
    table: published/table1_fdr.tsv
