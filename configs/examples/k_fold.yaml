# Five-fold cross-validation of a Cox model on the three best sets. Standard errors come from the
# replicates, since the folds of one dataset share their samples.
format: 1
name: k_fold
seed: 1
source: {hanzelmann_survival: {samples: 150, test_part: false}}
replicates: 5
protocol:
  - k_fold: {folds: 5}
methods: [gsva, ssgsea, zscore]
analysis: {select_then_cox: {top: 3}}
evaluators: [concordance]
