format: 1
description: >-
  Counts with the overlap, co-expression and shared factors of real studies, and no change.
source:
  negative_binomial:
    genes: 1000
    samples: 20
    de_fraction: 0.5
    shift: up
    sets: 400
    de_sets: 0
    set_size: 10
    max_set_size: 60
    overlap: all
    coexpression: 0.04
    shared_variance: 0.55
    library_sd: 0.4
    anonymous: true
