format: 1
description: >-
  The standard suite's arrays: correlated sets, unequal gene variances, and no change.
source:
  linear_additive:
    genes: 1100
    samples: 20
    sets: 50
    de_sets: 0
    set_size: 20
    sample_sd: 0
    effect_sd: 0
    correlation: 0.2
    variance_df: 4
    anonymous: true
