format: 1
description: >-
  Concordance, on independent test data, of a Cox model on the set that best predicts survival, in 100
  simulations a panel. `gene` is a joint model of the ten best genes.
seed: 2013
data: simulated
notes:
  - "Reading: the cases have the shorter survival, and a negative time becomes one just above 0."
  - >-
    PLAGE's sign is made to agree with the z-score. Left to the SVD, as in the paper, it can flip
    between the training and the test data, which would lower PLAGE's concordance.
  - The figure's p-values are of paired t-tests; those of the claims are Welch's.

source: hanzelmann_survival
grid: {samples: [25, 50, 75, 100]}
replicates: 100
analysis: select_then_cox
methods:
  - gsva: {kernel: gaussian}
  - ssgsea: {normalise: true}
  - plage
  - zscore
  - gene: {analysis: {select_then_cox: {top: 10}}}
evaluators: [concordance]
figures:
  - box:
      name: fig4
      title: Predicting simulated survival
      metric: concordance
      columns: samples
      against: gsva
      reference: 0.5
      label: concordance on the test data
quick: {replicates: 3, source.genes: 200, source.sets: 10}

claims:
  - id: cindex_order_{samples}
    for: {samples: [25, 50, 75, 100]}
    what: GSVA has the highest mean and median
    metric: concordance
    each: {summary: [mean, median]}
    order: gsva > ssgsea,plage,zscore,gene
    cause: &close >-
      GSVA and ssGSEA are too close for 100 simulations to tell apart: in trial runs of 300 their means
      were within 0.01.
  - id: cindex_p_{samples}
    for: {samples: [50, 75, 100]}
    what: largest t-test p of GSVA against another method
    metric: concordance
    test: gsva > ssgsea,plage,zscore,gene
    using: welch
    bound: "< 0.05"
    cause: *close
