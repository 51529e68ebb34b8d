# How much power is lost with fewer reads? The filter then drops the genes that have too few.
format: 1
name: thin_reads
seed: 1
source: {correlated_counts: {genes: 2000}}
replicates: 10
protocol:
  - thin_reads: {fraction: [0.1, 1], times: 2}
  - filter_genes: {enough_reads: true}
methods: [camera, fry]
evaluators: [planted_power]
