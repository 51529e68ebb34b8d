# Test only the two unchanged sets. All genes stay, so the background is as it was.
format: 1
name: filter_sets
seed: 1
source: correlated_blocks
replicates: 200
protocol:
  - filter_sets: {names: [a, j]}  # patterns such as "KEGG_*" work too
permutations: 199
methods: [gsea, gsea_preranked]
evaluators: [significant_by_set, p_value_histogram]
