format: 1
description: >-
  As correlated_sets, with 5 cases and 15 controls.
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
    case_fraction: 0.25
