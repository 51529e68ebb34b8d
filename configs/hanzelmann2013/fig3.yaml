extends: _many_sets.yaml
description: >-
  How well the calls at 5% FDR tell 500 changed sets from 500 random ones, in 100 datasets a panel.
evaluators: [auc_of_calls]
figures:
  - box:
      name: fig3
      title: AUC of the calls at 5% FDR
      metric: auc_of_calls
      rows: de_fraction
      columns: effect
      against: gsva
      label: AUC

claims:
  - id: auc_wins
    what: comparisons of 12 in which GSVA's mean AUC is significantly higher, by Welch's test
    metric: auc_of_calls
    each: [de_fraction, effect]
    wins: gsva > ssgsea,plage,zscore
    using: welch
    value: 10
    cause: >-
      A dataset's AUC varies widely, so some comparisons lie near p = 0.05 and the count changes from
      run to run.
