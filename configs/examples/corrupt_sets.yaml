# How much power is lost if some of each set's genes are annotated wrongly?
format: 1
name: corrupt_sets
seed: 1
source: correlated_sets
replicates: 10
protocol:
  - corrupt_sets: {fraction: [0, 0.5, 0.75], times: 2}
methods: [camera, fry]
evaluators: [planted_power]
