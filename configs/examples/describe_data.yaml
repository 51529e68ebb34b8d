# How many samples, genes and sets are left after a filter?
format: 1
name: describe_data
seed: 1
source: {linear_additive: {genes: 500, sets: 10}}
protocol:
  - filter_genes: {top_iqr: 0.5}
  - describe_data   # counts what is there at this point
methods: [zscore]
evaluators: [data_size]
