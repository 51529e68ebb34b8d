# The targets of docs/moderated-camera.md. Each trial uses the reference without its own fold.
format: 1
name: moderated_camera_evidence
description: Type I error, power and replication of moderated_camera on real studies.
seed: 1
methods: [moderated_camera]
max_size: 2000

experiments:
  # With no true set, `observed_fdr` is the fraction of shuffles that have a discovery.
  arrays_matrix: &null
    source: &arrays
      geo2kegg:
        sets: hallmark_2026
        datasets:
          [GSE1297, GSE14762, GSE14924_CD4, GSE14924_CD8, GSE16759, GSE19420, GSE19728, GSE20153,
           GSE20291, GSE21354, GSE22780, GSE24739_G0, GSE30153, GSE3467, GSE3585, GSE38666_stroma,
           GSE4107, GSE5281_EC, GSE5281_HIP, GSE6956AA, GSE6956C, GSE7305]
    protocol: [&shuffles {shuffle: {times: 32, reuse: true}}]
    evaluators: [type1_error, observed_fdr]
  arrays_ranking: {<<: *null, protocol: [*shuffles, rank_genes]}
  arrays_uncovered_matrix: {<<: *null, protocol: [anonymise_genes, *shuffles]}
  arrays_uncovered_ranking: {<<: *null, protocol: [anonymise_genes, *shuffles, rank_genes]}

  counts_matrix: &count_null
    <<: *null
    source:
      tcga_counts:
        sets: hallmark_2026
        datasets: &cancers [BLCA, COAD, HNSC, KICH, LIHC, LUAD, LUSC, PRAD, THCA, UCEC]
    protocol: [&patients {subsample: {sizes: [16], times: 1, reference: false}}, *shuffles]
  counts_ranking: {<<: *count_null, protocol: [*patients, *shuffles, rank_genes]}
  counts_uncovered_matrix: {<<: *count_null, protocol: [anonymise_genes, *patients, *shuffles]}
  counts_uncovered_ranking:
    {<<: *count_null, protocol: [anonymise_genes, *patients, *shuffles, rank_genes]}

  # The test half, mostly cell lines. Its groups are small, so residuals are rotated.
  test_half_null_matrix: &test_half_null
    <<: *null
    source: {pathway_perturbation: {half: test, sets: hallmark_2026}}
    protocol: [&rotations {shuffle: {times: 20, remove_effect: true, rotate: true}}]
  test_half_null_ranking: {<<: *test_half_null, protocol: [*rotations, rank_genes]}

  pathway_perturbation: &power
    source: {pathway_perturbation: {half: test}}
    methods: [moderated_camera, {gsea_preranked: {ignore_signs: true}}]
    protocol: [swap_labels]
    permutations: 1999
    evaluators: [target_power, target_rank]
  pathway_perturbation_ranking: {<<: *power, protocol: [swap_labels, rank_genes]}
  drug_response: {<<: *power, source: {drug_response: {half: test}}}

  tcga_replication:
    source: {tcga_counts: {sets: go_bp_2027, datasets: *cancers}}
    protocol: [{hold_out: {per_group: 3, times: 10}}]
    max_size: 500
    evaluators: [replication]

  runtime:
    source:
      geo2kegg: {datasets: [GSE14762]}
    protocol: [{random_sets: {sizes: [150], times: 3, sets: 10000}}]
    evaluators: [runtime]
