# Does dropping the genes of low counts help? A grid key `step.option` varies a step's option.
format: 1
name: filter_genes
seed: 1
source: correlated_counts
replicates: 30
protocol:
  - filter_genes: {in_share: 0.5}  # above `cpm` in at least half of the samples
grid: {filter_genes.cpm: [0, 20]}
methods: [camera, fry]
evaluators: [power, type1_error]
