# Random sets under the true labels. A competitive test should call at most 5% at any size; a
# self-contained one calls more as the sets grow, since more of them hold a changed gene.
format: 1
name: random_sets
seed: 1
source: overlapping_sets
protocol:
  - random_sets: {sizes: [10, 50, 250], sets: 100, times: 20}
methods: [camera, fry, globaltest]
permutations: 199
evaluators: [significant_share]
