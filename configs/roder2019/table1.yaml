extends: _nki.yaml
description: >-
  The p-values of the 50 Hallmark sets on all patients, by ES, by ES_avg, and by ES_avg over 25 splits,
  from 10,000 permutations.
notes:
  - >-
    About 5,000 permuted scores have the observed sign, so a p-value has the Monte Carlo error
    √(p (1 − p) / 5,000): 0.003 at 0.05, and at most 0.007. That of gsea_avg also depends on its one split.
  - >-
    Reading: "nearly always" is more than 80% of the comparisons, each taken as it stands in the table.

protocol: [describe_data]
permutations: 10000
methods:
  - gsea: {metric: mann_whitney}
  - gsea_avg
  - gsea_avg: {label: gsea_avg25, splits: 25}
evaluators: [set_table, data_size]
figures:
  - table:
      name: table1
      title: The p-values of the Hallmark sets
      metric: p_value
      rows: set
      sort: gsea_avg
original: {source.datasets: [vijver]}
quick: {permutations: 99}

claims:
  - id: n_genes
    what: genes
    metric: genes
    value: 13018
    scale: exact
    cause: &processing The paper's processing of the arrays, by Venet et al., is not available.
  - {id: n_samples, what: samples, metric: samples, value: 294, scale: exact}
  - {id: n_sets, what: Hallmark sets, metric: sets, value: 50, scale: exact, data: original}
  - id: p_{set}
    what: p-value of ES for the example set
    metric: p_value
    where: {method: gsea}
    scale: p
    table: published/table1.tsv
    cause: *processing
  - id: p_order
    what: averaging lowers the p-value of nearly every set
    metric: p_value
    each: [set]
    order: ES > ES_avg,ES_avg25
    at_least: 0.8
    cause: why_few_tied_sets.yaml
