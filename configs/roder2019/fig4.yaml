extends: _splits.yaml
description: >-
  The permutation null of ES, and of ES_avg over 1, 2 and 25 splits, for MYC_TARGETS_V1 on one set of
  patients.
notes:
  - The paper's 10,000 permutations are drawn in 20 runs of 500, whose spread gives the errors.

protocol:
  - &myc {filter_sets: {names: [HALLMARK_MYC_TARGETS_V1]}}
  - &runs {repeat: {times: 20}}
permutations: 500
methods:
  - gsea: {metric: mann_whitney, keep_null: true}
  - gsea_avg: {keep_null: true}
  - gsea_avg: {label: gsea_avg2, splits: 2, keep_null: true}
  - gsea_avg: {label: gsea_avg25, splits: 25, keep_null: true}
evaluators: [{null_histogram: {limits: [-1, 1]}}]
figures:
  - histogram:
      name: fig4
      title: Null distributions by the number of splits
      metric: null_density
      shape: curve
      x_label: enrichment score
original:
  source.datasets: [vijver]
  protocol: [*myc, {subsample: {sizes: [200], groups: even, times: 1, reference: false}}, *runs]
quick: {protocol.repeat.times: 2, permutations: 50}

claims:
  - id: null_width
    what: more splits leave the standard deviation of the null as it is
    metric: null_sd
    order: splits=1 ~ splits=2 ~ splits=25
    scale: amount
    cause: >-
      The paper judges the overall width by eye. Averaging over splits removes the part of the variance
      that comes from the split, so the standard deviation must fall somewhat.
