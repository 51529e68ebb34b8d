# Can scores separate the groups from genes that change little? Steps chain: each third of the
# genes is subsampled, and the samples are clustered on their five best sets.
format: 1
name: terciles
seed: 1
source: {overlapping_sets: {samples: 40}}  # the 2013 paper uses leukemia
protocol:
  - terciles
  - subsample: {sizes: [20], groups: equal, times: 30, reference: false}
methods: [gsva, ssgsea, zscore]
analysis: select_then_cluster
evaluators: [adjusted_rand]
