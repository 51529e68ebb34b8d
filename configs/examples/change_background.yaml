# No set is enriched, but ever more genes change. A competitive test should still call 5% of sets.
format: 1
name: change_background
seed: 1
source: {correlated_sets: {genes: 1000, de_sets: 0}}
protocol:
  - change_background: {effect: 1.5}
grid: {change_background.share: [0.05, 0.1, 0.3]}
replicates: 50
permutations: 199
methods: [camera, gsea, padog]
evaluators: [type1_error]
