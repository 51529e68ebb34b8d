# How often is a set of long genes rejected after the labels are shuffled? In RNA-seq, genes of
# similar length are correlated.
format: 1
name: add_gene_lengths
seed: 1
source: {tcga_counts: {datasets: [KICH]}}
protocol:
  - add_gene_lengths
  - shuffle: {times: 10, remove_effect: true}
  - random_sets: {genes: long, sizes: [50], times: 1, sets: 50}
methods: [camera, cerno]
evaluators: [type1_error]
