# The standard suite: the simulations of standard_simulated.yaml, and real studies, which are
# downloaded on first use. docs/standard.md defines the criteria.
extends: standard_simulated.yaml
name: standard
description: Every built-in method on the same real and simulated studies.

experiments:
  # Real perturbations at full strength. Case and control are swapped at random, so that a fixed
  # direction earns nothing. Some TargetScan families have over 1,000 genes.
  pathway_perturbation: &perturbation
    source: pathway_perturbation
    protocol: [describe_directions, swap_labels]
    max_size: 2000
    permutations: auto
    evaluators: [target_power, cross_study_replication]
  mirna_transfection:
    <<: *perturbation
    source: mirna_transfection
    protocol: [swap_labels]
    evaluators: [target_power, target_specificity]
  drug_response:
    <<: *perturbation
    source: drug_response
    protocol: [swap_labels]
    evaluators: [target_power, target_specificity]
  # The studies measure different genes, so their shuffles are the baseline of specificity.
  pathway_perturbation_specificity:
    source: {pathway_perturbation: {sets: hallmark_2026}}
    protocol: [{shuffle: {times: 4, reference: true, remove_effect: true, reuse: true}}]
    evaluators: [net_target_specificity]

  # The same perturbations, weakened.
  pathway_perturbation_shrunk: &shrunk
    <<: *perturbation
    protocol: [{shrink_effect: {fraction: [0.1, 0.3], times: 2}}, swap_labels]
    null_replicates: 1
    evaluators: [target_power, {power_at_equal_error: {weighting: studies}}]
  mirna_transfection_shrunk:
    <<: *shrunk
    source: mirna_transfection
    protocol: [{shrink_effect: {fraction: 0.3, times: 1}}, swap_labels]
  mirna_transfection_thinned: &weakened
    <<: *perturbation
    source: mirna_transfection
    protocol:
      - thin_reads: {fraction: 0.01, times: 1}
      - filter_genes: {enough_reads: true}
      - swap_labels
    evaluators: [target_power]
  pathway_perturbation_two_samples:
    <<: *weakened
    source: pathway_perturbation
    protocol: [{keep_samples: {per_group: 2, times: 1}}, swap_labels]
  pathway_perturbation_corrupted:
    <<: *weakened
    source: pathway_perturbation
    protocol: [{corrupt_sets: {fraction: 0.75, times: 1}}, swap_labels]

  # Their null counterparts, so that a method cannot be liberal only on the data that awards power.
  pathway_perturbation_null: &null_perturbation
    <<: *perturbation
    protocol: [{shrink_effect: {fraction: 0, times: 2}}]
    evaluators: &error_rates [type1_error, observed_fdr]
  mirna_transfection_null:
    <<: *null_perturbation
    source: mirna_transfection
    protocol: [{shrink_effect: {fraction: 0, times: 1}}]
  pathway_perturbation_shuffled: &shuffled_perturbation
    <<: *null_perturbation
    protocol: [{shuffle: {times: 2, reuse: true}}]
    permutations: 199
  mirna_transfection_shuffled:
    <<: *shuffled_perturbation
    source: mirna_transfection
    protocol: [{shuffle: {times: 1, reuse: true}}]
  drug_response_scrambled:
    <<: *null_perturbation
    source: drug_response
    protocol: [{scramble_sets: {times: 4}}]

  # Do the other patients confirm the discoveries of a small subset? READ has too few patients.
  tcga_replication:
    source: {tcga_counts: {datasets: [BLCA, COAD, HNSC, KICH, LIHC, LUAD, LUSC, PRAD, THCA, UCEC]}}
    protocol: [{hold_out: {per_group: [3, 5], times: 3}}, swap_labels]
    permutations: auto
    evaluators: [replication]

  # Does a method rank the true sets higher than it does in unrelated studies?
  geo2kegg: &disease
    source: &geo2kegg
      geo2kegg:
        datasets:
          [GSE1297, GSE14762, GSE14924_CD4, GSE14924_CD8, GSE16759, GSE19420, GSE19728, GSE20153,
           GSE20291, GSE21354, GSE22780, GSE24739_G0, GSE30153, GSE3467, GSE3585, GSE38666_stroma,
           GSE4107, GSE5281_EC, GSE5281_HIP, GSE6956AA, GSE6956C, GSE7305]
    permutations: 999
    evaluators: [target_specificity, relevance_specificity]
  tcga:
    <<: *disease
    source: &tcga
      tcga_counts: {datasets: [BLCA, COAD, HNSC, KICH, LIHC, LUAD, LUSC, PRAD, READ, THCA, UCEC]}
  encode_knockdown: &causal
    source:
      encode_knockdown:
        datasets:
          [AARS, AATF, ABCF1, ADAR, AGO1, AKAP1, AKAP8, AKAP8L, APOBEC3C, ASCC1, ATP5C1, BUD13,
           CKAP4, CSTF2, DDX24, DDX52, DNAJC2, EIF2S1, EIF4B, EXOSC9, FMR1, FXR1, GRSF1, HNRNPA1,
           HNRNPL, IGF2BP2, KHDRBS1, LARP7, METAP2, NELFE, NSUN2, PABPC4, PHF6, PRPF6, PUF60,
           RAVER1, RBM25, RPS10, SAFB2, SF1, SLBP, SNRNP200, SSB, SUB1, TAF15, TIAL1, U2AF1, UPF1,
           XRCC5, ZRANB2]
    permutations: 999
    evaluators: [target_specificity]
  kinase_perturbation: {<<: *causal, source: kinase_perturbation}
  mouse_knockout:
    <<: *causal
    source:
      mouse_knockout:
        datasets:
          [GSE146756_Stk11, GSE35160_Nfe2l2, GSE39864_Gata3, GSE411_Socs3, GSE6837_Ikbke,
           GSE8969_Keap1, GSE9037_Irak4]

  # Calibration on shuffled labels. Genes outside the pathways are removed, which saves time.
  arrays_shuffled:
    source: *geo2kegg
    protocol:
      - &annotated {filter_genes: {annotated: true}}
      - shuffle: {times: 8, reuse: true}
    evaluators: *error_rates
  # Eight patients of each cancer. The pairs are discarded, so that the count models apply.
  counts_shuffled:
    source: *tcga
    protocol:
      - *annotated
      - &patients {subsample: {sizes: [16], times: 1, reference: false}}
      - shuffle: {times: 12, keep_blocks: false}
    evaluators: *error_rates
  rankings_shuffled:
    source: *geo2kegg
    protocol: [*annotated, {shuffle: {times: 8, reuse: true}}, rank_genes]
    permutations: 999
    evaluators: *error_rates
  rankings_shuffled_counts:
    source: *tcga
    protocol:
      - *annotated
      - *patients
      - shuffle: {times: 12}
      - rank_genes: {statistic: log_fold_change}
    permutations: 999
    evaluators: *error_rates

  # Random sets on the true labels, of all genes, of highly expressed genes and of long genes.
  arrays_random_sets:
    source:
      geo2kegg:
        datasets:
          [GSE14762, GSE14924_CD4, GSE14924_CD8, GSE19420, GSE19728, GSE20291, GSE30153, GSE4107,
           GSE5281_EC, GSE5281_HIP]
    protocol: [*annotated, &random_sets {random_sets: {sizes: [10, 100], times: 2, sets: 100}}]
    evaluators: *error_rates
  counts_random_sets:
    source: *tcga
    protocol: [*annotated, *patients, *random_sets]
    evaluators: *error_rates
  # Long and highly expressed genes may truly change together, so the labels are shuffled.
  counts_long_sets:
    source: *tcga
    protocol:
      - *annotated
      - add_gene_lengths
      - *patients
      - &shuffles {shuffle: {times: 6, keep_blocks: false, remove_effect: true}}
      - random_sets: {genes: long, sizes: [50], times: 1, sets: 50}
    evaluators: *error_rates
  counts_real_expressed_sets:
    source: *tcga
    protocol:
      - *annotated
      - *patients
      - *shuffles
      - random_sets: {genes: expressed, sizes: [50], times: 1, sets: 50}
    evaluators: *error_rates

  # Simulations with the genes, KEGG pathways and residual covariance of real studies.
  arrays_residuals: &residuals
    source:
      real_residuals:
        <<: &array_studies
          catalogue: geo2kegg
          datasets: [GSE14762, GSE19420, GSE20291, GSE30153, GSE4107]
          set_size: 10
          max_set_size: 100
        de_sets: 0
        samples: 6
    protocol: [*annotated]
    replicates: 15
    evaluators: *error_rates
  counts_residuals:
    <<: *residuals
    source:
      real_residuals:
        <<: &count_studies
          catalogue: tcga_counts
          datasets: [BLCA, KICH, LUAD, READ, UCEC]
          set_size: 10
          max_set_size: 100
        de_sets: 0
        samples: 6
  arrays_planted_residuals: &residual_power
    source:
      real_residuals:
        <<: [*array_studies, &effects {de_sets: 5, spared_sets: 10, effect: 0.6, effect_range: 3}]
    protocol: [*annotated, {change_background: {share: 0.1, effect: 1.0}}]
    replicates: 6
    permutations: auto
    evaluators: [planted_power, type1_error, observed_fdr]
  counts_planted_residuals:
    <<: *residual_power
    source: {real_residuals: {<<: [*count_studies, *effects]}}

figures:
  - leaderboard: &rules
      title: The standard suite, version 3
      calibration: {type1_error: 0.05, tail_error: 0.001, observed_fdr: 0.05}
      power:
        [planted_power, planted_power_at_fdr, target_power, target_power_any_direction,
         power_at_equal_error, replication, cross_study_replication]
      others:
        target_first: higher
        target_specificity: higher
        net_target_specificity: higher
        relevance_specificity: higher
        runtime: lower
      real:
        [pathway_perturbation*, mirna_transfection*, drug_response*, tcga*, geo2kegg,
         encode_knockdown, kinase_perturbation, mouse_knockout]
      data:
        arrays: [arrays_*, geo2kegg, mouse_knockout, pathway_perturbation*]
        counts: [counts_*, tcga*, mirna_transfection*, pathway_perturbation*]
        rankings: [rankings_*, drug_response*, encode_knockdown, kinase_perturbation]
      only:
        competitive:
          ["*_background_30", "*_background_70", "*_expressed_sets", "*_long_sets", "*_random_sets",
           "*_scrambled"]
        self-contained: "*_changed_sets"
      advisory: "*_both_unequal"
      ours: [omnibus, moderated_camera, corrected_ora]
  - leaderboard:
      <<: *rules
      name: summary
      title: "Worst error against mean simulated power: the standard suite, version 3"
      summary: true
