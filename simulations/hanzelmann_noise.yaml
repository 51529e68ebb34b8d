format: 1
description: >-
  The 2013 paper's pure noise (its Figure 1), with 100 random sets of 10 to 100 genes.
source:
  linear_additive:
    genes: 20000
    samples: 30
    sets: 100
    de_sets: 0
    set_size: 10
    max_set_size: 100
    overlap: true
    gene_sd: 0
    sample_sd: 0
