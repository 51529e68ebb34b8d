format: 1
description: >-
  Arrays with the overlap, co-expression and shared factors of real studies, and no change.
source:
  linear_additive:
    genes: 1000
    samples: 20
    sets: 400
    de_sets: 0
    set_size: 10
    max_set_size: 60
    overlap: all
    coexpression: 0.03
    shared_variance: 0.5
    sample_sd: 0
    effect_sd: 0
    variance_df: 4
    anonymous: true
