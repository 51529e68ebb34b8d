format: 1
description: >-
  The 2016 paper's power study (its Figure 3). Its beta is de_sets / sets, and its gamma is
  de_fraction.
source:
  negative_binomial:
    samples: 20
    sets: 1000
    set_size: 16
    de_sets: 50
    de_fraction: 0.25
    fold_change: 2.0
    shift: both
