extends: _subsets.yaml
description: >-
  The share of 1,000 subsets in which ES, or ES_avg, ties a Hallmark set to the groups with p < 0.05,
  by the number of samples.

evaluators:
  - pooled_null_power: {sets: [HALLMARK_MYC_TARGETS_V1, HALLMARK_ALLOGRAFT_REJECTION]}
  - data_size
figures:
  - line:
      name: fig3
      title: Power of ES (gsea) and ES_avg (gsea_avg)
      metric: pooled_null_power
      x: subsample_size
      colour: set
      dash: method
      label: power
      x_label: samples
      reference: 0.05

claims:
  - id: power_gain
    what: ES_avg has more power from 40 samples on, for both sets
    metric: pooled_null_power
    where: {subsample_size: [40, 60, 80, 100, 200]}
    each: [set, subsample_size]
    order: ES_avg > ES
    cause: why_weak_sets.yaml
  - id: power_n20_order
    what: ES has more power with 20 samples, for both sets
    metric: pooled_null_power
    where: {subsample_size: 20}
    each: [set]
    order: ES > ES_avg
    cause: why_weak_sets.yaml
  - id: power_n20
    what: power with 20 samples, for both sets and both statistics
    metric: pooled_null_power
    where: {subsample_size: 20}
    each: [set, method]
    bound: "< 0.30"
  - id: n40_poor
    what: poor-prognosis samples in a subset of 40
    metric: cases
    where: {subsample_size: 40}
    value: 24
    scale: exact
  - id: n40_good
    what: good-prognosis samples in a subset of 40
    metric: controls
    where: {subsample_size: 40}
    value: 16
    scale: exact
