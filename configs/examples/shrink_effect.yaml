# How weak an effect does a method still find? Every gene's effect is scaled down, and the noise
# keeps its size. Null replicates have no effect, and set each method's threshold. On real studies,
# such as pathway_perturbation, the true sets are the targets.
format: 1
name: shrink_effect
seed: 1
source: {correlated_sets: {samples: 12}}
replicates: 10
null_replicates: 10
protocol:
  - shrink_effect: {fraction: [0.25, 0.5, 1], times: 3}
methods: [camera, fry]
evaluators: [power_at_equal_error]
