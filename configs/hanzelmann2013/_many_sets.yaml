# The trials of fig3 and figS2.
format: 1
seed: 2013
data: simulated
notes:
  - "Reading: sets have 30 genes, as in fig2, and are drawn anew for each dataset."
  - The p-values in the figure are of paired t-tests; the paper does not say that it paired them.

source: hanzelmann_many_sets
grid:
  de_fraction: [0.5, 0.8]
  effect: [0.5, 1.0]
replicates: 100
analysis: welch
methods: [{gsva: {kernel: gaussian}}, {ssgsea: {normalise: true}}, plage, zscore]
quick:
  replicates: 3
  source.genes: 1000
  source.de_genes: 200
  source.sets: 40
  source.de_sets: 20
