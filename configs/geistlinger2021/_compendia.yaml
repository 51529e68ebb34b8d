# The ten methods, called as the authors did, on two compendia with two collections of sets.
format: 1
seed: 2021
data: original
permutations: 1000

experiments:
  geo2kegg_kegg:
    source: {geo2kegg: {sets: kegg_2017}}
    methods: &on_arrays
      - &ora {ora: {selection: switching, universe: annotated}}
      - &safe {safe: {annotated_only: true, ignore_blocks: true}}
      - &gsea {gsea: {annotated_only: true, ignore_blocks: true}}
      - &gsa {gsa: {annotated_only: true}}
      - &padog {padog: {annotated_only: true}}
      - camera: {annotated_only: true, correlation: estimate, negative_correlation: true}
      - &globaltest {globaltest: {annotated_only: true, ignore_blocks: true, reference: permutation}}
      - &samgs {samgs: {annotated_only: true, ignore_blocks: true}}
      - &roast {roast: {annotated_only: true}}
      - &gsva {gsva: {kernel: gaussian, annotated_only: true}}
  geo2kegg_go_bp:
    source: {geo2kegg: {sets: go_bp}}
    methods: *on_arrays
  tcga_kegg:
    source: {tcga: {sets: kegg_2018}}
    methods: &on_rnaseq
      [*ora, *safe, *gsea, *gsa, *padog, {camera: {annotated_only: true, correlation: 0.01}},
       *globaltest, *samgs, *roast, *gsva]
  tcga_go_bp:
    source: {tcga: {sets: go_bp}}
    methods: *on_rnaseq

terms:
  competitive: {method: [ora, safe, gsea, gsa, padog, camera]}
  self_contained: {method: [globaltest, samgs, roast, gsva]}

notes:
  - >-
    Reading, from the authors' code and stored results: SAFE, GSEA, GLOBALTEST and SAMGS ignore pairs.
    CAMERA estimates each set's correlation on GEO2KEGG, and fixes it at 0.01 on TCGA.

quick:
  permutations: 19
  experiments.geo2kegg_kegg.source.datasets: [GSE1297, GSE3585]
  experiments.geo2kegg_go_bp.source.datasets: [GSE1297, GSE3585]
  experiments.tcga_kegg.source.datasets: [BLCA, READ]
  experiments.tcga_go_bp.source.datasets: [BLCA, READ]
