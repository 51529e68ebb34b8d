# The trials of table2 and fig6.
format: 1
seed: 2019
data: simulated
notes:
  - >-
    Shortcut: 399 permutations in place of 10,000. The test stays valid; with about 200 permuted scores
    of the observed sign, its level is near 0.047.

source: correlated_blocks
replicates: 1000
permutations: 399
methods:
  - gsea: {metric: mann_whitney}
  - gsea_avg
  - gsea_avg: {label: gsea_avg25, splits: 25}
quick: {replicates: 10, permutations: 99}

names: {ES: gsea, ES_avg: gsea_avg, ES_avg25: gsea_avg25}
