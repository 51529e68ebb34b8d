extends: _shuffles.yaml
description: Type-I error of each method over 1,000 shuffles of the Golub labels, with GO sets.
source: {golub: {sets: go_bp}}

figures:
  - box:
      name: fig4a
      metric: type1_error
      label: share of sets with p < 0.05
      sort: tail
      whiskers: extremes
      reference: 0.05

claims:
  - id: type1_controlled
    what: every method holds its level on average, CAMERA with an estimated correlation
    metric: type1_error
    each: {method: [ora, safe, gsea, gsa, padog, "camera*", globaltest, samgs, roast, gsva]}
    bound: "<= 0.05"
  - id: type1_tails
    what: each self-contained method has a worse worst shuffle than each competitive one
    metric: type1_error
    summary: max
    order: "globaltest,samgs,roast,gsva > ora,safe,gsea,gsa,padog,camera,camera_estimated"
    published: self-contained > competitive
    cause: The largest of 1,000 shuffles depends on which shuffles were drawn.
  - {id: golub_genes, what: genes, metric: genes, where: {method: ora}, value: 5523, scale: exact}
  - {id: golub_samples, what: samples, metric: samples, where: {method: ora}, value: 38, scale: exact}
  - id: "type1_{summary}_go_{method}"
    what: "{summary} over the shuffles of the share of sets with p < 0.05"
    metric: type1_error
    cause: The gene sets are another release than the authors'.
    causes:
      max: The largest of 1,000 shuffles depends on which shuffles were drawn.
    table: published/fig4a.tsv
