format: 1
description: >-
  Correlated sets of 10 to 100 genes that overlap, in a background with 5% of its genes changed.
source:
  linear_additive:
    genes: 2000
    samples: 20
    effect: 0.75
    sets: 50
    de_sets: 5
    set_size: 10
    sample_sd: 0
    effect_sd: 0
    max_set_size: 100
    overlap: true
    de_genes: 100
    correlation: 0.2
