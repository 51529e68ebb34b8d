# What ignoring a batch costs. Eight of ten cases and two of ten controls are in the second batch.
# The methods are told of it where `hidden` is false.
format: 1
name: confounded_batch
description: False positives and power with a batch that is partly confounded with the groups.
seed: 1
source: {correlated_sets: {genes: 1000, effect: 1.0, batch_effect: 1.0, confounding: 0.6}}
grid: {hidden: [false, true]}
replicates: 100
permutations: 199
methods: [camera, gsea, padog, romer, fry, globaltest, roast, gsva]
evaluators: [type1_error, power]
figures:
  - points:
      name: cost_of_ignoring_the_batch
      metric: [type1_error, power]
      rows: hidden
      columns: metric
      kinds: true
      reference: {type1_error: 0.05}
