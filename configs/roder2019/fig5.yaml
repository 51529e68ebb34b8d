extends: _splits.yaml
description: >-
  ES_avg over 1, 2 and 25 splits, for MYC_TARGETS_V1 on one set of patients, when the splits are drawn
  anew 4,000 times.
notes:
  - The paper draws them 1,000 times, which cannot tell the spread with one split from that with two.

protocol:
  - &myc {filter_sets: {names: [HALLMARK_MYC_TARGETS_V1]}}
  - &redraws {repeat: {times: 4000}}
permutations: 0  # only the statistic is read
methods:
  - gsea_avg
  - gsea_avg: {label: gsea_avg2, splits: 2}
  - gsea_avg: {label: gsea_avg25, splits: 25}
evaluators: [{statistic_histogram: {bins: 30}}]
figures:
  - histogram:
      name: fig5
      title: ES_avg over redrawn splits, by the number of splits
      metric: statistic_density
      shape: curve
      x_label: enrichment score
original:
  source.datasets: [vijver]
  protocol: [*myc, {subsample: {sizes: [200], groups: even, times: 1, reference: false}}, *redraws]
quick: {protocol.repeat.times: 30}

claims:
  - id: split_spread
    what: the standard deviation falls with more splits
    metric: statistic_sd
    order: splits=1 > splits=2 > splits=25
  - id: split_location
    what: the mean stays
    metric: statistic_mean
    order: splits=1 ~ splits=2 ~ splits=25
    scale: score
