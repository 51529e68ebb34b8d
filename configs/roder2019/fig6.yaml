extends: _synthetic.yaml
description: The p-values of the two control sets over 1,000 simulated datasets, for each statistic.

evaluators: [{p_value_histogram: {sets: [a, j]}}]
figures:
  - histogram:
      name: fig6
      title: The p-values of the control sets
      metric: p_value_density
      rows: set
      columns: method
      reference: 1

claims:
  - id: uniform_{set}
    for: {set: [a, j]}
    what: the p-values are uniform, for every statistic
    metric: p_value_density
    each: [method]
    uniform: true
    published: p ~ uniform
    cause: why_changed_neighbours.yaml
