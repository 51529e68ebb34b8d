extends: _compendia.yaml
description: Relevance of each ranking to the study's disease, as a percentage of the best possible.
evaluators: [relevance]

figures:
  - box:
      name: fig5
      metric: relevance
      label: percent of the optimal relevance
      sort: median
      descending: true
      kinds:
        competitive: [ora, safe, gsea, gsa, padog, camera]
        self-contained: [globaltest, samgs, roast, gsva]

claims:
  - id: competitive_over_self
    what: competitive methods rank more relevantly, in every panel
    metric: relevance
    each: [experiment]
    order: competitive > self_contained
    published: competitive > self-contained
  - id: padog_best
    what: PADOG has the highest relevance, over all panels
    metric: relevance
    order: padog > all others
    cause: ORA is level with PADOG in the authors' own results too, and ahead of it with GO sets.
  - id: padog_ties
    what: ORA and SAFE are level with PADOG
    metric: relevance
    order: padog ~ ora,safe
    scale: score
    cause: In the authors' own results PADOG is ahead of SAFE once the panels are pooled (p = 0.004).
  - id: padog_beats
    what: PADOG is ahead of GSEA, GSA and CAMERA
    metric: relevance
    order: padog > gsea,gsa,camera
  - id: example_observed
    what: relevance score of ORA on GSE1297
    metric: relevance_score
    where: &example {experiment: geo2kegg_kegg, dataset: GSE1297, method: ora}
    value: 802.6036
    scale: score
    cause: The KEGG release is not the authors'.
  - id: example_optimal
    what: optimal score of ORA on GSE1297
    metric: relevance_optimum
    where: *example
    value: 1200.644
    scale: score
    cause: The KEGG release is not the authors'.
  - id: example_percent
    what: percentage of the optimum of ORA on GSE1297
    metric: relevance
    where: *example
    value: 66.85
    scale: score
    cause: The KEGG release is not the authors'.
  - id: "relevance_{experiment}_{method}"
    what: median percentage of the optimal relevance
    metric: relevance
    summary: median
    scale: score
    authors: _authors.tsv
    cause: >-
      The gene sets are another release than the authors'. On GEO2KEGG only a fifth of the GO sets
      have the size that theirs had.
    causes:
      globaltest: &ties >-
        Nearly all sets tie at the smallest p-value and take the worst rank, so the score rests on a
        few sets and on the permutations drawn.
      samgs: *ties
    table: published/fig5_relevance.tsv
  - id: "wilcoxon_{experiment}"
    what: rank-sum p, competitive against self-contained
    test: competitive > self_contained
    metric: relevance
    using: rank_sum
    scale: p
    authors: _authors.tsv
    cause: &p_cause >-
      A rank-sum p-value over few studies moves with small changes of rank, and the gene sets are
      another release than the authors'.
    table: published/fig5_wilcoxon.tsv
  - id: wilcoxon_pooled
    what: rank-sum p, competitive against self-contained, over all panels
    test: competitive > self_contained
    metric: relevance
    using: rank_sum
    scale: p
    authors: _authors.tsv
    bound: "< 2.2e-16"
    cause: *p_cause
  - id: "padog_vs_{_other}_{experiment}"
    what: rank-sum p, PADOG against {_other}
    test: "padog ~ {_other}"
    metric: relevance
    using: rank_sum
    scale: p
    authors: _authors.tsv
    cause: *p_cause
    table: published/fig5_padog_vs.tsv
  - id: "padog_vs_{_other}_pooled"
    what: rank-sum p, PADOG against {_other}, over all panels
    test: "padog ~ {_other}"
    metric: relevance
    using: rank_sum
    scale: p
    authors: _authors.tsv
    cause: *p_cause
    table: published/fig5_padog_vs_pooled.tsv
