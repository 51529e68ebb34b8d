# The paper's beta is de_sets / 1,000, and its gamma is de_fraction.
extends: _many_trials.yaml
data: simulated
source: {rahmatallah_power: {pool: pickrell}}
grid:
  de_sets: [50, 250]
  de_fraction: [0.125, 0.25, 0.5]
  fold_change: [1.2, 1.4, 1.6, 1.8, 2.0, 2.2, 2.4, 2.6, 2.8, 3.0]
replicates: 5
evaluators: [power]
notes:
  - >-
    Reading: the fold change rises in steps of 0.2. The paper gives no number of datasets; five a point
    hold 250 or 1,250 changed sets.
  - "Reading: a claim is judged on the mean over the fold changes, with the five replicates as units."
names: {gamma: de_fraction, low_beta: 50, high_beta: 250}
quick:
  replicates: 2
  source.sets: 100
  grid.de_sets: [5, 25]
  grid.fold_change: [1.2, 2.0, 3.0]
  names.low_beta: 5
  names.high_beta: 25
