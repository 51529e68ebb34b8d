# How much power is lost with fewer samples? Pairs stay whole.
format: 1
name: keep_samples
seed: 1
source: {correlated_sets: {samples: 20}}
replicates: 10
protocol:
  - keep_samples: {per_group: [3, 5], times: 2}
methods: [camera, fry]
evaluators: [planted_power]
