# No protocol step: a generator draws a new dataset for each replicate. Null replicates have the
# same settings and no effect, and give each method the threshold at which its error is 5%.
format: 1
name: replicates
seed: 1
source: correlated_sets
grid: {samples: [10, 20]}
replicates: 100
null_replicates: 100
permutations: 199
methods: [gsva, camera, fry, gsea_preranked]
evaluators: [power, type1_error, power_at_equal_error]
