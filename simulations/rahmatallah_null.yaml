format: 1
description: >-
  The 2016 paper's counts with no effect (its Table 1), in 1,000 disjoint sets.
source:
  negative_binomial:
    samples: 20
    sets: 1000
    set_size: 16
    de_sets: 0
