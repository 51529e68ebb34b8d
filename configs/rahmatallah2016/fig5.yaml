extends: _subsamples.yaml
description: >-
  The share of a method's detections that come from sets found in at most b of 100 subsets (CCDS). A
  lower curve is more robust.
notes:
  - >-
    Reading: methods are compared by the mean height of their curves, over b and the four sizes. A claim
    that one is more robust holds if the other's mean is higher.

evaluators: [{ccds: {most: 0.75}}]
figures:
  - line:
      name: fig5
      title: CCDS curves by the size of the subsets
      metric: ccds
      x: b
      columns: subsample_size
      spread: se
      x_label: b, the number of subsets

claims:
  - id: robustness_order
    what: the N-statistic, SAM-GS and ROAST are the most robust, and competitive methods the least
    metric: ccds
    order: seqgsea,gsva,ssgsea,romer > edger_fm,deseq_fm,ebayes_fm > n_statistic,samgs,roast
    published: n_statistic,samgs,roast > edger_fm,deseq_fm,ebayes_fm > seqgsea,gsva,ssgsea,romer
    cause: why_roast_subsets.yaml
  - id: least_robust
    among: the_eleven
    what: GSVA and ROMER are the least robust
    metric: ccds
    order: gsva,romer > all others
    published: all others > gsva,romer
    cause: why_roast_subsets.yaml
  - id: robustness_trend
    among: the_eleven
    what: every method is less robust in the smallest subsets than in the largest
    metric: ccds
    each: [method]
    order: n=18 > n=48
    published: n=48 > n=18
  - id: share75_{method}
    what: share of the detections from sets found in at least 75% of the subsets of 48
    metric: recurrent_share
    where: {subsample_size: 48}
    about: true
    table: published/fig5.tsv
