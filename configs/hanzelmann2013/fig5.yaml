format: 1
description: >-
  Telling two leukemias apart by clustering on the five most significant sets, from the genes of one
  tercile of fold change, in 1,000 draws of 10 + 10 samples. Tercile 1 has the smallest changes.
seed: 2013
data: original
notes:
  - >-
    Reading: each gene has its probe set of largest IQR, and the half of the genes with the higher IQR
    is kept. The probe map is newer than the paper's.
  - >-
    Reading, from the authors' vignette of May 2012: draws are without replacement, although the paper
    says bootstrap; the distance is 1 − Spearman's correlation, with complete linkage.
  - Errors and p-values describe the draws, and take these 37 samples as given.

source: leukemia
min_size: 10
experiments:
  genes:
    protocol:
      - filter_genes: {top_iqr: 0.5}
      - describe_data
      - terciles
    methods: [{gene: {analysis: mean_difference}}]
    evaluators: [set_table, data_size]
  clusters:
    protocol:
      - filter_genes: {top_iqr: 0.5}
      - terciles
      - subsample: {sizes: [20], groups: equal, times: 1000, reference: false}
    analysis: select_then_cluster
    methods: [{gsva: {kernel: gaussian}}, ssgsea, plage, zscore]
    evaluators: [adjusted_rand]
figures:
  - scatter:
      name: fig5a
      title: "A: the genes, by tercile of fold change"
      where: {experiment: genes}
      x: statistic
      y: p_value
      volcano: true
      colour: tercile
      x_label: log2 fold change, MLL against ALL
  - box:
      name: fig5bcd
      title: "B to D: agreement of the clusters with the two leukemias"
      where: {experiment: clusters}
      metric: adjusted_rand
      columns: tercile
      against: gsva
quick: {experiments.clusters.protocol.subsample.times: 3}

names: {smallest: 1, middle: 2, largest: 3}
claims:
  - {id: n_all, what: ALL samples, metric: controls, value: 20, scale: exact}
  - {id: n_mll, what: MLL samples, metric: cases, value: 17, scale: exact}
  - id: ari_order_{tercile}
    for: {tercile: [smallest, middle]}
    what: GSVA has the highest mean adjusted Rand index
    metric: adjusted_rand
    order: gsva > ssgsea,plage,zscore
    cause: &genes >-
      The paper does not say how it filtered the genes, and its probe map is not available. Which
      genes fall into a tercile, and so which sets are large enough to be scored, differs here.
  - id: ari_p_{tercile}
    for: {tercile: [smallest, middle]}
    what: largest t-test p of GSVA against another method
    metric: adjusted_rand
    test: gsva > ssgsea,plage,zscore
    using: welch
    bound: "< 2e-16"
    cause: *genes
  - id: ari_by_tercile
    what: the index rises with the fold change, for every method
    metric: adjusted_rand
    each: [method]
    over: tercile
    order: largest > middle > smallest
