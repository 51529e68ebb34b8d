extends: _synthetic.yaml
description: >-
  A control set is ranked among genes that do change, most of them upwards. Its score under the true
  labels is therefore not like those under permuted ones. The test shuffles the labels first, so that no
  gene is tied to the groups. It leaves out the average over 25 splits, which is slow.
protocol: [{shuffle: {times: 1}}]
methods:
  - gsea: {metric: mann_whitney}
  - gsea_avg
evaluators: [{p_value_histogram: {sets: [a, j]}}]
