# The real sets with their genes swapped for random ones of like expression, under the true labels.
# A competitive test should call at most 5% of them.
format: 1
name: scramble_sets
seed: 1
source: overlapping_sets
protocol:
  - scramble_sets: {times: 20}
methods: [camera, ora]
evaluators: [type1_error]
