format: 1
description: >-
  As independent_genes, with a correlation of 0.2 within each set.
source:
  linear_additive:
    genes: 2000
    samples: 20
    effect: 0.75
    sets: 50
    de_sets: 5
    set_size: 20
    sample_sd: 0
    effect_sd: 0
    correlation: 0.2
