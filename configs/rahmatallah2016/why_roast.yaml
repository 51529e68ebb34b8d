extends: _all_samples.yaml
description: >-
  ROAST's default statistic, the mean of |z|, dilutes the few genes that differ by sex. The paper
  may have used the mean square.
methods:
  - n_statistic
  - samgs
  - mst_ks: {ties: strict, permutations: 1000}
  - roast: {alternative: mixed, statistic: msq, voom_span: 0.5}
  - edger_fm
  - deseq_fm
  - ebayes_fm: {refit: false, voom_span: 0.5}
  - seqgsea
  - gsva: {kernel: poisson, input: counts}
  - ssgsea: {normalise: true}
  - romer: {alternative: mixed}
evaluators: [overlap, size_bias, de_share_bias, length_bias]
