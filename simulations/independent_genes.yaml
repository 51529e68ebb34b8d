format: 1
description: >-
  Independent genes, in 50 disjoint sets of 20, five of them shifted.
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
