# Which sets does a method favour: large ones, those with many DE genes, or those with long genes?
format: 1
name: describe_sets
seed: 1
source: {correlated_counts: {genes: 6000, sets: 200, de_sets: 50, set_size: 10, max_set_size: 40}}
protocol: [describe_sets]
methods: [camera, fry, ora]
evaluators: [size_bias, de_share_bias, length_bias]
