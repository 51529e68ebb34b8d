# Power on data whose truth is unknown: remove its effect, shuffle, and plant a known one.
format: 1
name: spike_in
seed: 1
source: correlated_counts  # or a real study, such as pickrell
protocol:
  - spike_in:
      times: 30
      shifts: [up, both, few]  # metrics are reported for each
      effect: 1.0  # in each gene's own standard deviations
null_replicates: 1  # as many trials again with nothing planted, for power_at_equal_error
methods: [camera, fry, ora]
evaluators: [power, type1_error, power_at_equal_error]
