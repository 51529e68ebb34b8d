# Table 1's datasets with sets of 16 genes, for the tests of its causes.
extends: _many_trials.yaml
data: simulated
source: {rahmatallah_null: {pool: pickrell}}
grid:
  samples: [10, 20, 40, 60]
  set_size: [16]
replicates: 10
evaluators: [type1_error]
quick: {replicates: 2, source.sets: 30}
