format: 1
description: >-
  The 2013 paper's power study (its Figure 2): one DE set and one null set of 30 genes.
source:
  linear_additive:
    genes: 1000
    samples: 20
    effect: 0.5
    de_fraction: 0.5
