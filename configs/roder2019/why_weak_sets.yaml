extends: _subsets.yaml
description: >-
  What averaging does depends on a set's tie to the groups. The paper's two sets were chosen for
  other patients and other groups. The test takes two sets of proliferation genes, which are known
  to go with metastasis, in 300 subsets of each size.
protocol:
  - filter_sets: {names: &sets [HALLMARK_E2F_TARGETS, HALLMARK_G2M_CHECKPOINT]}
  - subsample: {sizes: [20, 40, 60], groups: even, times: 300, reference: false}
evaluators:
  - statistic_histogram: {limits: [-1, 1], sets: *sets}
  - pooled_null_power: {sets: *sets}
