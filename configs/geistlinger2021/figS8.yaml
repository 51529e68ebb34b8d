extends: _compendia.yaml
description: Percentage of sets with an unadjusted p-value below 0.05, in each study.
evaluators: [significant_share]

figures:
  - box:
      name: figS8
      metric: significant_share
      label: share of sets with p < 0.05
      sort: median
      kinds:
        competitive: [ora, safe, gsea, gsa, padog, camera]
        self-contained: [globaltest, samgs, roast, gsva]

claims:
  - id: nominal_low
    what: competitive methods typically report at least 5% of sets
    metric: significant_share
    summary: median
    times: 100
    each: {experiment: [geo2kegg_kegg, geo2kegg_go_bp, tcga_kegg, tcga_go_bp], method: [ora, safe, gsea, gsa, padog, camera]}
    at_least: 0.5
    bound: ">= 5"
    scale: percent
    note: '"Typically" is read as most of the medians, one for each method and panel.'
  - id: nominal_high
    what: competitive methods typically report at most 15% of sets
    metric: significant_share
    summary: median
    times: 100
    each: {experiment: [geo2kegg_kegg, geo2kegg_go_bp, tcga_kegg, tcga_go_bp], method: [ora, safe, gsea, gsa, padog, camera]}
    at_least: 0.5
    bound: "<= 15"
    scale: percent
    note: '"Typically" is read as most of the medians, one for each method and panel.'
  - id: "sig_nominal_{experiment}_{method}"
    what: median percentage of sets with p < 0.05
    metric: significant_share
    summary: median
    times: 100
    scale: percent
    authors: _authors.tsv
    cause: >-
      The gene sets are another release than the authors'. On GEO2KEGG only a fifth of the GO sets
      have the size that theirs had.
    table: published/figS8.tsv
