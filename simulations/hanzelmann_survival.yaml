format: 1
description: >-
  The 2013 paper's survival study (its Figure 4), with an independent test part.
source:
  linear_additive:
    genes: 1000
    samples: 50
    effect: 1.0
    de_fraction: 0.5
    sets: 50
    set_size: 10
    overlap: true
    survival: true
    test_part: true
