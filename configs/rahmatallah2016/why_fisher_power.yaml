extends: _power.yaml
description: >-
  The paper's edgeR and DESeq reject too often (Table 1), which adds to their power. The test gives
  them the liberal dispersions that are tried under Table 1, at three of the fold changes and with
  250 changed sets.
grid:
  de_sets: [250]
  de_fraction: [0.125, 0.25, 0.5]
  fold_change: [1.4, 2.0, 2.6]
methods:
  - n_statistic
  - samgs
  - mst_ks: {ties: strict, permutations: 1000}
  - roast: {alternative: mixed, voom_span: 0.5}
  - edger_fm: {reference: chi_square, dispersion: common}
  - deseq_fm: {reference: chi_square, dispersion: gene}
  - ebayes_fm: {reference: chi_square, voom_span: 0.5}
