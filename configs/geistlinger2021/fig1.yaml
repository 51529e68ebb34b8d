format: 1
description: The two compendia, the two collections of gene sets, and how many genes each study changes.
seed: 2021
data: original

protocol: [{filter_sets: {min_size: 5, max_size: 500}}, describe_data]
methods: [gene]
analysis: mean_difference
evaluators: [de_genes, data_size]
experiments:
  geo2kegg: {source: {geo2kegg: {sets: kegg_2017}}}
  tcga: {source: {tcga: {sets: go_bp}}}

notes:
  - The paper's figure is a schematic; this item checks the counts that go with it.
  - "Reading: TCGA's genes are tested by the moderated t on the variance-stabilised values."
quick:
  experiments.geo2kegg.source.datasets: [GSE1297, GSE3585]
  experiments.tcga.source.datasets: [BLCA, READ]

figures:
  - box:
      name: fig1_significant
      title: Genes with BH p < 0.05
      metric: de_genes
      label: share of a study's genes
      columns: experiment
  - box:
      name: fig1_twofold
      title: Those that also change over twofold
      metric: de_genes_large
      label: share of a study's genes
      columns: experiment

claims:
  - id: n_geo
    what: microarray studies
    metric: de_genes
    where: {experiment: geo2kegg}
    summary: count
    value: 42
    scale: exact
  - id: n_tcga
    what: RNA-seq studies
    metric: de_genes
    where: {experiment: tcga}
    summary: count
    value: 15
    scale: exact
  - id: n_kegg
    what: KEGG sets of 5 to 500 genes
    metric: sets
    where: {experiment: geo2kegg}
    summary: median
    value: 323
    not_comparable: &other_sets Ours is another release, and counts only the genes that a study measured.
  - id: n_go
    what: GO sets of 5 to 500 genes
    metric: sets
    where: {experiment: tcga}
    summary: median
    value: 4631
    not_comparable: *other_sets
  - id: median_kegg
    what: median size of a KEGG set
    metric: median_set_size
    where: {experiment: geo2kegg}
    summary: median
    value: 72
    not_comparable: *other_sets
  - id: median_go
    what: median size of a GO set
    metric: median_set_size
    where: {experiment: tcga}
    summary: median
    value: 11
    not_comparable: *other_sets
  - id: geo_de_max
    what: largest percentage of genes with BH p < 0.05
    metric: de_genes
    where: {experiment: geo2kegg}
    summary: max
    times: 100
    value: 73
    scale: percent
  - id: geo_de_both_max
    what: largest percentage of genes with BH p < 0.05 and a twofold change
    metric: de_genes_large
    where: {experiment: geo2kegg}
    summary: max
    times: 100
    value: 15
    scale: percent
  - id: tcga_de_min
    what: smallest percentage of genes with BH p < 0.05
    metric: de_genes
    where: {experiment: tcga}
    summary: min
    times: 100
    value: 34
    scale: percent
  - id: tcga_de_max
    what: largest percentage of genes with BH p < 0.05
    metric: de_genes
    where: {experiment: tcga}
    summary: max
    times: 100
    value: 79
    scale: percent
  - id: tcga_de_both_min
    what: smallest percentage of genes with BH p < 0.05 and a twofold change
    metric: de_genes_large
    where: {experiment: tcga}
    summary: min
    times: 100
    value: 9
    scale: percent
  - id: tcga_de_both_max
    what: largest percentage of genes with BH p < 0.05 and a twofold change
    metric: de_genes_large
    where: {experiment: tcga}
    summary: max
    times: 100
    value: 29
    scale: percent
