extends: _shuffles.yaml
description: Type-I error of each method over 1,000 shuffles of the Golub labels, with KEGG sets.
source: {golub: {sets: kegg_2018}}

figures:
  - box:
      name: figS5
      metric: type1_error
      label: share of sets with p < 0.05
      sort: tail
      whiskers: extremes
      reference: 0.05

claims:
  - id: "type1_{summary}_kegg_{method}"
    what: "{summary} over the shuffles of the share of sets with p < 0.05"
    metric: type1_error
    cause: The gene sets are another release than the authors'.
    causes:
      max: The largest of 1,000 shuffles depends on which shuffles were drawn.
    table: published/figS5.tsv
