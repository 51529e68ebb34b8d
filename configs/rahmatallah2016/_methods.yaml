# The paper's eleven methods, as they are run on simulated data.
format: 1
seed: 2016
analysis: welch
methods:
  - n_statistic
  - samgs
  - mst_ks: {ties: strict, permutations: 1000}
  - roast: {alternative: mixed, voom_span: 0.5}
  - edger_fm: {reference: chi_square}
  - deseq_fm: {reference: chi_square}
  - ebayes_fm: {reference: chi_square, voom_span: 0.5}
  - seqgsea
  - gsva: {kernel: poisson, input: counts}
  - ssgsea: {normalise: true}
  - romer: {alternative: mixed}

names: {n: subsample_size}
terms:
  self-contained: {method: [n_statistic, samgs, mst_ks, roast, edger_fm, deseq_fm, ebayes_fm]}
  competitive: {method: [seqgsea, gsva, ssgsea, romer]}
  the_eleven:
    method: [n_statistic, samgs, mst_ks, roast, edger_fm, deseq_fm, ebayes_fm, seqgsea, gsva, ssgsea, romer]
