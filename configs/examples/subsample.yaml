# Does a smaller study find the same sets? Each method is compared with its own result on all the
# samples, which the step adds as the trial of role `full`.
format: 1
name: subsample
seed: 1
source: {correlated_sets: {samples: 60}}
protocol:
  - subsample: {sizes: [10, 20, 40], times: 50}  # a size below 1 is a share of the samples
methods: [gsva, camera, fry]
evaluators: [subsample_rates, stability, ccds]
