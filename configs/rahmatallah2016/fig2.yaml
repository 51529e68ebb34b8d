extends: _subsamples.yaml
description: >-
  In how many of 100 subsets of 28 cell lines the N-statistic and GSVA detect a set, and the cumulative
  share of their detections (CCDS).

methods: [n_statistic, {gsva: {kernel: poisson, input: counts}}]
protocol:
  - filter_sets: {min_size: 10, max_size: 500}
  - filter_genes: {annotated: true}
  - describe_data
  - subsample: {sizes: [28], times: 100, groups: equal}
evaluators: [ccds]
figures:
  - histogram:
      name: fig2
      title: Sets detected in exactly b subsets, and their CCDS curves
      metric: [sets_detected, ccds]
      x: b
      rows: metric
      columns: method
      x_label: b, the number of subsets

claims:
  - id: always_{method}
    what: sets detected in all 100 subsets
    metric: always_detected
    scale: amount
    table: published/fig2_always.tsv
  - id: q_{method}
    what: Q, the detections summed over the subsets
    metric: detections
    scale: amount
    table: published/fig2_q.tsv
  - id: share95_{method}
    what: share of the detections from sets found in at least 95% of the subsets
    metric: recurrent_share
    table: published/fig2_share95.tsv
