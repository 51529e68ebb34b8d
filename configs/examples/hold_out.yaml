# Do the other samples of a large study confirm the discoveries of a small one? swap_labels
# reverses half of the trials, so that a method cannot gain by always giving the same direction.
format: 1
name: hold_out
seed: 1
source: {correlated_sets: {samples: 60}}
replicates: 5
protocol:
  - hold_out: {per_group: [3, 5], times: 10}
  - swap_labels
methods: [camera, fry]
evaluators: [replication]
