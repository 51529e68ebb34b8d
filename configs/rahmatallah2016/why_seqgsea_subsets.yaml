extends: _subsamples.yaml
description: >-
  The paper's SeqGSEA detects 1,447 of 3,890 sets. The R package scales a gene's score by its mean
  over the permuted labels alone, which favours the true labels; ours counts those too.
methods:
  - n_statistic
  - samgs
  - mst_ks: {ties: strict, permutations: 1000}
  - roast: {alternative: mixed, voom_span: 0.5}
  - edger_fm
  - deseq_fm
  - ebayes_fm: {refit: false, voom_span: 0.5}
  - seqgsea: {scale_by: permuted}
  - gsva: {kernel: poisson, input: counts}
  - ssgsea: {normalise: true}
  - romer: {alternative: mixed}
evaluators: [subsample_rates]
