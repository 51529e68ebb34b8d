format: 1
description: >-
  Agreement between arrays and RNA-seq of the same 36 cell lines, for genes and for GSVA's scores, and
  the scores of two sets that depend on sex.
seed: 2013
data: original
notes:
  - >-
    Reading, from the authors' vignette: the sets are those of KEGG, Reactome and BioCarta, with MSY and
    XiE; genes are compared as RPKM; and the two published correlations are Pearson's.
  - "Reading: sets and genes are alike if their mean correlations are within 0.05."

source: pickrell_huang
protocol: [describe_data]
experiments:
  agreement:
    analysis: correlate_platforms
    methods: [{gene: {input: log_rpkm}}, {gsva: {input: counts}}]
    evaluators: [correlation_histogram, correlation_by_set, data_size]
  sex:
    methods: [{gsva: {input: counts, analysis: {keep_scores: {sets: [MSY, XiE]}}}}]
    evaluators: [score_table]
figures:
  - histogram:
      name: fig7ab
      title: "A, B: correlation between the platforms, for genes and for sets"
      where: {experiment: agreement}
      metric: spearman_density
      columns: method
      x_label: Spearman's correlation
      label: density
  - scatter:
      name: fig7cd
      title: "C, D: scores of the two sets that depend on sex; the cases are male"
      where: {experiment: sex}
      x: score
      y: score
      between: {part: [rnaseq, main]}
      columns: set
      colour: is_case
      correlation: true
      x_label: GSVA score by RNA-seq
      label: GSVA score on arrays

names: {male: 1, female: 0, sets: gsva, genes: gene, msy: MSY, xie: XiE}
claims:
  - id: cor_{set}
    what: Pearson's correlation between the platforms' scores
    metric: pearson
    where: {method: gsva}
    scale: correlation
    table: published/fig7.tsv
  - id: msy_sex
    what: males score higher on MSY, on both platforms
    metric: score
    where: {set: MSY}
    each: [part]
    units: sample
    over: is_case
    order: male > female
  - id: xie_sex
    what: females score higher on XiE, on both platforms
    metric: score
    where: {set: XiE}
    each: [part]
    units: sample
    over: is_case
    order: female > male
  - id: cor_similar
    what: sets agree between the platforms about as well as genes
    metric: spearman
    units: set
    order: sets ~ genes
    scale: correlation
    note: The interval takes the sets, and the genes, as independent, and so is too narrow.
  - id: n_genes
    what: genes on both platforms
    metric: genes
    value: 11508
    scale: exact
    cause: The file has 11,508 rows. 26 of them repeat a gene and 4 have no length, and are dropped.
  - {id: n_samples, what: cell lines, metric: samples, value: 36, scale: exact}
  - {id: n_female, what: females, metric: controls, value: 23, scale: exact}
  - {id: n_male, what: males, metric: cases, value: 13, scale: exact}
