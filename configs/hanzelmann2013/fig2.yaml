format: 1
description: >-
  Power and type-I error of a t-test on each score, for one changed and one unchanged set of 30 genes,
  in 1,000 datasets a point.
seed: 2013
data: simulated
notes:
  - "Reading: a claim about a scenario is judged on the mean over its four sample sizes."

source: hanzelmann_power
grid:
  de_fraction: [0.5, 0.8]
  effect: [0.5, 1.0]
  samples: [10, 20, 40, 60]
replicates: 1000
analysis: welch
methods: [{gsva: {kernel: gaussian}}, {ssgsea: {normalise: true}}, plage, zscore]
evaluators: [power, type1_error]
figures:
  - line:
      name: fig2
      title: Power and type-I error by sample size
      metric: [power, type1_error]
      x: samples
      rows: [de_fraction, effect]
      columns: metric
      limits: {power: [0, 1], type1_error: [0, 0.2]}
      reference: {type1_error: 0.05}
quick: {replicates: 4, source.genes: 200}

claims:
  - id: power_order_{de_fraction}_{effect}
    for: {de_fraction: [0.5, 0.8], effect: [0.5, 1.0]}
    what: GSVA has the most power
    metric: power
    order: gsva > ssgsea,plage,zscore
  - id: type1_similar
    what: the type-I errors are alike in every scenario
    metric: type1_error
    each: [de_fraction, effect]
    order: gsva ~ ssgsea,plage,zscore
    cause: >-
      GSVA and ssGSEA rank all genes together, so a strong change in one set displaces the ranks of
      the unchanged one. PLAGE and the z-score read only the set's own genes.
