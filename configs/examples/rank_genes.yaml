# How often does a method that takes a ranking reject a set when nothing changes?
format: 1
name: rank_genes
seed: 1
source: {realistic_arrays: {sets: 50}}
replicates: 20
protocol: [rank_genes]
methods: [cerno, gsea_preranked]
evaluators: [type1_error]
