format: 1
description: >-
  GSVA's scores on pure noise, for 100 random sets: the maximum deviation of the running sum, and the
  difference between its two extremes.
seed: 2013
data: simulated
notes:
  - The paper draws one dataset. Twenty are averaged here, so that the density has an error.

source: hanzelmann_noise
replicates: 20
analysis: keep_scores
methods:
  - gsva: {kernel: gaussian, label: maximum deviation, statistic: classic}
  - gsva: {kernel: gaussian, label: difference}
evaluators:
  - score_histogram: {bins: 60, limits: [-0.75, 0.75]}
figures:
  - histogram:
      name: fig1
      title: Null distribution of GSVA's two scores
      metric: score_density
      columns: method
      shape: curve
      x_label: GSVA score
      label: density
quick: {replicates: 2, source.genes: 2000}

claims:
  - id: max_bimodal
    what: modes of the maximum deviation
    metric: score_density
    summary: modes
    where: {method: maximum deviation}
    value: 2
    scale: exact
  - id: diff_unimodal
    what: modes of the difference
    metric: score_density
    summary: modes
    where: {method: difference}
    value: 1
    scale: exact
