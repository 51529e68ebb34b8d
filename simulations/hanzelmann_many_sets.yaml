format: 1
description: >-
  The 2013 paper's 500 DE sets and 500 sets drawn from all genes (its Figure 3).
source:
  linear_additive:
    genes: 10000
    samples: 60
    effect: 0.5
    de_fraction: 0.5
    sets: 1000
    de_sets: 500
    de_genes: 2000
    overlap: true
