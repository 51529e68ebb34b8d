format: 1
description: >-
  The standard suite's counts: correlated sets, unequal library sizes, and no change.
source:
  negative_binomial:
    genes: 1100
    samples: 20
    de_fraction: 0.5
    shift: up
    sets: 50
    de_sets: 0
    set_size: 20
    correlation: 0.2
    library_sd: 0.4
    anonymous: true
