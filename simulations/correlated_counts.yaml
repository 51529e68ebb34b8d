format: 1
description: >-
  Counts with unequal library sizes, and biological variation that is correlated within each set.
source:
  negative_binomial:
    genes: 2000
    samples: 20
    fold_change: 1.5
    de_fraction: 0.5
    shift: up
    sets: 50
    de_sets: 5
    set_size: 20
    correlation: 0.2
    library_sd: 0.4
