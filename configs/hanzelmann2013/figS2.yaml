extends: _many_sets.yaml
description: As fig3, with the calls at 1% FDR.
notes:
  - The paper has 100 datasets a panel. There are 300 here, since 100 cannot order GSVA and PLAGE.

replicates: 300
evaluators:
  - auc_of_calls: {fdr: 0.01}
figures:
  - box:
      name: figS2
      title: AUC of the calls at 1% FDR
      metric: auc_of_calls
      rows: de_fraction
      columns: effect
      against: gsva
      label: AUC

claims:
  - id: auc_order_fdr1
    what: GSVA has the highest mean AUC in every scenario
    metric: auc_of_calls
    each: [de_fraction, effect]
    order: gsva > ssgsea,plage,zscore
    cause: >-
      Where most of a set's genes change strongly, they are its first principal component, and PLAGE
      can draw level with GSVA or pass it.
