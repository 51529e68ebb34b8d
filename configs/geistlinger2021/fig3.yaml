extends: _compendia.yaml
description: Percentage of sets with a Benjamini-Hochberg p-value below 0.05, in each study.
evaluators: [significant_share]

figures:
  - box:
      name: fig3
      metric: significant_share_fdr
      label: share of sets with BH p < 0.05
      sort: median
      kinds:
        competitive: [ora, safe, gsea, gsa, padog, camera]
        self-contained: [globaltest, samgs, roast, gsva]

claims:
  - id: self_over_competitive
    what: self-contained methods report more sets, in every panel
    metric: significant_share_fdr
    each: [experiment]
    order: self_contained > competitive
    published: self-contained > competitive
  - id: kegg_over_go
    what: self-contained methods report more of KEGG than of GO
    metric: significant_share_fdr
    where: {method: [globaltest, samgs, roast, gsva]}
    terms:
      kegg: {experiment: [geo2kegg_kegg, tcga_kegg]}
      go_bp: {experiment: [geo2kegg_go_bp, tcga_go_bp]}
    order: kegg > go_bp
    note: The two compendia are pooled.
  - id: "sig_bh_{experiment}_{method}"
    what: median percentage of sets with BH p < 0.05
    metric: significant_share_fdr
    summary: median
    times: 100
    scale: percent
    authors: _authors.tsv
    cause: >-
      The gene sets are another release than the authors'. On GEO2KEGG only a fifth of the GO sets
      have the size that theirs had.
    causes:
      gsea: &floor >-
        The authors' version can give p = 0 or 0.00001, which always passes the adjustment. Ours is at
        least 1 / 1,001, which passes only if many sets have it.
      gsa: *floor
      padog: *floor
      samgs: The authors' version can give p = 0, and takes another s0.
    table: published/fig3.tsv
