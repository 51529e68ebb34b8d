# Choose the set that best predicts survival in the training part, and judge it on the rest.
format: 1
name: train_test
seed: 1
source: {hanzelmann_survival: {samples: 150, test_part: false}}
protocol:
  - train_test: {times: 30, test_share: 0.3}
methods: [gsva, ssgsea, zscore]
analysis: select_then_cox
evaluators: [concordance]
