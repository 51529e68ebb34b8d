format: 1
description: Percentage of random sets with p < 0.05 on the Golub data with its true labels, by set size.
seed: 2021
data: original

source: golub
protocol:
  - random_sets: {sizes: [5, 10, 25, 50, 100, 250, 500], sets: 100, times: 100}
permutations: 1000
methods:
  - ora: {selection: switching, universe: annotated}
  - safe: &cut {annotated_only: true}
  - gsea: *cut
  - gsa: *cut
  - padog: *cut
  - camera: {annotated_only: true, correlation: 0.01}
  - globaltest: {annotated_only: true, reference: permutation}
  - samgs: *cut
  - roast: *cut
  - gsva: {kernel: gaussian, annotated_only: true}
evaluators: [significant_share]

terms:
  competitive: {method: [ora, safe, gsea, gsa, padog, camera]}
  self_contained: {method: [globaltest, samgs, roast, gsva]}
notes:
  - "Reading: CAMERA fixes the correlation at 0.01, and ORA selects genes as on the compendia."
quick: {protocol.random_sets.times: 2, protocol.random_sets.sets: 20, permutations: 39}

figures:
  - line:
      name: fig4b
      metric: significant_share
      label: share with p < 0.05
      title: Random gene sets
      x: set_size
      x_label: set size
      log_x: true
      spread: sd
      band: true

claims:
  - id: self_over_competitive
    what: self-contained methods call more random sets, at every size
    metric: significant_share
    each: [set_size]
    order: self_contained > competitive
    published: self-contained > competitive
  - id: "all_significant_{method}"
    what: percentage called among sets of over 50 genes
    for: {method: [globaltest, samgs]}
    metric: significant_share
    each: {set_size: [100, 250, 500]}
    times: 100
    value: 100
    scale: percent
  - id: "random_sets_mean_{set_size}_{method}"
    what: mean percentage of random sets with p < 0.05
    metric: significant_share
    times: 100
    scale: percent
    causes: &causes
      gsea: >-
        The authors' GSEA resets the random seed on every call, which probably made their replications
        repeat the same sets. Their means are erratic over the sizes.
      samgs: The authors' SAMGS takes another s0.
    table: published/fig4b_random_sets_mean.tsv
  - id: "random_sets_sd_{set_size}_{method}"
    what: sd over the replications of the percentage with p < 0.05
    metric: significant_share
    summary: sd
    times: 100
    scale: percent
    causes: *causes
    table: published/fig4b_random_sets_sd.tsv
