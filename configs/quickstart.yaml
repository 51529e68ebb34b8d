# Which sample score finds a changed gene set, and how does that grow with the study?
# Simulated, so nothing is downloaded: benchbench run quickstart
format: 1
name: quickstart
description: >-
  Which method finds a gene set that has changed, and how many samples does it need? Each simulated
  study compares cases with controls on 1,000 genes, and tests two sets of 30 genes. In one set,
  half of the genes are raised in the cases, by about the effect times the noise. The other set is
  unchanged. Power is how often a method calls the changed set at p < 0.05. The type-I error is how
  often it calls the unchanged one, and should be at most 0.05.
seed: 1

source: {linear_additive: {genes: 1000, de_fraction: 0.5}}
grid:
  samples: [10, 20, 40, 60]
  effect: [0.5, 1.0]
replicates: 200

methods: [gsva, ssgsea, plage, zscore, camera]
analysis: welch  # two sets are too few for the moderated t, which pools their variances
evaluators: [power, type1_error]
